"""A rectangle in fractions of a picture."""

import math
from typing import NamedTuple


class Box(NamedTuple):
    """Fractions of the upright picture, everywhere outside `metadata`."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def is_usable(self) -> bool:
        """Finite, not empty, and centred on the picture."""
        finite = all(map(math.isfinite, self))
        return finite and min(self.width, self.height) > 0 and all(0 <= c <= 1 for c in self.centre)

    def clipped(self) -> "Box":
        left, top = max(self.left, 0.0), max(self.top, 0.0)
        return Box(left, top, min(self.right, 1.0) - left, min(self.bottom, 1.0) - top)

    def shared_area(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0.0) * max(height, 0.0)

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def marks_same_face(self, other: "Box") -> bool:
        """Programs frame one face from tightly to the whole head, so overlap alone is too strict."""
        mostly_inside = self.shared_area(other) > 0.6 * min(self.area, other.area)
        return self.overlap(other) > (0.12 if mostly_inside else 0.35)


def pair_boxes(these: list[Box], those: list[Box]) -> dict[int, int]:
    """Positions in `these` to positions in `those` that mark the same face, one to one, closest first."""
    candidates = [
        (a.overlap(b), i, j) for i, a in enumerate(these) for j, b in enumerate(those) if a.marks_same_face(b)
    ]
    pairs: dict[int, int] = {}
    for _, i, j in sorted(candidates, key=lambda candidate: -candidate[0]):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs
