"""What goes on by itself while the window is open: indexing, watching, retraining, automatic export and backups."""

import functools
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from phototagger.library import trainer
from phototagger.library.control import Control, Progress
from phototagger.library.engines import EngineChoice, choose_engine
from phototagger.library.exporting import ExportReport, export_sidecars
from phototagger.library.indexing import Indexed, index
from phototagger.library.jobs import Conversation, Job
from phototagger.library.library import Library

if TYPE_CHECKING:
    from phototagger.library.watching import Watcher

_SETTLE_SECONDS = 1.5  # for a copy or a run of decisions to finish
_RESCAN_SECONDS = 600  # network drives report no changes
_OFFLINE_SECONDS = 15
_BACKUP_SECONDS = 30


class Listener(Protocol):
    """Called on Upkeep's own thread."""

    def on_progress(self, progress: Progress | None) -> None:
        """Of indexing; None when it has ended. Photos and faces appear in the catalogue as it goes."""

    def on_engine(self, choice: EngineChoice) -> None: ...

    def on_library_changed(self) -> None:
        """Indexing has ended, and has added, moved or removed something."""

    def on_training(self, busy: bool) -> None: ...

    def on_suggestions(self) -> None:
        """Guesses, and perhaps groups and doubts, have changed."""

    def on_exported(self, report: ExportReport) -> None:
        """By itself."""

    def on_failure(self, error: Exception) -> None: ...


def _back_up(library: Library, _: Control) -> None:
    library.backups.keep_up()


class Upkeep:
    """Its methods return at once, from any thread. All of its state belongs to one thread of its own."""

    def __init__(self, library: Library, listener: Listener) -> None:
        self._library, self._listener = library, listener
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._timers: dict[Callable[[], None], float] = {}
        self._choice: EngineChoice | None = None
        self._indexer: Job | None = None
        self._exporter: Job | None = None
        self._copier: Job | None = None
        self._trainer: Conversation | None = None
        self._watcher: Watcher | None = None
        self._paused = self._again = self._training = self._rechoose = False
        self._next_refresh = self._training_since = 0.0
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()
        self.rescan()
        self._soon(self._tell_trainer, trainer.REFRESH)

    def rescan(self) -> None:
        """Also after adding, relocating or removing a folder, and after a box is drawn or changed."""
        self._soon(self._index)

    def pause(self, paused: bool) -> None:
        self._soon(self._pause, paused)

    def cancel(self) -> None:
        """Stops indexing until the next rescan or change on the disk."""
        self._soon(self._cancel)

    def decided(self) -> None:
        """After every decision, undo and redo."""
        self._soon(self._decided)

    def settings_changed(self) -> None:
        """After a change of engine, models folder, precision or automatic export, and after an erasure."""
        self._soon(self._start_over)

    def close(self) -> None:
        """Returns once every process and thread has ended."""
        self._calls.put(None)
        self._thread.join()

    def _soon(self, call: Callable[..., None], *arguments: Any) -> None:
        self._calls.put(functools.partial(call, *arguments))

    def _after(self, seconds: float, call: Callable[[], None]) -> None:
        self._timers[call] = time.monotonic() + seconds

    def _run(self) -> None:
        while call := self._next_call():
            try:
                call()
            except Exception as error:
                self._listener.on_failure(error)
        for job in filter(None, (self._indexer, self._exporter, self._copier)):
            job.kill()
        if self._trainer:
            self._trainer.end()
        if self._watcher:
            self._watcher.close()

    def _next_call(self) -> Callable[[], None] | None:
        due = min(self._timers, key=self._timers.__getitem__, default=None)
        try:
            return self._calls.get(timeout=due and max(self._timers[due] - time.monotonic(), 0))
        except queue.Empty:
            self._timers = {call: when for call, when in self._timers.items() if call != due}
            return due

    def _job(
        self, work: Callable[..., Any], *arguments: Any, on_end: Callable[[Any], None], quiet: bool = False
    ) -> Job:
        return Job(
            self._library.options,
            work,
            *arguments,
            on_progress=lambda progress: None if quiet else self._soon(self._progressed, progress),
            on_end=functools.partial(self._soon, on_end),
        )

    def _index(self) -> None:
        self._again = self._indexer is not None
        if self._indexer:
            return
        if self._choice:
            self._indexer = self._job(index, self._choice, on_end=self._indexed)
            self._indexer.pause(self._paused)
        else:
            self._rechoose = False
            self._indexer = self._job(choose_engine, on_end=self._chosen)

    def _chosen(self, outcome: EngineChoice | Exception | None) -> None:
        if not isinstance(outcome, EngineChoice):
            self._indexed(outcome)
            return
        self._indexer = None
        if not self._rechoose:
            self._choice = outcome
            self._listener.on_engine(outcome)
        self._index()

    def _progressed(self, progress: Progress) -> None:
        self._listener.on_progress(progress)
        is_reading = progress.stage in ("photos", "videos") and progress.done
        if is_reading and not self._training and time.monotonic() > self._next_refresh:
            self._tell_trainer(trainer.REFRESH)

    def _indexed(self, outcome: Indexed | Exception | None) -> None:
        self._indexer = None
        self._listener.on_progress(None)
        if isinstance(outcome, Exception):
            self._listener.on_failure(outcome)
        if not isinstance(outcome, Indexed) or outcome.changed:
            self._listener.on_library_changed()
            self._tell_trainer(trainer.REFRESH)
            self._save_soon()
        roots = self._library.roots.all()
        self._after(_RESCAN_SECONDS, self._index)
        if not all(root.online for root in roots):
            self._after(_OFFLINE_SECONDS, self._look_for_drives)
        self._watch({root.path for root in roots if root.online})
        if self._again:
            self._index()

    def _watch(self, folders: set[Path]) -> None:
        from phototagger.library.watching import Watcher

        self._watcher = self._watcher or Watcher(lambda: self._soon(self._after, _SETTLE_SECONDS, self._index))
        self._watcher.watch_only(folders)

    def _look_for_drives(self) -> None:
        if any(not root.online and any(root.path.glob("*")) for root in self._library.roots.all()):
            self._index()
        else:
            self._after(_OFFLINE_SECONDS, self._look_for_drives)

    def _pause(self, paused: bool) -> None:
        self._paused = paused
        if self._indexer:
            self._indexer.pause(paused)

    def _cancel(self) -> None:
        self._again = self._paused = False
        if self._indexer:
            self._indexer.cancel()

    def _start_over(self) -> None:
        self._cancel()
        self._choice, self._rechoose = None, True
        self._index()
        self._tell_trainer(trainer.REFRESH)
        self._save_soon()

    def _decided(self) -> None:
        self._tell_trainer(trainer.DECIDED)
        self._save_soon()

    def _tell_trainer(self, message: str) -> None:
        hear = functools.partial(self._soon, self._heard_trainer)
        self._trainer = self._trainer or Conversation(hear, trainer.train, self._library.options)
        self._trainer.say(message)
        self._training |= message == trainer.REFRESH

    def _heard_trainer(self, message: str | Exception | None) -> None:
        if isinstance(message, Exception):
            self._listener.on_failure(message)
        elif message == trainer.BUSY:
            self._training_since = time.monotonic()
            self._listener.on_training(True)
        elif message == trainer.UPDATED:
            self._listener.on_suggestions()
        else:
            self._trainer = self._trainer if message else None
            # While indexing goes on, retraining gets a fifth of the time.
            self._training, now = False, time.monotonic()
            self._next_refresh = now + max(3, 4 * (now - self._training_since))
            self._listener.on_suggestions()
            self._listener.on_training(False)

    def _save_soon(self) -> None:
        self._after(_SETTLE_SECONDS, self._export)
        self._timers.setdefault(self._back_up, time.monotonic() + _BACKUP_SECONDS)

    def _back_up(self) -> None:
        self._copier = self._copier or self._job(_back_up, on_end=self._backed_up)

    def _backed_up(self, outcome: Exception | None) -> None:
        self._copier = None
        if outcome:
            self._listener.on_failure(outcome)

    def _export(self) -> None:
        if self._exporter:
            self._after(_SETTLE_SECONDS, self._export)
        elif self._library.settings.read().auto_export and self._library.exchange.pending_photos():
            self._exporter = self._job(export_sidecars, on_end=self._exported, quiet=True)

    def _exported(self, outcome: ExportReport | Exception | None) -> None:
        self._exporter = None
        if isinstance(outcome, Exception):
            self._listener.on_failure(outcome)
        elif outcome:
            self._listener.on_exported(outcome)
