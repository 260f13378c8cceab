"""Creating the catalogue, and bringing an older one up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from phototagger.catalog.backups import Backups
from phototagger.catalog.database import Database
from phototagger.common.errors import DamagedCatalogError, UserError

# Script n takes a catalogue from format n to n + 1. A released script never changes; a change is a new one.
SCRIPTS = (Path(__file__).with_name("schema.sql"),)


def prepare(db: Database, backups: Backups, scripts: Sequence[Path] = SCRIPTS) -> None:
    found = db.value("PRAGMA user_version")
    if found == len(scripts):
        return
    if found > len(scripts):
        raise UserError(f"{db.path} was made by a newer Photo Tagger (format {found}). Update the app to open it.")
    if found:
        backups.save(f"format-{found}")
    elif backups.newest():
        raise DamagedCatalogError(f"{db.path} is empty or was deleted.")
    db.rows("PRAGMA journal_mode = WAL")
    with db.transaction(durable=True):
        for script in scripts[db.value("PRAGMA user_version") :]:  # another process may have got there first
            for statement in _statements(script):
                db.run(statement)
        db.run(f"PRAGMA user_version = {len(scripts)}")


def _statements(script: Path) -> Iterator[str]:
    """One at a time, because `executescript` would end the transaction."""
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
