"""Looking faces up."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from phototagger.catalog.codec import PATH, PATH_JOIN, to_box, to_path
from phototagger.catalog.database import EACH, Database, Row, each
from phototagger.catalog.people import FACES_AWAY
from phototagger.common.records import Conflict, Counts, Face

_COLUMNS = """faces.id, faces.photo_id, x, y, w, h,
    CASE WHEN tags.person_id THEN 'named' WHEN tags.face_id THEN 'ignored' WHEN suggested THEN 'suggested'
        ELSE 'unknown' END,
    own.id, own.name, guessed.id, guessed.name, confidence, sci, time, start, stop"""
_JOINS = """LEFT JOIN tags ON tags.face_id = faces.id LEFT JOIN people AS own ON own.id = tags.person_id
    LEFT JOIN guesses ON guesses.face_id = faces.id AND standing
    LEFT JOIN people AS guessed ON guessed.id = guesses.person_id"""
_IN_LIBRARY = "JOIN photos ON photos.id = faces.photo_id AND file_id IS NOT NULL"


def _face(row: Row) -> Face:
    return Face._make((*row[:2], to_box(row[2:6]), *row[6:]))


class Faces:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, face_ids: Iterable[int]) -> dict[int, Face]:
        """Those of the faces that exist."""
        sql = f"SELECT {_COLUMNS} FROM faces {_JOINS} WHERE faces.id IN {EACH} AND NOT removed"
        return {row[0]: _face(row) for row in self._db.rows(sql, (each(face_ids),))}

    def in_photo(self, photo_id: int) -> list[Face]:
        sql = f"SELECT {_COLUMNS} FROM faces {_JOINS} WHERE photo_id = ? AND NOT removed ORDER BY start, x IS NULL, x"
        return [_face(row) for row in self._db.rows(sql, (photo_id,))]

    def with_paths(self, *, named_only: bool = False) -> Iterator[tuple[Face, Path]]:
        """Every face in the library, with its photo's path."""
        sql = f"""SELECT {PATH}, {_COLUMNS} FROM faces {_IN_LIBRARY} JOIN files ON files.id = file_id {PATH_JOIN}
            {_JOINS} WHERE NOT removed {"AND own.id IS NOT NULL" if named_only else ""} ORDER BY faces.id"""
        for batch in self._db.batches(sql):
            yield from ((_face(row[3:]), to_path(*row[:3])) for row in batch)

    def of_person(self, person_id: int | None) -> list[int]:
        """Visible faces, newest photo first. None gives the ignored ones."""
        return self._db.column(
            f"""SELECT faces.id FROM tags JOIN faces ON faces.id = face_id {_IN_LIBRARY}
            WHERE person_id IS ? AND x IS NOT NULL ORDER BY date DESC, faces.id""",
            (person_id,),
        )

    def rejected_as(self, person_id: int) -> list[int]:
        return self._db.column("SELECT face_id FROM rejections WHERE person_id = ?", (person_id,))

    def unnamed(self) -> list[int]:
        """Faces with no name, suggestion or ignore, in the order they were found."""
        return self._db.column(
            f"""SELECT id FROM faces WHERE NOT removed AND x IS NOT NULL AND id NOT IN (SELECT face_id FROM tags)
            AND id NOT IN ({FACES_AWAY})
            AND NOT EXISTS (SELECT 1 FROM guesses WHERE face_id = faces.id AND standing AND suggested)"""
        )

    def conflicts(self) -> list[Conflict]:
        rows = self._db.rows(
            f"""SELECT face_id, name, theirs FROM conflicts LEFT JOIN tags USING (face_id)
            LEFT JOIN people ON people.id = person_id WHERE face_id NOT IN ({FACES_AWAY})"""
        )
        return [Conflict(*row) for row in rows]

    def counts(self) -> Counts:
        """Each is everything less the exceptions, which indexes count without reading the tables."""
        return Counts._make(
            self._db.rows(
                f"""WITH videos (count) AS (SELECT count(file_id) FROM photos WHERE duration IS NOT NULL),
                    unseen AS MATERIALIZED (SELECT id FROM faces WHERE removed OR x IS NULL UNION {FACES_AWAY})
                SELECT (SELECT count(*) FROM photos) - (SELECT count(*) FROM photos WHERE file_id IS NULL) - count,
                    count,
                    (SELECT count(*) FROM faces) - (SELECT count(*) FROM unseen),
                    (SELECT count(*) FROM tags WHERE person_id IS NOT NULL AND face_id NOT IN unseen),
                    (SELECT count(*) FROM guesses WHERE standing AND suggested = 1),
                    (SELECT count(*) FROM tags WHERE person_id IS NULL AND face_id NOT IN unseen),
                    (SELECT count(*) FROM people)
                FROM videos"""
            )[0]
        )
