"""Where each cell and heading of a grid is. Nothing here grows with the number of cells."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

HEADING = 46


class Section(NamedTuple):
    size: int
    title: str = ""
    note: str = ""
    mark: str = ""  # for the scrubber


class Layout:
    """Cells are at least `least_width` wide, and are stretched to fill each row."""

    def __init__(
        self,
        sections: Sequence[Section],
        width: int,
        least_width: int,
        height_of: Callable[[int], int],
        gap: int,
        margin: int,
    ) -> None:
        self.sections, self.margin = [section for section in sections if section.size], margin
        room = max(width - 2 * margin, 1) + gap
        self.columns = max(room // (least_width + gap), 1)
        self.cell_width = room // self.columns - gap
        self.cell_height = height_of(self.cell_width)
        self._across, self.row_height = self.cell_width + gap, self.cell_height + gap
        self._firsts: list[int] = []
        self._cell_tops: list[int] = []
        self.tops: list[int] = []  # of the sections, with their headings
        self.count, y = 0, 4
        for section in self.sections:
            self._firsts.append(self.count)
            self.tops.append(y)
            y += HEADING if section.title else 0
            self._cell_tops.append(y)
            y += -(-section.size // self.columns) * self.row_height + 8
            self.count += section.size
        self.height = y + 8

    def cell(self, index: int) -> tuple[int, int, int, int]:
        section = self._section_of(index)
        row, column = divmod(index - self._firsts[section], self.columns)
        left, top = self.margin + column * self._across, self._cell_tops[section] + row * self.row_height
        return left, top, self.cell_width, self.cell_height

    def section_at(self, y: int) -> int:
        return max(bisect_right(self.tops, y) - 1, 0)

    def between(self, top: int, bottom: int) -> range:
        """The cells of the rows that reach into that band."""
        return range(self._row_start(top, 0), self._row_start(bottom, 1)) if self.count else range(0)

    def headings(self, top: int, bottom: int) -> Iterator[tuple[int, Section]]:
        for number in range(self.section_at(top), min(self.section_at(bottom) + 1, len(self.sections))):
            if self.sections[number].title:
                yield self.tops[number], self.sections[number]

    def touching(self, left: int, top: int, right: int, bottom: int) -> Iterator[int]:
        for index in self.between(top, bottom):
            x, y, width, height = self.cell(index)
            if x <= right and left < x + width and y <= bottom and top < y + height:
                yield index

    def index_at(self, x: int, y: int) -> int | None:
        return next(self.touching(x, y, x, y), None)

    def rows_away(self, index: int, rows: int) -> int:
        """The cell that many rows down, or up, in the same column or else the last of its row."""
        column = (index - self._firsts[self._section_of(index)]) % self.columns
        for _ in range(abs(rows)):
            row = self._row_of(index)
            beyond = row.stop if rows > 0 else row.start - 1
            if not 0 <= beyond < self.count:
                break
            row = self._row_of(beyond)
            index = min(row.start + column, row[-1])
        return index

    def _section_of(self, index: int) -> int:
        return bisect_right(self._firsts, index) - 1

    def _row_of(self, index: int) -> range:
        section = self._section_of(index)
        start = index - (index - self._firsts[section]) % self.columns
        return range(start, min(start + self.columns, self._firsts[section] + self.sections[section].size))

    def _row_start(self, y: int, rows_on: int) -> int:
        section = self.section_at(y)
        row = max((y - self._cell_tops[section]) // self.row_height + rows_on, 0)
        return self._firsts[section] + min(row * self.columns, self.sections[section].size)
