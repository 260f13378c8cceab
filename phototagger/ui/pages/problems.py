"""The files that could not be read, and why."""

from phototagger.common.records import Problem
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.commands import command
from phototagger.ui.desktop import reveal
from phototagger.ui.look.controls import Button, column, row
from phototagger.ui.look.table import Table
from phototagger.ui.pages.page import Page
from phototagger.ui.text import tr


class ProblemsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Unreadable files"))
        self._problems: list[Problem] = []
        self.table = Table(tr("Unreadable files"), tr("File"), tr("Cause"))
        show = command(self, "reveal", self._reveal)
        self.table.doubleClicked.connect(show.trigger)
        self.setLayout(column(self.header(Button.of(show)), row(self.table, margins=(20, 4, 16, 16)), gap=0))
        self.setFocusProxy(self.table)

    def refresh(self, change: Change) -> None:
        if change is not Change.GUESSES:
            self.session.ask(self, lambda library: library.files.problems(), self._show)

    def _show(self, problems: list[Problem]) -> None:
        self._problems = problems
        self.table.show_rows(problems)
        self.subtitle.setText(
            tr("Each is tried again when it changes.") if problems else tr("Every file could be read.")
        )

    def _reveal(self) -> None:
        if self._problems:
            reveal(self._problems[max(self.table.currentIndex().row(), 0)].path)
