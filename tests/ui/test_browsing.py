from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QTreeWidgetItemIterator

from phototagger.ui.dialogs.asking import TextQuestion
from tests.support.data import scene


def sidebar_lines(user):
    return {each.value().line.text: each.value() for each in QTreeWidgetItemIterator(user.window.sidebar)}


def open_line(user, text):
    sidebar = user.window.sidebar
    user.click(sidebar.viewport(), sidebar.visualItemRect(sidebar_lines(user)[text]).center())


def files_shown(user):
    return sorted(user.library.photos.get(photo).path.stem for photo in user.page.wall.grid.items)


def test_the_timeline_has_months_a_scrubber_sizes_and_orders(user):
    wall = user.page.wall
    assert [section.title for section in wall.grid.places.sections][1:3] == ["August 2016", "July 2016"]
    user.wait(lambda: user.session.thumbnails.bytes_held)
    user.click(wall.scrubber, QPoint(30, wall.scrubber.height() - 2))
    assert wall.grid.top == wall.grid.verticalScrollBar().maximum() > 0
    columns = wall.grid.places.columns
    user.press("Ctrl++", "Ctrl++")
    assert wall.grid.places.columns < columns
    wall.order.setFocus()
    user.press("Down")
    assert wall.grid.items[0] == user.faces("1-1")[0].photo_id
    size = wall.slider.value()
    user.restart()
    assert user.page.wall.slider.value() == size and user.page.wall.grid.items[0] == user.faces("1-1")[0].photo_id


def test_folders_have_counts_and_the_keyboard_selects(user):
    assert (sidebar_lines(user)["photos"].line.note, sidebar_lines(user)["2013"].line.note) == ("49", "8")
    open_line(user, "2013")
    assert files_shown(user) == [f"3-{shot}" for shot in range(1, 9)]
    user.press("Home", "Shift+Right", "Shift+Right")
    assert user.page.subtitle.text().endswith("3 selected")


def test_a_dropped_folder_is_added_and_a_bad_file_is_listed_with_its_cause(user, tmp_path):
    (tmp_path / "more").mkdir()
    scene([(9, 1)])[0].save(tmp_path / "more/good.jpg")
    (tmp_path / "more/bad.jpg").touch()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "more"))])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(600, 300), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(user.window, event)
    assert event.dropAction() == Qt.DropAction.CopyAction
    user.wait(lambda: len(user.page.wall.grid.items) == 50 and "Unreadable files" in sidebar_lines(user))
    open_line(user, "Unreadable files")
    ((path, cause),) = user.page.table.texts.rows
    assert path.name == "bad.jpg" and "empty" in cause


def test_indexing_can_be_paused_and_resumed(launch, shelf):
    for number in range(120):
        shelf.photo(f"{number}.jpg", (number // 10 + 1, number % 10 + 1))
    user = launch(shelf.library.options)
    user.push("Pause")
    assert user.window.status.activity.text().startswith("Paused") and user.library.faces.counts().photos < 120
    user.push("Resume")
    user.wait(lambda: len(user.page.wall.grid.items) == 120 and not user.session.is_indexing)


def test_a_search_is_narrowed_and_saved_as_an_album(launch, family):
    family.tag("trio.jpg", "Ann", "Bob")
    user = launch(family.library.options)
    user.press("Ctrl+F")
    form = user.page.form
    user.enter("an")
    user.wait(lambda: files_shown(user) == ["1-1", "1-2", "trio"])
    form.without.field.setFocus()
    user.enter("bob")
    user.wait(lambda: files_shown(user) == ["1-1", "1-2"])
    form.since.setFocus()
    user.type("2011-02")
    user.wait(lambda: files_shown(user) == ["1-2"])
    user.type("x")
    user.wait(form.problem.isVisible)
    user.press("Backspace")
    user.wait(user.page.save.isEnabled)
    user.push("Save as album")
    user.dialog(TextQuestion)
    user.enter("Ann & <i>only</i>")
    user.restart()
    open_line(user, "Ann & <i>only</i>")
    assert files_shown(user) == ["1-2"]


def test_an_unplugged_drive_stays_browsable(launch, family):
    family.folder.rename(family.folder.with_name("away"))
    family.index()
    user = launch(family.library.options)
    assert len(user.page.wall.grid.items) == 49 and sidebar_lines(user)["photos"].line.note == "Offline"
    viewer = user.view("1-1")
    user.wait(lambda: viewer.canvas.message)
    assert not viewer.canvas.image.isNull() and viewer.canvas.labels[0].text == "Ann"
