"""Finding photos."""

import os
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any

from phototagger.catalog.codec import (
    PATH,
    PATH_JOIN,
    searchable,
    slashed,
    to_datetime,
    to_path,
    to_search,
    to_seconds,
)
from phototagger.catalog.database import EACH, Database, each
from phototagger.common.records import Album, Order, Photo, Search

_ORDERS = {"newest": "date DESC, id DESC", "oldest": "date, id", "name": "sort_name, id"}
_WITH_PEOPLE = f"(SELECT photo_id FROM tags JOIN faces ON faces.id = face_id WHERE person_id IN {EACH})"
_TAG = "SELECT 1 FROM tags WHERE face_id = faces.id"
_OWN_FACES = "SELECT 1 FROM faces WHERE photo_id = photos.id AND removed = 0"


class Photos:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, photo_id: int) -> Photo | None:
        """None if it is in no folder of the library."""
        rows = self._db.rows(
            f"""SELECT {PATH}, photos.width, photos.height, orientation, date, camera, duration, online, look
            FROM photos JOIN files ON files.id = file_id {PATH_JOIN} WHERE photos.id = ?""",
            (photo_id,),
        )
        for *path, width, height, orientation, date, camera, duration, online, look in rows:
            when = to_datetime(date)
            return Photo(
                photo_id, to_path(*path), width, height, orientation, when, camera, duration, bool(online), look
            )
        return None

    def find(self, search: Search, order: Order = "newest") -> tuple[list[int], list[int]]:
        """The matching photos' ids, and their dates as local times in seconds since 1970.

        SQLite joins each column into one text, because 200,000 rows cost more to fetch than to find.
        """
        import numpy as np

        condition, values = self._condition(search)
        ordered = f"SELECT id, date FROM photos WHERE {condition} ORDER BY {_ORDERS[order]} LIMIT -1"
        ids, dates = self._db.rows(f"SELECT group_concat(id), group_concat(date) FROM ({ordered})", values)[0]
        if ids is None:
            return [], []
        return np.fromstring(ids, np.int64, sep=",").tolist(), np.fromstring(dates, np.int64, sep=",").tolist()

    def paths(self, search: Search) -> list[Path]:
        """Of every file of the matching photos, oldest first."""
        condition, values = self._condition(search)
        rows = self._db.rows(
            f"""SELECT {PATH} FROM (SELECT id, date FROM photos WHERE {condition}) AS found
            JOIN files ON photo_id = found.id {PATH_JOIN} ORDER BY date, files.id""",
            values,
        )
        found = (to_path(*row) for row in rows)
        return [path for path in found if search.folder is None or path.is_relative_to(search.folder)]

    def video_lengths(self) -> dict[int, float]:
        return dict(self._db.rows("SELECT id, duration FROM photos WHERE duration IS NOT NULL"))

    def albums(self) -> list[Album]:
        rows = self._db.rows("SELECT id, name, search FROM albums ORDER BY name COLLATE NOCASE")
        return [Album(album, name, to_search(search)) for album, name, search in rows]

    def _condition(self, search: Search) -> tuple[str, list[Any]]:
        parts: list[tuple[str, list[Any]]] = [("file_id IS NOT NULL", [])]
        parts += [(f"id IN {_WITH_PEOPLE}", [each([person])]) for person in search.all_of]
        if search.any_of:
            parts.append((f"id IN {_WITH_PEOPLE}", [each(search.any_of)]))
        if search.without:
            parts.append((f"id NOT IN {_WITH_PEOPLE}", [each(search.without)]))
        if search.only:
            wanted = f"{_TAG} AND (person_id IS NULL OR person_id IN {EACH})"
            parts.append(
                (f"NOT EXISTS ({_OWN_FACES} AND NOT EXISTS ({wanted}))", [each(search.all_of + search.any_of)])
            )
        if search.unnamed:
            parts.append((f"EXISTS ({_OWN_FACES} AND NOT EXISTS ({_TAG}))", []))
        if search.since:
            parts.append(("date >= ?", [to_seconds(search.since)]))
        if search.until:
            parts.append(("date < ?", [to_seconds(search.until) + timedelta(days=1).total_seconds()]))
        if search.folder and not self._holds_every_root(search.folder):
            in_folders = f"id IN (SELECT photo_id FROM files WHERE folder_id IN {EACH})"
            parts.append((in_folders, [each(self._folders_in(search.folder))]))
        if search.file_name:
            named = "id IN (SELECT photo_id FROM files WHERE instr(search_name, ?))"
            parts.append((named, [searchable(search.file_name)]))
        return " AND ".join(sql for sql, _ in parts), [value for _, values in parts for value in values]

    def _holds_every_root(self, folder: Path) -> bool:
        return all(Path(os.fsdecode(root)).is_relative_to(folder) for root in self._db.column("SELECT path FROM roots"))

    def _folders_in(self, folder: Path) -> Iterable[int]:
        for root_id, stored in self._db.rows("SELECT id, path FROM roots"):
            root = Path(os.fsdecode(stored))
            if root.is_relative_to(folder) or folder.is_relative_to(root):
                start = b"" if root.is_relative_to(folder) else slashed(folder.relative_to(root).parts)
                rows = self._db.rows("SELECT id, path FROM folders WHERE root_id = ?", (root_id,))
                yield from (folder_id for folder_id, path in rows if path.startswith(start))
