"""Every command that has a key. Menus, buttons and the sheet of shortcuts are all made from this table."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from phototagger.ui.text import tr


class Command(NamedTuple):
    text: str
    keys: tuple[str, ...]

    @property
    def keys_text(self) -> str:
        keys = (QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in self.keys)
        return ", ".join(dict.fromkeys(key.replace("Return", "Enter") for key in keys))


def _keyed(text: str, *keys: str) -> Command:
    return Command(text, keys)


GROUPS = {
    tr("Anywhere"): {
        "add_folder": _keyed(tr("Add a folder…"), "Ctrl+O"),
        "rescan": _keyed(tr("Look for changes"), "F5"),
        "export": _keyed(tr("Export…"), "Ctrl+E"),
        "settings": _keyed(tr("Settings…"), "Ctrl+,"),
        "undo": _keyed(tr("Undo"), "Ctrl+Z"),
        "redo": _keyed(tr("Redo"), "Ctrl+Shift+Z", "Ctrl+Y"),
        "larger": _keyed(tr("Zoom in"), "Ctrl++", "Ctrl+="),
        "smaller": _keyed(tr("Zoom out"), "Ctrl+-"),
        "full_screen": _keyed(tr("Full screen"), "F11"),
        "shortcuts": _keyed(tr("Keyboard shortcuts"), "F1"),
        "quit": _keyed(tr("Quit"), "Ctrl+Q"),
    },
    tr("Go to"): {
        "photos": _keyed(tr("Photos"), "Ctrl+1"),
        "people": _keyed(tr("People"), "Ctrl+2"),
        "groups": _keyed(tr("Who is this?"), "Ctrl+3"),
        "review": _keyed(tr("Review"), "Ctrl+4"),
        "second_look": _keyed(tr("Second look"), "Ctrl+5"),
        "ignored": _keyed(tr("Ignored"), "Ctrl+6"),
        "live": _keyed(tr("Live"), "Ctrl+7"),
        "search": _keyed(tr("Search"), "Ctrl+F"),
    },
    tr("Photos and people"): {
        "open": _keyed(tr("Open"), "Return", "Enter", "Space"),
        "select_all": _keyed(tr("Select all"), "Ctrl+A"),
        "rename": _keyed(tr("Rename…"), "F2"),
        "reveal": _keyed(tr("Show in the file manager"), "Ctrl+R"),
    },
    tr("Faces"): {
        "accept": _keyed(tr("Accept"), "A", "Return", "Enter"),
        "reject": _keyed(tr("Reject"), "X"),
        "name": _keyed(tr("Name…"), "N"),
        "ignore": _keyed(tr("Ignore"), "I"),
        "whole_photo": _keyed(tr("Show the whole photo"), "Space"),
        "remove": _keyed(tr("Not a face: delete the box"), "Del"),
    },
    tr("Review and “Who is this?”"): {
        "accept_all": _keyed(tr("Accept all"), "Shift+A"),
        "reject_all": _keyed(tr("Reject all"), "Shift+X"),
        "ignore_group": _keyed(tr("Ignore the group"), "Ctrl+I"),
        "likely": _keyed(tr("Give the group the likely name"), "Ctrl+Return"),
        "join": _keyed(tr("Add the look-alikes to the group"), "Ctrl+J"),
        "more": _keyed(tr("Show what is new"), "Ctrl+M"),
        "less_sure": _keyed(tr("Less sure guesses"), "L"),
        "next_set": _keyed(tr("Next person or group"), "Ctrl+Down", "Ctrl+PgDown"),
        "previous_set": _keyed(tr("Previous person or group"), "Ctrl+Up", "Ctrl+PgUp"),
    },
    tr("Viewer"): {
        "next": _keyed(tr("Next photo"), "Right", "PgDown"),
        "previous": _keyed(tr("Previous photo"), "Left", "PgUp"),
        "next_face": _keyed(tr("Next face"), "Down"),
        "previous_face": _keyed(tr("Previous face"), "Up"),
        "draw": _keyed(tr("Draw a face box"), "D"),
        "add_person": _keyed(tr("Add someone without a face…"), "T"),
        "ignore_rest": _keyed(tr("Ignore everyone else here"), "Shift+I"),
        "boxes": _keyed(tr("Show face boxes"), "B"),
        "fit": _keyed(tr("Fit or actual size"), "Z"),
        "play": _keyed(tr("Play or pause"), "P"),
        "panel": _keyed(tr("Side panel"), "Ctrl+P"),
        "back": _keyed(tr("Back"), "Esc"),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}


def command(widget: QWidget, name: str, run: Callable[[], object], text: str | None = None) -> QAction:
    """An action whose keys work while the focus is in `widget`, or anywhere in it if it is a window."""
    action = QAction(text or COMMANDS[name].text, widget)
    action.setObjectName(name)
    action.setShortcuts([QKeySequence(key) for key in COMMANDS[name].keys])
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.setShortcutVisibleInContextMenu(True)
    action.triggered.connect(lambda: run())
    widget.addAction(action)
    return action
