"""One face as a widget."""

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from phototagger.ui.backend.thumbnails import Style, Thumbnails
from phototagger.ui.look.easel import Easel


class Portrait(QWidget):
    def __init__(self, thumbnails: Thumbnails, style: Style, side: int) -> None:
        super().__init__()
        self._thumbnails, self._style = thumbnails, style
        self.face_id: int | None = None
        self.setFixedSize(side, side)

    def show_face(self, face_id: int | None) -> None:
        self.face_id = face_id
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with Easel(self, self._thumbnails) as easel:
            easel.picture(self.rect(), self._style, self.face_id)
