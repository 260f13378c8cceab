"""Files that are more, or less, than one ordinary photo."""

import itertools

import numpy as np
import pytest
from PIL import Image

from phototagger.common.records import Search
from tests.media.files import save_dng
from tests.support import clips, exiftool
from tests.support.data import orl_face, scene


@pytest.mark.parametrize(("size", "may_miss"), [((6000, 4000), 0), ((14000, 2000), 2)])
def test_thirty_small_faces_in_a_large_photo_are_found_once(shelf, size, may_miss):
    image = Image.new("RGB", size, (110, 110, 110))
    for person, (row, column) in enumerate(itertools.product(range(3), range(10)), 1):
        image.paste(orl_face(person, 1).resize((105, 128)), (400 + column * size[0] // 11, 500 + row * 500))
    image.save(shelf.folder / "school.jpg")
    shelf.index()
    assert 30 - may_miss <= len(shelf.faces()) <= 30
    assert np.median([row[4] for batch in shelf.library.descriptors.usable("neural") for row in batch]) > 0.5


def test_unusual_encodings_have_the_faces_of_their_plain_twin(shelf):
    image = scene([(1, 1), (2, 1)])[0]
    image.save(shelf.folder / "plain.jpg")
    image.save(shelf.folder / "progressive.JPG", progressive=True, quality=90)
    image.convert("CMYK").save(shelf.folder / "cmyk.jpg")
    Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257).save(shelf.folder / "deep.png")
    shelf.index()
    plain = [face.box for face in shelf.faces("plain.jpg")]
    for name in ("progressive.JPG", "cmyk.jpg", "deep.png"):
        assert [face.box.overlap(box) > 0.85 for face, box in zip(shelf.faces(name), plain, strict=True)] == [True] * 2


@pytest.mark.parametrize("first", ["a.dng", "a.JPG", "both"])
def test_a_raw_and_its_jpeg_are_one_photo_and_both_get_sidecars(shelf, first):
    image = scene([(1, 1)])[0]
    makers = {"a.dng": lambda path: save_dng(path, image, image), "a.JPG": image.save}
    for name in sorted(makers, key=lambda name: name != first):
        makers[name](shelf.folder / name)
        if name == first:
            shelf.index()
    shelf.index()
    assert shelf.library.faces.counts()[:3] == (1, 0, 1)
    shelf.tag("a.JPG", "Ann")
    written = shelf.export().written
    assert sorted(path.name for path in written) == ["a.JPG.xmp", "a.dng.xmp"]
    assert [exiftool.mwg_faces(path)[0][0] for path in written] == ["Ann", "Ann"]
    (shelf.folder / "a.JPG").unlink()
    shelf.index()
    assert shelf.names("a.dng") == ["Ann"]


def clip_of(path, person, seconds):
    clips.encode(path, [np.asarray(scene([(person, 1)], (320, 240), 0.7)[0])] * (10 * seconds))


def test_a_video_is_tagged_like_a_photo_and_a_live_photos_clip_is_not_an_item(shelf):
    clip_of(shelf.folder / "party.mp4", 1, 3)
    clip_of(shelf.folder / "IMG_1.MOV", 1, 2)
    shelf.photo("IMG_1.jpg", (1, 2))
    shelf.index()
    assert sorted(path.name for path in shelf.library.photos.paths(Search())) == ["IMG_1.jpg", "party.mp4"]
    shelf.tag("IMG_1.jpg", "Ann")
    shelf.suggest()
    (appearance,) = shelf.faces("party.mp4")
    assert appearance.candidate == "Ann" and appearance.start <= appearance.time <= appearance.end
    shelf.library.tagging.accept([appearance.id])
    shelf.export()
    assert exiftool.read(shelf.folder / "party.mp4.xmp", "PersonInImage") == {"PersonInImage": ["Ann"]}

    assert b"1 image files updated" in exiftool.run("-overwrite_original", "-Rating=3", shelf.folder / "party.mp4.xmp")
    (shelf.folder / "IMG_1.jpg").unlink()
    shelf.reopen(engine="classic")
    shelf.index()
    assert [(face.id, face.name) for face in shelf.faces("party.mp4")] == [(appearance.id, "Ann")]
    assert shelf.library.exchange.pending_photos() == 0
    assert shelf.library.faces.counts().videos == 2
