"""The process that keeps suggestions up to date while the window is open."""

import time
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from phototagger.library.control import Cancelled
from phototagger.library.jobs import reporting_failure
from phototagger.library.library import Library, Options

if TYPE_CHECKING:
    from phototagger.library.suggesting import Suggester

DECIDED, REFRESH = "decided", "refresh"  # to the trainer
BUSY, UPDATED, REFRESHED = "busy", "updated", "refreshed"  # from it


def train(pipe: Connection, options: Options) -> None:
    with reporting_failure(pipe):
        _Trainer(pipe, Library(options)).run()


class _Trainer:
    """A decision gets a quick update at once. A full refresh follows when the user pauses."""

    def __init__(self, pipe: Connection, library: Library) -> None:
        self._pipe, self._library = pipe, library
        self._suggester: Suggester | None = None
        self._refreshing: Suggester | None = None
        self._is_updating = False
        self._inbox: set[str] = set()

    def run(self) -> None:
        rest: float | None = 0
        cost = 0.0
        while True:
            if self._listen(rest):
                if DECIDED in self._inbox:
                    self._update()
                if REFRESH not in self._inbox:
                    rest = min(cost, 5)
                    continue
            self._inbox.clear()
            started = time.monotonic()
            try:
                self._refresh()
            except Cancelled:
                continue
            cost, rest = time.monotonic() - started, None

    def _listen(self, seconds: float | None) -> bool:
        while self._pipe.poll(0 if self._inbox else seconds):
            self._inbox.add(self._pipe.recv())
        return bool(self._inbox)

    def _update(self) -> None:
        self._inbox.discard(DECIDED)
        if self._suggester:
            self._is_updating = True
            self._suggester.update()
            self._is_updating = False
            self._pipe.send(UPDATED)

    def _refresh(self) -> None:
        from phototagger.library.suggesting import Suggester

        self._pipe.send(BUSY)
        old = self._suggester
        try:
            self._refreshing = old if old and old.is_current else Suggester(self._library, self._checkpoint)
            self._refreshing.refresh()
            self._suggester = self._refreshing
        finally:
            self._refreshing = None
        if self._suggester is not old:
            self._update()  # with the decisions that the old one has been answering meanwhile
        self._pipe.send(REFRESHED)

    def _checkpoint(self) -> None:
        """A decision never waits for a refresh: the old recogniser answers it, or the refresh starts again later."""
        if self._is_updating or not self._suggester or not self._listen(0) or DECIDED not in self._inbox:
            return
        if self._refreshing is self._suggester:
            raise Cancelled
        self._update()
