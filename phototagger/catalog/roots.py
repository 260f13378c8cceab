"""The folders of the library. Nothing here touches a file on the disk."""

import os
from pathlib import Path

from phototagger.catalog.codec import slashed, to_path, unslashed
from phototagger.catalog.database import Database
from phototagger.catalog.files import Files
from phototagger.common.errors import UserError
from phototagger.common.records import Folder, Root


class Roots:
    def __init__(self, db: Database, files: Files) -> None:
        self._db, self._files = db, files

    def all(self) -> list[Root]:
        rows = self._db.rows("SELECT id, path, online FROM roots ORDER BY path")
        return [Root(root, to_path(path, b""), bool(online)) for root, path, online in rows]

    def folders(self) -> list[Folder]:
        rows = self._db.rows(
            """SELECT id, root_id, path, (SELECT count(DISTINCT photo_id) FROM files WHERE folder_id = folders.id)
            FROM folders ORDER BY root_id, path"""
        )
        return [Folder(folder, root, unslashed(path), count) for folder, root, path, count in rows if count]

    def add(self, path: Path) -> None:
        """A folder inside a root is in the library already; one around roots takes them in."""
        with self._db.transaction(durable=True):
            roots = self.all()
            if any(path.is_relative_to(root.path) for root in roots):
                return
            new = self._db.run("INSERT INTO roots (path) VALUES (?)", (os.fsencode(path),))
            for inner in (root for root in roots if root.path.is_relative_to(path)):
                self._db.run(
                    "UPDATE folders SET root_id = ?, path = CAST(? || path AS BLOB) WHERE root_id = ?",
                    (new, slashed(inner.path.relative_to(path).parts), inner.id),
                )
                self._db.run("DELETE FROM roots WHERE id = ?", (inner.id,))

    def remove(self, root_id: int) -> None:
        """The photos' decisions are kept, and return if the photos do."""
        with self._db.transaction(durable=True):
            inside = "SELECT files.id FROM folders JOIN files ON folder_id = folders.id WHERE root_id = ?"
            self._files.remove(self._db.column(inside, (root_id,)))
            self._db.run("DELETE FROM roots WHERE id = ?", (root_id,))

    def relocate(self, root_id: int, path: Path) -> None:
        with self._db.transaction(durable=True):
            for other in self.all():
                if other.id != root_id and (path.is_relative_to(other.path) or other.path.is_relative_to(path)):
                    raise UserError(f"{path} overlaps {other.path}, which is in the library already.")
            self._db.run("UPDATE roots SET path = ? WHERE id = ?", (os.fsencode(path), root_id))

    def set_online(self, root_id: int, online: bool) -> None:
        with self._db.transaction():
            self._db.run("UPDATE roots SET online = ? WHERE id = ?", (online, root_id))
            self._files.choose_shown(
                self._db.column("SELECT photo_id FROM files WHERE photo_id GROUP BY photo_id HAVING count(*) > 1")
            )

    def sample(self, root_id: int) -> list[tuple[Path, int]]:
        """Some files' paths below the root, and their sizes, by which to know it in a new place."""
        rows = self._db.rows(
            "SELECT path, name, size FROM folders JOIN files ON folder_id = folders.id WHERE root_id = ? LIMIT 50",
            (root_id,),
        )
        return [(to_path(b"", folder, name), size) for folder, name, size in rows]

    def stamps(self) -> dict[tuple[int, tuple[str, ...]], tuple[int, bytes | None]]:
        """(root, parts) to (folder, stamp)."""
        rows = self._db.rows("SELECT root_id, path, id, stamp FROM folders")
        return {(root, unslashed(path)): (folder, stamp) for root, path, folder, stamp in rows}

    def open_folder(self, root_id: int, parts: tuple[str, ...], problem: str | None) -> int:
        """The id of a folder that is new or has changed. It has no stamp until all of it is indexed."""
        found: int = self._db.value(
            """INSERT INTO folders (root_id, path, problem) VALUES (?, ?, ?)
            ON CONFLICT (root_id, path) DO UPDATE SET stamp = NULL, problem = excluded.problem RETURNING id""",
            (root_id, slashed(parts), problem),
        )
        return found

    def close_folders(self, stamps: dict[int, bytes], gone: list[int]) -> None:
        self._db.run_many("UPDATE folders SET stamp = ?2 WHERE id = ?1", stamps.items())
        self._db.run_many("DELETE FROM folders WHERE id = ?", [(folder,) for folder in gone])
