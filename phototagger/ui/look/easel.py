"""The strokes that the painted widgets share."""

from typing import Self

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from phototagger.ui.backend.thumbnails import CORNER, Style, Thumbnails, Wish
from phototagger.ui.look.icons import icon_pixmap
from phototagger.ui.look.theme import Colour, colour, font

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
SHADE = QColor(16, 17, 20, 190)  # under white text on a photo


def _paint(tone: Colour | QColor) -> QColor:
    return colour(tone) if isinstance(tone, str) else tone


class Easel:
    """One painting of a widget. At its end, the thumbnails that were missing are asked for."""

    def __init__(self, widget: QWidget, thumbnails: Thumbnails) -> None:
        self._widget, self._thumbnails, self._ratio = widget, thumbnails, widget.devicePixelRatioF()
        self._wishes: list[Wish] = []
        self.painter = QPainter(widget)
        self.painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.painter.end()
        self._thumbnails.wish(self._widget, self._wishes)

    def prepare(self, style: Style, item: int, side: int) -> None:
        self._thumbnails.get(style, item, round(side * self._ratio), self._ratio, self._wishes)

    def picture(self, rect: QRect, style: Style, item: int | None, opacity: float = 1) -> None:
        side = round(rect.width() * self._ratio)
        found = self._thumbnails.get(style, item, side, self._ratio, self._wishes) if item else None
        if found is None or found.image.isNull():
            self.fill(rect, "well", rect.width() / 2 if style in ("portrait", "avatar") else CORNER)
            if found or not item:
                self.icon(rect, "photos" if style == "photo" else "person", "muted", min(rect.width() // 2, 40))
            return
        self.painter.setOpacity(opacity)
        if found.wish.side == side:
            self.painter.drawImage(rect.topLeft(), found.image)
        else:
            self.painter.drawImage(rect, found.image)
        self.painter.setOpacity(1)

    def fill(self, rect: QRect | QRectF, tone: Colour | QColor, radius: float = CORNER) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(_paint(tone))
        self.painter.drawRoundedRect(rect, radius, radius)

    def outline(self, rect: QRect | QRectF, tone: Colour | QColor, width: float, radius: float = CORNER) -> None:
        """Inside the rectangle."""
        self.painter.setPen(QPen(_paint(tone), width))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        half = width / 2
        self.painter.drawRoundedRect(QRectF(rect).adjusted(half, half, -half, -half), radius - half, radius - half)

    def text(
        self,
        rect: QRect,
        text: str,
        tone: Colour = "text",
        align: Qt.AlignmentFlag = LEFT,
        scale: float = 1,
        bold: bool = False,
    ) -> int:
        """One line, shortened to fit. Returns its width."""
        self.painter.setFont(font(scale, bold=bold))
        self.painter.setPen(colour(tone))
        metrics = self.painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
        self.painter.drawText(rect, align | Qt.TextFlag.TextSingleLine, text)
        return metrics.horizontalAdvance(text)

    def icon(self, rect: QRect, name: str, tone: Colour, side: int = 18) -> None:
        corner = rect.topLeft() + QPoint((rect.width() - side) // 2, (rect.height() - side) // 2)
        self.painter.drawPixmap(corner, icon_pixmap(name, tone, side, self._ratio))

    def disc(self, rect: QRect, icon: str, tone: Colour | QColor) -> None:
        self.fill(rect, tone, rect.height() / 2)
        self.icon(rect, icon, "white", rect.height() * 2 // 3)

    def pill(self, within: QRect, text: str, tone: Colour | QColor, align: Qt.AlignmentFlag = LEFT) -> int:
        """As tall as `within`, and as wide as its text. Returns its width."""
        self.painter.setFont(font(0.85, bold=True))
        width = min(self.painter.fontMetrics().horizontalAdvance(text) + 16, within.width())
        indent = {LEFT: 0, CENTRE: (within.width() - width) // 2, RIGHT: within.width() - width}[align]
        rect = QRect(within.x() + indent, within.y(), width, within.height())
        self.fill(rect, tone, rect.height() / 2)
        self.text(rect.adjusted(5, 0, -5, 0), text, "white", CENTRE, 0.85, True)
        return width
