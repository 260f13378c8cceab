"""Noticing that something in the library's folders has changed. What it was is for a rescan to say."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from phototagger.library.walking import is_relevant

_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._watches: dict[Path, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def watch_only(self, folders: set[Path]) -> None:
        for folder in self._watches.keys() - folders:
            self._observer.unschedule(self._watches.pop(folder))
        for folder in folders - self._watches.keys():
            try:
                self._watches[folder] = self._observer.schedule(
                    self, str(folder), recursive=True, event_filter=_CHANGES
                )
            except OSError as error:  # the regular rescan still covers it
                logging.getLogger(__name__).warning("Cannot watch %s: %s", folder, error)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        names = [Path(os.fsdecode(path)).name for path in (event.src_path, event.dest_path) if path]
        if event.is_directory or any(is_relevant(name) for name in names if name):
            self._on_change()

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
