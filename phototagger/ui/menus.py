"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from phototagger import __version__
from phototagger.ui.commands import GROUPS, command
from phototagger.ui.desktop import open_elsewhere
from phototagger.ui.dialogs.asking import Message
from phototagger.ui.dialogs.exporting import export_copies, export_table
from phototagger.ui.dialogs.settings import SettingsDialog, add_a_folder
from phototagger.ui.dialogs.shortcuts import show_shortcuts
from phototagger.ui.look.controls import Entry, fill_menu
from phototagger.ui.pages.page import Destination
from phototagger.ui.text import no_mnemonic, tr

if TYPE_CHECKING:
    from phototagger.ui.window import Window


def add_menus(window: "Window") -> None:
    session, keyed = window.session, partial(command, window)
    undo, redo = keyed("undo", session.undo), keyed("redo", session.redo)
    settings, leave = keyed("settings", lambda: SettingsDialog(window, session).open()), keyed("quit", window.close)
    settings.setMenuRole(QAction.MenuRole.PreferencesRole)
    leave.setMenuRole(QAction.MenuRole.QuitRole)
    menus: dict[str, list[Entry]] = {
        tr("&File"): [
            keyed("add_folder", partial(add_a_folder, window, session)),
            keyed("rescan", lambda: session.upkeep.rescan()),
            None,
            keyed("export", window.export),
            (tr("Export copies of tagged photos…"), partial(export_copies, window, session)),
            (tr("Export tags as CSV…"), partial(export_table, window, session, "csv")),
            (tr("Export tags as JSON…"), partial(export_table, window, session, "json")),
            None,
            settings,
            leave,
        ],
        tr("&Edit"): [undo, redo],
        tr("&View"): [
            *(keyed(view, partial(window.go, Destination(view))) for view in GROUPS[tr("Go to")]),
            None,
            keyed("larger", partial(window.zoom, 1)),
            keyed("smaller", partial(window.zoom, -1)),
            keyed("full_screen", window.toggle_full_screen),
        ],
        tr("&Help"): [
            keyed("shortcuts", partial(show_shortcuts, window)),
            (tr("Open the log file"), partial(open_elsewhere, session.options.places.log)),
            (tr("About Photo Tagger"), partial(_about, window)),
        ],
    }
    for title, entries in menus.items():
        window.menuBar().addMenu(fill_menu(QMenu(title, window), entries))

    def name_steps() -> None:
        steps = (undo, tr("Undo"), session.summary.undo), (redo, tr("Redo"), session.summary.redo)
        for action, verb, step in steps:
            action.setText(no_mnemonic(f"{verb}: {step}") if step else verb)
            action.setEnabled(step is not None or not session.is_summary_current)

    session.surveyed.connect(name_steps)
    session.announced.connect(name_steps)


def _about(window: "Window") -> None:
    text = tr("Name the people in your photos, on your own machine.\nFree software under the MIT licence.")
    Message(window, tr("Photo Tagger {version}", version=__version__), text).open()
