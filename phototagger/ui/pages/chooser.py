"""The list of people or groups beside a grid of their faces."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from phototagger.ui.commands import command
from phototagger.ui.grid.cells import Row, RowCells
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import column
from phototagger.ui.pages.page import Page


class Chooser(QFrame):
    def __init__(self, page: Page, name: str, row_of: Callable[[int], Row], chosen: Callable[[int], object]) -> None:
        super().__init__()
        self.list = Grid(name, RowCells(row_of), page.session.thumbnails, single=True)
        self.list.selection_changed.connect(lambda: self.list.current is not None and chosen(self.list.current))
        self.list.clicked.connect(lambda: page.setFocus())
        self.list.on_selected("open", lambda _: page.setFocus())
        self.list.menu_entries = tuple
        command(page, "next_set", lambda: self.step(1))
        command(page, "previous_set", lambda: self.step(-1))
        self.setProperty("role", "list")
        self.setLayout(column(self.list, margins=(0, 8, 0, 0)))
        self.setFixedWidth(204)

    def step(self, rows: int) -> None:
        self.list.move_to((self.list.cursor_index or 0) + rows)
