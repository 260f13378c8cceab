"""How each kind of item looks in a grid."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QRect

from phototagger.ui.backend.session import Session
from phototagger.ui.backend.thumbnails import Style
from phototagger.ui.look.easel import CENTRE, RIGHT, SHADE, Easel
from phototagger.ui.look.theme import Colour
from phototagger.ui.text import dotted, faces_text, length_text, tr, trn


class State(NamedTuple):
    selected: bool
    hovered: bool
    focused: bool
    button: str | None  # under the pointer


class Cells:
    least_width, gap, margin = 96, 6, 20
    style: Style | None = None  # of a thumbnail that fills the cell, which is then made ahead of scrolling

    def height(self, width: int) -> int:
        return width

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        raise NotImplementedError

    def buttons(self, rect: QRect, item: int) -> Mapping[str, QRect]:
        return {}

    def describe(self, item: int) -> str:
        """For screen readers."""
        return ""


def _paint_selection(easel: Easel, rect: QRect, state: State) -> None:
    if state.selected:
        easel.outline(rect.adjusted(1, 1, -1, -1), "page", 2, 6)
        easel.outline(rect.adjusted(-2, -2, 2, 2), "accent", 3, 8)
    elif state.focused or state.hovered:
        easel.outline(rect.adjusted(-2, -2, 2, 2), "muted" if state.focused else "line", 2, 8)


class PhotoCells(Cells):
    least_width, style = 150, "photo"

    def __init__(self, session: Session) -> None:
        self._session = session

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        easel.picture(rect, "photo", item)
        if (seconds := self._session.shelves.video_lengths.get(item)) is not None:
            strip = QRect(rect.x() + 6, rect.bottom() - 25, rect.width() - 12, 20)
            easel.disc(QRect(strip.x(), strip.y(), 20, 20), "play", SHADE)
            easel.pill(strip, length_text(seconds), SHADE, RIGHT)
        _paint_selection(easel, rect, state)


class Mark(NamedTuple):
    """What became of a face. It stays in its place, faded, so that nothing moves."""

    icon: str
    tone: Colour
    text: str = ""


class FaceCells(Cells):
    style = "face"

    def __init__(self, hover_buttons: Mapping[str, Mark] | None = None) -> None:
        self._hover_buttons = hover_buttons or {}
        self.marks: dict[int, Mark] = {}
        self.doubtful: set[int] = set()

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        mark = self.marks.get(item)
        easel.picture(rect, "face", item, 0.35 if mark else 1)
        corner = QRect(rect.right() - 26, rect.y() + 5, 22, 22)
        if mark:
            easel.disc(corner, mark.icon, mark.tone)
            if mark.text:
                easel.pill(QRect(rect.x() + 4, rect.bottom() - 23, rect.width() - 8, 19), mark.text, SHADE, CENTRE)
        elif item in self.doubtful:
            easel.pill(corner, "?", "warn", CENTRE)
        _paint_selection(easel, rect, state)
        if state.hovered:
            for name, place in self.buttons(rect, item).items():
                look = self._hover_buttons[name]
                easel.disc(place, look.icon, look.tone if state.button == name else SHADE)

    def buttons(self, rect: QRect, item: int) -> Mapping[str, QRect]:
        lefts = rect.x() + 5, rect.right() - 30
        return {
            name: QRect(left, rect.bottom() - 30, 26, 26)
            for name, left in zip(self._hover_buttons, lefts, strict=False)
        }

    def describe(self, item: int) -> str:
        return tr("Decided") if item in self.marks else tr("Less sure") if item in self.doubtful else ""


class PersonCells(Cells):
    least_width, gap = 148, 8

    def __init__(self, session: Session) -> None:
        self._session = session

    def height(self, width: int) -> int:
        return 190

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        if not (person := self._session.summary.people.get(item)):
            return
        if state.selected or state.hovered or state.focused:
            easel.fill(rect, "tint" if state.selected else "side", 12)
        portrait = QRect(rect.center().x() - 57, rect.y() + 12, 116, 116)
        easel.picture(portrait, "portrait", person.cover, 0.5 if person.hidden else 1)
        line = QRect(rect.x() + 6, rect.y() + 138, rect.width() - 12, 20)
        easel.text(line, person.name, align=CENTRE, bold=True)
        easel.text(line.translated(0, 20), faces_text(person.faces), "muted", CENTRE, 0.9)
        for place in self.buttons(rect, item).values():
            text = trn("{n} to review", "{n} to review", person.suggestions)
            easel.pill(place, text, "good" if state.button else "accent", CENTRE)

    def buttons(self, rect: QRect, item: int) -> Mapping[str, QRect]:
        person = self._session.summary.people.get(item)
        return (
            {"review": QRect(rect.center().x() - 59, rect.y() + 112, 120, 22)} if person and person.suggestions else {}
        )

    def describe(self, item: int) -> str:
        person = self._session.summary.people.get(item)
        return dotted(person.name, faces_text(person.faces)) if person else ""


class Row(NamedTuple):
    face: int | None
    text: str
    badge: int = 0
    room: int = 0  # left free for buttons
    muted: bool = False


class RowCells(Cells):
    """A list with a face on each row."""

    least_width, gap, margin = 10_000, 2, 8

    def __init__(self, row_of: Callable[[int], Row]) -> None:
        self._row_of = row_of

    def height(self, width: int) -> int:
        return 48

    def paint(self, easel: Easel, rect: QRect, item: int, state: State) -> None:
        row = self._row_of(item)
        if state.selected or state.hovered:
            easel.fill(rect, "tint" if state.selected else "well", 8)
        if state.focused:
            easel.outline(rect, "accent", 1, 8)
        easel.picture(QRect(rect.x() + 6, rect.y() + 6, 36, 36), "avatar", row.face)
        words = rect.adjusted(50, 0, -8 - row.room, 0)
        taken = easel.text(words, f"{row.badge:,}", "link", RIGHT, 0.9, True) + 6 if row.badge else 0
        easel.text(words.adjusted(0, 0, -taken, 0), row.text, "muted" if row.muted else "text")

    def describe(self, item: int) -> str:
        return self._row_of(item).text
