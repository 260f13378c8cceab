"""Messages, questions and file choosers. None blocks: the answer goes to a callback."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from phototagger.common.errors import UserError
from phototagger.ui.look.controls import Button, Part, column, label, row
from phototagger.ui.text import tr


class Dialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def arrange(self, *parts: Part, width: int) -> None:
        layout = column(*parts, gap=10, margins=(24, 20, 24, 20))
        self.setLayout(layout)
        self.setMinimumWidth(width)
        self.resize(
            width, layout.totalHeightForWidth(width) if layout.hasHeightForWidth() else self.sizeHint().height()
        )


class Message(Dialog):
    """With `action`, a question. Enter gives the answer that loses nothing."""

    def __init__(
        self, parent: QWidget | None, title: str, text: str, action: str = "", *parts: Part, danger: bool = False
    ) -> None:
        super().__init__(parent, tr("Photo Tagger"))
        self.text = label(text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.confirm = Button(action or tr("OK"), self.accept, "danger" if danger else "primary")
        buttons = [Button(tr("Cancel"), self.reject), self.confirm] if action else [self.confirm]
        for button in buttons:
            button.setAutoDefault(True)
            button.setMinimumWidth(84)
        heading = label(title, scale=1.2, bold=True, wrap=True)
        self.arrange(heading, self.text, *parts, 8, row(None, *buttons), width=460)
        default = buttons[0] if danger else self.confirm
        default.setDefault(True)
        default.setFocus()


def confirm(
    parent: QWidget, title: str, text: str, action: str, run: Callable[[], object], *, danger: bool = False
) -> None:
    message = Message(parent, title, text, action, danger=danger)
    message.accepted.connect(run)
    message.open()


class TextQuestion(Message):
    """Stays open, and says why, while `use` raises a UserError."""

    def __init__(self, parent: QWidget, title: str, text: str, start: str, use: Callable[[str], object]) -> None:
        self.field, self.problem, self._use = QLineEdit(start), label(role="problem", wrap=True), use
        super().__init__(parent, title, text, tr("Save"), self.field, self.problem)
        self.field.setAccessibleName(title)
        self.field.selectAll()
        self.field.setFocus()

    def accept(self) -> None:
        try:
            self._use(self.field.text())
        except UserError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_file(parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object], save_as: str = "") -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setNameFilter(kinds)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    dialog = QFileDialog(parent, title)
    dialog.setDirectory(pictures if Path(pictures).is_dir() else str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    return dialog
