"""What the recogniser learns from: descriptors, and the decisions in the form that it takes them."""

from collections.abc import Iterable, Iterator

from phototagger.catalog.database import EACH, Database, Row, each

_USABLE = """descriptors JOIN faces ON faces.id = descriptors.face_id JOIN photos ON photos.id = photo_id
    WHERE +engine = ? AND quality > 0 AND NOT removed AND +file_id IS NOT NULL"""


class Descriptors:
    def __init__(self, db: Database) -> None:
        self._db = db

    def put(self, face_id: int, engine: str, quality: float, sample: bytes) -> None:
        """Unless the face has gone while it was being described."""
        self._db.run(
            "INSERT OR IGNORE INTO descriptors SELECT id, ?, ?, ? FROM faces WHERE id = ? AND NOT removed",
            (engine, quality, sample, face_id),
        )

    def version(self, engine: str) -> Row:
        """Changes whenever `usable` would."""
        return self._db.rows(
            """SELECT ?, (SELECT count(*) FROM descriptors), (SELECT max(rowid) FROM descriptors),
            (SELECT total(id) FROM faces WHERE removed OR x IS NULL),
            (SELECT total(id) FROM photos WHERE file_id IS NULL)""",
            (engine,),
        )[0]

    def usable(self, engine: str) -> Iterator[list[Row]]:
        """Batches of (face, photo, is in a video, taken or None, quality, float16 vector)."""
        vector = "(SELECT vector FROM projected WHERE face_id = faces.id)" if engine == "classic" else "sample"
        return self._db.batches(
            f"""SELECT faces.id, photo_id, duration IS NOT NULL, taken, quality, {vector} AS vector
            FROM {_USABLE} AND vector IS NOT NULL""",
            (engine,),
        )

    def is_empty(self) -> bool:
        return not self._db.value("SELECT 1 FROM descriptors LIMIT 1")

    def count(self, engine: str) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {_USABLE}", (engine,)))

    def spread_samples(self, engine: str, most: int, *, named: bool | None = None) -> list[tuple[bytes, str | None]]:
        """Samples from all over the library with their names: the same ones each time, and every person's in turn."""
        which = {None: "", True: "AND name IS NOT NULL", False: "AND name IS NULL"}[named]
        name = "(SELECT name FROM tags JOIN people ON people.id = person_id WHERE face_id = faces.id)"
        return self._db.rows(
            f"""SELECT sample, name FROM (
                SELECT row, name, row_number() OVER (PARTITION BY iif(?, name, 0) ORDER BY shuffled) AS turn FROM (
                    SELECT descriptors.rowid AS row, {name} AS name, faces.id * 2654435761 % 4294967296 AS shuffled
                    FROM {_USABLE} {which})
                ORDER BY turn LIMIT ?) JOIN descriptors ON descriptors.rowid = row""",
            (bool(named), engine, most),
        )

    def fitted_on(self) -> int:
        """How many faces `classic`'s projection was fitted on."""
        return self._db.value("SELECT fitted_on FROM projection") or 0

    def projection(self) -> bytes:
        return bytes(self._db.value("SELECT content FROM projection"))

    def replace_projection(self, fitted_on: int, content: bytes) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM projection")
            self._db.run("DELETE FROM projected")
            self._db.run("INSERT INTO projection VALUES (?, ?)", (fitted_on, content))

    def unprojected(self, after: int) -> list[tuple[int, bytes]]:
        """The next batch, by face."""
        return self._db.rows(
            """SELECT face_id, sample FROM descriptors WHERE face_id > ? AND engine = 'classic' AND quality > 0
            AND face_id NOT IN (SELECT face_id FROM projected) ORDER BY face_id LIMIT 512""",
            (after,),
        )

    def put_projected(self, fitted_on: int, vectors: Iterable[tuple[int, bytes]]) -> None:
        """Unless another process has fitted a new projection meanwhile."""
        with self._db.transaction():
            if self.fitted_on() == fitted_on:
                self._db.run_many("INSERT OR REPLACE INTO projected VALUES (?, ?)", vectors)

    def tags(self) -> list[Row]:
        """(face, person or -1 for ignored)."""
        return self._db.rows("SELECT face_id, coalesce(person_id, -1) FROM tags")

    def rejections(self) -> list[Row]:
        return self._db.rows("SELECT face_id, person_id FROM rejections")

    def reviews(self) -> list[Row]:
        """(face, the confidence shown, accepted)."""
        return self._db.rows(
            """SELECT face_id, shown, 1 FROM tags WHERE shown IS NOT NULL
            UNION ALL SELECT face_id, shown, 0 FROM rejections WHERE shown IS NOT NULL"""
        )

    def presences(self, face_ids: Iterable[int]) -> list[Row]:
        """(photo, person) for those of the faces that are named and visible."""
        return self._db.rows(
            f"""SELECT photo_id, person_id FROM faces JOIN tags ON face_id = id
            WHERE id IN {EACH} AND person_id AND x IS NOT NULL AND time IS NULL""",
            (each(face_ids),),
        )

    def births(self) -> dict[int, float]:
        sql = "SELECT id, CAST(strftime('%s', birth) AS REAL) FROM people WHERE birth IS NOT NULL"
        return dict(self._db.rows(sql))
