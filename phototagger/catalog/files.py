"""The files of the library, and which photo each one holds."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from phototagger.catalog.codec import PATH, PATH_JOIN, searchable, slashed, to_path, unslashed
from phototagger.catalog.database import EACH, Database, Row, each
from phototagger.common.picture import Frame
from phototagger.common.records import Problem


class Listing(NamedTuple):
    """A file as its folder lists it. It is read again only when this changes."""

    name: str
    is_raw: bool
    size: int
    modified: int
    sidecars: tuple[str, ...]
    tags_stamp: str


class File(NamedTuple):
    id: int
    folder_id: int
    listing: Listing
    photo_id: int | None
    orientation: int | None


class Located(NamedTuple):
    file: File
    path: Path
    root: Path
    online: bool


_COLUMNS = "files.id, folder_id, photo_id, orientation, name, is_raw, size, modified, sidecars, tags_stamp"


def _file(row: Row) -> File:
    file_id, folder_id, photo_id, orientation, name, is_raw, size, modified, sidecars, tags_stamp = row
    listing = Listing(os.fsdecode(name), bool(is_raw), size, modified, unslashed(sidecars), tags_stamp)
    return File(file_id, folder_id, listing, photo_id, orientation)


class Files:
    def __init__(self, db: Database) -> None:
        self._db = db

    def in_folder(self, folder_id: int) -> list[File]:
        return [_file(row) for row in self._db.rows(f"SELECT {_COLUMNS} FROM files WHERE folder_id = ?", (folder_id,))]

    def named(self, folder_id: int, name: str) -> File | None:
        sql = f"SELECT {_COLUMNS} FROM files WHERE folder_id = ? AND name = ?"
        return next(map(_file, self._db.rows(sql, (folder_id, os.fsencode(name)))), None)

    def located(self, file_ids: Iterable[int]) -> list[Located]:
        """Folder by folder."""
        rows = self._db.rows(
            f"""SELECT online, {PATH}, {_COLUMNS} FROM files {PATH_JOIN} WHERE files.id IN {EACH}
            ORDER BY folder_id, name""",
            (each(file_ids),),
        )
        return [Located(_file(row[4:]), to_path(*row[1:4]), to_path(row[1], b""), bool(row[0])) for row in rows]

    def shown_for(self, photo_ids: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT file_id FROM photos WHERE file_id AND id IN {EACH}", (each(photo_ids),))

    def of_photo(self, photo_id: int) -> list[Located]:
        return self.located(self._db.column("SELECT id FROM files WHERE photo_id = ?", (photo_id,)))

    def problems(self) -> list[Problem]:
        rows = self._db.rows(
            f"""SELECT {PATH}, files.problem FROM files {PATH_JOIN} WHERE files.problem IS NOT NULL UNION ALL
            SELECT roots.path, folders.path, x'', problem FROM folders JOIN roots ON roots.id = root_id
            WHERE problem IS NOT NULL"""
        )
        return sorted(Problem(to_path(*row[:3]), row[3]) for row in rows)

    def put(
        self, folder_id: int, listing: Listing, photo_id: int | None, frame: Frame | None, problem: str | None
    ) -> int:
        before = self.named(folder_id, listing.name)
        file_id: int = self._db.value(
            """INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (folder_id, name) DO UPDATE
            SET (size, modified, sidecars, tags_stamp, photo_id, problem) = (?5, ?6, ?7, ?8, ?9, ?11),
                orientation = coalesce(?10, orientation)
            RETURNING id""",
            (
                *(folder_id, os.fsencode(listing.name), searchable(listing.name), *listing[1:4]),
                *(slashed(listing.sidecars), listing.tags_stamp, photo_id, frame and frame.orientation, problem),
            ),
        )
        if before and (before.photo_id, before.listing.sidecars) != (photo_id, listing.sidecars):
            self._db.run("DELETE FROM sidecar_tags WHERE file_id = ?", (file_id,))
        self.choose_shown(filter(None, {photo_id, before and before.photo_id}))
        return file_id

    def restamp(self, file_id: int, sidecars: tuple[str, ...], stamp: str) -> None:
        """The folder's stamp goes too: should a new sidecar be deleted again, its listing would be as before."""
        self._db.run(
            "UPDATE files SET (sidecars, tags_stamp) = (?, ?) WHERE id = ?", (slashed(sidecars), stamp, file_id)
        )
        self._db.run(
            "UPDATE folders SET stamp = NULL WHERE id = (SELECT folder_id FROM files WHERE id = ?)", (file_id,)
        )

    def move(self, file_id: int, folder_id: int) -> None:
        self._db.run("UPDATE files SET folder_id = ? WHERE id = ?", (folder_id, file_id))

    def remove(self, file_ids: Iterable[int]) -> None:
        photos = self._db.column(f"DELETE FROM files WHERE id IN {EACH} RETURNING photo_id", (each(file_ids),))
        self.choose_shown(filter(None, photos))

    def choose_shown(self, photo_ids: Iterable[int]) -> None:
        """Of a photo's files, one that can be reached, and a JPEG rather than its RAW."""
        ids = (each(photo_ids),)
        self._db.run(
            f"""UPDATE photos SET (file_id, sort_name) = (
                SELECT files.id, search_name FROM files {PATH_JOIN} WHERE photo_id = photos.id
                ORDER BY online DESC, is_raw, files.id LIMIT 1)
            WHERE id IN {EACH}""",
            ids,
        )
        away = f"""SELECT faces.id FROM photos JOIN faces ON photo_id = photos.id
            WHERE +file_id IS NULL AND photos.id IN {EACH}"""
        self._db.run(f"DELETE FROM guesses WHERE face_id IN ({away})", ids)
