"""One person's faces and photos."""

from PySide6.QtWidgets import QStackedWidget

from phototagger.common.records import Person, Search
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.commands import command
from phototagger.ui.dialogs.person import PersonActions
from phototagger.ui.grid.cells import FaceCells
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, Switch, below, column, pop_up_menu, row
from phototagger.ui.look.portrait import Portrait
from phototagger.ui.pages.page import Page, zoom_grid
from phototagger.ui.pages.photo_wall import PhotoWall
from phototagger.ui.text import day_text, dotted, faces_text, tr, trn


class PersonPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._person_id = 0
        self._portrait = Portrait(session.thumbnails, "portrait", 52)
        self.faces, self.wall = Grid(tr("Faces"), FaceCells(), session.thumbnails), PhotoWall(self)
        hint = tr("Click a face in any photo to give it this name.")
        self.faces.notice.say("person", tr("No faces with this name"), hint)
        self.wall.grid.notice.say("photos", tr("No photos with this name"), hint)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.faces)
        self._stack.addWidget(self.wall)
        self.tabs = Switch({0: tr("Faces"), 1: tr("Photos")}, self._show_tab)
        self._review = Button("", lambda: self.go("review", self._person_id), "primary")
        self.more = Button(tr("Rename, merge and more"), self._pop_up_actions, "flat", "more")
        back = command(self, "back", lambda: self.go("people"))
        command(self, "rename", lambda: self._actions(self._person).rename() if self._person else None)
        self._edits = self._face_commands()
        tools = row(self.tabs, None, *self._edits, self.wall.tools, margins=(20, 2, 16, 8))
        top = row(
            Button.of(back, "flat", "left"),
            4,
            self._portrait,
            self.header(self._review, self.more),
            gap=0,
            margins=(12, 0, 0, 0),
        )
        self.setLayout(column(top, tools, self._stack, gap=0))
        self._show_tab(0)

    @property
    def _person(self) -> Person | None:
        return self.session.summary.people.get(self._person_id)

    def enter(self, subject: int) -> None:
        self._person_id = subject
        self.faces.clear()
        self.wall.grid.clear()
        self.refresh(Change.DECISION)
        self.surveyed()

    def refresh(self, change: Change) -> None:
        if change is not Change.GUESSES:
            person = self._person_id
            self.session.ask(self, lambda library: library.faces.of_person(person), self.faces.show_items)
            self.wall.show_search(Search(all_of=(person,)))

    def surveyed(self) -> None:
        if not (person := self._person):
            self.go("people")
            return
        self.title.setText(person.name)
        born = tr("Born {day}", day=day_text(person.birth)) if person.birth else None
        self.subtitle.setText(dotted(faces_text(person.faces), born, tr("Hidden") if person.hidden else None))
        self._portrait.show_face(person.cover)
        self._review.relabel(trn("Review {n} suggestion", "Review {n} suggestions", person.suggestions))
        self._review.setVisible(bool(person.suggestions))

    def zoom(self, steps: int) -> None:
        if self._stack.currentIndex():
            self.wall.zoom(steps)
        else:
            zoom_grid(self.faces, steps)

    def _face_commands(self) -> list[Button]:
        grid, decide = self.faces, self.session.decide
        view = self.open_in_viewer(grid, "whole_photo", of_faces=True)
        move = self.offer_naming(grid, tr("Someone else…"))
        unname = grid.on_selected(
            "reject", lambda faces: decide(lambda library: library.tagging.unname(faces)), tr("Not this person")
        )
        ignore = grid.on_selected("ignore", lambda faces: decide(lambda library: library.tagging.ignore(faces)))
        grid.menu_entries = lambda: [view, (tr("Use as the cover"), self._set_cover), None, move, unname, ignore]
        grid.selection_changed.connect(self._enable_edits)
        return [Button.of(move), Button.of(unname)]

    def _enable_edits(self) -> None:
        for button in self._edits:
            button.setEnabled(bool(self.faces.selection))

    def _set_cover(self) -> None:
        person, face = self._person_id, self.faces.selected()[0]
        self.session.decide(lambda library: library.organising.set_cover(person, face))

    def _show_tab(self, tab: int) -> None:
        self.tabs.show_value(tab)
        self._stack.setCurrentIndex(tab)
        self.wall.tools.setVisible(tab == 1)
        for button in self._edits:
            button.setVisible(tab == 0)
        self.setFocusProxy(self.wall if tab else self.faces)
        self.setFocus()

    def _actions(self, person: Person) -> PersonActions:
        return PersonActions(self, self.session, person, merged=lambda into: self.go("person", into))

    def _pop_up_actions(self) -> None:
        if self._person:
            pop_up_menu(self, below(self.more), self._actions(self._person).entries(below(self.title)))
