"""The first run."""

from functools import partial

from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.settings import add_a_folder
from phototagger.ui.look.controls import column
from phototagger.ui.look.notice import Notice
from phototagger.ui.pages.page import Page
from phototagger.ui.text import tr


class WelcomePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notice = Notice(112)
        self.notice.say(
            "phototagger",
            tr("Name the people in your photos"),
            tr(
                "Choose a folder of photos, or drop one on this window. Name a few faces, and Photo Tagger finds the "
                "rest.\n\nYour photos are never changed, and never leave this computer."
            ),
            (tr("Choose a folder…"), partial(add_a_folder, self, session)),
        )
        self.notice.button.setAutoDefault(True)
        self.setLayout(column(self.notice))
        self.setFocusProxy(self.notice.button)
