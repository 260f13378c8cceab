"""Decisions about people and albums. Each call is one step of the journal."""

from datetime import date

from phototagger.catalog.codec import name_values, search_text
from phototagger.catalog.database import Database
from phototagger.catalog.journal import Edit, Journal
from phototagger.catalog.people import People
from phototagger.catalog.photos import Photos
from phototagger.catalog.tagging import remove_faces
from phototagger.common.errors import NameTakenError, UserError
from phototagger.common.names import clean_name
from phototagger.common.records import Person, Search


class Organising:
    def __init__(self, db: Database, journal: Journal, people: People, photos: Photos) -> None:
        self._db, self._journal, self._people, self._photos = db, journal, people, photos

    def rename(self, person_id: int, name: str) -> None:
        name = clean_name(name)
        with self._journal.step(f"Rename {self._person(person_id).name} to {name}") as edit:
            if self._people.id_of(name) not in (None, person_id):
                raise NameTakenError(f"There is already someone called {name}.")
            edit.amend("people", person_id, **dict(zip(("name", "key", "digest"), name_values(name), strict=True)))

    def merge(self, person_id: int, into_id: int) -> None:
        source, target = self._person(person_id), self._person(into_id)
        if source.id == target.id:
            return
        with self._journal.step(f"Merge {source.name} into {target.name}") as edit:
            for table in ("tags", "rejections", "assurances"):
                rows = self._db.rows(f"SELECT * FROM {table} WHERE person_id = ?", (source.id,))
                edit.put(table, [(row[0], target.id, *row[2:]) for row in rows])
            # "Not this one, but that one" says nothing once they are the same.
            edit.drop(
                "rejections", self._db.rows("SELECT face_id, person_id FROM tags WHERE person_id = ?", (into_id,))
            )
            if source.birth and not target.birth:
                edit.amend("people", target.id, birth=source.birth.isoformat())
            for album in self._photos.albums():
                lists = (album.search.all_of, album.search.any_of, album.search.without)
                merged = [tuple(target.id if p == source.id else p for p in people) for people in lists]
                edit.amend("albums", album.id, search=search_text(Search._make((*merged, *album.search[3:]))))
            self._drop(edit, source.id)

    def delete(self, person_id: int) -> None:
        """Their faces become unnamed."""
        with self._journal.step(f"Delete {self._person(person_id).name}") as edit:
            own = "SELECT face_id FROM tags JOIN faces ON faces.id = face_id WHERE person_id = ?"
            remove_faces(edit, self._db.column(f"{own} AND x IS NULL", (person_id,)))
            edit.drop("tags", self._db.rows(own, (person_id,)))
            self._drop(edit, person_id)

    def hide(self, person_id: int, hidden: bool) -> None:
        self._amend(person_id, "Hide {}" if hidden else "Show {}", hidden=int(hidden))

    def set_birth(self, person_id: int, birth: date | None) -> None:
        if birth and birth > date.today():
            raise UserError(f"The birth date {birth} is in the future.")
        self._amend(person_id, "Set the birth date of {}", birth=birth and birth.isoformat())

    def set_cover(self, person_id: int, face_id: int) -> None:
        self._amend(person_id, "Choose the cover of {}", cover=face_id)

    def save_album(self, name: str, search: Search) -> int:
        name = clean_name(name)
        with self._journal.step(f"Save the album {name}") as edit:
            return edit.add("albums", name, search_text(search))

    def rename_album(self, album_id: int, name: str) -> None:
        with self._journal.step("Rename an album") as edit:
            edit.amend("albums", album_id, name=clean_name(name))

    def delete_album(self, album_id: int) -> None:
        with self._journal.step("Delete an album") as edit:
            edit.drop("albums", [(album_id,)])

    def _person(self, person_id: int) -> Person:
        if person := self._people.get(person_id):
            return person
        raise UserError("That person has been deleted.")

    def _amend(self, person_id: int, label: str, **values: object) -> None:
        with self._journal.step(label.format(self._person(person_id).name)) as edit:
            edit.amend("people", person_id, **values)

    def _drop(self, edit: Edit, person_id: int) -> None:
        edit.drop(
            "rejections", self._db.rows("SELECT face_id, person_id FROM rejections WHERE person_id = ?", (person_id,))
        )
        edit.drop("people", [(person_id,)])
