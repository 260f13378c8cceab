"""“Who is this?”: one group of unnamed faces at a time, and at the end the faces that are in no group."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt

from phototagger.library.library import Library
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.commands import command
from phototagger.ui.dialogs.naming import NameField
from phototagger.ui.grid.cells import FaceCells, Mark, Row
from phototagger.ui.grid.layout import Section
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, column, frame, row
from phototagger.ui.pages.chooser import Chooser
from phototagger.ui.pages.page import Page, zoom_grid
from phototagger.ui.text import faces_text, tr, trn

_LEFT_OUT, _PROPOSED = Mark("cross", "bad"), Mark("plus", "accent")
_TYPICAL = 12  # the faces at the head of a group that speak for it


class Group(NamedTuple):
    faces: list[int]
    lookalikes: list[int]  # the faces of other groups that may be the same person
    of_singles: bool = False


def read_groups(library: Library) -> list[Group]:
    with library.snapshot():
        faces, pairs, unnamed = library.guesses.groups(), library.guesses.lookalike_groups(), library.faces.unnamed()
    present = set(unnamed)
    groups = {number: Group([face for face in members if face in present], []) for number, members in faces.items()}
    for one, other in pairs:
        if one in groups and other in groups:
            groups[one].lookalikes.extend(groups[other].faces)
            groups[other].lookalikes.extend(groups[one].faces)
    grouped = {face for group in groups.values() for face in group.faces}
    singles = Group([face for face in unnamed if face not in grouped], [], True)
    return [group for group in (*groups.values(), singles) if group.faces]


def read_likely_name(library: Library, face_ids: list[int]) -> str | None:
    """A known person whom these faces more likely show than not."""
    chances: defaultdict[str, float] = defaultdict(float)
    for face in library.faces.get(face_ids).values():
        if face.candidate and face.confidence:
            chances[face.candidate] += face.confidence / len(face_ids)
    return next((name for name, chance in chances.items() if chance > 0.5), None)


class GroupsPage(Page):
    """What is on screen changes only after the user's own decision, or when they ask for what is new."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Who is this?"))
        self.groups: list[Group] = []
        self.group = Group([], [])
        self._waiting: list[Group] = []
        self._is_due = self._is_busy = False
        self._likely: str | None = None
        self.chooser = Chooser(self, tr("Groups"), self._row, self._choose)
        self.cells = FaceCells()
        grid = self.grid = Grid(tr("Unnamed faces"), self.cells, session.thumbnails)
        grid.clicked.connect(lambda face: self._toggle([face]))
        grid.opened.connect(lambda face: self._toggle([face]))  # takes back the click that began the double click
        grid.selection_changed.connect(self._update_tools)
        self.field = NameField(session, tr("Type a name"))
        self.field.setMinimumWidth(200)
        self.field.setMaximumWidth(320)
        self.field.named.connect(self._name)

        self.open_in_viewer(grid, "whole_photo", of_faces=True)
        grid.on_selected("reject", self._toggle, tr("Leave out, or take back in"))
        self.offer_naming(grid, tr("Name only the selected…"))
        grid.on_selected("ignore", self._ignore, tr("Ignore only the selected"))
        grid.on_selected("remove", lambda faces: self._decide(lambda library: library.tagging.remove(faces)))
        self.name = Button("", self._submit, "primary")
        self.ignore = Button.of(command(self, "ignore_group", lambda: self._ignore(self._chosen())))
        self.skip = Button(tr("Skip"), lambda: self.chooser.step(1), key="next_set")
        self.join = Button.of(command(self, "join", self._join), "news", "plus")
        self.more = Button.of(command(self, "more", lambda: self._show(self._waiting)), "news")
        self.likely = Button.of(command(self, "likely", self._use_likely), "news")
        tools = self.field, self.name, self.ignore, self.skip, None, self.likely
        self._tools = frame(row(*tools, gap=6, margins=(20, 2, 16, 8)))
        self.setLayout(row(self.chooser, column(self.header(self.more, self.join), self._tools, grid, gap=0), gap=0))
        self.setFocusProxy(self.field)
        self.likely.hide()
        self._update_tools()

    def refresh(self, change: Change) -> None:
        self._is_due |= change is Change.DECISION
        self.session.ask(self, read_groups, self._arrived)

    def zoom(self, steps: int) -> None:
        zoom_grid(self.grid, steps)

    def _arrived(self, groups: list[Group]) -> None:
        self._waiting = groups
        if self._is_due or not self.groups:
            self._show(groups)
        self._guess_name()
        self._update_tools()

    def _show(self, groups: list[Group]) -> None:
        """Stays with the group on screen if it is still there, and otherwise at its place in the list."""
        wanted, was_empty = set(self._kept()), not self.groups
        place = min(self.chooser.list.cursor_index or 0, len(groups) - 1)
        same = (
            n for n, g in enumerate(groups) if g.of_singles == self.group.of_singles and not wanted.isdisjoint(g.faces)
        )
        place = next(same, place)
        self.groups, self._is_due, self._is_busy = groups, False, False
        self._explain_emptiness()
        self.chooser.list.cursor_index = None
        self.chooser.list.show_items(list(range(len(groups))))
        if groups:
            self.chooser.list.move_to(place)
        else:
            self._open(Group([], []))
        if was_empty and self.isVisible():
            self.setFocus()

    def _explain_emptiness(self) -> None:
        if self.session.is_indexing or self.session.is_training:
            self.grid.notice.say("who", tr("Looking for faces…"), tr("Faces that look alike gather here in groups."))
        else:
            step = tr("Review suggestions"), lambda: self.go("review")
            self.grid.notice.say("who", tr("No unnamed faces"), tr("Every face is named, suggested or ignored."), step)

    def _row(self, number: int) -> Row:
        group = self.groups[number]
        return (
            Row(None, tr("Single faces"), len(group.faces))
            if group.of_singles
            else Row(group.faces[0], faces_text(len(group.faces)))
        )

    def _choose(self, number: int) -> None:
        if self.groups[number] is not self.group:
            self._open(self.groups[number])

    def _open(self, group: Group) -> None:
        is_same = not set(group.faces).isdisjoint(self._kept())
        left_out = {face: mark for face, mark in self.cells.marks.items() if mark == _LEFT_OUT}
        self.group = group
        self.cells.marks = dict.fromkeys(group.lookalikes, _PROPOSED) | (left_out if is_same else {})
        lookalikes = Section(len(group.lookalikes), tr("The same person?"), tr("Left out until you add them."))
        self.grid.show_items(
            group.faces + group.lookalikes, [Section(len(group.faces)), lookalikes], afresh=not is_same
        )
        self._show_likely(None)
        self._guess_name()
        self._update_tools()

    def _guess_name(self) -> None:
        typical = [] if self.group.of_singles else self.group.faces[:_TYPICAL]
        self.session.ask((self, "name"), partial(read_likely_name, face_ids=typical), self._show_likely)

    def _show_likely(self, name: str | None) -> None:
        self._likely = name
        shortened = self.fontMetrics().elidedText(name or "", Qt.TextElideMode.ElideRight, 140)
        self.likely.relabel(tr("It is {name}", name=shortened))
        self.likely.setVisible(bool(name))

    def _kept(self) -> list[int]:
        return [face for face in self.grid.items if face not in self.cells.marks]

    def _chosen(self) -> list[int]:
        return self.grid.selected() if self.group.of_singles else self._kept()

    def _update_tools(self) -> None:
        of_singles = self.group.of_singles
        count = len(self.grid.selection) if of_singles else len(self._kept())
        hint = (
            tr("Select faces of one person, then type the name.")
            if of_singles
            else tr("Click the faces that do not belong, then type the name.")
        )
        self.subtitle.setText(hint if self.groups else "")
        self.name.relabel(trn("Name {n} face", "Name {n} faces", count))
        self.ignore.relabel(tr("Ignore"))
        for button in (self.name, self.ignore):
            button.setEnabled(bool(count))
        self.skip.setVisible(not of_singles)
        self.join.relabel(trn("Add {n} look-alike", "Add {n} look-alikes", len(self.group.lookalikes)))
        self.join.setVisible(_PROPOSED in self.cells.marks.values())
        self.more.relabel(tr("Show the new groups"))
        self.more.setVisible(self._grouped(self._waiting) > self._grouped(self.groups))
        self._tools.setVisible(bool(self.groups))
        self.chooser.setVisible(bool(self.groups))

    @staticmethod
    def _grouped(groups: list[Group]) -> int:
        return sum(len(group.faces) for group in groups if not group.of_singles)

    def _toggle(self, faces: list[int]) -> None:
        if not self.group.of_singles:
            for face in faces:
                if not self.cells.marks.pop(face, None):
                    self.cells.marks[face] = _LEFT_OUT
            self.grid.viewport().update()
            self._update_tools()

    def _join(self) -> None:
        self._toggle([face for face, mark in self.cells.marks.items() if mark == _PROPOSED])

    def _submit(self) -> None:
        self.field.submit()
        self.field.setFocus()

    def _use_likely(self) -> None:
        if self._likely:
            self._name(self._likely)

    def _name(self, name: str) -> None:
        left_out = [face for face in self.grid.items if self.cells.marks.get(face) == _LEFT_OUT]
        if faces := self._chosen():
            self._decide(lambda library: library.tagging.name_group(faces, name, left_out))

    def _ignore(self, faces: list[int]) -> None:
        if faces:
            self._decide(lambda library: library.tagging.ignore(faces))

    def _decide(self, decision: Callable[[Library], object]) -> None:
        """Not while the last group is still on screen: a second name would replace the first."""

        def failed(error: Exception) -> None:
            self._is_busy = False
            self.session.failed.emit(error)

        if not self._is_busy:
            self._is_busy = True
            self.session.decide(decision, failed=failed)
