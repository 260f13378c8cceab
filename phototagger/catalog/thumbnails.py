"""The thumbnail cache: a file of its own, which may be deleted at any time."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from phototagger.catalog.database import EACH, Database, each
from phototagger.common.box import Box
from phototagger.common.errors import DamagedCatalogError


class Thumbnails:
    """Each is stored with what it shows, so that an edited photo or a moved box never gets an old one."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def get(self, key: tuple[int, str]) -> bytes | None:
        try:
            found: bytes | None = self._db.value("SELECT jpeg FROM thumbnails WHERE id = ? AND shows = ?", key)
        except DamagedCatalogError:
            self._discard()
            return None
        return found

    def put(self, thumbnails: Iterable[tuple[tuple[int, str], bytes]]) -> None:
        try:
            with self._db.transaction():
                rows = [(*key, jpeg) for key, jpeg in thumbnails]
                self._db.run_many("INSERT OR REPLACE INTO thumbnails VALUES (?, ?, ?)", rows)
        except DamagedCatalogError:
            self._discard()

    def drop_faces(self, face_ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM thumbnails WHERE id IN {EACH}", (each(2 * face + 1 for face in face_ids),))
        self._db.empty_log()

    def drop_all(self) -> None:
        self._db.run("DELETE FROM thumbnails")
        self._db.run("VACUUM")
        self._db.empty_log()

    def close(self) -> None:
        if db := self.__dict__.pop("_db", None):
            db.close()

    @staticmethod
    def photo_key(photo_id: int, look: str) -> tuple[int, str]:
        return 2 * photo_id, look

    @staticmethod
    def face_key(face_id: int, look: str, box: Box) -> tuple[int, str]:
        return 2 * face_id + 1, look + "".join(f" {side:.4f}" for side in box)

    @cached_property
    def _db(self) -> Database:
        db = Database(self._path)
        if db.value("PRAGMA journal_mode") != "wal":
            db.run("PRAGMA page_size = 16384")
            db.rows("PRAGMA journal_mode = WAL")
        db.run(
            "CREATE TABLE IF NOT EXISTS thumbnails (id INTEGER PRIMARY KEY, shows TEXT NOT NULL, jpeg BLOB NOT NULL)"
        )
        return db

    def _discard(self) -> None:
        self.__dict__.pop("_db", None)
        for part in self._path.parent.glob(f"{self._path.name}*"):
            part.unlink(missing_ok=True)
