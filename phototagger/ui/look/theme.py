"""The light and the dark colours, and the style sheet made from them."""

from importlib import resources
from string import Template
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

Colour = Literal[
    "page", "side", "raised", "well", "line", "text", "muted", "accent", "link", "tint", "good", "bad", "warn", "white"
]
_LIGHT_AND_DARK: dict[Colour, tuple[str, str]] = {
    "page": ("#ffffff", "#17181b"),
    "side": ("#f5f6f8", "#1f2024"),
    "raised": ("#ffffff", "#2b2d33"),
    "well": ("#e9ebef", "#33353c"),
    "line": ("#dcdfe5", "#393c44"),
    "text": ("#1b1d22", "#ecedf0"),
    "muted": ("#646a76", "#9da2ad"),
    "accent": ("#2f66e8", "#3b72ef"),
    "link": ("#2459d6", "#8db1ff"),
    "tint": ("#e1eafe", "#26334f"),
    "good": ("#17854a", "#1f9254"),
    "bad": ("#d1352b", "#dd4b41"),
    "warn": ("#a86200", "#c67c12"),
    "white": ("#ffffff", "#ffffff"),
}
_ROLES: dict[Colour, tuple[str, ...]] = {
    "page": ("Window", "Base"),
    "side": ("AlternateBase",),
    "raised": ("Button", "ToolTipBase"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Accent"),
    "link": ("Link",),
    "white": ("HighlightedText",),
}
_SHEET = Template("""
QLabel[role=muted] { color: $muted; }
QLabel[role=problem] { color: $bad; }
QLabel[role=bubble] { background: $accent; color: white; border-radius: 6px; padding: 5px 10px; }
QFrame[role=side] { background: $side; }
QTreeWidget[role=side] { background: $side; padding-top: 10px; }
QFrame[role=banner] { background: $tint; border-radius: 8px; }
QFrame[role=strip] { background: $tint; }
QFrame[role=list] { border-right: 1px solid $line; }
QFrame[role=popup], QListWidget[role=popup] { background: $raised; border: 1px solid $line; }
QListWidget[role=popup] { border-radius: 8px; padding: 4px; }
QStatusBar { background: $side; border-top: 1px solid $line; }
QStatusBar::item { border: 0; }
QSplitter::handle { background: $line; }
QMenuBar { background: $side; border-bottom: 1px solid $line; padding: 2px 6px; }
QMenuBar::item { padding: 4px 9px; border-radius: 5px; background: transparent; }
QMenuBar::item:selected { background: $well; }
QMenu { background: $raised; border: 1px solid $line; padding: 5px; }
QMenu::item { padding: 6px 22px 6px 14px; border-radius: 5px; }
QMenu::item:selected { background: $accent; color: white; }
QMenu::item:disabled { color: $muted; }
QMenu::separator { height: 1px; background: $line; margin: 5px 8px; }
QToolTip { background: $raised; color: $text; border: 1px solid $line; padding: 4px; }
QPushButton, QComboBox, QLineEdit {
    background: $raised; border: 1px solid $line; border-radius: 7px; padding: 5px 12px; min-height: 20px; outline: 0; }
QLineEdit { padding: 5px 8px; placeholder-text-color: $muted; }
QPushButton:hover, QComboBox:hover { background: $well; }
QPushButton:checked { background: $tint; color: $link; border-color: $tint; }
QPushButton[role=flat], QPushButton[role=link] { background: transparent; border-color: transparent; padding: 5px 6px; }
QPushButton[role=link] { color: $link; }
QPushButton[role=flat]:hover, QPushButton[role=link]:hover, QPushButton[role=flat]:checked { background: $well; }
QPushButton[role=news] { background: $tint; color: $link; border-color: $tint; font-weight: 600; }
QPushButton[role=primary] { background: $accent; border-color: $accent; color: white; font-weight: 600; }
QPushButton[role=danger] { background: $bad; border-color: $bad; color: white; font-weight: 600; }
QPushButton[role=primary]:hover, QPushButton[role=primary]:focus { border-color: $text; }
QPushButton[role=danger]:hover, QPushButton[role=danger]:focus { border-color: $text; }
QPushButton:focus, QComboBox:focus, QLineEdit:focus { border-color: $accent; }
QPushButton:disabled { color: $muted; }
QPushButton[role=primary]:disabled { background: $well; border-color: $well; }
QPushButton::menu-indicator { width: 0; }
QComboBox { padding-right: 6px; combobox-popup: 0; }
QComboBox::drop-down { border: 0; width: 24px; }
QComboBox::down-arrow { image: url("$icons/down-grey.svg"); width: 14px; height: 14px; }
QComboBox QAbstractItemView { background: $raised; border: 1px solid $line; outline: 0; }
QCheckBox { spacing: 8px; }
QCheckBox::indicator { width: 15px; height: 15px; border: 1px solid $muted; border-radius: 4px; }
QCheckBox::indicator:checked { background: $accent; border-color: $accent; image: url("$icons/tick-white.svg"); }
QListWidget, QTreeWidget { background: transparent; border: 0; outline: 0; }
QListWidget::item { padding: 6px; border-radius: 5px; }
QTableView { border: 1px solid $line; outline: 0; selection-background-color: $tint; selection-color: $text; }
QTableView::item { padding: 0 6px; border: 0; }
QTableView::item:selected { background: $tint; }
QHeaderView::section { background: $page; color: $muted; border: 0; border-bottom: 1px solid $line; padding: 6px 9px; }
QListWidget::item:selected { background: $tint; color: $text; }
QProgressBar { background: $well; border: 0; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QSlider::groove:horizontal { height: 4px; background: $well; border-radius: 2px; }
QSlider::handle:horizontal { width: 14px; margin: -5px 0; border-radius: 7px; background: $muted; }
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: $accent; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: $line; border-radius: 3px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 36px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""")
_colours: dict[Colour, QColor] = {}


def colour(name: Colour) -> QColor:
    return _colours[name]


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def apply_theme(appearance: str) -> None:
    """`appearance` is "light", "dark" or "system"."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = appearance == "dark" or (appearance != "light" and system_is_dark)
    values = {name: pair[is_dark] for name, pair in _LIGHT_AND_DARK.items()}
    if _colours.get("page") == QColor(values["page"]):
        return
    if not _colours:
        app.setStyle("Fusion")
        _choose_font(app)
    _colours.update({name: QColor(value) for name, value in values.items()})
    palette = QPalette(colour("raised"), colour("page"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(name))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("muted"))
    app.setPalette(palette)
    icons = str(resources.files("phototagger_resources") / "icons").replace("\\", "/")
    app.setStyleSheet(_SHEET.substitute({str(name): value for name, value in values.items()}, icons=icons))


def _choose_font(app: QApplication) -> None:
    """The desktop's font stands. Without a desktop, Qt falls back on a small and wide one."""
    if app.font().family() in ("Sans Serif", "DejaVu Sans"):
        app.setFont(QFont(["Inter", "Noto Sans", "DejaVu Sans"], 10))
