"""Worker processes for files that may crash or hang a decoder.

The standard library's pools cannot tell which task killed a worker, nor end one task that hangs.
"""

import contextlib
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self

from phototagger.common.errors import UserError, describe
from phototagger.library.control import Control
from phototagger.library.processes import Child, usable_cores

SILENCE_SECONDS = 120
_MOST_WORKERS = 16  # beyond this the disk and the one writer are the limit
_QUEUED = 3  # for each worker, so that none waits for the writer
_READY, _BUSY = "ready", "busy"

Handler = Callable[[Any], Any]
Setup = Callable[[Callable[[], None]], Handler]  # runs in each worker, and is given a way to say "still working"


class Failure(NamedTuple):
    cause: str
    passing: bool = False  # not the file's fault, so worth trying again


class _Worker(Child):
    def __init__(self, setup: Setup) -> None:
        super().__init__(_serve, setup)
        self.tasks: deque[Any] = deque()
        self.ready = False
        self.heard = time.monotonic()


class Pool:
    """Starts workers as they are needed."""

    def __init__(self, setup: Setup, control: Control, silence: float = SILENCE_SECONDS) -> None:
        self._setup, self._control, self._silence = setup, control, silence
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()
            worker.pipe.close()

    def run(self, tasks: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
        """Each task with its result or a Failure, as they finish."""
        waiting = deque(tasks)
        while waiting or any(worker.tasks for worker in self._workers):
            self._control.checkpoint()
            self._hand_out(waiting)
            speaking = wait([worker.pipe for worker in self._workers], timeout=0.2)
            for worker in list(self._workers):
                if worker.pipe in speaking:
                    yield from self._hear(worker, waiting)
                elif worker.tasks and time.monotonic() - worker.heard > self._silence and not worker.pipe.poll():
                    yield from self._bury(worker, waiting, f"Reading it took over {self._silence:.0f} seconds.")

    def _hand_out(self, waiting: deque[Any]) -> None:
        while len(self._workers) < min(usable_cores(), _MOST_WORKERS, len(waiting)):
            self._workers.append(_Worker(self._setup))
        # Near the end a queue would leave one worker with several videos while the others idle.
        for depth in range(_QUEUED if len(waiting) > _QUEUED * len(self._workers) else 1):
            for worker in self._workers:
                if waiting and worker.ready and len(worker.tasks) == depth:
                    if not worker.tasks:
                        worker.heard = time.monotonic()
                    worker.tasks.append(waiting.popleft())
                    with contextlib.suppress(ConnectionError):  # it has died, which the next read will show
                        worker.pipe.send(worker.tasks[-1])

    def _hear(self, worker: _Worker, waiting: deque[Any]) -> Iterator[tuple[Any, Any]]:
        try:
            message = worker.pipe.recv()
        except (EOFError, OSError):
            if not worker.ready:
                raise UserError("A worker process could not start.") from None
            yield from self._bury(worker, waiting, "Reading it crashed the decoder.")
            return
        worker.heard = time.monotonic()
        if not worker.ready and isinstance(message, Failure):
            raise UserError(f"A worker process could not start: {message.cause}")
        worker.ready = True
        if message not in (_READY, _BUSY):
            yield worker.tasks.popleft(), message

    def _bury(self, worker: _Worker, waiting: deque[Any], cause: str) -> Iterator[tuple[Any, Any]]:
        worker.stop()
        worker.pipe.close()
        self._workers.remove(worker)
        if worker.tasks:
            culprit = worker.tasks.popleft()
            waiting.extendleft(reversed(worker.tasks))
            yield culprit, Failure(cause)


def _serve(pipe: Connection, setup: Setup) -> None:
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    try:
        handle = setup(lambda: pipe.send(_BUSY))
    except Exception as error:
        pipe.send(Failure(describe(error)))
        return
    pipe.send(_READY)
    while True:
        task = pipe.recv()
        try:
            result = handle(task)
        except Exception as error:  # one file must never stop the scan, even through a bug
            origin = error.__cause__ or error.__context__ or error
            passing = isinstance(origin, MemoryError) or (isinstance(origin, OSError) and origin.errno is not None)
            result = Failure(describe(error), passing)
        pipe.send(result)
