"""The filters of a search."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QScrollArea, QWidget

from phototagger.common.errors import UserError
from phototagger.common.records import Search
from phototagger.ui.backend.session import Session
from phototagger.ui.dates import typed_period
from phototagger.ui.dialogs.asking import choose_folder
from phototagger.ui.dialogs.naming import NameField
from phototagger.ui.look.controls import Button, Line, column, frame, label, row
from phototagger.ui.text import path_text, tr


class PeopleFilter(QWidget):
    changed = Signal()

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self._session = session
        self._chips: dict[int, QFrame] = {}
        self.field = NameField(session, tr("Add a person"), known_only=True)
        self.field.setAccessibleName(title)
        self.field.named.connect(self._add_named)
        self._column = column(label(title, "muted"), self.field, gap=4)
        self.setLayout(self._column)

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(self._chips)

    def show_people(self, people: tuple[int, ...]) -> None:
        for chip in self._chips.values():
            chip.hide()
            chip.deleteLater()
        self._chips = {person: self._chip(person) for person in people}

    def _chip(self, person_id: int) -> QFrame:
        person, name = self._session.summary.people.get(person_id), Line()
        name.setText(person.name if person else tr("A deleted person"))
        others = lambda: self._change(tuple(other for other in self.people if other != person_id))  # noqa: E731
        remove = Button(tr("Remove {name}", name=name.text()), others, "flat", "cross")
        chip = frame(row(name, None, remove, gap=0, margins=(10, 0, 0, 0)), "banner")
        self._column.addWidget(chip)
        return chip

    def _add_named(self, name: str) -> None:
        named = (person.id for person in self._session.summary.people.values() if person.name == name)
        self._change(tuple(dict.fromkeys((*self.people, *named))))

    def _change(self, people: tuple[int, ...]) -> None:
        self.show_people(people)
        self.changed.emit()


class SearchForm(QScrollArea):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._folder: Path | None = None
        titles = tr("With all of"), tr("With any of"), tr("Without")
        self.all_of, self.any_of, self.without = (PeopleFilter(session, title) for title in titles)
        self.only, self.unnamed = QCheckBox(tr("And nobody else")), QCheckBox(tr("With unnamed faces"))
        self.since, self.until = self._field(tr("From"), tr("From 2019")), self._field(tr("Until"), tr("To 2021-06"))
        self.file_name = self._field(tr("File name"), tr("Any part of it"))
        self.problem = label(role="problem", wrap=True)
        self._folder_button = Button("", lambda: choose_folder(self, tr("Search in"), self._set_folder), icon="folder")
        self._any_folder = Button(tr("Any folder"), lambda: self._set_folder(None), "flat", "cross")
        for people in (self.all_of, self.any_of, self.without):
            people.changed.connect(self.changed)
        for box in (self.only, self.unnamed):
            box.clicked.connect(self.changed)
        layout = column(
            *(self.all_of, self.any_of, self.without, self.only, self.unnamed),
            column(label(tr("Dates"), "muted"), row(self.since, self.until, gap=6), self.problem, gap=4),
            column(label(tr("File name"), "muted"), self.file_name, gap=4),
            column(label(tr("Folder"), "muted"), row(self._folder_button, self._any_folder, gap=2), gap=4),
            Button(tr("Clear all"), lambda: self.show_search(Search()), "link"),
            None,
            gap=12,
            margins=(16, 18, 16, 12),
        )
        self.setWidget(frame(layout, "side"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(260)
        self.show_search(Search())

    def search(self) -> Search | None:
        """None, with the cause shown, while a date cannot be read."""
        try:
            since, until = typed_period(self.since.text())[0], typed_period(self.until.text())[1]
        except UserError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return None
        self.problem.hide()
        people = self.all_of.people, self.any_of.people, self.without.people
        file_name = self.file_name.text().strip()
        return Search(*people, self.only.isChecked(), since, until, self._folder, file_name, self.unnamed.isChecked())

    def show_search(self, search: Search) -> None:
        self.all_of.show_people(search.all_of)
        self.any_of.show_people(search.any_of)
        self.without.show_people(search.without)
        self.only.setChecked(search.only)
        self.unnamed.setChecked(search.unnamed)
        self.since.setText(str(search.since or ""))
        self.until.setText(str(search.until or ""))
        self.file_name.setText(search.file_name)
        self._set_folder(search.folder)

    def _field(self, name: str, hint: str) -> QLineEdit:
        field = QLineEdit(placeholderText=hint)
        field.setAccessibleName(name)
        field.textEdited.connect(self.changed)
        return field

    def _set_folder(self, folder: Path | None) -> None:
        self._folder = folder
        name = path_text(folder.name or folder) if folder else tr("Any folder")
        self._folder_button.relabel(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 130))
        self._any_folder.setVisible(folder is not None)
        self.changed.emit()
