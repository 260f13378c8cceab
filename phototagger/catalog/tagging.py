"""Decisions about faces. Each call is one step of the journal."""

from collections.abc import Collection, Container, Mapping

from phototagger.catalog.codec import box_values, name_values
from phototagger.catalog.database import EACH, Database, each
from phototagger.catalog.faces import Faces
from phototagger.catalog.journal import Edit, Journal
from phototagger.catalog.people import People
from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.names import clean_name
from phototagger.common.records import Face


def _count(faces: Collection[object], noun: str = "face") -> str:
    return f"1 {noun}" if len(faces) == 1 else f"{len(faces):,} {noun}s"


class Tagging:
    def __init__(self, db: Database, journal: Journal, faces: Faces, people: People) -> None:
        self._db, self._journal, self._faces, self._people = db, journal, faces, people

    def name(self, names: Mapping[int, str]) -> None:
        """Gives each face its name, making the people who are new. Also moves faces between people."""
        cleaned = {name: clean_name(name) for name in dict.fromkeys(names.values())}
        who = f" “{next(iter(cleaned.values()))}”" if len(cleaned) == 1 else ""
        with self._journal.step(f"Name {_count(names)}{who}") as edit:
            faces = self._existing(names)
            people = {typed: self._person(edit, name) for typed, name in cleaned.items()}
            self._tag(edit, [(face, people[names[face.id]]) for face in faces])

    def name_group(self, face_ids: Collection[int], name: str, left_out: Collection[int]) -> None:
        """The faces that were left out of the group do not come back as suggestions for that name."""
        name = clean_name(name)
        with self._journal.step(f"Name {_count(face_ids)} “{name}”") as edit:
            person_id = self._person(edit, name)
            self._tag(edit, [(face, person_id) for face in self._existing(face_ids)])
            self._refuse(edit, [(face, person_id) for face in self._faces.get(left_out).values()])

    def accept(self, face_ids: Collection[int], person_id: int | None = None, offered: Container[int] = ()) -> None:
        """Confirms each face's guess.

        Guesses change while a view stays put, so it passes its person, and the faces that it `offered` as suggestions.
        """
        with self._journal.step(f"Accept {_count(face_ids, 'suggestion')}") as edit:
            self._tag(edit, self._guessed(face_ids, person_id, offered))

    def reject(self, face_ids: Collection[int], person_id: int | None = None, offered: Container[int] = ()) -> None:
        """That name is never offered for these faces again."""
        with self._journal.step(f"Reject {_count(face_ids, 'suggestion')}") as edit:
            self._refuse(edit, self._guessed(face_ids, person_id, offered))

    def unname(self, face_ids: Collection[int]) -> None:
        """Takes the names off, and does not suggest them again."""
        with self._journal.step(f"Remove the name from {_count(face_ids)}") as edit:
            self._refuse(edit, [(face, face.person_id) for face in self._existing(face_ids) if face.person_id])

    def ignore(self, face_ids: Collection[int]) -> None:
        with self._journal.step(f"Ignore {_count(face_ids)}") as edit:
            self._tag(edit, [(face, None) for face in self._existing(face_ids)])

    def ignore_the_rest(self, photo_id: int) -> None:
        self.ignore([face.id for face in self._faces.in_photo(photo_id) if face.state in ("unknown", "suggested")])

    def unignore(self, face_ids: Collection[int]) -> None:
        with self._journal.step(f"Bring back {_count(face_ids)}") as edit:
            edit.drop("tags", [(face.id,) for face in self._existing(face_ids) if face.state == "ignored"])

    def stand_by(self, face_ids: Collection[int]) -> None:
        """Keeps the decisions made here, and takes the faces off the lists of doubts and conflicts."""
        with self._journal.step(f"Keep {_count(face_ids, 'tag')}") as edit:
            named = [face for face in self._faces.get(face_ids).values() if face.person_id]
            edit.put("assurances", [(face.id, face.person_id) for face in named])
            edit.drop("conflicts", [(face_id,) for face_id in face_ids])

    def take_theirs(self, face_id: int) -> None:
        """Settles a conflict the other program's way."""
        with self._journal.step("Take the other program's tag") as edit:
            for theirs in self._db.column("SELECT theirs FROM conflicts WHERE face_id = ?", (face_id,)):
                edit.amend("faces", face_id, removed=0)
                face = self._existing([face_id])[0]
                if theirs:
                    self._tag(edit, [(face, self._person(edit, theirs))])
                elif face.person_id:
                    self._refuse(edit, [(face, face.person_id)])
                edit.drop("conflicts", [(face_id,)])

    def draw(self, photo_id: int, box: Box | None, name: str | None = None, time: float | None = None) -> int:
        """A face that was not found or, without a box, a person whose face cannot be seen. Returns its id."""
        name = clean_name(name or "") if name or box is None else None
        with self._journal.step("Draw a face" if box else f"Add {name} to a photo") as edit:
            person_id = self._person(edit, name) if name else None
            there = [face.id for face in self._faces.in_photo(photo_id) if face.person_id == person_id]
            if box is None and there:
                return there[0]
            face_id = edit.add("faces", photo_id, *box_values(box and _checked(box)), time, time, time, 0)
            if person_id:
                self._tag(edit, [(self._existing([face_id])[0], person_id)])
            return face_id

    def reshape(self, face_id: int, box: Box) -> None:
        with self._journal.step("Change a face's box") as edit:
            self._existing([face_id])
            edit.amend("faces", face_id, **dict(zip("xywh", box_values(_checked(box)), strict=True)))

    def remove(self, face_ids: Collection[int]) -> None:
        """For boxes that hold no face. They are not found again."""
        with self._journal.step(f"Delete {_count(face_ids)}") as edit:
            remove_faces(edit, [face.id for face in self._existing(face_ids)])

    def _existing(self, face_ids: Collection[int]) -> list[Face]:
        found = self._faces.get(face_ids)
        for face_id in face_ids:
            if face_id not in found:
                raise UserError(f"There is no face {face_id}.")
        return list(found.values())

    def _guessed(
        self, face_ids: Collection[int], person_id: int | None, offered: Container[int]
    ) -> list[tuple[Face, int]]:
        if person_id and not self._db.value("SELECT 1 FROM people WHERE id = ?", (person_id,)):
            raise UserError("That person has been deleted.")
        pairs = []
        for face in self._existing(face_ids):
            if not (person := person_id or face.candidate_id):
                raise UserError(f"Face {face.id} has no suggestion" + (f": it is {face.name}." if face.name else "."))
            was_suggested = face.id in offered and face.candidate_id == person
            pairs.append((face._replace(state="suggested") if was_suggested else face, person))
        return pairs

    def _person(self, edit: Edit, name: str) -> int:
        return self._people.id_of(name) or edit.add("people", *name_values(name), None, 0, None)

    def _tag(self, edit: Edit, pairs: Collection[tuple[Face, int | None]]) -> None:
        """Any answer to a suggestion is also a sample of the suggestions' precision."""
        edit.drop("conflicts", [(face.id,) for face, _ in pairs])
        pairs = [(face, person) for face, person in pairs if person is None or person != face.person_id]
        wrong = [
            face for face, person in pairs if face.state == "suggested" and person not in (None, face.candidate_id)
        ]
        edit.put("rejections", [(face.id, face.candidate_id, face.confidence) for face in wrong])
        edit.drop("rejections", [(face.id, person) for face, person in pairs if person])
        edit.put("tags", [(face.id, person, _shown(face, person), 0) for face, person in pairs])
        remove_faces(edit, [face.id for face, person in pairs if face.box is None and person is None])
        # Once a person's face is named, a tag that only said that they are in the photo has done its job.
        unseen = self._db.column(
            f"""SELECT own.id FROM faces AS named CROSS JOIN faces AS own USING (photo_id)
            WHERE named.id IN {EACH} AND named.x IS NOT NULL AND own.x IS NULL
            AND (SELECT person_id FROM tags WHERE face_id = own.id)
                = (SELECT person_id FROM tags WHERE face_id = named.id)""",
            (each(face.id for face, _ in pairs),),
        )
        remove_faces(edit, unseen)

    def _refuse(self, edit: Edit, pairs: Collection[tuple[Face, int]]) -> None:
        edit.put("rejections", [(face.id, person, _shown(face, person)) for face, person in pairs])
        named = [face for face, person in pairs if face.person_id == person]
        edit.drop("tags", [(face.id,) for face in named])
        remove_faces(edit, [face.id for face in named if face.box is None])


def remove_faces(edit: Edit, face_ids: Collection[int]) -> None:
    if face_ids:
        edit.drop("tags", [(face_id,) for face_id in face_ids])
        edit.drop("conflicts", [(face_id,) for face_id in face_ids])
    for face_id in face_ids:
        edit.amend("faces", face_id, removed=1)


def _shown(face: Face, person_id: int | None) -> float | None:
    return face.confidence if face.state == "suggested" and face.candidate_id == person_id else None


def _checked(box: Box) -> Box:
    if not box.is_usable:
        raise UserError("The box is empty or outside the photo.")
    return box.clipped()
