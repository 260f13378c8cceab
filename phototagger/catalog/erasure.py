"""Removing face data for good. Unlike a decision, this cannot be undone."""

from phototagger.catalog.backups import Backups
from phototagger.catalog.database import EACH, Database, each
from phototagger.catalog.thumbnails import Thumbnails

_CONCLUSIONS = ("journal", "groups", "doubts", "lookalikes", "curve", "projection", "projected")


class Erasure:
    """SQLite overwrites what is deleted; the logs, the undo history and the backups hold copies, and go too."""

    def __init__(self, db: Database, backups: Backups, thumbnails: Thumbnails) -> None:
        self._db, self._backups, self._thumbnails = db, backups, thumbnails

    def person(self, person_id: int) -> None:
        """The name, and the descriptors and crops of their faces, which are not detected again."""
        with self._db.transaction(durable=True):
            faces = self._db.column("SELECT face_id FROM tags WHERE person_id = ?", (person_id,))
            self._db.run("DELETE FROM conflicts WHERE theirs = (SELECT name FROM people WHERE id = ?)", (person_id,))
            for table in ("descriptors", "guesses", "conflicts"):
                self._db.run(f"DELETE FROM {table} WHERE face_id IN {EACH}", (each(faces),))
            for table in ("tags", "rejections", "assurances", "guesses"):
                self._db.run(f"DELETE FROM {table} WHERE person_id = ?", (person_id,))
            self._db.run(f"UPDATE faces SET removed = 1 WHERE id IN {EACH}", (each(faces),))
            self._db.run("DELETE FROM people WHERE id = ?", (person_id,))
            self._empty(*_CONCLUSIONS)
        self._thumbnails.drop_faces(faces)
        self._leave_no_copy()

    def everything(self) -> None:
        """Every face, person and folder, as any folder left would be indexed again. Settings stay."""
        with self._db.transaction(durable=True):
            self._empty(*_CONCLUSIONS, "faces", "people", "albums", "roots", "seen_names", "contents", "photos")
        self._thumbnails.drop_all()
        self._leave_no_copy()

    def _empty(self, *tables: str) -> None:
        for table in tables:
            self._db.run(f"DELETE FROM {table}")

    def _leave_no_copy(self) -> None:
        self._db.run("VACUUM")  # pages that were rearranged can keep old bytes in their unused space
        self._db.empty_log()
        self._backups.start_afresh()
