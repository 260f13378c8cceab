"""What recognition is given and what it answers. A row is an index into `Faces`."""

from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from phototagger.common.arrays import Bools, Floats, Ints

Doubles = NDArray[np.float64]

NOBODY = -1
OTHERS = 3
SOURCES = 4


@dataclass(frozen=True)
class Faces:
    vectors: Floats  # n x d
    quality: Floats  # 0 to 1
    photo: Ints  # equal values share a photo, so they are different people
    clip: Ints  # the video that an appearance is from, or -1
    taken: Doubles  # POSIX seconds, or NaN

    def __len__(self) -> int:
        return len(self.vectors)


def _no_pairs() -> Ints:
    return np.empty((0, 2), np.int64)


@dataclass(frozen=True)
class Decisions:
    person: Ints  # for each row a positive id, or NOBODY
    ignored: Bools
    rejections: Ints = field(default_factory=_no_pairs)  # (row, person)
    present: Ints = field(default_factory=_no_pairs)  # (photo, person), confirmed by a face that has no row
    births: dict[int, float] = field(default_factory=dict)  # person: POSIX seconds
    reviews: Doubles = field(default_factory=lambda: np.empty((0, 3)))  # (row, confidence shown, 1 if accepted)

    @property
    def undecided(self) -> Bools:
        return (self.person < 0) & ~self.ignored


@dataclass(frozen=True)
class Guesses:
    rows: Ints
    person: Ints  # or NOBODY
    confidence: Doubles  # the estimated chance that the name is right
    sci: Floats
    suggested: Bools
    others: Ints  # len x OTHERS: the next best people, padded with NOBODY
    sources: Ints  # len x SOURCES: the tagged rows that LASRC built the face from, padded with -1

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints | Bools) -> "Guesses":
        return Guesses(*(getattr(self, column.name)[places] for column in fields(self)))
