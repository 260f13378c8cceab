"""Tags going back and forth between this app and another program, which ExifTool plays."""

import io

import pytest
from PIL import Image, ImageOps

from phototagger.common.box import Box
from phototagger.library import exporting, pictures
from phototagger.library.control import Control
from tests.support import exiftool
from tests.support.data import scene
from tests.support.shelf import snapshot

PAIR = ((1, 1), (2, 1))
LEFT, RIGHT = scene(PAIR)[1]


def sidecar(shelf, *faces, name="a.jpg.xmp"):
    return exiftool.write(shelf.folder / name, exiftool.mwg(faces))


def written(shelf, name="a.jpg.xmp"):
    return [name for name, _ in exiftool.mwg_faces(shelf.folder / name) if name]


@pytest.fixture
def photo(shelf):
    return shelf.photo("a.jpg", *PAIR)


def test_thumbnail_box_and_export_agree_in_all_eight_orientations(shelf):
    upright, (portrait,) = scene([(1, 1)])
    undo = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}  # Pillow's transposes
    stored_boxes = {}
    for orientation in range(1, 9):
        mask = Image.new("L", upright.size)
        mask.paste(
            255,
            [
                round(v * s)
                for v, s in zip((*portrait[:2], portrait.right, portrait.bottom), upright.size * 2, strict=True)
            ],
        )
        stored, mask = (i.transpose(undo[orientation]) if orientation > 1 else i for i in (upright, mask))
        left, top, right, bottom = (v / s for v, s in zip(mask.getbbox(), mask.size * 2, strict=True))
        stored_boxes[orientation] = box = Box(left, top, right - left, bottom - top)
        stored.save(path := shelf.folder / f"{orientation}.jpg", quality=80 + orientation)
        exiftool.write(path, {"EXIF:Orientation": orientation} | exiftool.mwg([("Ann", box)], stored.size))
        assert ImageOps.exif_transpose(Image.open(path)).size == upright.size
    shelf.index()
    shelf.library.organising.rename(1, "Anne")
    shelf.export()
    for orientation, box in stored_boxes.items():
        (face,) = shelf.faces(f"{orientation}.jpg")
        assert face.box == pytest.approx(portrait, abs=0.003)
        assert Image.open(io.BytesIO(pictures.photo_thumbnail(shelf.library, face.photo_id))).size == (384, 288)
        assert exiftool.mwg_faces(shelf.folder / f"{orientation}.jpg.xmp") == [("Anne", pytest.approx(box, abs=0.003))]


@pytest.mark.parametrize("detected_first", [False, True])
def test_a_named_region_over_a_detected_face_is_one_face_that_trains(shelf, photo, detected_first):
    shelf.photo("b.jpg", (1, 2))
    if detected_first:
        shelf.index()
    sidecar(shelf, ("Ann", LEFT))
    shelf.index()
    shelf.suggest()
    assert shelf.names("a.jpg") == ["Ann", None]
    assert shelf.faces("b.jpg")[0].candidate == "Ann"
    assert shelf.library.exchange.pending_photos() == 0


def test_export_writes_once_and_leaves_no_trace_of_old_names(shelf, photo):
    exiftool.write(shelf.folder / "a.jpg.xmp", {"XMP-dc:Subject": ["Beach"], "XMP-xmp:Rating": 4})
    original = photo.read_bytes()
    shelf.index()
    shelf.tag("a.jpg", "Ann", "Ben")
    assert exporting.preview(shelf.library) == [(shelf.folder / "a.jpg.xmp", False, ("Ann", "Ben"))]
    assert shelf.export().written == [shelf.folder / "a.jpg.xmp"]
    before = snapshot(shelf.folder)
    assert shelf.export().written == [] and snapshot(shelf.folder) == before
    assert shelf.index().files_read == 0

    shelf.library.organising.rename(1, "Cleo")
    shelf.library.tagging.unname([2])
    assert shelf.library.exchange.pending_photos() == 1
    shelf.export()
    text = (shelf.folder / "a.jpg.xmp").read_text()
    assert written(shelf) == ["Cleo"] and "Ann" not in text and "Ben" not in text
    assert exiftool.read(shelf.folder / "a.jpg.xmp", "Subject", "Rating") == {"Subject": ["Beach", "Cleo"], "Rating": 4}
    assert photo.read_bytes() == original


def test_a_change_there_is_taken_and_a_change_on_both_sides_is_a_conflict(shelf, photo):
    sidecar(shelf, ("Ann", LEFT), ("Ben", RIGHT))
    shelf.index()
    shelf.tag("a.jpg", "Mine")
    sidecar(shelf, ("Theirs", LEFT), ("Benjamin", RIGHT))
    shelf.index()
    assert shelf.names() == ["Mine", "Benjamin"]
    assert shelf.library.faces.conflicts() == [(1, "Mine", "Theirs")]
    shelf.library.tagging.take_theirs(1)
    assert shelf.names() == ["Theirs", "Benjamin"] and shelf.library.faces.conflicts() == []
    sidecar(shelf, ("Theirs", LEFT))
    shelf.index()
    assert shelf.names() == ["Theirs", None]


def test_export_takes_in_a_sidecar_that_changed_since_the_scan(shelf, photo):
    shelf.index()
    shelf.tag("a.jpg", "Ann")
    sidecar(shelf, ("Ben", RIGHT))
    shelf.export()
    assert sorted(written(shelf)) == shelf.names() == ["Ann", "Ben"]


