"""The sheet of keyboard shortcuts."""

from PySide6.QtWidgets import QLayout, QWidget

from phototagger.ui.commands import GROUPS
from phototagger.ui.dialogs.asking import Dialog
from phototagger.ui.look.controls import Button, column, label, row
from phototagger.ui.text import tr


def show_shortcuts(parent: QWidget) -> None:
    blocks: list[QLayout] = []
    for title, commands in GROUPS.items():
        lines = [row(label(c.text.rstrip("…")), None, label(c.keys_text, "muted"), gap=16) for c in commands.values()]
        blocks.append(column(label(title, scale=1.1, bold=True), *lines, gap=6))
    pairs = zip(blocks[::2], blocks[1::2], strict=True)
    dialog = Dialog(parent, tr("Keyboard shortcuts"))
    hint = label(tr("In a grid, the arrow keys move, and Shift or Ctrl selects more."), "muted")
    dialog.arrange(
        row(*(column(*pair, None, gap=20) for pair in pairs), gap=36),
        row(hint, None, Button(tr("Close"), dialog.accept, "primary")),
        width=1060,
    )
    dialog.open()
