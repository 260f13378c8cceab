"""The stage under the mouse: clicking, drawing, moving and resizing boxes, and panning."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from phototagger.common.box import Box
from phototagger.ui.backend.thumbnails import Thumbnails
from phototagger.ui.look.easel import Easel
from phototagger.ui.text import tr
from phototagger.ui.viewer.stage import Label, Stage

_LEAST_SIDE = 10
_GRIP = 9


class _Drag(NamedTuple):
    kind: str  # "pan", "draw", "move", "resize", or the chip that was pressed
    pressed: QPoint
    anchor: QPointF  # in fractions of the picture
    label: Label | None


class Canvas(Stage):
    pressed_on = Signal(str, int)  # "name", "accept" or "reject", and the face
    drawn = Signal(object)  # a Box
    reshaped = Signal(int, object)
    menu_wanted = Signal(QPoint)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(tr("Photo"), thumbnails)
        self.is_drawing = False
        self._drag: _Drag | None = None
        self._sketch: Box | None = None

    def set_drawing(self, is_drawing: bool) -> None:
        self.is_drawing = is_drawing
        self.message = tr("Drag a box around the face") if is_drawing else ""
        self.setCursor(Qt.CursorShape.CrossCursor if is_drawing else Qt.CursorShape.ArrowCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = self._drag_from(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, point = self._drag, event.position()
        if drag is None:
            self._hover(self._drag_from(point))
        elif drag.kind == "pan":
            self.hold(drag.anchor, point)
        elif self._sketch or (point.toPoint() - drag.pressed).manhattanLength() >= QApplication.startDragDistance():
            self._sketch = self._dragged_box(drag, self.fraction_at(point))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, sketch, self._drag, self._sketch = self._drag, self._sketch, None, None
        self.update()
        if drag and sketch:
            rect = self.box_rect(sketch)
            if min(rect.width(), rect.height()) < _LEAST_SIDE:
                return
            if drag.label:
                self.reshaped.emit(drag.label.id, sketch)
            else:
                self.drawn.emit(sketch)
        elif drag and drag.label:
            self.pressed_on.emit(drag.kind if drag.kind in ("accept", "reject") else "name", drag.label.id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.part_at(event.position().toPoint()):
            self.toggle_fit(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self.current = self.hovered
            self.update()
        self.menu_wanted.emit(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def paint_boxes(self, easel: Easel) -> None:
        super().paint_boxes(easel)
        if self._sketch:
            easel.outline(self.box_rect(self._sketch), "accent", 2, 8)
        for label in self.labels:
            if label.id == self.hovered and not self._sketch:
                for corner in _corners(self.box_rect(label.box)):
                    easel.fill(QRect(corner.x() - 4, corner.y() - 4, 9, 9), "white", 4.5)

    def _drag_from(self, point: QPointF) -> _Drag:
        pressed, fraction = point.toPoint(), self.fraction_at(point)
        hit = None if self.is_drawing else self.part_at(pressed)
        if hit is None:
            return _Drag("draw" if self.is_drawing or self.zoom == 1 else "pan", pressed, fraction, None)
        label, part = hit
        if part != "box":
            return _Drag(part, pressed, fraction, label)
        corners = _corners(self.box_rect(label.box))
        for corner, opposite in zip(corners, reversed(corners), strict=True):
            if (corner - pressed).manhattanLength() <= _GRIP * 1.5:
                return _Drag("resize", pressed, self.fraction_at(QPointF(opposite)), label)
        return _Drag("move", pressed, fraction, label)

    def _dragged_box(self, drag: _Drag, to: QPointF) -> Box | None:
        if drag.kind == "move" and drag.label:
            rect = QRectF(*drag.label.box).translated(to - drag.anchor)
        elif drag.kind in ("draw", "resize"):
            rect = QRectF(drag.anchor, to).normalized()
        else:
            return None
        rect = rect.intersected(QRectF(0, 0, 1, 1))
        return Box(rect.x(), rect.y(), rect.width(), rect.height())

    def _hover(self, drag: _Drag) -> None:
        shapes = {"pan": Qt.CursorShape.OpenHandCursor, "resize": Qt.CursorShape.SizeAllCursor}
        plain = Qt.CursorShape.CrossCursor if self.is_drawing else Qt.CursorShape.ArrowCursor
        self.setCursor(shapes.get(drag.kind, Qt.CursorShape.PointingHandCursor if drag.label else plain))
        hovered = drag.label.id if drag.label else None
        if hovered != self.hovered:
            self.hovered = hovered
            self.update()


def _corners(rect: QRect) -> list[QPoint]:
    return [rect.topLeft(), rect.topRight(), rect.bottomLeft(), rect.bottomRight()]
