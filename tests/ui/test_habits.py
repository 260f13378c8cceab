"""Export, settings, failures, and what every desktop app does."""

import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from phototagger.ui.application import open_library
from phototagger.ui.commands import GROUPS
from phototagger.ui.dialogs.asking import Message
from phototagger.ui.dialogs.exporting import ExportDialog
from phototagger.ui.dialogs.settings import SettingsDialog
from phototagger.ui.look.notice import Notice
from phototagger.ui.look.theme import colour
from tests.support import clips, exiftool, rows

VIEWS = [entry.keys[0] for entry in GROUPS["Go to"].values()]


def test_an_export_reports_what_failed_and_keeps_it_waiting(user, family):
    (family.folder / "2011/1-1.jpg.xmp").write_text("<not xmp")
    user.push("4 photos to export")
    dialog = user.dialog(ExportDialog)
    assert sorted(names for _, names in dialog.table.texts.rows) == ["Ann", "Ann", "Bob", "Bob"]
    user.push("Write sidecars")
    user.wait(lambda: dialog.heading.text() == "3 files written")
    assert "1-1.jpg" in str(dialog.table.texts.rows[0][0]) and "1 photo could not" in dialog.note.text()
    assert (family.folder / "2011/1-1.jpg.xmp").read_text() == "<not xmp"
    user.push("Close")
    user.wait(lambda: user.buttons("1 photo to export"))


def test_sidecars_can_keep_themselves_up_to_date(user, family):
    user.press("Ctrl+E")
    dialog = user.dialog(ExportDialog)
    user.click(dialog.automatic, dialog.automatic.rect().topLeft() + dialog.automatic.rect().center() / 2)
    user.push("Close")
    user.view("3-1")
    user.press("N")
    user.enter("Cy")
    sidecar = family.folder / "2013/3-1.jpg.xmp"
    user.wait(sidecar.exists)
    assert exiftool.mwg_faces(sidecar)[0][0] == "Cy"


def test_settings_change_the_look_and_remove_a_folder_without_its_files(user, family):
    user.press("Ctrl+,")
    dialog = user.dialog(SettingsDialog)
    assert colour("page").lightness() > 200
    dialog.appearance.setFocus()
    user.press("End")
    assert colour("page").lightness() < 60
    user.push("Remove")
    user.dialog(Message)
    user.push("Remove")
    user.wait(lambda: user.window.here.page == "welcome")
    assert len(list(family.folder.rglob("*.jpg"))) == 49


def test_changing_the_engine_keeps_every_decision(launch, family):
    user = launch(family.library.options._replace(engine=None))
    before = rows.decisions(user.library)
    user.press("Ctrl+,")
    user.dialog(SettingsDialog).engine.setFocus()
    user.press("Down")
    user.wait(lambda: user.library.descriptors.count("classic") >= 51 and not user.session.is_indexing)
    assert rows.decisions(user.library)["tags"] == before["tags"]


def test_an_unexpected_error_shows_a_dialog_and_loses_nothing(user):
    before = rows.decisions(user.library)

    def half_done(library):
        with library.transaction():
            library.tagging.ignore([1])
            raise KeyError("<b>oops</b>")

    user.session.decide(half_done)
    assert "<b>oops</b>" in user.dialog(Message).text.text() and isinstance(user.failures.pop(), KeyError)
    user.push("OK")
    assert rows.decisions(user.library) == before
    user.press("Ctrl+4", "A")
    assert user.library.faces.counts().named == 5


def test_the_window_never_waits_for_the_catalogue(user):
    user.press("Ctrl+4")
    first = user.page.grid.items[0]
    with closing(sqlite3.connect(user.library.options.places.catalog)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        user.hurry("A", "Right")
        assert user.page.grid.cursor_index == 2 and first not in user.page.cells.marks
    user.wait(lambda: first in user.page.cells.marks)
    assert user.face(first).name


@pytest.mark.parametrize("answer", ["Restore", "Cancel"])
def test_a_damaged_catalogue_is_set_aside_only_if_the_user_agrees(qtbot, family, answer):
    family.library.backups.keep_up()
    family.library.close()
    catalog = family.library.options.places.catalog
    catalog.write_bytes(b"damaged" * 1000)
    QTimer.singleShot(
        0, lambda: getattr(QApplication.activeModalWidget(), "accept" if answer == "Restore" else "reject")()
    )
    library = open_library(family.library.options)
    if answer == "Restore":
        with library:
            assert library.faces.counts().named == 4
    else:
        assert library is None and catalog.read_bytes() == b"damaged" * 1000


def test_every_view_fits_a_small_screen_names_its_controls_and_shows_text_as_text(user):
    def check():
        assert user.window.minimumSizeHint().width() <= 1280 and user.window.minimumSizeHint().height() <= 680
        for widget in filter(QWidget.isVisible, user.window.findChildren(QWidget)):
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                assert widget.accessibleName() or widget.property("text"), widget
            if isinstance(widget, QLabel):
                assert widget.textFormat() == Qt.TextFormat.PlainText, widget.text()

    for key in VIEWS:
        user.press(key)
        check()
    user.view("trio")
    check()
    user.press("F1")
    assert "Shift+A" in [label.text() for label in user.dialog().findChildren(QLabel)]


def test_every_empty_view_says_what_to_do(launch, shelf):
    user = launch(shelf.library.options)
    for key in VIEWS:
        user.press(key)
        user.wait(lambda: any(notice.isVisible() and notice.text.text() for notice in user.page.findChildren(Notice)))


def test_live_names_friends_lets_the_user_name_a_stranger_and_stores_nothing(user, tmp_path):
    stage = clips.Stage([clips.Visit(1, 0, 120, 0, (3,)), clips.Visit(20, 0, 120, 1)], drift=0)
    path = clips.encode(tmp_path / "stream.mp4", stage.pictures(2), 2)
    before = rows.decisions(user.library)
    user.press("Ctrl+7")
    user.push("Open a video")
    user.pick_path(path)
    live = user.page.stage
    user.wait(lambda: [label.text for label in live.labels] == ["Ann", "Add a name"])
    user.click(live, live.box_rect(live.labels[1].box).center())
    user.enter("Cy")
    user.wait(lambda: [label.text for label in live.labels] == ["Ann", "Cy"])
    user.push("Stop")
    assert not live.isVisible() and rows.decisions(user.library) == before


def test_live_says_so_when_there_is_no_camera(user):
    user.press("Ctrl+7")
    user.page.start("97")
    user.wait(lambda: "camera" in user.page.notice.text.text())
