"""The open library as widgets see it: nothing here waits, and every answer comes on the GUI thread."""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from phototagger.library.control import Progress
from phototagger.library.engines import EngineChoice
from phototagger.library.exporting import ExportReport
from phototagger.library.folders import add_folder
from phototagger.library.jobs import Job
from phototagger.library.library import Library
from phototagger.library.upkeep import Upkeep
from phototagger.ui.backend import overview
from phototagger.ui.backend.lanes import Courier, Failed, Lane
from phototagger.ui.backend.thumbnails import Thumbnails
from phototagger.ui.text import tr

T = TypeVar("T")
_UPKEEP_DELAY_MS = 700  # its processes would slow the first thumbnails down
_ARRIVALS_MS = 1200
_PHOTOS_A_MS = 20  # a large library takes longer to read again, and so is read less often
_CHORES_MS = 300


class Change(Enum):
    DECISION = auto()  # the user's own doing, which a view shows at once
    GUESSES = auto()
    PHOTOS = auto()


def _nothing(_: object) -> None:
    pass


class Session(QObject):
    changed = Signal(Change)
    surveyed = Signal()  # `summary`, `shelves` or `chores` is new
    announced = Signal(str, bool)  # what was done, and whether undo takes it back
    failed = Signal(Exception)
    progressed = Signal(object)  # Progress, or None when indexing has ended
    training_changed = Signal(bool)
    engine_chosen = Signal()
    exported = Signal(ExportReport)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.options, self._library = library.options, library
        self.preferences = QSettings(str(library.options.places.window_settings), QSettings.Format.IniFormat, self)
        self.summary, self.shelves, self.chores = overview.NO_SUMMARY, overview.NO_SHELVES, overview.Chores()
        self.engine: EngineChoice | None = None
        self.is_indexing = self.is_training = False
        self._jobs: list[Job] = []
        self.courier = Courier(self)
        self.lanes = [Lane(name, self.courier, self.failed.emit) for name in ("writer", "queries", "survey", "photo")]
        self._writer, self._queries, self._survey, self.picture_lane = self.lanes
        self.thumbnails = Thumbnails(library, self.courier)
        self._arrivals = self._timer(_ARRIVALS_MS, partial(self._spread, Change.PHOTOS))
        self._chores = self._timer(_CHORES_MS, partial(self._read, "chores", overview.read_chores))
        self._starter = self._timer(_UPKEEP_DELAY_MS, lambda: self.upkeep)
        self._starter.start()
        self._spread(Change.PHOTOS)

    @cached_property
    def upkeep(self) -> Upkeep:
        return Upkeep(self._library, _Relay(self))

    @property
    def is_idle(self) -> bool:
        return all(lane.is_idle for lane in self.lanes) and not self._chores.isActive()

    @property
    def has_shelves(self) -> bool:
        return self.shelves is not overview.NO_SHELVES

    @property
    def is_summary_current(self) -> bool:
        return not self._survey.is_waiting_for("summary")

    def ask(
        self, topic: Hashable, query: Callable[[Library], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Only the latest question on a topic is answered."""
        self._queries.submit(partial(query, self._library), done, failed, topic)

    def ask_at_length(self, topic: Hashable, query: Callable[[Library], T], done: Callable[[T], object]) -> None:
        """For what may take seconds, and so must not stand in the way of `ask`."""
        self._survey.submit(partial(query, self._library), done, topic=topic)

    def decide(
        self, decision: Callable[[Library], T], done: Callable[[T], object] = _nothing, failed: Failed | None = None
    ) -> None:
        """Decisions are made in order. `done` is called once this one is on the disk."""

        def work() -> tuple[T, str | None]:
            return decision(self._library), self._library.journal.labels()[0]

        def committed(outcome: tuple[T, str | None]) -> None:
            done(outcome[0])
            self._decided(outcome[1] or "", can_undo=bool(outcome[1]))

        self._writer.submit(work, committed, failed)

    def undo(self) -> None:
        self._writer.submit(self._library.journal.undo, lambda step: self._travelled(tr("Undone: {step}", step=step)))

    def redo(self) -> None:
        self._writer.submit(self._library.journal.redo, lambda step: self._travelled(tr("Redone: {step}", step=step)))

    def boxes_changed(self) -> None:
        self.thumbnails.renew()
        self.upkeep.rescan()

    def configure(self, change: Callable[[Library], object], done: Callable[[], object] = lambda: None) -> None:
        """A change of settings or folders, or an erasure: not a step that can be undone."""

        def committed(_: object) -> None:
            self.upkeep.settings_changed()
            done()
            self._spread(Change.PHOTOS)
            self.changed.emit(Change.DECISION)

        self._writer.submit(partial(change, self._library), committed)

    def add_folders(self, folders: list[Path]) -> None:
        for folder in folders:
            self.configure(partial(add_folder, folder=folder), partial(self._progress, Progress("scan")))

    def start_job(
        self,
        work: Callable[..., object],
        *arguments: object,
        progressed: Callable[[Progress], object],
        ended: Callable[[Any], object],
    ) -> Job:
        """In a process of its own."""

        def end(outcome: object) -> None:
            self._jobs.remove(job)
            self._chores.start()
            ended(outcome)

        post = self.courier.post
        job = Job(self.options, work, *arguments, on_progress=partial(post, progressed), on_end=partial(post, end))
        self._jobs.append(job)
        return job

    def close(self) -> None:
        """Decisions that are still waiting are made first."""
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.courier.close()
        for lane in self.lanes:
            lane.close(finish=lane is self._writer)
        self.thumbnails.close()
        for job in self._jobs:
            job.kill()
        if "upkeep" in self.__dict__:
            self.upkeep.close()
        self.preferences.sync()
        self._library.close()

    def _timer(self, milliseconds: int, call: Callable[[], object]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(call)
        return timer

    def _travelled(self, message: str) -> None:
        self.boxes_changed()
        self._decided(message, can_undo=False)

    def _decided(self, message: str, *, can_undo: bool) -> None:
        self.upkeep.decided()
        self._spread(Change.DECISION)
        self.announced.emit(message, can_undo)

    def _spread(self, change: Change) -> None:
        self.changed.emit(change)
        self._read("summary", overview.read_summary)
        if change is Change.PHOTOS:
            self._read("shelves", overview.read_shelves)
        if not self._chores.isActive():
            self._chores.start()

    def _read(self, part: str, read: Callable[[Library], Any]) -> None:
        def keep(value: object) -> None:
            setattr(self, part, value)
            self.surveyed.emit()

        self.ask_at_length(part, read, keep)

    def _progress(self, progress: Progress | None) -> None:
        is_reading = progress is not None and progress.stage in ("photos", "videos")
        if is_reading and not self._arrivals.isActive() and self._survey.is_idle:
            self._arrivals.start(_ARRIVALS_MS + self.summary.counts.photos // _PHOTOS_A_MS)
        self.is_indexing = progress is not None
        self.progressed.emit(progress)

    def _engine(self, choice: EngineChoice) -> None:
        self.engine = choice
        self.engine_chosen.emit()

    def _training(self, busy: bool) -> None:
        self.is_training = busy
        self.training_changed.emit(busy)

    def _indexed(self) -> None:
        self.thumbnails.renew()
        self._spread(Change.PHOTOS)

    def _exported(self, report: ExportReport) -> None:
        self._chores.start()
        self.exported.emit(report)


class _Relay:
    """Upkeep's listener."""

    def __init__(self, session: Session) -> None:
        post = session.courier.post
        self.on_progress = partial(post, session._progress)
        self.on_engine = partial(post, session._engine)
        self.on_library_changed = partial(post, session._indexed)
        self.on_training = partial(post, session._training)
        self.on_suggestions = partial(post, session._spread, Change.GUESSES)
        self.on_exported = partial(post, session._exported)
        self.on_failure = partial(post, session.failed.emit)
