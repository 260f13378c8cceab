"""Names on a camera's picture, or on a video file as it plays. Nothing is stored but the snapshots asked for."""

import queue
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QImage, QMouseEvent
from PySide6.QtWidgets import QStackedWidget

from phototagger.common.errors import UserError, describe
from phototagger.library.engines import EngineChoice
from phototagger.library.library import Library
from phototagger.ui.backend.images import to_image
from phototagger.ui.backend.session import Session
from phototagger.ui.backend.stream import Frames, Stream
from phototagger.ui.commands import command
from phototagger.ui.dialogs.asking import choose_file
from phototagger.ui.dialogs.naming import NamePopup
from phototagger.ui.look.controls import Button, column
from phototagger.ui.look.notice import Notice
from phototagger.ui.pages.page import Page
from phototagger.ui.text import path_text, tr
from phototagger.ui.viewer.stage import Label, Stage

if TYPE_CHECKING:
    from phototagger.common.arrays import Pixels
    from phototagger.library.live import LiveSession


class Seen(NamedTuple):
    pixels: "Pixels"
    image: QImage
    labels: list[Label]
    problem: str


class Watcher:
    """Belongs to the stream's thread, except for the queue of names."""

    def __init__(self, live: "LiveSession", source: str) -> None:
        self._live, self._source = live, source
        self.names: queue.SimpleQueue[tuple[int, str]] = queue.SimpleQueue()

    def frames(self) -> Frames:
        from phototagger.library.live import open_source

        return open_source(self._source)

    def see(self, seconds: float, pixels: "Pixels") -> Seen:
        problem = ""
        while not self.names.empty():
            try:
                self._live.name(*self.names.get())
            except UserError as error:
                problem = str(error)
        labels = [
            Label(face.track, face.box, face.name or tr("Add a name"), "named" if face.name else "unknown")
            for face in self._live.see(seconds, pixels)
        ]
        return Seen(pixels, to_image(pixels), labels, problem)


class _LiveStage(Stage):
    face_clicked = Signal(object)  # its Label

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.part_at(event.position().toPoint())
        self.hovered = hit[0].id if hit else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if hit := self.part_at(event.position().toPoint()):
            self.face_clicked.emit(hit[0])


class LivePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Live"))
        self.subtitle.setText(tr("Nothing is recorded. Names that you give here last until you stop."))
        self._stream: Stream[Seen] | None = None
        self._watcher: Watcher | None = None
        self._seen: Seen | None = None
        self._wanted: str | None = None
        self.stage, self.notice = _LiveStage(tr("Live picture"), session.thumbnails), Notice()
        self.stage.face_clicked.connect(self._ask_name)
        command(self.stage, "name", self._name_a_stranger)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.notice)
        self._stack.addWidget(self.stage)
        self._while_running = Button(tr("Save a snapshot…"), self._snapshot), Button(tr("Stop"), self._invite)
        video = Button(tr("Open a video…"), self._choose_video)
        self.setLayout(column(self.header(video, *self._while_running), self._stack, gap=0))
        self.setFocusProxy(self.notice.button)
        session.engine_chosen.connect(lambda: self._wanted and not self._stream and self.start(self._wanted))
        self._invite()

    def start(self, source: str) -> None:
        """A camera's number, or a file."""
        self._halt()
        self._wanted = source
        self.notice.say("video", tr("Starting…"), tr("Learning the faces of your people."))
        if self.session.engine:
            prepare = partial(_prepare, choice=self.session.engine)
            self.session.ask_at_length(self, prepare, partial(self._prepared, source))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._invite()

    def _prepared(self, source: str, live: "LiveSession") -> None:
        if source == self._wanted and not self._stream:
            watcher = self._watcher = Watcher(live, source)
            self._stream = Stream(self.session.courier, watcher.frames, watcher.see, self._show, self._ended)

    def _show(self, _: float, seen: Seen) -> None:
        is_first, self._seen = self._seen is None, seen
        self.stage.show_image(seen.image, seen.image.size() if is_first else None)
        self.stage.show_labels(seen.labels)
        if seen.problem:
            self.session.failed.emit(UserError(seen.problem))
        if is_first:
            self._stack.setCurrentWidget(self.stage)
            self.stage.setFocus()
            for button in self._while_running:
                button.show()

    def _ended(self, error: Exception | None) -> None:
        was_camera = self._wanted == "0"
        self._invite()
        if isinstance(error, UserError):
            title = tr("No camera") if was_camera else tr("This video cannot be played")
            self.notice.say("warning", title, describe(error), (tr("Start the camera"), partial(self.start, "0")))
        elif error:
            self.session.failed.emit(error)

    def _halt(self) -> None:
        if self._stream:
            self._stream.stop()
        self._stream = self._watcher = self._seen = self._wanted = None
        self.stage.show_image(QImage())
        self._stack.setCurrentWidget(self.notice)
        for button in self._while_running:
            button.hide()

    def _invite(self) -> None:
        self._halt()
        text = tr("People you have tagged are named as they appear. Click a stranger to name them.")
        self.notice.say("video", tr("See who is there"), text, (tr("Start the camera"), partial(self.start, "0")))

    def _choose_video(self) -> None:
        kinds = tr("Videos") + " (*.mp4 *.mov *.m4v *.mkv *.avi *.webm);;" + tr("All files") + " (*)"
        choose_file(self, tr("Open a video"), kinds, lambda path: self.start(str(path)))

    def _name_a_stranger(self) -> None:
        if self.stage.labels:
            self._ask_name(max(self.stage.labels, key=lambda label: (label.state == "unknown", label.box.area)))

    def _ask_name(self, label: Label) -> None:
        if watcher := self._watcher:
            popup = NamePopup(
                self.stage, self.session, tr("Who is this?"), lambda name: watcher.names.put((label.id, name))
            )
            popup.show_at(self.stage.under_box(label.box))

    def _snapshot(self) -> None:
        from phototagger.library.live import save_snapshot

        if not (seen := self._seen):
            return

        def save(path: Path) -> None:
            saved = partial(self.session.announced.emit, tr("Saved {path}", path=path_text(path)), False)
            self.session.ask_at_length(path, lambda _: save_snapshot(seen.pixels, path), lambda _: saved())

        name = f"snapshot-{datetime.now():%Y-%m-%d-%H%M%S}.jpg"
        choose_file(self, tr("Save a snapshot"), tr("Pictures") + " (*.jpg *.png)", save, save_as=name)


def _prepare(library: Library, choice: EngineChoice) -> "LiveSession":
    from phototagger.library.gallery import start_live

    return start_live(library, choice)
