"""Things that may be wrong: conflicts with other programs, doubtful tags, and people who may be one."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect

from phototagger.common.records import Conflict, Doubt, Person
from phototagger.library.library import Library
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.commands import command
from phototagger.ui.dialogs.naming import name_faces
from phototagger.ui.grid.cells import Cells, State
from phototagger.ui.grid.layout import Section
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, Entry, column
from phototagger.ui.look.easel import CENTRE, Easel
from phototagger.ui.pages.page import Page, Reel
from phototagger.ui.text import dotted, faces_text, tr

Answer = tuple[str, Callable[[Library], object]]
_KEYS = "accept", "reject"


class Card(NamedTuple):
    kind: int  # its section
    subject: tuple[int, ...]
    faces: tuple[int | None, ...]
    title: str
    detail: str
    answers: tuple[Answer, ...]


def _conflict_card(conflict: Conflict) -> Card:
    face = conflict.face_id
    return Card(
        0,
        (face,),
        (face,),
        tr("Here: {name}", name=conflict.ours or tr("no name")),
        tr("Elsewhere: {name}", name=conflict.theirs or tr("no name")),
        (
            (tr("Keep mine"), lambda library: library.tagging.stand_by([face])),
            (tr("Take theirs"), lambda library: library.tagging.take_theirs(face)),
        ),
    )


def _doubt_card(doubt: Doubt) -> Card:
    face = doubt.face_id
    return Card(
        1,
        (face,),
        (face,),
        tr("Is this {name}?", name=doubt.name),
        tr("It looks more like {name}", name=doubt.likelier)
        if doubt.likelier
        else tr("It is unlike their other faces"),
        (
            (tr("Yes, keep it"), lambda library: library.tagging.stand_by([face])),
            (tr("Remove the name"), lambda library: library.tagging.unname([face])),
        ),
    )


def _merge_card(pair: list[Person]) -> Card:
    lesser, greater = sorted(pair, key=lambda person: person.faces)
    return Card(
        2,
        (lesser.id, greater.id),
        (lesser.cover, greater.cover),
        tr("{one} and {other}", one=lesser.name, other=greater.name),
        tr("{faces} would go to {name}", faces=faces_text(lesser.faces), name=greater.name),
        ((tr("Merge"), lambda library: library.organising.merge(lesser.id, greater.id)),),
    )


def read_cards(library: Library) -> list[Card]:
    with library.snapshot():
        pairs = [[library.people.get(person) for person in pair] for pair in library.guesses.lookalike_people()]
        return [
            *map(_conflict_card, library.faces.conflicts()),
            *map(_doubt_card, library.guesses.doubts()),
            *(_merge_card(list(filter(None, pair))) for pair in pairs),
        ]


class CardCells(Cells):
    least_width, gap = 430, 10

    def __init__(self) -> None:
        self.cards: list[Card] = []

    def height(self, width: int) -> int:
        return 116

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        card = self.cards[item]
        easel.fill(rect, "side", 10)
        if state.selected:
            easel.outline(rect, "accent", 2, 10)
        for number, face in enumerate(card.faces):
            easel.picture(QRect(rect.x() + 12 + 98 * number, rect.y() + 12, 92, 92), "face", face)
        left = self._words_left(rect, card)
        line = QRect(left, rect.y() + 14, rect.right() - left - 10, 22)
        easel.text(line, card.title, bold=True)
        easel.text(line.translated(0, 22), card.detail, "muted")
        for (key, place), (text, _) in zip(self.buttons(rect, item).items(), card.answers, strict=True):
            easel.fill(place, "well" if state.button == key else "raised", 7)
            easel.outline(place, "line", 1, 7)
            easel.text(place, text, align=CENTRE)

    def buttons(self, rect: QRect, item: int) -> Mapping[str, QRect]:
        card = self.cards[item]
        left = self._words_left(rect, card)
        return {
            key: QRect(left + 146 * place, rect.y() + 72, 140, 32)
            for place, key in enumerate(_KEYS[: len(card.answers)])
        }

    def describe(self, item: int) -> str:
        return dotted(self.cards[item].title, self.cards[item].detail)

    @staticmethod
    def _words_left(rect: QRect, card: Card) -> int:
        return rect.x() + 20 + 98 * len(card.faces)


class SecondLookPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Second look"))
        self.subtitle.setText(tr("Tags that may be wrong. Nothing changes unless you say so."))
        self.cells = CardCells()
        self._waiting: list[Card] = []
        self._is_due = False
        grid = self.grid = Grid(tr("Things to look at again"), self.cells, session.thumbnails, single=True)
        text = tr("Doubtful tags, clashes with other programs and people who may be the same appear here.")
        grid.notice.say("eye", tr("Nothing looks wrong"), text)
        grid.button_pressed.connect(self._answer)
        grid.opened.connect(self._view)
        for key in _KEYS:
            grid.on_selected(key, lambda items, key=key: self._answer(key, items[0]))  # type: ignore[misc]
        self._others = [
            grid.on_selected("name", lambda items: self._rename(items[0]), tr("Someone else…")),
            grid.on_selected("whole_photo", lambda items: self._view(items[0])),
        ]
        grid.menu_entries = self._menu
        self.more = Button.of(command(self, "more", lambda: self._show(self._waiting)), "news")
        self.setLayout(column(self.header(self.more), grid, gap=0))
        self.setFocusProxy(grid)
        self.more.hide()

    def refresh(self, change: Change) -> None:
        self._is_due |= change is Change.DECISION
        self.session.ask(self, read_cards, self._arrived)

    def _arrived(self, cards: list[Card]) -> None:
        self._waiting = cards
        if self._is_due or not self.cells.cards:
            self._show(cards)
        self.more.setVisible(not {card[:2] for card in cards} <= {card[:2] for card in self.cells.cards})

    def _show(self, cards: list[Card]) -> None:
        self.cells.cards, self._is_due = cards, False
        titles = tr("Changed here and in another program"), tr("Doubtful tags"), tr("The same person?")
        sections = [Section(sum(card.kind == kind for card in cards), title) for kind, title in enumerate(titles)]
        self.grid.show_items(list(range(len(cards))), sections)
        self.more.hide()

    def _answer(self, key: str, item: int) -> None:
        for _, decision in self.cells.cards[item].answers[_KEYS.index(key) :][:1]:
            self.session.decide(decision)

    def _menu(self) -> list[Entry]:
        answers = self.cells.cards[self.grid.selected()[0]].answers
        return [*((text, partial(self.session.decide, decision)) for text, decision in answers), None, *self._others]

    def _rename(self, item: int) -> None:
        card = self.cells.cards[item]
        if len(card.faces) == 1:
            name_faces(self.grid, self.session, self.grid.popup_point(), [card.subject[0]])

    def _view(self, item: int) -> None:
        if faces := list(filter(None, self.cells.cards[item].faces)):
            self.shows.emit(Reel(faces, 0, True))
