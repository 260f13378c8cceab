"""What each sidecar held when it was last read or written: the base against which both sides' changes show."""

from collections.abc import Iterable
from typing import NamedTuple

from phototagger.catalog.codec import box_values, name_values, to_box
from phototagger.catalog.database import Database
from phototagger.catalog.people import People
from phototagger.common.box import Box


class Mark(NamedTuple):
    """A name on a face in a sidecar."""

    digest: int
    box: Box | None


class Held(NamedTuple):
    """A face, with what was decided about it here."""

    id: int
    box: Box | None
    in_video: bool
    person_id: int | None
    digest: int | None
    imported: bool
    dismissed: bool  # ignored or deleted


UNCOVERED = -1  # the slot for embedded and Picasa names that no sidecar overrules: removing one calls for a sidecar
BOX_TOLERANCE = 0.002  # summed over the four numbers; sidecars round them
# NOT INDEXED reads the tags in the order of their faces, and so every other table from front to back.
_PENDING = f"""
    SELECT files.id FROM tags NOT INDEXED CROSS JOIN people ON people.id = person_id
    CROSS JOIN faces ON faces.id = tags.face_id CROSS JOIN files USING (photo_id)
    LEFT JOIN sidecar_tags AS s ON (file_id, slot, s.face_id) = (files.id, 0, faces.id)
    WHERE s.digest IS NOT people.digest OR time IS NULL AND {BOX_TOLERANCE} < coalesce(
        abs(s.x - faces.x) + abs(s.y - faces.y) + abs(s.w - faces.w) + abs(s.h - faces.h), s.x IS NOT faces.x)
    UNION SELECT file_id FROM sidecar_tags AS s
    WHERE digest IS NOT (SELECT digest FROM tags JOIN people ON people.id = person_id WHERE face_id = s.face_id)"""


class Exchange:
    def __init__(self, db: Database, people: People) -> None:
        self._db, self._people = db, people

    def pending_files(self) -> list[int]:
        """Those whose sidecars differ from the confirmed names."""
        return self._db.column(_PENDING)

    def pending_photos(self) -> int:
        return int(self._db.value(f"SELECT count(DISTINCT photo_id) FROM files WHERE id IN ({_PENDING})"))

    def held(self, photo_id: int) -> list[Held]:
        rows = self._db.rows(
            """SELECT faces.id, x, y, w, h, time IS NOT NULL, person_id, digest, imported IS 1,
                removed OR face_id IS NOT NULL AND person_id IS NULL
            FROM faces LEFT JOIN tags ON face_id = faces.id LEFT JOIN people ON people.id = person_id
            WHERE photo_id = ? ORDER BY faces.id""",
            (photo_id,),
        )
        return [Held(row[0], to_box(row[1:5]), *row[5:]) for row in rows]

    def marks(self, file_id: int, slot: int) -> dict[int, Mark]:
        sql = "SELECT face_id, digest, x, y, w, h FROM sidecar_tags WHERE file_id = ? AND slot = ?"
        return {row[0]: Mark(row[1], to_box(row[2:])) for row in self._db.rows(sql, (file_id, slot))}

    def set_marks(self, file_id: int, slot: int, marks: dict[int, Mark]) -> None:
        self._db.run("DELETE FROM sidecar_tags WHERE file_id = ? AND slot = ?", (file_id, slot))
        rows = [(file_id, slot, face_id, mark.digest, *box_values(mark.box)) for face_id, mark in marks.items()]
        self._db.run_many("INSERT INTO sidecar_tags VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def seen(self, photo_id: int) -> set[int]:
        """Digests of all the names that were ever read from or written to this photo's files."""
        return set(self._db.column("SELECT digest FROM seen_names WHERE photo_id = ?", (photo_id,)))

    def see(self, photo_id: int, digests: Iterable[int]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO seen_names VALUES (?, ?)", [(photo_id, seen) for seen in digests])

    def was_rejected(self, face_id: int, name: str) -> bool:
        sql = "SELECT 1 FROM rejections WHERE face_id = ? AND person_id = ?"
        return bool(self._db.value(sql, (face_id, self._people.id_of(name))))

    def adopt(self, face_id: int, name: str | None) -> None:
        """Takes another program's name for a face, or its removal. Not a step that the user would undo."""
        self._db.run("DELETE FROM conflicts WHERE face_id = ?", (face_id,))
        if name is None:
            self._db.run("DELETE FROM tags WHERE face_id = ?", (face_id,))
            self._db.run("UPDATE faces SET removed = 1 WHERE id = ? AND x IS NULL", (face_id,))
            return
        new_person = "INSERT INTO people (name, key, digest) VALUES (?, ?, ?)"
        person_id = self._people.id_of(name) or self._db.run(new_person, name_values(name))
        self._db.run("INSERT OR REPLACE INTO tags VALUES (?, ?, NULL, 1)", (face_id, person_id))

    def dispute(self, face_id: int, theirs: str | None) -> None:
        self._db.run("INSERT OR REPLACE INTO conflicts VALUES (?, ?)", (face_id, theirs))
