"""The photos that match a search, month by month."""

from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from phototagger.common.records import Order, Search
from phototagger.library.library import Library
from phototagger.ui.desktop import reveal
from phototagger.ui.dialogs.exporting import export_copies
from phototagger.ui.grid.cells import PhotoCells
from phototagger.ui.grid.layout import Section
from phototagger.ui.grid.scrubber import Scrubber
from phototagger.ui.grid.timeline import months
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import choice, frame, row
from phototagger.ui.pages.page import Page
from phototagger.ui.text import tr


class PhotoWall(QWidget):
    found = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__()
        session = self._session = page.session
        self._search, self._is_new = Search(), True
        self.grid = Grid(tr("Photos"), PhotoCells(session), session.thumbnails)
        self.scrubber = Scrubber(self.grid, session.thumbnails)
        self.setLayout(row(self.grid, self.scrubber, gap=0))
        self.setFocusProxy(self.grid)

        orders = {"newest": tr("Newest first"), "oldest": tr("Oldest first"), "name": tr("By file name")}
        self.order = choice(tr("Order"), orders, session.preferences.value("order"), self._sort)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(72, 360)
        self.slider.setSingleStep(24)
        self.slider.setAccessibleName(tr("Thumbnail size"))
        self.slider.setToolTip(tr("Thumbnail size"))
        self.slider.setFixedWidth(110)
        self.slider.valueChanged.connect(self._resize)
        self.slider.setValue(cast(int, session.preferences.value("thumbnail_size", 132, int)))
        self.tools = frame(row(self.slider, 6, self.order))

        entries = [
            page.open_in_viewer(self.grid, "open", of_faces=False),
            self.grid.on_selected("reveal", self._reveal),
        ]
        copies = tr("Export copies with their tags…"), lambda: export_copies(self, session, self.grid.selected())
        self.grid.menu_entries = lambda: [*entries, None, copies]

    def show_search(self, search: Search) -> None:
        self._is_new |= search != self._search
        self._search = search
        self.reload()

    def reload(self) -> None:
        search, order = self._search, cast(Order, self.order.currentData())

        def find(library: Library) -> tuple[list[int], list[Section] | None]:
            ids, dates = library.photos.find(search, order)
            return ids, None if order == "name" else months(dates)

        self._session.ask(self, find, lambda found: self._show(*found))

    def zoom(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps * self.slider.singleStep())

    def _show(self, ids: list[int], sections: list[Section] | None) -> None:
        self.grid.show_items(ids, sections, afresh=self._is_new)
        self._is_new = False
        self.found.emit()

    def _sort(self, order: str) -> None:
        self._session.preferences.setValue("order", order)
        self._is_new = True
        self.reload()

    def _resize(self, side: int) -> None:
        self._session.preferences.setValue("thumbnail_size", side)
        self.grid.resize_cells(side)

    def _reveal(self, photo_ids: list[int]) -> None:
        self._session.ask(
            "reveal",
            lambda library: library.photos.get(photo_ids[0]),
            lambda photo: reveal(photo.path) if photo else None,
        )
