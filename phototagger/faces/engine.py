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
    quality: float  # 0 to 1; see POOR_QUALITY. 0 is no face


class Engine(Protocol):
    def search_side(self, full_side: int) -> int:
        """The long side at which a photo of that size must be decoded for its faces of 100 pixels to be found."""

    def detect(self, image: Pixels, *, full_side: int = 0, quick: bool = False) -> list[Detection]:
        """Each face once. `full_side` is the photo's own, where `image` is a reduced decode.

        `quick` is for video frames: upright faces over a twelfth of the height only.
        """

    def locate(self, image: Pixels, box: Box) -> Detection:
        """Landmarks for a box that a user or another program drew."""

    def refine(self, image: Pixels, detection: Detection) -> Detection:
        """With its landmarks placed anew, in a sharper decode or in the next frame."""

    def describe(self, image: Pixels, detections: Sequence[Detection]) -> list[Description]:
        """One description for each detection."""
