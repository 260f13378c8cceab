"""The strip of years beside a timeline, which takes the place of its scroll bar."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from phototagger.ui.backend.thumbnails import Thumbnails
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import label
from phototagger.ui.look.easel import RIGHT, Easel
from phototagger.ui.text import tr

_INSET = 14


class Scrubber(QWidget):
    def __init__(self, grid: Grid, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._grid, self._thumbnails = grid, thumbnails
        self._bubble = label(role="bubble", bold=True)
        self._bubble.setParent(grid)
        self._bubble.hide()
        self._years: list[tuple[int, str]] = []
        self.setFixedWidth(50)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Dates"))
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid.verticalScrollBar().valueChanged.connect(lambda: self.update())
        grid.laid_out.connect(self._find_years)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._reach:
            return
        with Easel(self, self._thumbnails) as easel:
            easel.fill(QRect(self.width() - 10, _INSET, 2, self._length), "well", 1)
            free_from = 0
            for top, year in self._years:
                if (y := self._y_of(top)) >= free_from:
                    easel.text(QRect(0, y - 8, self.width() - 16, 16), year, "muted", RIGHT, 0.82)
                    free_from = y + 18
            easel.fill(QRect(self.width() - 12, self._y_of(self._grid.top) - 12, 6, 24), "accent", 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        y, places = min(max(round(event.position().y()), _INSET), _INSET + self._length), self._grid.places
        top = round((y - _INSET) / self._length * self._reach)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._grid.verticalScrollBar().setValue(top)
        if self._reach and (title := places.sections[places.section_at(top)].title):
            self._bubble.setText(title)
            self._bubble.adjustSize()
            self._bubble.move(self._grid.width() - self._bubble.width(), y - self._bubble.height() // 2)
            self._bubble.show()

    def leaveEvent(self, event: QEvent) -> None:
        self._bubble.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._grid.verticalScrollBar(), event)

    @property
    def _reach(self) -> int:
        return self._grid.verticalScrollBar().maximum()

    @property
    def _length(self) -> int:
        return max(self.height() - 2 * _INSET, 1)

    def _y_of(self, top: int) -> int:
        return _INSET + round(min(top / self._reach, 1) * self._length)

    def _find_years(self) -> None:
        firsts: dict[str, int] = {}
        for top, section in zip(self._grid.places.tops, self._grid.places.sections, strict=True):
            firsts.setdefault(section.mark, top)
        self._years = [(top, year) for year, top in firsts.items()]
        self.update()
