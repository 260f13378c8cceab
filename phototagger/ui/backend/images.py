"""Pixels as Qt's images. Safe on any thread."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter

if TYPE_CHECKING:
    from phototagger.common.arrays import Pixels


def to_image(pixels: "Pixels") -> QImage:
    """A copy, in the format that is quickest to paint."""
    height, width = pixels.shape[:2]
    content = pixels.tobytes()
    view = QImage(content, width, height, 3 * width, QImage.Format.Format_RGB888)
    return view.convertToFormat(QImage.Format.Format_RGB32)


def rounded_square(image: QImage, side: int, radius: float) -> QImage:
    """Of a tall picture the upper part is kept, since heads are there."""
    short = min(image.width(), image.height())
    square = image.copy(QRect((image.width() - short) // 2, (image.height() - short) // 4, short, short))
    scaled = square.scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation)
    result = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(scaled))
        painter.drawRoundedRect(QRectF(0, 0, side, side), radius, radius)
    return result
