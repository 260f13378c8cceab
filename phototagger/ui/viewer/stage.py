"""A picture that can be zoomed and panned, with labelled boxes on it."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QImage, QNativeGestureEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from phototagger.common.box import Box
from phototagger.ui.backend.thumbnails import Thumbnails
from phototagger.ui.look.easel import CENTRE, SHADE, Easel
from phototagger.ui.look.theme import Colour, font

_BACKDROP = QColor("#101114")
_MOST_SCALE, _MOST_FIT = 8.0, 3.0
_CHIP = 24


class Label(NamedTuple):
    id: int
    box: Box
    text: str
    state: Literal["named", "suggested", "unknown", "ignored"]


class Stage(QWidget):
    zoomed = Signal()

    def __init__(self, name: str, thumbnails: Thumbnails) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True)
        self._thumbnails = thumbnails
        self.image, self._full_size = QImage(), QSize(1, 1)
        self.labels: list[Label] = []
        self.current: int | None = None
        self.hovered: int | None = None
        self.message = ""
        self.zoom = 1.0  # times the size that fits
        self._centre = QPointF(0.5, 0.5)
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 180)

    def show_image(self, image: QImage, full_size: QSize | None = None) -> None:
        """With `full_size` it is another picture, and is fitted; without, a sharper copy or the next frame."""
        self.image = image
        if full_size:
            self._full_size, self.zoom, self._centre, self.message = full_size, 1.0, QPointF(0.5, 0.5), ""
        self.update()

    def show_labels(self, labels: list[Label]) -> None:
        self.labels = labels
        self.update()

    def picture_rect(self) -> QRectF:
        size = QSizeF(self._full_size) * self._fit * self.zoom

        def start(room: float, length: float, centre: float) -> float:
            return (room - length) / 2 if length <= room else min(max(room / 2 - centre * length, room - length), 0)

        x, y = (
            start(self.width(), size.width(), self._centre.x()),
            start(self.height(), size.height(), self._centre.y()),
        )
        return QRectF(QPointF(x, y), size)

    def box_rect(self, box: Box) -> QRect:
        picture = self.picture_rect()
        x, y, width, height = picture.x(), picture.y(), picture.width(), picture.height()
        return QRectF(x + box.left * width, y + box.top * height, box.width * width, box.height * height).toRect()

    def fraction_at(self, point: QPointF) -> QPointF:
        picture = self.picture_rect()
        return QPointF((point.x() - picture.x()) / picture.width(), (point.y() - picture.y()) / picture.height())

    def chips(self, label: Label) -> dict[str, QRect]:
        """The name under a box and, for a suggestion, its two buttons."""
        if label.state in ("unknown", "ignored") and label.id not in (self.hovered, self.current):
            return {}
        box, buttons = self.box_rect(label.box), ("accept", "reject") if label.state == "suggested" else ()
        width = min(QFontMetrics(font(0.85, bold=True)).horizontalAdvance(label.text) + 16, 180)
        whole = width + len(buttons) * (_CHIP + 3)
        left = min(max(box.center().x() - whole // 2, 2), self.width() - whole - 2)
        top = min(box.bottom() + 6, self.height() - _CHIP - 4)
        places = {key: QRect(left + width + 3 + n * (_CHIP + 3), top, _CHIP, _CHIP) for n, key in enumerate(buttons)}
        return {"name": QRect(left, top, width, _CHIP), **places} if box.intersects(self.rect()) else {}

    def part_at(self, point: QPoint) -> tuple[Label, str] | None:
        """A chip before a box, and a small box before a large one."""
        for label in reversed(self._in_painting_order()):
            for part, rect in self.chips(label).items():
                if rect.contains(point):
                    return label, part
        around = [label for label in self.labels if self.box_rect(label.box).adjusted(-6, -6, 6, 6).contains(point)]
        return (min(around, key=lambda label: label.box.area), "box") if around else None

    def under_box(self, box: Box) -> QPoint:
        return self.mapToGlobal(self.box_rect(box).bottomLeft() + QPoint(0, 6))

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        around = QRectF(self.rect()).center() if around is None else around
        fixed = self.fraction_at(around)
        self.zoom = min(max(self.zoom * factor, 1), max(_MOST_SCALE / self._fit, 1))
        self.hold(fixed, around)
        self.zoomed.emit()

    def toggle_fit(self, around: QPointF | None = None) -> None:
        self.zoom_by(0 if self.zoom > 1 else max(1 / (self._fit * self.devicePixelRatioF()), 2), around)

    def hold(self, fraction: QPointF, point: QPointF) -> None:
        """Pans so that this part of the picture is at that point."""
        size, offset = self.picture_rect().size(), QRectF(self.rect()).center() - point
        self._centre = fraction + QPointF(offset.x() / size.width(), offset.y() / size.height())
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with Easel(self, self._thumbnails) as easel:
            easel.painter.fillRect(self.rect(), _BACKDROP)
            if not self.image.isNull():
                easel.painter.drawImage(self.picture_rect(), self.image)
            self.paint_boxes(easel)
            if self.message:
                easel.pill(QRect(16, 14, self.width() - 32, 28), self.message, SHADE, CENTRE)

    def paint_boxes(self, easel: Easel) -> None:
        for label in self.labels:
            is_marked = label.id in (self.hovered, self.current)
            rect = self.box_rect(label.box)
            easel.painter.setOpacity(1 if is_marked else 0.25 if label.state == "ignored" else 0.75)
            easel.outline(rect.adjusted(-1, -1, 1, 1), QColor(0, 0, 0, 110), 4, 9)
            easel.outline(
                rect, "accent" if label.id == self.current else "white", 3 if label.id == self.current else 2, 8
            )
        easel.painter.setOpacity(1)
        for label in self._in_painting_order():
            chips = self.chips(label)
            tone: Colour | QColor = "accent" if label.state == "suggested" else SHADE
            if chips:
                easel.pill(chips["name"], label.text, tone)
            if "accept" in chips:
                easel.disc(chips["accept"], "check", "good")
                easel.disc(chips["reject"], "cross", "bad")

    def _in_painting_order(self) -> list[Label]:
        return sorted(self.labels, key=lambda label: (label.id == self.hovered, label.id == self.current))

    @property
    def _fit(self) -> float:
        return min(self.width() / self._full_size.width(), self.height() / self._full_size.height(), _MOST_FIT)
