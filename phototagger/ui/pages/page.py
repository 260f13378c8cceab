"""What every view has: a heading, tools beside it, and a way to lead elsewhere."""

from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from phototagger.ui.backend.session import Change, Session
from phototagger.ui.commands import command
from phototagger.ui.dialogs.naming import name_faces
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Line, Part, column, row


class Destination(NamedTuple):
    page: str
    subject: Any = None


class Reel(NamedTuple):
    """What the viewer steps through."""

    items: list[int]
    start: int
    of_faces: bool


class Page(QWidget):
    leads_to = Signal(object)  # a Destination
    shows = Signal(object)  # a Reel

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.session = session
        self.title, self.subtitle = Line(scale=1.55, bold=True), Line("muted")
        self.title.setText(title)
        self._viewed_from: Grid | None = None

    def enter(self, subject: Any) -> None:
        """The user has come here."""
        self.refresh(Change.DECISION)

    def refresh(self, change: Change) -> None:
        """The library has changed while the user is here."""

    def surveyed(self) -> None:
        """The session's summary has."""

    def zoom(self, steps: int) -> None:
        pass

    def go(self, page: str, subject: object = None) -> None:
        self.leads_to.emit(Destination(page, subject))

    def back_from_viewer(self, item: int) -> None:
        if self._viewed_from:
            if item != self._viewed_from.current:
                self._viewed_from.move_to_item(item)
            self._viewed_from.setFocus()

    def header(self, *tools: Part) -> Part:
        words = column(self.title, self.subtitle, gap=1)
        layout = row(words, *tools, margins=(20, 14, 16, 8))
        layout.setStretch(0, 1)
        return layout

    def open_in_viewer(self, grid: Grid, key: str, *, of_faces: bool) -> QAction:
        def show() -> None:
            if grid.items:
                self._viewed_from = grid
                self.shows.emit(Reel(grid.items, grid.cursor_index or 0, of_faces))

        grid.opened.connect(lambda _: show())
        return command(grid, key, show)

    def offer_naming(self, grid: Grid, text: str | None = None) -> QAction:
        return grid.on_selected("name", lambda faces: name_faces(grid, self.session, grid.popup_point(), faces), text)


def zoom_grid(grid: Grid, steps: int) -> None:
    grid.resize_cells(min(max(round(grid.cells.least_width * 1.2**steps), 64), 320))
