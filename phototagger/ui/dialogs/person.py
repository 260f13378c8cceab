"""What can be done to a person, from their card or their page."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from phototagger.common.errors import NameTakenError
from phototagger.common.names import clean_name
from phototagger.common.records import Person
from phototagger.ui.backend.session import Session
from phototagger.ui.dates import typed_period
from phototagger.ui.dialogs.asking import TextQuestion, confirm
from phototagger.ui.dialogs.naming import NamePopup
from phototagger.ui.look.controls import Entry
from phototagger.ui.text import faces_text, tr


class PersonActions:
    def __init__(
        self, parent: QWidget, session: Session, person: Person, merged: Callable[[int], object] = lambda _: None
    ) -> None:
        self._parent, self._session, self._person, self._merged = parent, session, person, merged

    def entries(self, point: QPoint) -> list[Entry]:
        return [
            (tr("Rename…"), self.rename),
            (tr("Merge into…"), lambda: self._choose_other(point)),
            (tr("Birth date…"), self._ask_birth),
            (tr("Show again") if self._person.hidden else tr("Hide"), self._toggle_hidden),
            None,
            (tr("Delete"), self._delete),
            (tr("Erase for good…"), self._erase),
        ]

    def rename(self) -> None:
        def use(text: str) -> None:
            name = clean_name(text)

            def failed(error: Exception) -> None:
                if isinstance(error, NameTakenError):
                    self._offer_merge(name)
                else:
                    self._session.failed.emit(error)

            self._session.decide(lambda library: library.organising.rename(self._person.id, name), failed=failed)

        TextQuestion(self._parent, tr("Rename"), tr("The name changes in every photo."), self._person.name, use).open()

    def _choose_other(self, point: QPoint) -> None:
        title = tr("Merge {name} into", name=self._person.name)
        NamePopup(self._parent, self._session, title, self._offer_merge, known_only=True).show_at(point)

    def _offer_merge(self, name: str) -> None:
        def offer(other: Person | None) -> None:
            if other and other.id != self._person.id:
                confirm(
                    self._parent,
                    tr("Merge {name} into {other}?", name=self._person.name, other=other.name),
                    tr(
                        "There is already someone called {other}. They would get {faces} more. You can undo this.",
                        other=other.name,
                        faces=faces_text(self._person.faces),
                    ),
                    tr("Merge"),
                    lambda: self._merge(other.id),
                )

        self._session.ask("namesake", lambda library: library.people.get(library.people.id_of(name) or 0), offer)

    def _merge(self, into: int) -> None:
        self._session.decide(
            lambda library: library.organising.merge(self._person.id, into), lambda _: self._merged(into)
        )

    def _ask_birth(self) -> None:
        def use(text: str) -> None:
            birth: date | None = typed_period(text)[0]
            self._session.decide(lambda library: library.organising.set_birth(self._person.id, birth))

        hint = tr(
            "The name is never suggested in older photos. Type 2015-06-30, or just 2015. Leave it empty for none."
        )
        TextQuestion(self._parent, tr("Birth date"), hint, str(self._person.birth or ""), use).open()

    def _toggle_hidden(self) -> None:
        self._session.decide(lambda library: library.organising.hide(self._person.id, not self._person.hidden))

    def _delete(self) -> None:
        self._session.decide(lambda library: library.organising.delete(self._person.id))

    def _erase(self) -> None:
        confirm(
            self._parent,
            tr("Erase {name} for good?", name=self._person.name),
            tr(
                "The name and the data of their faces go from the catalogue and its backups, and the undo history is "
                "emptied. This cannot be undone. Your photos stay. The next export takes the name out of the sidecars."
            ),
            tr("Erase"),
            lambda: self._session.configure(lambda library: library.erase.person(self._person.id)),
            danger=True,
        )
