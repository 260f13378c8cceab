"""What the two engines have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from phototagger.common.arrays import Floats, Pixels
from phototagger.common.box import Box


class Detection(NamedTuple):
    box: Box
    landmarks: Floats  # points x 2, as fractions of the picture; the two eyes come first
    score: float  # 0 to 1; 0 where no face was seen and the landmarks are only a guess


class Description(NamedTuple):
    sample: bytes  # `neural`: the float16 descriptor. `classic`: the aligned crop, which a Projection turns into one
    quality: float  # 0 to 1. Under 0.25 a face is too small, blurred or doubtful to learn from; 0 is no face


class Engine(Protocol):
    def detect(self, image: Pixels, *, quick: bool = False) -> list[Detection]:
        """Each face once. `quick` is for video frames: upright faces over a twelfth of the height only."""

    def locate(self, image: Pixels, box: Box) -> Detection:
        """Landmarks for a box that a user or another program drew."""

    def describe(self, image: Pixels, detections: Sequence[Detection]) -> list[Description]:
        """`image` may be a sharper decode than the one that the faces were found in."""
