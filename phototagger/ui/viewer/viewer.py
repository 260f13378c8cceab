"""The viewer: stepping through photos, and showing each with its faces."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QHideEvent, QImage
from PySide6.QtWidgets import QHBoxLayout, QWidget

from phototagger.common.errors import describe
from phototagger.common.records import Face
from phototagger.ui.backend.session import Session
from phototagger.ui.commands import command
from phototagger.ui.desktop import reveal
from phototagger.ui.look.controls import Button, Line, column, frame, row
from phototagger.ui.pages.page import Reel
from phototagger.ui.text import path_text, tr
from phototagger.ui.viewer.canvas import Canvas
from phototagger.ui.viewer.editing import FaceEditor
from phototagger.ui.viewer.loading import MOST_SIDE, Pictures, Slide, read_slide
from phototagger.ui.viewer.panel import Panel, face_text
from phototagger.ui.viewer.player import Player
from phototagger.ui.viewer.stage import Label

_SAME_FRAME_SECONDS = 0.05


class Viewer(QWidget):
    closed = Signal(int)  # with the item last shown
    full_screen_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._pictures = session, Pictures(session)
        self._reel, self._index = Reel([], 0, False), 0
        self.slide: Slide | None = None
        self._shows_boxes, self._is_whole, self._is_stepping = True, False, False
        self.canvas, self.player = Canvas(session.thumbnails), Player(session)
        self.editor = FaceEditor(self, session, self.canvas, lambda: self.slide)
        show_file = Button.of(
            command(self, "reveal", lambda: reveal(self.slide.photo.path) if self.slide else None), "link", "folder"
        )
        self.panel = Panel(session.thumbnails, self.editor.buttons(), show_file)
        self.title, self.position = Line(bold=True), Line("muted")
        self.bar = frame(self._tools(), "side")
        self.setLayout(column(self.bar, row(column(self.canvas, self.player, gap=0), self.panel, gap=0), gap=0))
        self.setFocusProxy(self.canvas)
        self.player.hide()

        command(self, "next_face", partial(self._step_face, 1))
        command(self, "previous_face", partial(self._step_face, -1))
        command(self, "play", self.player.toggle)
        command(self, "fit", self.canvas.toggle_fit)
        command(
            self,
            "whole_photo",
            lambda: self.player.toggle() if self.player.isVisible() and not self._reel.of_faces else self._back(),
        )
        self.canvas.zoomed.connect(self._sharpen)
        self.panel.list.selection_changed.connect(lambda: self._point_at(self.panel.list.current))
        self.panel.list.clicked.connect(self._row_clicked)
        self.panel.list.button_pressed.connect(self.editor.press)
        self.panel.list.menu_entries = self.editor.menu
        self.player.played.connect(self._played)
        self.player.halted.connect(self._halted)
        self.player.timeline.sought.connect(self._seek)
        self.player.timeline.face_chosen.connect(self.panel.list.move_to_item)

    def open(self, reel: Reel) -> None:
        self._reel, self._index, self.slide = reel, reel.start, None
        self.canvas.show_image(QImage(), QSize(1, 1))
        self.canvas.show_labels([])
        self._step(0)

    def refresh(self) -> None:
        if self.slide and not self._is_stepping:
            self._session.ask(self, partial(read_slide, item=self.slide.photo.id, of_face=False), self._refreshed)

    def zoom(self, steps: int) -> None:
        self.canvas.zoom_by(1.5**steps)

    def set_bare(self, is_bare: bool) -> None:
        """For the full screen: nothing but the picture."""
        self.bar.setVisible(not is_bare)
        self.panel.setHidden(is_bare or bool(self._session.preferences.value("details_hidden", False, bool)))

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.stop()

    def _tools(self) -> QHBoxLayout:
        def button(key: str, icon: str, run: Callable[[], object]) -> Button:
            return Button.of(command(self, key, run), "flat", icon)

        return row(
            Button.of(command(self, "back", self._back), "link", "left"),
            *(12, self.title, 6, self.position, None),
            button("previous", "left", partial(self._step, -1)),
            button("next", "right", partial(self._step, 1)),
            16,
            Button(tr("Zoom out"), partial(self.zoom, -1), "flat", "zoom-out", "smaller"),
            Button(tr("Zoom in"), partial(self.zoom, 1), "flat", "zoom-in", "larger"),
            16,
            button("boxes", "boxes", self._toggle_boxes),
            Button(tr("Full screen"), self.full_screen_wanted.emit, "flat", "expand", "full_screen"),
            button("panel", "panel", self._toggle_panel),
            gap=2,
            margins=(8, 6, 10, 6),
        )

    @property
    def _screen_side(self) -> int:
        size = self.screen().size()
        return min(round(max(size.width(), size.height()) * self.devicePixelRatioF()), MOST_SIDE - 1)

    def _back(self) -> None:
        if self.canvas.is_drawing:
            self.canvas.set_drawing(False)
        else:
            self.closed.emit(self._reel.items[self._index])

    def _step(self, steps: int) -> None:
        items, _, of_faces = self._reel
        if 0 <= self._index + steps < len(items):
            self._index += steps
            self._is_stepping = True
            self.player.stop()
            self.position.setText(tr("{number:,} of {total:,}", number=self._index + 1, total=len(items)))
            self._session.ask(self, partial(read_slide, item=items[self._index], of_face=of_faces), self._arrived)

    def _arrived(self, slide: Slide | None) -> None:
        self.slide, self._is_stepping, self._is_whole = slide, False, False
        self.canvas.set_drawing(False)
        self._pictures.forget("whole", 1, -1)
        if slide is None:
            self.canvas.show_image(QImage(), QSize(1, 1))
            self.canvas.show_labels([])
            self.canvas.message = tr("This is no longer in the library.")
            return
        at_hand = self._pictures.at_hand(slide)
        self.canvas.show_image(at_hand or slide.preview, QSize(slide.photo.width, slide.photo.height))
        self.title.setText(path_text(slide.photo.path.name))
        self.canvas.current = None
        self.panel.list.clear()
        self._show_faces(slide)
        if self._reel.of_faces:
            self.panel.list.move_to_item(self._reel.items[self._index])
        if not at_hand:
            self._load(slide, "picture", self._screen_side)
        for step in (1, -1):
            if 0 <= self._index + step < len(self._reel.items):
                neighbour = partial(read_slide, item=self._reel.items[self._index + step], of_face=self._reel.of_faces)
                self._session.ask((self, step), neighbour, partial(self._read_ahead, step))

    def _read_ahead(self, step: int, slide: Slide | None) -> None:
        if slide and not self._pictures.at_hand(slide):
            self._pictures.load(step, slide, self._screen_side)

    def _refreshed(self, slide: Slide | None) -> None:
        if slide and self.slide and slide.photo.look == self.slide.photo.look:
            self.slide = slide._replace(time=self.slide.time)
            self._show_faces(self.slide)
        else:
            self._arrived(slide)

    def _load(self, slide: Slide, topic: str, side: int) -> None:
        def if_still_wanted(image: QImage | Exception) -> None:
            if not self.slide or self.slide.picture != slide.picture or self.player.is_playing:
                return
            if isinstance(image, Exception):
                self.canvas.message = path_text(describe(image))
                self.canvas.update()
            else:
                self.canvas.show_image(image)

        self._pictures.load(topic, slide, side, if_still_wanted, if_still_wanted)

    def _sharpen(self) -> None:
        shown = self.canvas.picture_rect().width() * self.devicePixelRatioF()
        if self.slide and not self._is_whole and self.canvas.image.width() < min(shown, self.slide.photo.width):
            self._is_whole = True
            self._load(self.slide, "whole", MOST_SIDE)

    def _show_faces(self, slide: Slide) -> None:
        self.panel.show_photo(slide.photo, slide.faces)
        self.player.show_video(slide.photo, slide.faces)
        self._show_boxes(slide)

    def _show_boxes(self, slide: Slide) -> None:
        """A face in a video has its box in one frame only."""

        def is_in_frame(face: Face) -> bool:
            return face.time is None or abs(face.time - (slide.time or 0)) < _SAME_FRAME_SECONDS

        faces = filter(is_in_frame, slide.faces) if self._shows_boxes and not self.player.is_playing else ()
        self.canvas.show_labels([Label(face.id, face.box, face_text(face), face.state) for face in faces if face.box])
        self.player.show_time(slide.time or 0)

    def _step_face(self, steps: int) -> None:
        faces = self.panel.list.items
        if faces:
            place = faces.index(self.canvas.current) + steps if self.canvas.current in faces else min(steps, 0)
            self.panel.list.move_to(place % len(faces))

    def _point_at(self, face_id: int | None) -> None:
        self.canvas.current = face_id
        self.canvas.update()
        if (face := self.editor.face) and face.time is not None and self.slide and face.time != self.slide.time:
            self._seek(face.time)

    def _row_clicked(self, face_id: int) -> None:
        if (face := self.editor.face) and face.state == "unknown":
            self.editor.press("name", face_id)

    def _seek(self, seconds: float) -> None:
        if self.slide:
            self.player.stop()
            self.slide, self._is_whole = self.slide._replace(time=seconds), False
            self._show_boxes(self.slide)
            self._load(self.slide, "picture", self._screen_side)

    def _played(self, seconds: float, image: QImage) -> None:
        if self.slide:
            self.slide = self.slide._replace(time=seconds)
            self.canvas.show_image(image)
            self._show_boxes(self.slide)

    def _halted(self, error: Exception | None) -> None:
        if error:
            self._session.failed.emit(error)
        elif self.slide:
            self._seek(self.slide.time or 0)

    def _toggle_boxes(self) -> None:
        self._shows_boxes = not self._shows_boxes
        if self.slide:
            self._show_boxes(self.slide)

    def _toggle_panel(self) -> None:
        self.panel.setVisible(self.panel.isHidden())
        self._session.preferences.setValue("details_hidden", self.panel.isHidden())
