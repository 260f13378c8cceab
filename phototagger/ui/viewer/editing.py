"""Decisions made in the viewer."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from phototagger.common.box import Box
from phototagger.common.records import Face
from phototagger.ui.backend.session import Session
from phototagger.ui.commands import command
from phototagger.ui.dialogs.naming import NamePopup, name_faces
from phototagger.ui.look.controls import Button, Entry, pop_up_menu
from phototagger.ui.text import tr
from phototagger.ui.viewer.canvas import Canvas
from phototagger.ui.viewer.loading import Slide


class FaceEditor:
    def __init__(self, viewer: QWidget, session: Session, canvas: Canvas, slide: Callable[[], Slide | None]) -> None:
        self._session, self._canvas, self._slide = session, canvas, slide
        self._edits: dict[str, Callable[[Face], None]] = {
            "accept": self._accept,
            "reject": self._reject,
            "name": self._name,
            "ignore": self._ignore,
            "remove": self._remove,
        }
        self._on_face = {key: self._face_command(viewer, key) for key in self._edits}
        self._draw = command(viewer, "draw", lambda: canvas.set_drawing(not canvas.is_drawing))
        self._add_person = command(viewer, "add_person", self._ask_for_unseen)
        self._ignore_rest = command(viewer, "ignore_rest", self._ignore_the_rest)
        canvas.pressed_on.connect(self.press)
        canvas.drawn.connect(self._drawn)
        canvas.reshaped.connect(self._reshaped)
        canvas.menu_wanted.connect(lambda point: pop_up_menu(canvas, point, self.menu()))

    @property
    def face(self) -> Face | None:
        return self._face(self._canvas.current)

    def buttons(self) -> list[Button]:
        actions = {"draw": self._draw, "person": self._add_person, "ignore": self._ignore_rest}
        return [Button.of(action, "link", icon) for icon, action in actions.items()]

    def menu(self) -> list[Entry]:
        keys = {
            "suggested": ("accept", "reject", "name", "ignore", "remove"),
            "named": ("name", "reject", "ignore", "remove"),
            "unknown": ("name", "ignore", "remove"),
            "ignored": ("name", "ignore", "remove"),
        }
        entries: list[Entry] = []
        if face := self.face:
            self._on_face["reject"].setText(tr("Remove the name") if face.name else tr("Reject"))
            self._on_face["ignore"].setText(tr("Bring back") if face.state == "ignored" else tr("Ignore"))
            entries = [*(self._on_face[key] for key in keys[face.state]), None]
        return [*entries, self._draw, self._add_person, self._ignore_rest]

    def press(self, key: str, face_id: int) -> None:
        if face := self._face(face_id):
            self._canvas.current = face_id
            self._canvas.update()
            self._edits[key](face)

    def _face(self, face_id: int | None) -> Face | None:
        slide = self._slide()
        return next((face for face in slide.faces if face.id == face_id), None) if slide else None

    def _face_command(self, viewer: QWidget, key: str) -> QAction:
        """With one face in the photo there is no need to pick it first."""

        def run() -> None:
            slide = self._slide()
            if face := self.face or (slide.faces[0] if slide and len(slide.faces) == 1 else None):
                self.press(key, face.id)

        return command(viewer, key, run)

    def _accept(self, face: Face) -> None:
        if face.state == "suggested":
            self._session.decide(lambda library: library.tagging.accept([face.id], face.candidate_id))
        else:
            self._name(face)

    def _reject(self, face: Face) -> None:
        if face.state == "suggested":
            self._session.decide(lambda library: library.tagging.reject([face.id], face.candidate_id))
        elif face.name:
            self._session.decide(lambda library: library.tagging.unname([face.id]))

    def _name(self, face: Face) -> None:
        name_faces(self._canvas, self._session, self._point_for(face.box), [face.id])

    def _ignore(self, face: Face) -> None:
        if face.state == "ignored":
            self._session.decide(lambda library: library.tagging.unignore([face.id]))
        else:
            self._session.decide(lambda library: library.tagging.ignore([face.id]))

    def _remove(self, face: Face) -> None:
        self._session.decide(lambda library: library.tagging.remove([face.id]))

    def _ignore_the_rest(self) -> None:
        if slide := self._slide():
            self._session.decide(lambda library: library.tagging.ignore_the_rest(slide.photo.id))

    def _ask_for_unseen(self) -> None:
        if slide := self._slide():

            def add(name: str) -> None:
                self._session.decide(lambda library: library.tagging.draw(slide.photo.id, None, name))

            NamePopup(self._canvas, self._session, tr("Who else is here?"), add).show_at(self._point_for(None))

    def _drawn(self, box: Box) -> None:
        def ask_name(face_id: int) -> None:
            self._session.boxes_changed()
            if self._canvas.isVisible() and (now := self._slide()) and slide and now.photo.id == slide.photo.id:
                self._canvas.current = face_id
                name_faces(self._canvas, self._session, self._point_for(box), [face_id])

        self._canvas.set_drawing(False)
        if slide := self._slide():
            self._session.decide(lambda library: library.tagging.draw(slide.photo.id, box, time=slide.time), ask_name)

    def _reshaped(self, face_id: int, box: Box) -> None:
        self._session.decide(
            lambda library: library.tagging.reshape(face_id, box), lambda _: self._session.boxes_changed()
        )

    def _point_for(self, box: Box | None) -> QPoint:
        return (
            self._canvas.under_box(box)
            if box
            else self._canvas.mapToGlobal(self._canvas.rect().center() - QPoint(135, 80))
        )
