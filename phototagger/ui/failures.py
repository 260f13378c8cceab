"""Telling the user what went wrong."""

import logging

from PySide6.QtWidgets import QApplication, QWidget

from phototagger.common.errors import DamagedCatalogError, UserError, describe
from phototagger.common.places import Places
from phototagger.ui.dialogs.asking import Message
from phototagger.ui.text import path_text, tr


def show_failure(window: QWidget, places: Places, error: BaseException) -> None:
    """A failure that repeats is shown once."""
    cause = describe(error) if isinstance(error, Exception) else type(error).__name__
    if isinstance(error, DamagedCatalogError):
        title = tr("The catalogue is damaged")
        text = tr("{cause} Start Photo Tagger again to go back to the newest backup.", cause=cause)
    elif isinstance(error, UserError | OSError):
        title, text = tr("That did not work"), cause
        logging.warning("%s", cause)
    else:
        logging.error("Unexpected failure", exc_info=error)
        title = tr("Something unexpected went wrong")
        text = tr(
            "Everything that you decided before is saved, and you can carry on.\n\n"
            "{kind}: {cause}\n\nDetails are in {log}",
            kind=type(error).__name__,
            cause=cause[-300:],
            log=places.log,
        )
    text = path_text(text)
    if not any(shown.isVisible() and shown.text.text() == text for shown in window.findChildren(Message)):
        Message(QApplication.activeModalWidget() or window, title, text).open()
