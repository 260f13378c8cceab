"""Looking people up."""

from datetime import date

from phototagger.catalog.database import Database
from phototagger.common.names import name_key
from phototagger.common.records import Person

# Faces that are not in the library at present: far fewer than those that are.
FACES_AWAY = "SELECT faces.id FROM photos CROSS JOIN faces ON faces.photo_id = photos.id WHERE file_id IS NULL"


class People:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Person]:
        """By name, hidden ones too."""
        return self._select("1", ())

    def get(self, person_id: int) -> Person | None:
        return next(iter(self._select("id = ?", (person_id,))), None)

    def id_of(self, name: str) -> int | None:
        """Whatever the case or Unicode form."""
        found: int | None = self._db.value("SELECT id FROM people WHERE key = ?", (name_key(name),))
        return found

    def _select(self, condition: str, values: tuple[int, ...]) -> list[Person]:
        own = "SELECT {} FROM tags WHERE person_id = people.id AND face_id NOT IN {}"
        seen = own.format("face_id", "unseen")
        rows = self._db.rows(
            f"""WITH away AS MATERIALIZED ({FACES_AWAY}),
                unseen AS MATERIALIZED (SELECT id FROM faces WHERE removed OR x IS NULL UNION ALL SELECT id FROM away)
            SELECT id, name, birth, hidden,
                coalesce(({seen} AND face_id = cover), (
                    SELECT face_id FROM ({seen} ORDER BY face_id LIMIT 8) LEFT JOIN descriptors USING (face_id)
                    ORDER BY quality DESC, face_id LIMIT 1)),
                ({own.format("count(*)", "away")}),
                (SELECT count(*) FROM guesses WHERE standing AND suggested = 1 AND person_id = people.id)
            FROM people WHERE {condition} ORDER BY key""",
            values,
        )
        return [Person(*row[:2], row[2] and date.fromisoformat(row[2]), bool(row[3]), *row[4:]) for row in rows]  # type: ignore[call-arg]
