"""A scrolling grid of ids. Only the cells on screen cost anything."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QAction, QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from phototagger.ui.backend.thumbnails import Thumbnails
from phototagger.ui.commands import command
from phototagger.ui.grid.cells import Cells, State
from phototagger.ui.grid.layout import HEADING, Layout, Section
from phototagger.ui.look.controls import Entry, column, pop_up_menu
from phototagger.ui.look.easel import Easel
from phototagger.ui.look.notice import Notice
from phototagger.ui.look.theme import colour
from phototagger.ui.text import dotted, tr

_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Grid(QAbstractScrollArea):
    opened = Signal(int)  # by a double click
    clicked = Signal(int)
    button_pressed = Signal(str, int)
    selection_changed = Signal()
    laid_out = Signal()

    def __init__(self, name: str, cells: Cells, thumbnails: Thumbnails, *, single: bool = False) -> None:
        super().__init__()
        self.cells, self._thumbnails, self._is_single = cells, thumbnails, single
        self.items: list[int] = []
        self.selection: set[int] = set()
        self.cursor_index: int | None = None
        self.menu_entries: Callable[[], Iterable[Entry]] = self.actions
        self._sections: Sequence[Section] = ()
        self._anchor = 0
        self._pointer: QPoint | None = None
        self._pressed: QPoint | None = None  # in the layout's coordinates, as is the band
        self._band: QRect | None = None
        self._before_band: set[int] = set()
        self.places = self._new_layout()
        self.notice = Notice()
        self.notice.hide()
        self.viewport().setLayout(column(self.notice))
        self.viewport().setMouseTracking(True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or its coming would move every cell
        self.verticalScrollBar().rangeChanged.connect(lambda _, most: self.verticalScrollBar().setEnabled(most > 0))
        self.verticalScrollBar().setEnabled(False)
        if not single:
            command(self, "select_all", lambda: self._select(set(self.items)))

    @property
    def current(self) -> int | None:
        return None if self.cursor_index is None else self.items[self.cursor_index]

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    def selected(self) -> list[int]:
        if len(self.selection) <= 1:
            return list(self.selection)
        return [item for item in self.items if item in self.selection]

    def on_selected(self, name: str, run: Callable[[list[int]], object], text: str | None = None) -> QAction:
        return command(self, name, lambda: self.selection and run(self.selected()), text)

    def show_items(self, items: list[int], sections: Sequence[Section] | None = None, *, afresh: bool = False) -> None:
        """Unless `afresh`, what is on screen stays there, and what is selected stays selected."""
        landmark, current, index = None if afresh else self._landmark(), self.current, self.cursor_index
        self.items, self._sections = items, sections or [Section(len(items))]
        if afresh or not items or current is None or index is None:
            self.cursor_index = None
        else:
            found = self._index_of(current)
            self.cursor_index = min(index, len(items) - 1) if found is None else found
        self._anchor = self.cursor_index or 0
        self.notice.setVisible(not items and bool(self.notice.title.text()))
        self._lay_out(landmark)
        if afresh:
            self.verticalScrollBar().setValue(0)
        kept = self.selection.intersection(items) if self.selection and not afresh else set()
        if afresh or kept != self.selection:
            self._select(kept if kept or self.current is None else {self.current})

    def clear(self) -> None:
        """While the next items are being looked up."""
        self.show_items([], afresh=True)
        self.notice.hide()

    def resize_cells(self, least_width: int) -> None:
        self.cells.least_width = least_width
        self._lay_out(self._landmark())

    def move_to(self, index: int) -> None:
        if 0 <= index < len(self.items):
            self._move(index, Qt.KeyboardModifier.NoModifier)

    def move_to_item(self, item: int) -> None:
        if (index := self._index_of(item)) is not None:
            self.move_to(index)

    def cell_rect(self, index: int) -> QRect:
        return QRect(*self.places.cell(index)).translated(0, -self.top)

    def popup_point(self) -> QPoint:
        place = self.cell_rect(self.cursor_index).bottomLeft() if self.cursor_index is not None else QPoint(20, 0)
        return self.viewport().mapToGlobal(QPoint(place.x(), min(max(place.y() + 6, 0), self.height())))

    def paintEvent(self, event: QPaintEvent) -> None:
        top, height, places = self.top, self.viewport().height(), self.places
        hovered, button = self._under(self._pointer) if self._pointer and not self._band else (None, None)
        focused = self.cursor_index if self.hasFocus() else None
        with Easel(self.viewport(), self._thumbnails) as easel:
            for y, section in places.headings(top, top + height):
                line = QRect(places.margin, y - top + 8, self.viewport().width() - 2 * places.margin, HEADING - 12)
                taken = easel.text(line, section.title, scale=1.15, bold=True)
                easel.text(line.adjusted(taken + 10, 2, 0, 0), section.note, "muted", scale=0.92)
            for index in places.between(top, top + height):
                item, (x, y, width, tall) = self.items[index], places.cell(index)
                state = State(
                    item in self.selection, index == hovered, index == focused, button if index == hovered else None
                )
                self.cells.paint(easel, QRect(x, y - top, width, tall), item, state)
            if style := self.cells.style:
                for index in places.between(top + height + places.row_height, top + height * 3 // 2):
                    easel.prepare(style, self.items[index], places.cell_width)
            if self._band:
                wash = QColor(colour("accent"))
                wash.setAlpha(50)
                easel.fill(self._band.translated(0, -top), wash, 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(self._landmark())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self.viewport().update()
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, button = self._under(event.position().toPoint())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and button and index is not None:
            self.button_pressed.emit(button, self.items[index])
            return
        self._pressed = event.position().toPoint() + QPoint(0, self.top) if is_left else None
        self._before_band = set(self.selection) if event.modifiers() & (_SHIFT | _CONTROL) else set()
        if index is None:
            if not self._is_single:
                self._select(self._before_band)
        elif is_left and event.modifiers() & _CONTROL and not self._is_single:
            self.cursor_index = self._anchor = index
            self._select(self.selection ^ {self.items[index]})
        elif is_left or self.items[index] not in self.selection:
            self._move(index, event.modifiers(), scroll=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        if self._pressed and not self._is_single and event.buttons() & Qt.MouseButton.LeftButton:
            beyond = min(self._pointer.y(), 0) + max(self._pointer.y() - self.viewport().height(), 0)
            self.verticalScrollBar().setValue(self.top + beyond)
            point = self._pointer + QPoint(0, self.top)
            if self._band or (point - self._pressed).manhattanLength() > QApplication.startDragDistance():
                band = self._band = QRect.span(self._pressed, point)
                touched = list(self.places.touching(band.left(), band.top(), band.right(), band.bottom()))
                self.cursor_index = touched[-1] if touched else self.cursor_index
                self._select(self._before_band.union(self.items[index] for index in touched))
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index, _ = self._under(event.position().toPoint())
        was_click = self._pressed is not None and self._band is None and not event.modifiers()
        self._pressed = self._band = None
        self.viewport().update()
        if was_click and index is not None:
            self.clicked.emit(self.items[index])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index, button = self._under(event.position().toPoint())
        if index is not None and not button and event.button() == Qt.MouseButton.LeftButton:
            self.move_to(index)
            self.opened.emit(self.items[index])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.selection:
            by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
            pop_up_menu(self, self.popup_point() if by_key else event.globalPos(), self.menu_entries())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, page = self.cursor_index, max(self.viewport().height() // self.places.row_height, 1)
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        rows: dict[int, int] = {
            Qt.Key.Key_Up: -1,
            Qt.Key.Key_Down: 1,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_PageDown: page,
        }
        ends: dict[int, int] = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: len(self.items) - 1}
        if not self.items or event.key() not in steps | rows | ends:
            event.ignore()
            return
        if event.key() in ends:
            index = ends[event.key()]
        elif index is None:
            index = self.places.between(self.top, self.top).start
        else:
            index = self.places.rows_away(index, rows.get(event.key(), 0)) + steps.get(event.key(), 0)
        self._move(min(max(index, 0), len(self.items) - 1), event.modifiers())

    def _move(self, index: int, modifiers: Qt.KeyboardModifier, *, scroll: bool = True) -> None:
        self.cursor_index = index
        if not modifiers & _SHIFT or self._is_single:
            self._anchor = index
        if scroll:
            rect = self.cell_rect(index)
            above, under = rect.top() - HEADING - 4, rect.bottom() + 12 - self.viewport().height()
            self.verticalScrollBar().setValue(self.top + (above if rect.top() < 4 else max(under, 0)))
        place = tr("{number} of {total}", number=index + 1, total=len(self.items))
        self.setAccessibleDescription(dotted(self.cells.describe(self.items[index]), place))
        self._select(set(self.items[min(self._anchor, index) : max(self._anchor, index) + 1]))

    def _select(self, items: set[int]) -> None:
        self.selection = items
        self.viewport().update()
        self.selection_changed.emit()

    def _under(self, point: QPoint) -> tuple[int | None, str | None]:
        index = self.places.index_at(point.x(), point.y() + self.top)
        if index is None:
            return None, None
        buttons = self.cells.buttons(self.cell_rect(index), self.items[index])
        return index, next((name for name, rect in buttons.items() if rect.contains(point)), None)

    def _index_of(self, item: int) -> int | None:
        try:
            return self.items.index(item)
        except ValueError:
            return None

    def _landmark(self) -> tuple[int, int] | None:
        """The first item on screen, and how far down it is."""
        index = self.places.between(self.top, self.top).start
        return (self.items[index], self.cell_rect(index).top()) if self.top and index < len(self.items) else None

    def _new_layout(self) -> Layout:
        cells = self.cells
        return Layout(self._sections, self.viewport().width(), cells.least_width, cells.height, cells.gap, cells.margin)

    def _lay_out(self, landmark: tuple[int, int] | None) -> None:
        self.places, bar, height = self._new_layout(), self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(self.places.height - height, 0))
        bar.setPageStep(height)
        bar.setSingleStep(40)
        if landmark and (index := self._index_of(landmark[0])) is not None:
            bar.setValue(self.places.cell(index)[1] - landmark[1])
        self.viewport().update()
        self.laid_out.emit()
