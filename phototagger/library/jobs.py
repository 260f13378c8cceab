"""Long jobs in a process of their own, where they cannot hold the interpreter's lock against the window."""

import contextlib
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from phototagger.common.errors import UserError, describe
from phototagger.library.control import Cancelled, Control, Progress
from phototagger.library.library import Library, Options
from phototagger.library.processes import Child

_PAUSE, _RESUME, _CANCEL = "pause", "resume", "cancel"


class Finished(NamedTuple):
    result: Any  # None if the job was cancelled


class Conversation:
    """A child process, and a thread that passes what it says to `hear`, last of all None."""

    def __init__(self, hear: Callable[[Any], None], main: Callable[..., None], *arguments: Any) -> None:
        self._child, self._hear, self._sending = Child(main, *arguments), hear, threading.Lock()
        self._listener = threading.Thread(target=self._listen, name=main.__name__, daemon=True)
        self._listener.start()

    def say(self, message: str) -> None:
        with self._sending, contextlib.suppress(OSError):  # it has ended, which `hear` is told
            self._child.pipe.send(message)

    def end(self) -> None:
        """At once. Not to be called from `hear`."""
        self._child.kill()
        self._listener.join()

    def _listen(self) -> None:
        while True:
            try:
                message = self._child.pipe.recv()
            except (EOFError, OSError):
                break
            self._hear(message)
        self._child.stop(patience=5)
        with self._sending:
            self._child.pipe.close()
        self._hear(None)


class Job:
    """Runs `work(library, control, *arguments)`. The callbacks come on another thread.

    `on_end` is called once: with the result, with the exception, or with None after a cancel.
    """

    def __init__(
        self,
        options: Options,
        work: Callable[..., Any],
        *arguments: Any,
        on_progress: Callable[[Progress], None],
        on_end: Callable[[Any], None],
    ) -> None:
        self._on_progress, self._on_end = on_progress, on_end
        self._outcome: Any = RuntimeError(f"The process for {work.__name__} ended unexpectedly.")
        self._conversation = Conversation(self._hear, _work, options, work, arguments)

    def pause(self, paused: bool) -> None:
        self._conversation.say(_PAUSE if paused else _RESUME)

    def cancel(self) -> None:
        self._conversation.say(_CANCEL)

    def kill(self) -> None:
        """For when the app quits. Returns once the process has gone."""
        self._outcome = None
        self._conversation.end()

    def _hear(self, message: Any) -> None:
        if isinstance(message, Progress):
            self._on_progress(message)
        elif message is None:
            self._on_end(self._outcome)
        else:
            self._outcome = message.result if isinstance(message, Finished) else message


@contextlib.contextmanager
def reporting_failure(pipe: Connection) -> Iterator[None]:
    try:
        yield
    except (EOFError, ConnectionError):
        raise
    except UserError as error:
        pipe.send(error)
    except OSError as error:
        pipe.send(UserError(describe(error)))
    except Exception:
        pipe.send(RuntimeError(traceback.format_exc()))


class _PipeControl(Control):
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._last, self._stage = pipe, 0.0, ""

    def report(self, progress: Progress) -> None:
        if progress.stage != self._stage or progress.done == progress.total or time.monotonic() > self._last + 0.1:
            self._pipe.send(progress)
            self._last, self._stage = time.monotonic(), progress.stage

    def checkpoint(self) -> None:
        order = _RESUME
        while order == _PAUSE or self._pipe.poll():
            if (order := self._pipe.recv()) == _CANCEL:
                raise Cancelled


def _work(pipe: Connection, options: Options, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    with reporting_failure(pipe), Library(options) as library:
        try:
            pipe.send(Finished(work(library, _PipeControl(pipe), *arguments)))
        except Cancelled:
            pipe.send(Finished(None))
