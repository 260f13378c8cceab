"""Choices that belong to the library, whether it is used from the window or the command line."""

import json
from typing import NamedTuple

from phototagger.catalog.database import Database


class Choices(NamedTuple):
    engine: str | None = None  # None: the best that is available
    models: str | None = None  # a folder
    precision: float = 0.95
    auto_export: bool = False
    engine_in_use: str | None = None  # whose descriptors the last indexing made


class Settings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read(self) -> Choices:
        return Choices(**{name: json.loads(value) for name, value in self._db.rows("SELECT name, value FROM settings")})

    def change(self, **choices: str | float | None) -> None:
        Choices()._replace(**choices)  # type: ignore[arg-type]  # refuses a name that is no setting
        with self._db.transaction():
            rows = [(name, json.dumps(value)) for name, value in choices.items()]
            self._db.run_many("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)
