import pytest
from PIL import Image
from PySide6.QtCore import QPoint

from tests.support import clips
from tests.support.data import scene


def test_stepping_zooming_and_full_screen(user):
    viewer = user.view("3-4")
    user.wait(lambda: viewer.canvas.image.width() == 320)
    assert "2013" in viewer.panel.date.text() and viewer.panel.path.text().endswith("3-4.jpg")
    user.press("Right")
    assert viewer.title.text() == "3-3.jpg"
    fitted = viewer.canvas.picture_rect()
    user.press("Ctrl++", "Ctrl++")
    zoomed = viewer.canvas.picture_rect()
    assert zoomed.width() == pytest.approx(2.25 * fitted.width())
    corner = viewer.canvas.rect().bottomRight() - QPoint(20, 20)
    user.drag(viewer.canvas, corner, corner - QPoint(60, 0))
    assert viewer.canvas.picture_rect().x() == pytest.approx(zoomed.x() - 60)
    user.press("F11")
    assert user.window.isFullScreen() and not viewer.panel.isVisible()
    user.press("Esc", "Esc")
    assert not user.window.isFullScreen() and user.page.wall.grid.current == user.faces("3-3")[0].photo_id


def test_accepting_and_rejecting_in_place_and_ignoring_everyone_else(user):
    canvas = user.view("trio").canvas
    assert [label.text for label in canvas.labels] == ["Ann?", "Bob?", "Add a name"]
    user.click(canvas, canvas.chips(canvas.labels[0])["accept"].center())
    user.click(canvas, canvas.chips(canvas.labels[1])["reject"].center())
    user.press("Shift+I")
    assert [label.text for label in canvas.labels] == ["Ann", "Ignored", "Ignored"]
    assert user.library.guesses.reviewed() == (1, 1)


def test_a_box_is_drawn_named_resized_and_deleted(user):
    canvas = user.view("3-1").canvas
    start = canvas.picture_rect().center().toPoint() + QPoint(120, -60)
    user.drag(canvas, start, start + QPoint(100, 120))
    user.name_popup()
    user.enter("Dog")
    drawn = user.faces("3-1")[1]
    assert drawn.name == "Dog" and (canvas.box_rect(drawn.box).topLeft() - start).manhattanLength() <= 2
    corner = canvas.box_rect(drawn.box).bottomRight()
    user.drag(canvas, corner, corner + QPoint(50, 0))
    assert user.face(drawn.id).box.width == pytest.approx(1.5 * drawn.box.width, rel=0.03)
    user.press("Del")
    assert len(user.faces("3-1")) == len(canvas.labels) == 1


def test_someone_without_a_visible_face(user):
    viewer = user.view("3-1")
    user.press("T")
    user.enter("ann")
    assert [(face.name, face.box) for face in user.faces("3-1")][1:] == [("Ann", None)]
    assert len(viewer.panel.list.items) == 2 and len(viewer.canvas.labels) == 1


def test_the_viewer_shows_a_turned_photo_upright_under_its_box(launch, shelf):
    image, (box,) = scene([(1, 1)])
    exif = Image.Exif()
    exif[0x112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(shelf.folder / "turned.jpg", exif=exif)
    shelf.index()
    user = launch(shelf.library.options)
    canvas = user.view("turned").canvas
    user.wait(lambda: canvas.image.size().toTuple() == (640, 480))
    assert canvas.box_rect(box).contains(canvas.box_rect(canvas.labels[0].box).center())
    shown = canvas.grab().toImage().pixelColor(canvas.box_rect(canvas.labels[0].box).center())
    assert abs(shown.red() - shown.blue()) < 8  # the portrait is grey, and the backdrop is not


def test_a_video_jumps_to_a_person_and_plays(launch, shelf):
    stage = clips.Stage([clips.Visit(1, 0, 2), clips.Visit(2, 3, 6, 1)])
    clips.encode(shelf.folder / "clip.mp4", stage.pictures(10))
    shelf.index()
    user = launch(shelf.library.options)
    viewer = user.view("clip")
    assert viewer.canvas.height() > 5 * viewer.player.height()
    later, span = viewer.player.timeline.spans()[1]
    user.click(viewer.player.timeline, span.center())
    assert 3 <= viewer.slide.time < 6 and [label.id for label in viewer.canvas.labels] == [later.id]
    user.press("N")
    user.enter("Bob")
    assert user.face(later.id).name == "Bob"
    user.press("P")
    user.wait(lambda: viewer.slide.time != later.time)
    user.wait(lambda: not viewer.player.is_playing)
