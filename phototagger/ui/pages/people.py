"""Everybody's card."""

from PySide6.QtWidgets import QLineEdit

from phototagger.common.names import name_key
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.person import PersonActions
from phototagger.ui.grid.cells import PersonCells
from phototagger.ui.grid.layout import Section
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, Entry, choice, column
from phototagger.ui.pages.page import Page
from phototagger.ui.text import tr, trn


class PeoplePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("People"))
        grid = self.grid = Grid(tr("People"), PersonCells(session), session.thumbnails, single=True)
        grid.clicked.connect(lambda person: self.go("person", person))
        grid.button_pressed.connect(lambda _, person: self.go("review", person))
        self._open = grid.on_selected("open", lambda people: self.go("person", people[0]))
        grid.on_selected("rename", lambda people: self._actions(people[0]).rename())
        grid.menu_entries = self._menu
        self.filter = QLineEdit(placeholderText=tr("Find a person"), clearButtonEnabled=True)
        self.filter.setAccessibleName(tr("Find a person"))
        self.filter.setFixedWidth(190)
        self.filter.textChanged.connect(self.surveyed)
        orders = {"faces": tr("Most faces first"), "name": tr("By name")}
        self._order = choice(tr("Order"), orders, session.preferences.value("people_order"), self._sort)
        self.with_hidden = Button(tr("Show hidden"), self.surveyed)
        self.with_hidden.setCheckable(True)
        self.setLayout(column(self.header(self.with_hidden, self.filter, self._order), grid, gap=0))
        self.setFocusProxy(grid)

    def enter(self, subject: None) -> None:
        self.surveyed()

    def surveyed(self) -> None:
        summary, typed = self.session.summary, name_key(self.filter.text())
        people = [person for person in summary.people.values() if typed in summary.name_keys[person.id]]
        if self._order.currentData() == "faces":
            people.sort(key=lambda person: -person.faces)
        shown = [person.id for person in people if not person.hidden]
        hidden = [person.id for person in people if person.hidden and (typed or self.with_hidden.isChecked())]
        if summary.people:
            self.grid.notice.say("search", tr("Nobody to show"), tr("Try another spelling, or show hidden people."))
        else:
            step = tr("Who is this?"), lambda: self.go("groups")
            self.grid.notice.say(
                "people", tr("Nobody has a name yet"), tr("Start with the faces seen most often."), step
            )
        self.grid.show_items(shown + hidden, [Section(len(shown)), Section(len(hidden), tr("Hidden"))])
        self.subtitle.setText(trn("{n} person", "{n} people", len(summary.people)))
        self.with_hidden.setVisible(any(person.hidden for person in summary.people.values()))

    def _sort(self, order: str) -> None:
        self.session.preferences.setValue("people_order", order)
        self.surveyed()

    def _actions(self, person_id: int) -> PersonActions:
        return PersonActions(self, self.session, self.session.summary.people[person_id])

    def _menu(self) -> list[Entry]:
        return [self._open, None, *self._actions(self.grid.selected()[0]).entries(self.grid.popup_point())]
