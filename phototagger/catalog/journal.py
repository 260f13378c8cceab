"""Undo and redo. A decision is stored as the rows that it replaced and the rows that it put there."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from phototagger.catalog.database import EACH, Database, Row, each
from phototagger.catalog.guesses import Guesses
from phototagger.common.errors import UserError

STEPS_KEPT = 1000
# table: its columns, and how many of the first make its key
_TABLES = {
    "faces": (("id", "photo_id", "x", "y", "w", "h", "time", "start", "stop", "removed"), 1),
    "people": (("id", "name", "key", "digest", "birth", "hidden", "cover"), 1),
    "tags": (("face_id", "person_id", "shown", "imported"), 1),
    "rejections": (("face_id", "person_id", "shown"), 2),
    "assurances": (("face_id", "person_id"), 1),
    "conflicts": (("face_id", "theirs"), 1),
    "albums": (("id", "name", "search"), 1),
}
# A person who has gained imported tags since is kept when the decision that made them is undone.
_UNUSED = " AND id NOT IN (SELECT person_id FROM tags WHERE person_id = people.id)"

Change = tuple[str, list[Row], list[Row]]  # table, rows before, rows after


class Edit:
    """Writes rows and remembers what was there."""

    def __init__(self, db: Database, label: str) -> None:
        self._db = db
        self.label = label
        self.changes: list[Change] = []

    def put(self, table: str, rows: Sequence[Row]) -> None:
        self._replace(table, rows, list(rows))

    def drop(self, table: str, keys: Sequence[Row]) -> None:
        self._replace(table, keys, [])

    def add(self, table: str, *values: object) -> int:
        """A row with a new id, which is returned."""
        new_id = self._db.run(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", values)
        self.changes.append((table, [], [(new_id, *values)]))
        return new_id

    def amend(self, table: str, row_id: int, **values: object) -> None:
        columns = _TABLES[table][0]
        for row in self._db.rows(f"SELECT * FROM {table} WHERE id = ?", (row_id,)):
            self.put(table, [tuple((dict(zip(columns, row, strict=True)) | values).values())])

    def _replace(self, table: str, keyed: Sequence[Row], after: list[Row]) -> None:
        columns, width = _TABLES[table]
        keys = {row[:width] for row in keyed}
        near = self._db.rows(f"SELECT * FROM {table} WHERE {columns[0]} IN {EACH}", (each(key[0] for key in keys),))
        before = [row for row in near if row[:width] in keys]
        if set(before) != set(after):
            _apply(self._db, table, before, after)
            self.changes.append((table, before, after))


def _apply(db: Database, table: str, old: list[Row], new: list[Row]) -> None:
    columns, width = _TABLES[table]
    gone = {tuple(row[:width]) for row in old} - {tuple(row[:width]) for row in new}
    match = " AND ".join(f"{column} = ?" for column in columns[:width])
    db.run_many(f"DELETE FROM {table} WHERE {match}{_UNUSED if table == 'people' else ''}", sorted(gone))
    update = ", ".join(f"{column} = excluded.{column}" for column in columns[width:])
    marks, key = ", ".join("?" * len(columns)), ", ".join(columns[:width])
    db.run_many(f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT ({key}) DO UPDATE SET {update}", new)


class Journal:
    def __init__(self, db: Database, guesses: Guesses) -> None:
        self._db, self._guesses = db, guesses

    @contextmanager
    def step(self, label: str) -> Iterator[Edit]:
        """One decision, on the disk when the block ends. One that changes nothing leaves no step."""
        with self._db.transaction(durable=True):
            edit = Edit(self._db, label)
            yield edit
            if edit.changes:
                self._db.run("DELETE FROM journal WHERE undone")
                step = (edit.label, json.dumps(edit.changes))
                newest = self._db.run("INSERT INTO journal (label, changes) VALUES (?, ?)", step)
                self._db.run("DELETE FROM journal WHERE id <= ?", (newest - STEPS_KEPT,))
                self._settle(edit.changes, is_new=True)

    def labels(self) -> tuple[str | None, str | None]:
        """Of the steps that undo and redo would take."""
        return self._next("label", undo=True), self._next("label", undo=False)

    def undo(self) -> str:
        return self._travel(undo=True)

    def redo(self) -> str:
        return self._travel(undo=False)

    def _next(self, column: str, *, undo: bool) -> str | None:
        where = "NOT undone ORDER BY id DESC" if undo else "undone ORDER BY id"
        found: str | None = self._db.value(f"SELECT {column} FROM journal WHERE {where} LIMIT 1")
        return found

    def _travel(self, *, undo: bool) -> str:
        verb = "undo" if undo else "redo"
        try:
            with self._db.transaction(durable=True):
                step = self._next("id", undo=undo)
                if step is None:
                    raise UserError(f"There is nothing to {verb}.")
                label, stored = self._db.rows("SELECT label, changes FROM journal WHERE id = ?", (step,))[0]
                changes: list[Change] = json.loads(stored)
                if undo:
                    changes = [(table, after, before) for table, before, after in reversed(changes)]
                for change in changes:
                    _apply(self._db, *change)
                self._db.run("UPDATE journal SET undone = ? WHERE id = ?", (undo, step))
                self._settle(changes, is_new=False)
        except sqlite3.IntegrityError as error:
            self._db.run("DELETE FROM journal WHERE id = ?", (step,))  # or it would bar the way to every other step
            raise UserError(f"Cannot {verb} “{label}”: names imported since then depend on it.") from error
        return str(label)

    def _settle(self, changes: list[Change], *, is_new: bool) -> None:
        faces, people = set[int](), set[int]()
        for table, old, new in changes:
            if table == "faces":  # by its photo, as the face itself may be gone
                photos = each(row[1] for row in (*old, *new))
                faces.update(self._db.column(f"SELECT id FROM faces WHERE photo_id IN {EACH}", (photos,)))
            elif table in ("tags", "rejections"):
                faces.update(row[0] for row in (*old, *new))
            elif table == "people" and not (new and (old or is_new)):
                people.update(row[0] for row in (*old, *new))
        self._guesses.settle(faces, people)
