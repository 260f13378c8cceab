"""Beside the photo: who is in it, and where it is from."""

from collections.abc import Mapping

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame

from phototagger.common.records import Face, Photo
from phototagger.ui.backend.thumbnails import Thumbnails
from phototagger.ui.grid.cells import Row, RowCells, State
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, Line, column, label
from phototagger.ui.look.easel import Easel
from phototagger.ui.text import dotted, length_text, moment_text, path_text, tooltip, tr


def face_text(face: Face) -> str:
    texts = {"suggested": tr("{name}?", name=face.candidate), "unknown": tr("Add a name"), "ignored": tr("Ignored")}
    return face.name or texts[face.state]


class _FaceRows(RowCells):
    margin = 0

    def __init__(self) -> None:
        super().__init__(self._row)
        self.faces: dict[int, Face] = {}

    def _row(self, item: int) -> Row:
        face = self.faces[item]
        text = dotted(face_text(face), None if face.start is None else length_text(face.start))
        return Row(face.id if face.box else None, text, room=30 * len(self.buttons(QRect(), item)), muted=not face.name)

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        super().paint(easel, rect, item, state)
        for name, place in self.buttons(rect, item).items():
            easel.disc(place, *(("check", "good") if name == "accept" else ("cross", "bad")))

    def buttons(self, rect: QRect, item: int) -> Mapping[str, QRect]:
        names = ("reject", "accept") if self.faces[item].state == "suggested" else ()
        return {name: QRect(rect.right() - 30 * (n + 1), rect.y() + 12, 24, 24) for n, name in enumerate(names)}


class Panel(QFrame):
    def __init__(self, thumbnails: Thumbnails, face_buttons: list[Button], reveal: Button) -> None:
        super().__init__()
        self._rows = _FaceRows()
        self.list = Grid(tr("People in this photo"), self._rows, thumbnails, single=True)
        self.list.viewport().setAutoFillBackground(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the viewer's own keys step through the faces
        self._no_faces = label(tr("No face was found. Drag a box around one to add it."), "muted", wrap=True)
        self.date, self.camera, self.path = Line(), Line("muted"), label(role="muted", wrap=True)
        self.path.setMaximumHeight(4 * self.path.fontMetrics().lineSpacing())
        for button in (*face_buttons, reveal):
            button.setStyleSheet("text-align: left")
        layout = column(
            *(label(tr("People"), bold=True), self._no_faces, self.list),
            *face_buttons,
            10,
            *(label(tr("Details"), bold=True), self.date, self.camera, self.path, reveal),
            gap=4,
            margins=(14, 14, 6, 10),
        )
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self.setProperty("role", "side")
        self.setFixedWidth(284)

    def show_photo(self, photo: Photo, faces: list[Face]) -> None:
        self._rows.faces = {face.id: face for face in faces}
        self.list.show_items(list(self._rows.faces), afresh=set(self._rows.faces).isdisjoint(self.list.items))
        self._no_faces.setVisible(not faces)
        self.date.setText(moment_text(photo.date))
        self.camera.setText(dotted(f"{photo.width} × {photo.height}", photo.camera))
        self.path.setText(path_text(photo.path))
        self.path.setToolTip(tooltip(path_text(photo.path)))
