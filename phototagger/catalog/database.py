"""One SQLite file, usable from any thread and by several processes, with failures that a user can read."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from phototagger.common.errors import DamagedCatalogError, UserError

Row = tuple[Any, ...]
Values = Sequence[Any] | Mapping[str, Any]

# Takes any number of ids as one parameter: `id IN {EACH}` with `each(ids)`.
EACH = "(SELECT value FROM json_each(?))"
_WAIT_SECONDS = 60


def each(ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, ids)))


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connections: dict[int, sqlite3.Connection] = {}
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same permissions

    def rows(self, sql: str, values: Values = ()) -> list[Row]:
        with self.connection() as connection:
            return connection.execute(sql, values).fetchall()

    def batches(self, sql: str, values: Values = ()) -> Iterator[list[Row]]:
        with self.connection() as connection:
            cursor = connection.execute(sql, values)
            while batch := cursor.fetchmany(4096):
                yield batch

    def column(self, sql: str, values: Values = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, values)), None)

    def run(self, sql: str, values: Values = ()) -> int:
        """Returns the id of the last row inserted."""
        with self.connection() as connection:
            return connection.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Values]) -> None:
        with self.connection() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[None]:
        """All or nothing. `durable` also waits for the disk, so that a power cut cannot take it back."""
        with self.connection() as connection:
            if connection.in_transaction:
                yield
                return
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that all see the same state."""
        with self.connection() as connection:
            connection.execute("BEGIN")
            with connection:
                yield

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self._connections.get(threading.get_ident()) or self._connect()
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise DamagedCatalogError(f"{self.path} is damaged ({error}).") from error
            if code in _CAUSES:
                raise UserError(f"{self.path} {_CAUSES[code]}. What was saved before is intact.") from error
            raise

    def empty_log(self) -> None:
        """Leaves no copy of deleted rows in the write-ahead log."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        self._connections[threading.get_ident()] = connection
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_size = -16000;")
        return connection


_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot be saved, because the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or saved: the disk is full or failing",
    sqlite3.SQLITE_READONLY: "cannot be saved, because it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check its permissions and its folder's",
    sqlite3.SQLITE_BUSY: "is being kept busy by another program",
}
