"""Starting and ending the window."""

import gc
import logging
import signal
import sys
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, QTranslator, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from phototagger import __version__
from phototagger.common.errors import DamagedCatalogError, UserError, describe
from phototagger.library.library import Library, Options, newest_backup, restore
from phototagger.library.log import start_log
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.asking import Message
from phototagger.ui.instance import Instance
from phototagger.ui.look.icons import app_icon
from phototagger.ui.look.theme import apply_theme
from phototagger.ui.text import moment_text, path_text, tr
from phototagger.ui.window import Window

_SWITCH_SECONDS = 0.0005  # the longest that a lane keeps the GUI thread waiting for the interpreter


def run_window(options: Options, folders: list[Path]) -> int:
    start_log(options.places).info("Photo Tagger %s starts", __version__)
    app = start_application(options)
    qInstallMessageHandler(lambda _kind, _context, text: logging.warning("Qt: %s", text))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C; every decision is on the disk
    instance = Instance(options.places)
    if not instance.claim(folders):
        return 0
    with ExitStack() as stack:
        stack.callback(instance.release)
        if not (library := open_library(options)):
            return 1
        session = Session(library)
        stack.callback(session.close)
        stack.callback(instance.stop_listening)
        window = Window(session)
        sys.excepthook = lambda _kind, error, _trace: session.courier.post(window.show_failure, error)
        stack.callback(setattr, sys, "excepthook", sys.__excepthook__)
        instance.launched_again.connect(window.come_forward)
        session.add_folders(folders)
        window.show()
        gc.freeze()  # or each full collection would walk through all of Qt's classes
        return app.exec()


def start_application(options: Options) -> QApplication:
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Photo Tagger")
    app.setDesktopFileName("phototagger")
    translator = QTranslator(app)
    if translator.load(QLocale(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)

    def follow_appearance() -> None:
        apply_theme(str(QSettings(str(options.places.window_settings), QSettings.Format.IniFormat).value("appearance")))

    follow_appearance()
    app.styleHints().colorSchemeChanged.connect(follow_appearance)
    app.setWindowIcon(app_icon())
    return app


def open_library(options: Options) -> Library | None:
    """None if it cannot be opened, which the user has then been told."""
    try:
        return Library(options)
    except DamagedCatalogError as error:
        backup = newest_backup(options.places)
        offer = tr("There is no backup, so the library starts empty. Names that you exported are read in again.")
        if backup:
            made = moment_text(datetime.fromtimestamp(backup.stat().st_mtime))
            offer = tr("The newest backup is from {moment}.", moment=made)
        text = tr(
            "{cause}\n\n{offer} The damaged file is set aside, not deleted.", cause=path_text(str(error)), offer=offer
        )
        if not Message(
            None, tr("The catalogue is damaged"), text, tr("Restore") if backup else tr("Start afresh")
        ).exec():
            return None
        restore(options.places)
        return open_library(options)
    except (UserError, OSError) as error:
        Message(None, tr("The library cannot be opened"), path_text(describe(error))).exec()
        return None
