"""What the recogniser concluded: guesses, groups, doubts and look-alikes."""

import json
import struct
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from phototagger.catalog.database import EACH, Database, Row, each
from phototagger.common.records import Doubt

_REASONS = struct.Struct("<7q")
_ROWS_A_WRITE = 1000  # so that a decision never waits long for the write lock
_STILL_GROUPED = """FROM json_each(groups.faces) WHERE value NOT IN (SELECT face_id FROM tags)
    AND NOT EXISTS (SELECT 1 FROM guesses WHERE face_id = value AND standing AND suggested)
    AND value NOT IN (SELECT id FROM faces WHERE removed OR x IS NULL)"""


def _standing(face: str, person: str) -> str:
    """Decisions overrule guesses at once, without waiting for the recogniser."""
    return f"""(
        NOT EXISTS (SELECT 1 FROM tags WHERE face_id = {face})
        AND NOT EXISTS (SELECT 1 FROM rejections WHERE face_id = {face} AND person_id = {person})
        AND EXISTS (SELECT 1 FROM people WHERE id = {person})
        AND EXISTS (
            SELECT 1 FROM faces AS own WHERE own.id = {face} AND NOT own.removed
            AND (own.time IS NOT NULL OR NOT EXISTS (
                SELECT 1 FROM faces AS other CROSS JOIN tags ON tags.face_id = other.id
                WHERE other.photo_id = own.photo_id AND other.x IS NOT NULL AND tags.person_id = {person}))))"""


class Guesses:
    def __init__(self, db: Database) -> None:
        self._db = db

    def suggested(self, person_id: int, *, less_sure: bool = False) -> list[int]:
        """Faces, surest first: those above the threshold, or else those below it."""
        return self._db.column(
            "SELECT face_id FROM guesses WHERE standing AND suggested = ? AND person_id = ? ORDER BY confidence DESC",
            (not less_sure, person_id),
        )

    def next_best(self, face_id: int) -> list[str]:
        """The likeliest names after the best guess."""
        sql = "SELECT name FROM people WHERE id = ? AND id NOT IN (SELECT person_id FROM rejections WHERE face_id = ?)"
        return [name for person in self._reasons(face_id)[:3] for name in self._db.column(sql, (person, face_id))]

    def sources(self, face_id: int) -> list[int]:
        """The tagged faces that LASRC built this one from, weightiest first."""
        return [face for face in self._reasons(face_id)[3:] if face >= 0]

    def groups(self) -> dict[int, list[int]]:
        """Faces of one unnamed person each, best group first, less the faces decided or suggested since."""
        rows = self._db.rows(f"SELECT id, (SELECT json_group_array(value) {_STILL_GROUPED}) FROM groups ORDER BY id")
        return {group: faces for group, text in rows if len(faces := json.loads(text)) > 1}

    def count_groups(self) -> int:
        return int(self._db.value(f"SELECT count((SELECT 1 {_STILL_GROUPED} LIMIT 1 OFFSET 1)) FROM groups"))

    def lookalike_groups(self) -> list[tuple[int, int]]:
        return self._db.rows("SELECT one, other FROM lookalikes WHERE of_groups ORDER BY rowid")

    def lookalike_people(self) -> list[tuple[int, int]]:
        return self._db.rows(
            """SELECT one, other FROM lookalikes WHERE NOT of_groups
            AND one IN (SELECT id FROM people) AND other IN (SELECT id FROM people) ORDER BY rowid"""
        )

    def doubts(self) -> list[Doubt]:
        rows = self._db.rows(
            """SELECT face_id, own.name, other.name FROM doubts JOIN tags USING (face_id, person_id)
            JOIN people AS own ON own.id = person_id LEFT JOIN people AS other ON other.id = likelier
            WHERE (face_id, person_id) NOT IN (SELECT * FROM assurances) ORDER BY doubts.id"""
        )
        return [Doubt(*row) for row in rows]

    def curve(self) -> list[tuple[float, float]]:
        """(precision, recall), as estimated for this library."""
        return self._db.rows("SELECT precision, recall FROM curve ORDER BY rowid")

    def reviewed(self) -> tuple[int, int]:
        """How many suggestions were accepted, and how many rejected."""
        return self._db.value("SELECT count(shown) FROM tags"), self._db.value("SELECT count(shown) FROM rejections")

    def settle(self, faces: Iterable[int], people: Collection[int] = ()) -> None:
        """After decisions about these faces, and for people who were deleted or brought back."""
        update = f"UPDATE guesses SET standing = {_standing('guesses.face_id', 'guesses.person_id')} WHERE "
        photos = f"SELECT photo_id FROM faces WHERE id IN {EACH}"
        self._db.run(f"{update} face_id IN (SELECT id FROM faces WHERE photo_id IN ({photos}))", (each(faces),))
        if people:
            self._db.run(f"{update} person_id IN {EACH}", (each(people),))

    def store(self, guesses: Iterable[tuple[int, int, float, float, bool, Sequence[int]]]) -> None:
        """(face, person, confidence, SCI, suggested, three people and four faces); person -1 withdraws a guess."""
        remaining = iter(guesses)
        while batch := list(islice(remaining, _ROWS_A_WRITE)):
            rows = [(*guess[:5], _REASONS.pack(*guess[5])) for guess in batch if guess[1] >= 0]
            with self._db.transaction():
                self._db.run_many(
                    "DELETE FROM guesses WHERE face_id = ?", [guess[:1] for guess in batch if guess[1] < 0]
                )
                self._db.run_many(
                    f"""INSERT OR REPLACE INTO guesses SELECT ?1, ?2, ?3, ?4, ?5, {_standing("?1", "?2")}, ?6
                    WHERE EXISTS (SELECT 1 FROM faces WHERE id = ?1)""",
                    rows,
                )

    def keep_only(self, faces: Iterable[int]) -> None:
        """Withdraws every other standing guess."""
        others = set(self._db.column("SELECT face_id FROM guesses WHERE standing")).difference(faces)
        self._db.run(f"DELETE FROM guesses WHERE face_id IN {EACH}", (each(others),))

    def store_overview(
        self,
        groups: Sequence[Sequence[int]],
        doubts: Sequence[tuple[int, int, int]],
        lookalikes: Sequence[tuple[bool, int, int]],
        curve: Sequence[tuple[float, float]],
    ) -> None:
        """Groups are numbered from 0; doubts are (face, its person, a likelier one)."""
        tables: dict[str, Sequence[Row]] = {
            "groups": list(enumerate(map(each, groups))),
            "doubts": [(rank, *doubt) for rank, doubt in enumerate(doubts)],
            "lookalikes": lookalikes,
            "curve": curve,
        }
        with self._db.transaction():
            for table, rows in tables.items():
                self._db.run(f"DELETE FROM {table}")
                if rows:
                    self._db.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _reasons(self, face_id: int) -> tuple[int, ...]:
        stored = self._db.value("SELECT reasons FROM guesses WHERE face_id = ?", (face_id,))
        return _REASONS.unpack(stored) if stored else ()
