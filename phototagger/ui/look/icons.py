"""The icons, drawn from SVG at the screen's own resolution."""

import functools
from importlib import resources

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from phototagger.ui.look.theme import Colour, colour


def icon_pixmap(name: str, tone: Colour, side: int, ratio: float) -> QPixmap:
    return _rendered(name, colour(tone).name(), side, ratio)


def app_icon() -> QIcon:
    icon = QIcon()
    for side in (32, 64, 256):
        icon.addPixmap(_rendered("phototagger", "", side, 1))
    return icon


@functools.cache
def _rendered(name: str, stroke: str, side: int, ratio: float) -> QPixmap:
    drawing = (resources.files("phototagger_resources") / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace("currentColor", stroke).encode()).render(painter)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap
