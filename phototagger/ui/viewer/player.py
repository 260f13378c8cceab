"""Playing a video, without sound, over a timeline that marks who appears when."""

from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from phototagger.common.records import Face, Photo
from phototagger.library import pictures
from phototagger.ui.backend.images import to_image
from phototagger.ui.backend.session import Session
from phototagger.ui.backend.stream import Stream
from phototagger.ui.desktop import open_elsewhere
from phototagger.ui.look.controls import Button, label, row
from phototagger.ui.look.easel import Easel
from phototagger.ui.look.theme import Colour
from phototagger.ui.text import length_text, tr

_PLAYING_SIDE = 1280
_LANES, _LANE, _TRACK = 3, 18, 20


class Timeline(QWidget):
    sought = Signal(float)
    face_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._thumbnails = session.thumbnails
        self.time, self._duration = 0.0, 1.0
        self._lanes: list[tuple[Face, int]] = []
        self.setAccessibleName(tr("Timeline"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_appearances(self, duration: float, faces: list[Face]) -> None:
        self._duration, self._lanes = max(duration, 0.001), []
        free_from = [0.0] * _LANES
        for face in faces:
            if face.start is not None and face.end is not None and face.state != "ignored":
                lane = next((n for n, free in enumerate(free_from) if free <= face.start), _LANES - 1)
                free_from[lane] = face.end
                self._lanes.append((face, lane))
        self.setFixedHeight(_TRACK + _LANE * max((lane + 1 for _, lane in self._lanes), default=0))
        self.update()

    def spans(self) -> list[tuple[Face, QRect]]:
        spans = []
        for face, lane in self._lanes:
            left, right = self._x(face.start or 0), self._x(face.end or 0)
            spans.append((face, QRect(left, _TRACK + lane * _LANE, max(right - left, 6), _LANE - 2)))
        return spans

    def paintEvent(self, event: QPaintEvent) -> None:
        with Easel(self, self._thumbnails) as easel:
            x = self._x(self.time)
            easel.fill(QRect(6, 8, self.width() - 12, 4), "well", 2)
            easel.fill(QRect(6, 8, x - 6, 4), "accent", 2)
            easel.fill(QRect(x - 6, 4, 12, 12), "accent", 6)
            for face, rect in self.spans():
                tone: Colour = "accent" if face.name else "tint" if face.state == "suggested" else "well"
                easel.fill(rect, tone, 4)
                text = face.name or (tr("{name}?", name=face.candidate) if face.state == "suggested" else "")
                easel.text(rect.adjusted(5, 0, -2, 0), text, "white" if face.name else "link", scale=0.8)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for face, rect in self.spans():
            if rect.contains(event.position().toPoint()):
                self.face_chosen.emit(face.id)
                return
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(min(max((event.position().x() - 6) / (self.width() - 12), 0), 1) * self._duration)

    def _x(self, seconds: float) -> int:
        return 6 + round(min(seconds / self._duration, 1) * (self.width() - 12))


class Player(QFrame):
    played = Signal(float, QImage)
    halted = Signal(object)  # the failure, if any

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._video: Photo | None = None
        self._stream: Stream[QImage] | None = None
        self.timeline, self._clock = Timeline(session), label(role="muted")
        self.button = Button(tr("Play"), self.toggle, "flat", "play", "play")
        sound = Button(tr("Play with sound in the system's player"), self._hand_over, "flat", "sound")
        self.setLayout(row(self.button, self.timeline, self._clock, sound, margins=(10, 6, 10, 6)))
        for strip in (self, self.timeline):
            strip.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def is_playing(self) -> bool:
        return self._stream is not None

    def show_video(self, photo: Photo, faces: list[Face]) -> None:
        self._video = photo if photo.duration is not None else None
        self.setVisible(self._video is not None)
        self.timeline.show_appearances(photo.duration or 0, faces)

    def show_time(self, seconds: float) -> None:
        self.timeline.time = seconds
        self.timeline.update()
        if self._video:
            self._clock.setText(f"{length_text(seconds)} / {length_text(self._video.duration or 0)}")

    def toggle(self) -> None:
        if self._stream:
            self._ended(None)
        elif self._video:
            start = 0.0 if self.timeline.time > (self._video.duration or 0) - 0.3 else self.timeline.time
            frames = partial(pictures.frames, self._video, _PLAYING_SIDE, start)
            self._stream = Stream(
                self._session.courier, frames, lambda _, pixels: to_image(pixels), self.played.emit, self._ended
            )
            self.button.relabel(tr("Pause"), "pause")

    def stop(self) -> None:
        if self._stream:
            self._stream.stop()
        self._stream = None
        self.button.relabel(tr("Play"), "play")

    def _ended(self, error: Exception | None) -> None:
        self.stop()
        self.halted.emit(error)

    def _hand_over(self) -> None:
        if self._video:
            self.stop()
            open_elsewhere(self._video.path)
