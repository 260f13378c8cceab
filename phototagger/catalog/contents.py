"""Photos by their content, and the faces found in them."""

from datetime import datetime
from typing import NamedTuple

from phototagger.catalog.codec import box_values, to_box, to_seconds
from phototagger.catalog.database import Database
from phototagger.common.box import Box
from phototagger.common.picture import Frame


class Content(NamedTuple):
    key: bytes
    frame: Frame
    taken: datetime | None
    camera: str | None
    duration: float | None

    @property
    def look(self) -> str:
        return f"{self.key[:6].hex()}{self.frame.orientation}"


class Span(NamedTuple):
    """Seconds into a video."""

    time: float
    start: float
    end: float


class StoredFace(NamedTuple):
    id: int
    box: Box | None
    span: Span | None
    removed: bool
    person_id: int | None
    sample: bytes | None  # for the engine that was asked about


class Contents:
    def __init__(self, db: Database) -> None:
        self._db = db

    def photos_with(self, key: bytes, orientation: int) -> list[int]:
        return self._db.column("SELECT photo_id FROM contents WHERE key = ? AND orientation = ?", (key, orientation))

    def add_photo(self, content: Content, modified: datetime) -> int:
        photo_id = self._db.run(
            "INSERT INTO photos (look, width, height, date) VALUES ('', 0, 0, ?)", (to_seconds(modified),)
        )
        self.show(photo_id, content)
        return photo_id

    def link(self, photo_id: int, content: Content) -> None:
        """Another form of the same picture: its RAW, or a retouched version."""
        row = (content.key, content.frame.orientation, photo_id)
        self._db.run("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", row)

    def show(self, photo_id: int, content: Content) -> None:
        self.link(photo_id, content)
        self._db.run(
            """UPDATE photos SET (look, width, height, duration) = (?2, ?3, ?4, ?5), camera = coalesce(?6, camera),
            taken = coalesce(?7, taken), date = coalesce(?7, date) WHERE id = ?1""",
            (
                *(photo_id, content.look, *content.frame.upright_size),
                *(content.duration, content.camera, content.taken and to_seconds(content.taken)),
            ),
        )

    def look_of(self, photo_id: int) -> str:
        return str(self._db.value("SELECT look FROM photos WHERE id = ?", (photo_id,)))

    def has_shape(self, photo_id: int, content: Content) -> bool:
        width, height = content.frame.upright_size
        sql = "SELECT abs(1.0 * width / height / ? - 1) < 0.02 FROM photos WHERE id = ?"
        return bool(self._db.value(sql, (width / height, photo_id)))

    def was_taken_with(self, photo_id: int, content: Content) -> bool:
        """Unless their dates say otherwise: cameras reuse file names."""
        taken = self._db.value("SELECT taken FROM photos WHERE id = ?", (photo_id,))
        return taken is None or content.taken is None or abs(taken - to_seconds(content.taken)) <= 2

    def turn(self, photo_id: int, boxes: dict[int, Box]) -> None:
        """Moves the boxes with the picture. Undo must not go back past steps that hold the old ones."""
        self._db.run("DELETE FROM contents WHERE photo_id = ?", (photo_id,))
        for face_id, box in boxes.items():
            self.move_face(face_id, box)
            self._db.run(
                "DELETE FROM journal WHERE id <= (SELECT max(id) FROM journal WHERE instr(changes, ?))",
                (f'["faces", [[{face_id}, {photo_id}, ',),
            )

    def faces(self, photo_id: int, engine: str) -> list[StoredFace]:
        """Deleted ones too."""
        rows = self._db.rows(
            """SELECT id, x, y, w, h, time, start, stop, removed, person_id, sample FROM faces
            LEFT JOIN tags ON tags.face_id = id LEFT JOIN descriptors ON descriptors.face_id = id AND engine = ?
            WHERE photo_id = ? ORDER BY id""",
            (engine, photo_id),
        )
        return [StoredFace(r[0], to_box(r[1:5]), None if r[5] is None else Span(*r[5:8]), *r[8:]) for r in rows]

    def add_face(self, photo_id: int, box: Box | None, span: Span | None = None) -> int:
        values = (photo_id, *box_values(box), *(span or (None,) * 3))
        return self._db.run("INSERT INTO faces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0)", values)

    def move_face(self, face_id: int, box: Box) -> None:
        self._db.run("UPDATE faces SET (x, y, w, h) = (?, ?, ?, ?) WHERE id = ?", (*box_values(box), face_id))

    def copy_decisions(self, source_face: int, target_face: int) -> None:
        faces = (target_face, source_face)
        self._db.run(
            "INSERT OR IGNORE INTO tags SELECT ?, person_id, NULL, imported FROM tags WHERE face_id = ?", faces
        )
        self._db.run(
            "INSERT OR IGNORE INTO rejections SELECT ?, person_id, NULL FROM rejections WHERE face_id = ?", faces
        )

    def copy_faces(self, source_photo: int, target_photo: int) -> None:
        """With their descriptors and without their names, to spare a second search of the same pixels."""
        for face in self.faces(source_photo, ""):
            if face.box and not face.removed:
                self._db.run(
                    "INSERT INTO descriptors SELECT ?, engine, quality, sample FROM descriptors WHERE face_id = ?",
                    (self.add_face(target_photo, face.box, face.span), face.id),
                )
        searched = "SELECT searched_by FROM photos WHERE id = ?"
        self._db.run(f"UPDATE photos SET searched_by = ({searched}) WHERE id = ?", (source_photo, target_photo))

    def mark_searched(self, photo_id: int, engine: str) -> None:
        self._db.run(
            "UPDATE photos SET searched_by = ? WHERE id = ? AND searched_by IS NOT 'neural'", (engine, photo_id)
        )

    def unsearched(self, engine: str) -> set[int]:
        """`neural` finds faces that `classic` missed; the other way round would only add false ones."""
        weaker = "OR searched_by = 'classic'" if engine == "neural" else ""
        return set(self._db.column(f"SELECT id FROM photos WHERE searched_by IS NULL {weaker}"))

    def undescribed(self, engine: str) -> set[int]:
        """Photos with a face that has no descriptor from this engine."""
        return set(
            self._db.column(
                """SELECT photo_id FROM faces WHERE NOT removed AND x IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM descriptors WHERE face_id = faces.id AND engine = ?)""",
                (engine,),
            )
        )
