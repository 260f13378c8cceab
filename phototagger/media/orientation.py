"""The eight EXIF orientations, applied to pixels."""

import cv2
import numpy as np

from phototagger.common.arrays import Pixels

_FLIP_AFTER_TRANSPOSE = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # as cv2.flip names its axes
_BY_QUARTER_TURNS = {False: (1, 8, 3, 6), True: (2, 5, 4, 7)}


def turn(pixels: Pixels, orientation: int) -> Pixels:
    """From the stored frame to upright."""
    if orientation >= 5:
        pixels = np.asarray(cv2.transpose(pixels))
    if orientation in _FLIP_AFTER_TRANSPOSE:
        pixels = np.asarray(cv2.flip(pixels, _FLIP_AFTER_TRANSPOSE[orientation]))
    return pixels


def inverse(orientation: int) -> int:
    return {6: 8, 8: 6}.get(orientation, orientation)


def orientation_of(quarter_turns: int, mirrored: bool) -> int:
    """The orientation that mirrors left and right, if at all, and then turns anticlockwise."""
    return _BY_QUARTER_TURNS[mirrored][quarter_turns % 4]


def valid_orientation(value: object) -> int | None:
    return value if isinstance(value, int) and 1 <= value <= 8 else None
