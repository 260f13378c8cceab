"""What a view shows when it has nothing else to: why, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from phototagger.ui.look.controls import Button, column, label, row
from phototagger.ui.look.icons import icon_pixmap

Step = tuple[str, Callable[[], object]]


class Glyph(QWidget):
    def __init__(self, side: int, name: str = "photos") -> None:
        super().__init__()
        self.name = name
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, icon_pixmap(self.name, "muted", self.width(), self.devicePixelRatioF()))


class Notice(QWidget):
    def __init__(self, glyph_side: int = 48) -> None:
        super().__init__()
        self._glyph = Glyph(glyph_side)
        self.title, self.text = label(scale=1.35, bold=True, wrap=True), label(role="muted", wrap=True)
        self._run: Callable[[], object] = lambda: None
        self.button = Button("", lambda: self._run(), "primary")
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            words.setFixedWidth(380)
        rows = [row(None, part, None) for part in (self._glyph, self.title, self.text, self.button)]
        self.setLayout(column(None, *rows[:3], 6, rows[3], 40, None, gap=10))

    def say(self, icon: str, title: str, text: str, step: Step | None = None) -> None:
        self._glyph.name = icon
        self._glyph.update()
        for words, content in ((self.title, title), (self.text, text)):
            words.setText(content)
            words.setFixedHeight(
                words.fontMetrics().boundingRect(0, 0, 380, 0, Qt.TextFlag.TextWordWrap, content).height() + 4
            )
        self.button.setVisible(step is not None)
        if step:
            self.button.relabel(step[0])
            self._run = step[1]
