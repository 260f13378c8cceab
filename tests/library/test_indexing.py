import os
import shutil
import sys

import pytest
from PIL import Image, ImageEnhance

from phototagger.common.box import Box
from phototagger.common.records import Search
from phototagger.library import pictures
from phototagger.library.control import Cancelled, Control
from phototagger.library.folders import add_folder, relocate_folder
from phototagger.library.indexing import index
from tests.support import exiftool
from tests.support.shelf import snapshot


def paths(shelf):
    return sorted(path.relative_to(shelf.folder).as_posix() for path in shelf.library.photos.paths(Search()))


@pytest.fixture
def tagged(shelf):
    """Ann, a face that is not Ann, and an ignored one."""
    shelf.photo("trip/a.jpg", (1, 1), (2, 1), (3, 1))
    shelf.index()
    _, other, stranger = shelf.faces()
    shelf.tag("trip/a.jpg", "Ann")
    shelf.library.tagging.reject([other.id], 1)
    shelf.library.tagging.ignore([stranger.id])
    return shelf


def assert_as_tagged(shelf):
    assert [(f.id, f.state, f.name) for f in shelf.faces()] == [
        (1, "named", "Ann"),
        (2, "unknown", None),
        (3, "ignored", None),
    ]
    assert shelf.library.descriptors.rejections() == [(2, 1)]


def test_odd_names_are_indexed_once_and_clutter_is_skipped(shelf):
    wanted = ["Zoë/é.JPG", "李/😀 e\u0301.jpeg", "jpeg inside.png"]
    if sys.platform == "linux":
        wanted.append(os.fsdecode(b"caf\xe9/\xff.jpg"))
    clutter = ["@eaDir/x.jpg", ".thumbnails/x.jpg", "._IMG.jpg", "$RECYCLE.BIN/x.jpg"]
    for person, name in enumerate(wanted + clutter, 1):
        shelf.photo(name, (person, 1), format="JPEG")
    (shelf.folder / "Zoë/loop").symlink_to(shelf.folder)
    (shelf.folder / "Zoë/up").symlink_to(shelf.folder.parent)
    (shelf.folder / "alias").symlink_to(shelf.folder / "李")
    before = snapshot(shelf.folder / "李")
    shelf.index()
    assert paths(shelf) == sorted(wanted)
    assert len(shelf.faces()) == len(wanted)
    shelf.library.tagging.name({1: "Ann"})
    shelf.suggest()
    assert shelf.index()[1:] == (0, False)
    assert snapshot(shelf.folder / "李") == before


def test_bad_files_are_listed_and_tried_again_only_when_they_change(shelf):
    whole = shelf.photo("good.jpg", (1, 1)).read_bytes()
    (shelf.folder / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    (shelf.folder / "empty.jpg").touch()
    (shelf.folder / "text.mp4").write_text("no video")
    shelf.index()
    causes = {path.name: cause for path, cause in shelf.library.files.problems()}
    assert causes.keys() == {"cut.jpg", "empty.jpg", "text.mp4"}
    assert "truncated" in causes["cut.jpg"] and "empty" in causes["empty.jpg"]
    shelf.photo("cut.jpg", (2, 1))
    assert shelf.index().files_read == 1
    assert paths(shelf) == ["cut.jpg", "good.jpg"]
    assert len(shelf.library.files.problems()) == 2


def test_a_cancelled_run_resumes_where_it_stopped(shelf):
    class StopAtThree(Control):
        def report(self, progress):
            if progress.stage == "photos" and progress.done == 3:
                raise Cancelled

    for person in range(1, 9):
        shelf.photo(f"{person}.jpg", (person, 1))
    with pytest.raises(Cancelled):
        index(shelf.library, StopAtThree())
    assert len(shelf.faces()) == 3
    assert shelf.index().files_read == 5
    assert len(shelf.faces()) == 8


def test_moves_renames_copies_and_metadata_edits_keep_the_faces(tagged):
    folder = tagged.folder
    (folder / "trip").rename(folder / "2020")
    assert tagged.index().files_read == 0
    assert paths(tagged) == ["2020/a.jpg"]
    (folder / "2020/a.jpg").rename(folder / "b.jpg")
    shutil.copy(folder / "b.jpg", folder / "copy.jpg")
    exiftool.write(folder / "b.jpg", {"XMP-dc:Title": "Edited", "EXIF:DateTimeOriginal": "2001:02:03 04:05:06"})
    tagged.index()
    assert paths(tagged) == ["b.jpg", "copy.jpg"]
    assert_as_tagged(tagged)
    assert tagged.library.photos.get(1).date.year == 2001


def test_a_deleted_photo_comes_back_with_its_decisions(tagged, tmp_path):
    (tagged.folder / "trip/a.jpg").rename(tmp_path / "bin.jpg")
    tagged.index()
    assert tagged.faces() == []
    (tmp_path / "bin.jpg").rename(tagged.folder / "back.jpg")
    tagged.index()
    assert_as_tagged(tagged)


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_is_offline_and_still_browsable(tagged, tmp_path, leaves_mount_point):
    tagged.folder.rename(tmp_path / "unplugged")
    if leaves_mount_point:
        tagged.folder.mkdir()
    tagged.index()
    assert not tagged.library.roots.all()[0].online
    assert_as_tagged(tagged)
    assert pictures.photo_thumbnail(tagged.library, 1) and pictures.face_thumbnail(tagged.library, 1)
    assert "offline" in tagged.export().failed[0].cause
    shutil.rmtree(tagged.folder, ignore_errors=True)
    (tmp_path / "unplugged").rename(tagged.folder)
    assert tagged.index().files_read == 0
    assert tagged.library.roots.all()[0].online


@pytest.mark.parametrize("how", ["added again", "relocated", "taken in by its parent"])
def test_a_root_that_moves_is_not_read_again(tagged, tmp_path, how):
    library, root = tagged.library, tagged.library.roots.all()[0]
    (tmp_path / "drive").mkdir()
    tagged.folder = tagged.folder.rename(tmp_path / "drive/moved")
    add_folder(library, tagged.folder) if how == "added again" else relocate_folder(library, root, tagged.folder)
    if how == "taken in by its parent":
        add_folder(library, tmp_path / "drive")
    assert tagged.index().files_read == 0
    assert len(library.roots.all()) == 1 and paths(tagged) == ["trip/a.jpg"]


def test_removing_a_folder_deletes_no_file_and_no_decision(tagged):
    before = snapshot(tagged.folder)
    tagged.library.roots.remove(1)
    assert tagged.faces() == [] and snapshot(tagged.folder) == before
    add_folder(tagged.library, tagged.folder)
    tagged.index()
    assert_as_tagged(tagged)


def test_a_change_of_engine_keeps_ids_and_decisions(tagged):
    for engine in ("classic", "neural"):
        tagged.reopen(engine=engine)
        tagged.index()
        assert_as_tagged(tagged)
        assert tagged.library.settings.read().engine_in_use == engine
        assert tagged.library.descriptors.count(engine) == 3


def test_boxes_turn_with_an_edited_orientation(tagged):
    left, top, width, height = tagged.faces()[0].box
    exiftool.write(tagged.folder / "trip/a.jpg", {"EXIF:Orientation": 6})
    tagged.index()
    faces = {face.id: face for face in tagged.faces()}
    assert len(faces) == 3 and faces[1].name == "Ann"
    assert faces[1].box == pytest.approx((1 - top - height, left, height, width))


@pytest.mark.parametrize(
    ("edit", "names"),
    [
        (lambda image: ImageEnhance.Brightness(image).enhance(1.2), ["Ann", None, None]),
        (lambda image: image.crop((0, 40, 420, 400)), ["Ann", None]),
        (lambda image: image.crop((215, 0, 640, 480)), [None, None, "Ann"]),
    ],
)
def test_names_follow_faces_through_an_edit_of_the_pixels(tagged, edit, names):
    tagged.export()
    path = tagged.folder / "trip/a.jpg"
    edit(Image.open(path).copy()).save(path)
    tagged.index()
    assert tagged.names() == names


def test_another_photo_under_the_same_name_gets_none_of_the_names(tagged):
    tagged.photo("trip/a.jpg", (11, 1), (12, 1), (13, 1))
    tagged.index()
    assert [face.state for face in tagged.faces()] == ["unknown"] * 3


def test_a_drawn_box_is_described_and_a_deleted_one_stays_deleted(tagged):
    library, box = tagged.library, tagged.faces()[1].box
    library.tagging.remove([2])
    drawn = library.tagging.draw(1, box, "Ben")
    nothing = library.tagging.draw(1, Box(0.1, 0.8, 0.1, 0.15), "Cleo")
    tagged.index()
    described = {row[0] for batch in library.descriptors.usable("neural") for row in batch}
    assert described == {1, 3, drawn}
    assert {face.id for face in tagged.faces()} == {1, 3, drawn, nothing}


def test_lost_thumbnails_are_made_again(tagged):
    tagged.library.close()
    shutil.rmtree(tagged.library.options.places.cache)
    tagged.reopen()
    assert pictures.photo_thumbnail(tagged.library, 1).startswith(b"\xff\xd8")
    assert pictures.face_thumbnail(tagged.library, 1).startswith(b"\xff\xd8")
