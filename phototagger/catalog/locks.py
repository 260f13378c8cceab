"""Locks between processes. They are SQLite's, so they work on every system and end with the process that held them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def lock(folder: Path, name: str, patience: float = 0.2) -> Iterator[bool]:
    """Yields whether the lock was had within `patience` seconds."""
    path = folder / f"{name}.lock"
    with closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise OSError(0, f"Cannot lock the catalogue ({error})", str(path)) from error
        yield connection.in_transaction
