"""Reviewing suggestions, a person at a time. A decided face keeps its place, and new ones wait to be asked for."""

from collections.abc import Callable
from functools import partial

from phototagger.library.library import Library
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.commands import command
from phototagger.ui.dialogs.naming import name_faces
from phototagger.ui.grid.cells import FaceCells, Mark, Row
from phototagger.ui.grid.layout import Section
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, column, row
from phototagger.ui.pages.chooser import Chooser
from phototagger.ui.pages.page import Page, zoom_grid
from phototagger.ui.pages.review_state import ACCEPTED, IGNORED, REJECTED, REMOVED, Standing, read_standing, renamed
from phototagger.ui.pages.why import WhyPanel
from phototagger.ui.text import dotted, tr, trn

Decision = Callable[[Library, list[int]], object]


class ReviewPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Review"))
        self.person_id = 0
        self._latest = Standing([], [], {})
        self._underway: set[int] = set()
        self._wants_afresh = False
        self.people = Chooser(self, tr("People"), self._row, self._choose)
        self.cells = FaceCells({"accept": ACCEPTED, "reject": REJECTED})
        grid = self.grid = Grid(tr("Suggestions"), self.cells, session.thumbnails)
        self.why = WhyPanel(session)
        grid.selection_changed.connect(self._selection_changed)
        grid.button_pressed.connect(lambda name, face: (self._accept if name == "accept" else self._reject)([face]))

        accept, reject = grid.on_selected("accept", self._accept), grid.on_selected("reject", self._reject)
        other = grid.on_selected("name", self._rename, tr("Someone else…"))
        ignore = grid.on_selected(
            "ignore", partial(self._decide, IGNORED, lambda lib, faces: lib.tagging.ignore(faces))
        )
        remove = grid.on_selected(
            "remove", partial(self._decide, REMOVED, lambda lib, faces: lib.tagging.remove(faces))
        )
        view = self.open_in_viewer(grid, "whole_photo", of_faces=True)
        reject_all = command(self, "reject_all", lambda: self._reject(self._undecided()))
        grid.menu_entries = lambda: [accept, reject, other, ignore, remove, None, view, None, reject_all]
        self._for_selection = [Button.of(accept, icon="check"), Button.of(reject, icon="cross"), Button.of(other)]
        self.accept_all = Button.of(command(self, "accept_all", lambda: self._accept(self._undecided())), "primary")
        self.more = Button.of(command(self, "more", partial(self._load, afresh=True)), "news")
        self.next_person = Button("", self._next_person, "primary", key="next_set")
        self.less_sure = Button(tr("Less sure"), partial(self._load, afresh=True), key="less_sure")
        self.less_sure.setCheckable(True)
        command(self, "less_sure", self.less_sure.click)
        panel = Button.of(command(self, "panel", self._toggle_panel), "flat", "panel")

        tools = row(*self._for_selection, None, self.less_sure, gap=6, margins=(20, 2, 16, 8))
        middle = column(self.header(self.more, self.accept_all, self.next_person, panel), tools, grid, gap=0)
        self.setLayout(row(self.people, middle, self.why, gap=0))
        self.why.setHidden(bool(session.preferences.value("why_hidden", False, bool)))
        self.setFocusProxy(grid)

    def enter(self, subject: int | None) -> None:
        self.people.list.clear()
        self.person_id = 0
        self._list_people(subject)
        self._update_tools()

    def refresh(self, change: Change) -> None:
        self._load(afresh=False)
        self.why.refresh()

    def surveyed(self) -> None:
        self._list_people(None)
        self._update_tools()

    def zoom(self, steps: int) -> None:
        zoom_grid(self.grid, steps)

    def _row(self, person_id: int) -> Row:
        person = self.session.summary.people.get(person_id)
        return Row(person.cover, person.name, person.suggestions) if person else Row(None, "")

    def _list_people(self, wanted: int | None) -> None:
        """Those who are listed keep their places."""
        people, listed = self.session.summary.people, self.people.list
        ranked = sorted(people.values(), key=lambda person: (-person.suggestions, -person.faces))
        new = [person.id for person in ranked if not person.hidden or person.id == wanted]
        listed.show_items(list(dict.fromkeys([*(person for person in listed.items if person in people), *new])))
        self.people.setVisible(bool(listed.items))
        if not listed.items:
            self._choose(0)
        elif self.person_id not in people:
            listed.move_to_item(wanted if wanted in people else listed.items[0])

    def _choose(self, person_id: int) -> None:
        if person_id != self.person_id or not person_id:
            self.person_id, self.cells.marks, self._latest = person_id, {}, Standing([], [], {})
            self.grid.clear()
            self._load(afresh=True)
            self.why.refresh()

    def _load(self, *, afresh: bool) -> None:
        self._wants_afresh |= afresh
        shown = [] if self._wants_afresh else self.grid.items
        query = partial(read_standing, person_id=self.person_id, shown=shown, less_sure=self.less_sure.isChecked())
        self.session.ask(self, query, self._loaded)

    def _loaded(self, standing: Standing) -> None:
        self._latest, self.cells.marks = standing, standing.marks
        if self._wants_afresh or not self.grid.items:
            self._wants_afresh, self.cells.doubtful = False, set(standing.unsure)
            self._explain_emptiness()
            note = tr("Many of these are wrong. “Accept all” leaves them out.")
            sections = [Section(len(standing.sure)), Section(len(standing.unsure), tr("Less sure"), note)]
            self.grid.show_items(standing.sure + standing.unsure, sections, afresh=True)
            self.grid.move_to(0)
        self.grid.viewport().update()
        self._update_tools()

    def _explain_emptiness(self) -> None:
        say, groups = self.grid.notice.say, (tr("Who is this?"), lambda: self.go("groups"))
        if not self.person_id:
            say("review", tr("Nothing to review yet"), tr("Name someone, and their other faces gather here."), groups)
        elif self.less_sure.isChecked() or not self.session.summary.counts.suggested:
            say("review", tr("All caught up"), tr("Name more faces, and more suggestions will follow."), groups)
        else:
            step = tr("Show less sure guesses"), self.less_sure.click
            say("review", tr("All caught up"), tr("No suggestion is waiting for this person."), step)

    def _undecided(self) -> list[int]:
        """Without those on their way to the disk: “reject this, accept the rest” must hold at any speed."""
        settled = self.cells.marks.keys() | self._underway | self.cells.doubtful
        return [face for face in self.grid.items if face not in settled]

    def _update_tools(self) -> None:
        person, following = self.session.summary.people.get(self.person_id), self._following()
        left = len(self._undecided())
        new = set(self._latest.sure).difference(self.grid.items, self.cells.marks)
        self.title.setText(person.name if person else tr("Review"))
        decided = trn("{n} decided", "{n} decided", len(self.cells.marks)) if self.cells.marks else None
        self.subtitle.setText(dotted(trn("{n} suggestion", "{n} suggestions", left), decided) if person else "")
        self.more.relabel(trn("{n} more", "{n} more", len(new)))
        self.more.setVisible(bool(new))
        self.accept_all.relabel(
            trn("Accept the other {n}", "Accept the other {n}", left) if decided else tr("Accept all")
        )
        self.accept_all.setVisible(bool(left))
        self.next_person.relabel(tr("Next person"))
        self.next_person.setVisible(not left and following is not None)
        for button in (*self._for_selection, self.less_sure):
            button.setVisible(person is not None)

    def _following(self) -> int | None:
        people, listed = self.session.summary.people, self.people.list
        after = (listed.cursor_index or 0) + 1
        others = listed.items[after:] + listed.items[: after - 1]
        return next((other for other in others if other in people and people[other].suggestions), None)

    def _next_person(self) -> None:
        if following := self._following():
            self.people.list.move_to_item(following)

    def _selection_changed(self) -> None:
        self.why.explain(self.grid.current)
        for button in self._for_selection:
            button.setEnabled(bool(self.grid.selection))

    def _accept(self, faces: list[int]) -> None:
        person, offered = self.person_id, set(faces) - self.cells.doubtful
        self._decide(ACCEPTED, lambda library, faces: library.tagging.accept(faces, person, offered), faces)

    def _reject(self, faces: list[int]) -> None:
        person, offered = self.person_id, set(faces) - self.cells.doubtful
        self._decide(REJECTED, lambda library, faces: library.tagging.reject(faces, person, offered), faces)

    def _rename(self, faces: list[int]) -> None:
        def use(name: str) -> None:
            self._decide(renamed(name), lambda library, faces: library.tagging.name(dict.fromkeys(faces, name)), faces)

        name_faces(self.grid, self.session, self.grid.popup_point(), faces, use)

    def _decide(self, mark: Mark, decision: Decision, faces: list[int]) -> None:
        faces = [face for face in faces if self.cells.marks.get(face) not in (REMOVED, mark) or face in self._underway]
        person = self.person_id

        def done(_: object) -> None:
            self._underway.difference_update(faces)
            if person == self.person_id:
                self.cells.marks.update(dict.fromkeys(faces, mark))
                self.grid.viewport().update()
                self._update_tools()

        def failed(error: Exception) -> None:
            self._underway.difference_update(faces)
            self.session.failed.emit(error)

        if faces:
            self._underway.update(faces)
            self.session.decide(lambda library: decision(library, faces), done, failed)
            if self.grid.selection == set(faces):
                self._advance()

    def _advance(self) -> None:
        items = self.grid.items
        for index in range(self.grid.cursor_index or 0, len(items)):
            if items[index] not in self.cells.marks and items[index] not in self._underway:
                self.grid.move_to(index)
                return

    def _toggle_panel(self) -> None:
        self.why.setVisible(self.why.isHidden())
        self.session.preferences.setValue("why_hidden", self.why.isHidden())
