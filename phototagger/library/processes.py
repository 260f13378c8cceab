"""Child processes that never outlive the app."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

_CONTEXT = multiprocessing.get_context("spawn")
_NICENESS = 9  # so that the window stays quick; much more, and any busy program would starve the indexing


class Child:
    """Runs `main(pipe, *arguments)`, where `pipe` is the other end of this one's."""

    def __init__(self, main: Callable[..., None], *arguments: Any) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        self._process: BaseProcess = _CONTEXT.Process(target=_run, args=(main, theirs, *arguments))
        self._process.start()
        theirs.close()

    def kill(self) -> None:
        """Safe at any moment: whatever a child writes, it writes in a transaction or under a temporary name."""
        self._process.kill()

    def stop(self, patience: float = 0) -> None:
        self._process.join(patience)
        self.kill()
        self._process.join()


def _run(main: Callable[..., None], pipe: Connection, *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the parent decides
    if hasattr(os, "nice"):
        os.nice(max(_NICENESS - os.nice(0), 0))
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        main(pipe, *arguments)
    except (EOFError, ConnectionError):
        os._exit(1)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
