"""Threads that do work in order and hand each outcome to the GUI thread."""

import queue
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")
Failed = Callable[[Exception], object]


class Courier(QObject):
    """Takes calls from any thread to the GUI thread, until it is closed."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_open = True
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[..., object], *arguments: object) -> None:
        if self._is_open:
            self._posted.emit(partial(call, *arguments))

    def close(self) -> None:
        self._is_open = False

    def _deliver(self, call: Callable[[], object]) -> None:
        if self._is_open:
            call()


class _Request(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Failed
    topic: Hashable


class Lane:
    def __init__(self, name: str, courier: Courier, failed: Failed) -> None:
        self._courier, self._failed = courier, failed
        self._requests: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._wanted: dict[Hashable, _Request] = {}
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._wanted

    def is_waiting_for(self, topic: Hashable) -> bool:
        return topic in self._wanted

    def submit(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None, topic: Hashable = None
    ) -> None:
        """A request replaces an earlier one on its topic, which is then not run, or not answered."""
        request = _Request(work, done, failed or self._failed, object() if topic is None else topic)
        self._wanted[request.topic] = request
        self._requests.put(request)

    def forget(self, topic: Hashable) -> None:
        self._wanted.pop(topic, None)

    def close(self, *, finish: bool = False) -> None:
        if not finish:
            self._wanted.clear()
        self._requests.put(None)
        self._thread.join()

    def _run(self) -> None:
        while request := self._requests.get():
            if self._wanted.get(request.topic) is request:
                try:
                    self._courier.post(self._answer, request, request.done, request.work())
                except Exception as error:
                    self._courier.post(self._answer, request, request.failed, error)

    def _answer(self, request: _Request, hear: Callable[[Any], object], outcome: object) -> None:
        if self._wanted.get(request.topic) is request:
            del self._wanted[request.topic]
            hear(outcome)
