"""Frames of a video or a camera, read on a thread and delivered when they are due."""

import contextlib
import threading
import time
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Generic, TypeVar

from phototagger.ui.backend.lanes import Courier

if TYPE_CHECKING:
    from phototagger.common.arrays import Pixels

T = TypeVar("T")
Frames = Generator[tuple[float, "Pixels"], None, None]
_LATE_SECONDS = 0.1
_MOST_SKIPPED = 4


class Stream(Generic[T]):
    """`frames` and `prepare` run on its thread; `show` and `ended` on the GUI thread, and not after `stop`."""

    def __init__(
        self,
        courier: Courier,
        frames: Callable[[], Frames],
        prepare: Callable[[float, "Pixels"], T],
        show: Callable[[float, T], object],
        ended: Callable[[Exception | None], object],
    ) -> None:
        self._courier, self._prepare, self._show = courier, prepare, show
        self._stopped, self._shown = threading.Event(), threading.Event()
        self._shown.set()
        threading.Thread(target=self._run, args=(frames, ended), name="stream").start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self, frames: Callable[[], Frames], ended: Callable[[Exception | None], object]) -> None:
        try:
            with contextlib.closing(frames()) as source:
                self._play(source)
        except Exception as error:
            self._courier.post(self._deliver, ended, error)
        else:
            self._courier.post(self._deliver, ended, None)

    def _play(self, source: Frames) -> None:
        origin, skipped = None, 0
        for seconds, pixels in source:
            origin = time.monotonic() - seconds if origin is None else origin
            early = origin + seconds - time.monotonic()
            if self._stopped.wait(max(early, 0)):
                return
            if not self._shown.is_set() or (early < -_LATE_SECONDS and skipped < _MOST_SKIPPED):
                skipped += 1
                continue
            skipped = 0
            self._shown.clear()
            self._courier.post(self._deliver, self._show, seconds, self._prepare(seconds, pixels))

    def _deliver(self, call: Callable[..., object], *arguments: object) -> None:
        self._shown.set()
        if not self._stopped.is_set():
            call(*arguments)
