"""Labels, buttons and layouts, made in one line each. All of them show their text as plain text."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from phototagger.ui.commands import COMMANDS
from phototagger.ui.look.icons import icon_pixmap
from phototagger.ui.look.theme import Colour, font
from phototagger.ui.text import no_mnemonic, tooltip

Part = QWidget | QLayout | int | None  # a number is a gap; None takes up the slack
Entry = QAction | tuple[str, Callable[[], object]] | None  # None is a separator
_Box = TypeVar("_Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", scale: float = 1, *, bold: bool = False, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    result.setFont(font(scale, bold=bold))
    return result


class Line(QLabel):
    """A label that is shortened to fit, so that a long name never widens the window."""

    def __init__(self, role: str = "", scale: float = 1, *, bold: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setFont(font(scale, bold=bold))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 2, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Button(QPushButton):
    """With the role "flat" and an icon, the text is only its tooltip and its name for screen readers."""

    def __init__(self, text: str, run: Callable[[], object], role: str = "", icon: str = "", key: str = "") -> None:
        super().__init__()
        self._icon, self._key = icon, key
        self._is_bare = bool(icon) and role == "flat"
        self.setProperty("role", role)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the grid
        self.setIconSize(QSize(18, 18))
        self.relabel(text)
        self.clicked.connect(lambda: run())

    @classmethod
    def of(cls, action: QAction, role: str = "", icon: str = "") -> "Button":
        return cls(action.text(), action.trigger, role, icon, action.objectName())

    def relabel(self, text: str, icon: str = "") -> None:
        self._icon = icon or self._icon
        self.setText("" if self._is_bare else (" " if self._icon else "") + no_mnemonic(text))
        self.setAccessibleName(text)
        if self._key or self._is_bare:
            tip = f"{text} ({COMMANDS[self._key].keys_text})" if self._key else text
            self.setToolTip(tooltip(tip).replace("pre-wrap", "pre"))
        self._tint()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange):
            self._tint()
        return super().event(event)

    def _tint(self) -> None:
        if self._icon:
            tones: dict[str, Colour] = {"primary": "white", "link": "link", "news": "link"}
            tone = tones.get(self.property("role"), "text")
            self.setIcon(QIcon(icon_pixmap(self._icon, tone, 18, self.devicePixelRatioF())))


class Switch(QWidget):
    """A few buttons, one of which is on."""

    def __init__(self, choices: Mapping[object, str], chosen: Callable[..., object]) -> None:
        super().__init__()
        self._buttons = {value: Button(text, lambda value=value: chosen(value)) for value, text in choices.items()}  # type: ignore[misc]
        for button in self._buttons.values():
            button.setCheckable(True)
            button.setAutoExclusive(True)
        self.setLayout(row(*self._buttons.values(), gap=4))

    def show_value(self, value: object) -> None:
        if value in self._buttons:
            self._buttons[value].setChecked(True)


def choice(name: str, choices: Mapping[str, str], current: object, chosen: Callable[[str], object]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(current), 0))
    box.activated.connect(lambda: chosen(box.currentData()))
    return box


def row(*parts: Part, gap: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margins)


def frame(layout: QLayout, role: str = "") -> QFrame:
    result = QFrame()
    result.setProperty("role", role)
    result.setLayout(layout)
    return result


def fill_menu(menu: QMenu, entries: Iterable[Entry]) -> QMenu:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QAction):
            menu.addAction(entry)
        else:
            menu.addAction(no_mnemonic(entry[0])).triggered.connect(lambda _=False, run=entry[1]: run())
    return menu


def pop_up_menu(parent: QWidget, position: QPoint, entries: Iterable[Entry]) -> None:
    menu = fill_menu(QMenu(parent), entries)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if menu.isEmpty():
        menu.deleteLater()
    else:
        menu.popup(position)


def below(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(QPoint(0, widget.height() + 4))


def _filled(layout: _Box, parts: Iterable[Part], gap: int, margins: tuple[int, int, int, int]) -> _Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