@pytest.mark.parametrize("fate", ["deleted", "stripped"])
def test_a_sidecar_that_loses_its_names_takes_none_from_here(shelf, photo, fate):
    shelf.index()
    shelf.tag("a.jpg", "Ann")
    shelf.export()
    (shelf.folder / "a.jpg.xmp").unlink()
    if fate == "stripped":
        exiftool.write(shelf.folder / "a.jpg.xmp", {"XMP-xmp:Rating": 2})
    shelf.index()
    assert shelf.names() == ["Ann", None]
    shelf.export()
    assert written(shelf) == ["Ann"]


def test_a_removed_tag_does_not_come_back_from_embedded_xmp(shelf, photo, tmp_path):
    exiftool.write(photo, exiftool.mwg([("Ann", LEFT), ("Ben", RIGHT)]))
    shelf.index()
    shelf.library.tagging.unname([1])
    shelf.library.organising.delete(2)
    exiftool.write(photo, {"XMP-dc:Title": "Touched"})
    shelf.index()
    assert shelf.names() == [None, None]
    assert shelf.export().written == [shelf.folder / "a.jpg.xmp"]
    shelf.reopen(places=shelf.library.options.places.of(tmp_path / "fresh"))
    shelf.library.roots.add(shelf.folder)
    shelf.index()
    assert shelf.names() == [None, None]


def test_a_drawn_face_that_is_exported_and_then_undone_leaves_the_sidecar(shelf, photo):
    shelf.index()
    shelf.library.tagging.draw(1, Box(0.7, 0.7, 0.1, 0.1), "Ann")
    shelf.library.tagging.draw(1, None, "Ben")
    shelf.export()
    assert exiftool.read(shelf.folder / "a.jpg.xmp", "PersonInImage") == {"PersonInImage": ["Ann", "Ben"]}
    shelf.library.journal.undo()
    shelf.library.journal.undo()
    exiftool.write(shelf.folder / "a.jpg.xmp", {"XMP-xmp:Rating": 2})
    shelf.index()
    assert shelf.names() == [None, None]
    shelf.export()
    assert not any(name in (shelf.folder / "a.jpg.xmp").read_text() for name in ("Ann", "Ben"))
    assert shelf.library.exchange.pending_photos() == 0


def test_both_of_a_photos_sidecars_are_read_and_kept_up_to_date(shelf, photo):
    sidecar(shelf, ("Ann", LEFT))
    sidecar(shelf, ("Ben", RIGHT), name="a.XMP")
    shelf.index()
    assert shelf.names() == ["Ann", "Ben"]
    shelf.library.organising.rename(2, "Cleo")
    shelf.export()
    assert sorted(written(shelf)) == sorted(written(shelf, "a.XMP")) == ["Ann", "Cleo"]


def test_picasa_names_are_imported(shelf, photo):
    rectangle = "".join(f"{round(side * 65535):04x}" for side in (*RIGHT[:2], RIGHT.right, RIGHT.bottom))
    (shelf.folder / ".picasa.ini").write_text(f"[Contacts2]\n1f=Ben;;\n[a.jpg]\nfaces=rect64({rectangle}),1f\n")
    shelf.index()
    assert shelf.names() == [None, "Ben"]


def test_a_broken_sidecar_is_reported_and_left_alone(shelf, photo):
    (shelf.folder / "a.jpg.xmp").write_text("<x:xmpmeta")
    shelf.photo("b.jpg", (1, 2))
    shelf.index()
    assert "a.jpg.xmp" in shelf.library.files.problems()[0].cause
    shelf.tag("a.jpg", "Ann")
    shelf.tag("b.jpg", "Ann")
    report = shelf.export()
    assert report.written == [shelf.folder / "b.jpg.xmp"] and [path for path, _ in report.failed] == [photo]
    assert (shelf.folder / "a.jpg.xmp").read_text() == "<x:xmpmeta"
    assert shelf.library.exchange.pending_photos() == 1


def test_copies_carry_the_tags_and_replace_nothing(shelf, photo, tmp_path):
    shelf.index()
    shelf.tag("a.jpg", "Ann")
    before = snapshot(shelf.folder)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.jpg").write_text("someone else's")
    (copy,) = exporting.export_copies(shelf.library, Control(), [1], tmp_path / "out").written
    assert copy.name == "a (2).jpg" and [name for name, _ in exiftool.mwg_faces(copy)] == ["Ann"]
    assert Image.open(copy).tobytes() == Image.open(photo).tobytes()
    assert exporting.export_copies(shelf.library, Control(), [1], tmp_path / "out").written == []
    assert snapshot(shelf.folder) == before


def test_copies_share_their_tags_unless_they_were_tagged_differently(shelf, photo):
    sidecar(shelf, ("Ann", LEFT))
    shelf.index()
    for name in ("plain.jpg", "other.jpg"):
        (shelf.folder / name).write_bytes(photo.read_bytes())
    sidecar(shelf, ("Ben", LEFT), name="other.jpg.xmp")
    shelf.index()
    assert shelf.names() == ["Ann", None, "Ben", None]
    assert shelf.export().written == [shelf.folder / "plain.jpg.xmp"]
    assert [written(shelf, f"{name}.jpg.xmp") for name in ("a", "plain", "other")] == [["Ann"], ["Ann"], ["Ben"]]
