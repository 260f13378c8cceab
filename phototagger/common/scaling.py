"""Making pictures smaller, quickly and without aliasing."""

import cv2
import numpy as np

from phototagger.common.arrays import Pixels


def shrink(pixels: Pixels, side: int) -> Pixels:
    """The picture with a long side of `side`, or itself where it is no larger."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return pixels
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    # OpenCV averages areas quickly only at exactly a half. Within a factor of two, interpolation misses no pixel.
    while max(pixels.shape[:2]) >= 2 * side:
        pixels = halve(pixels)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)


def halve(pixels: Pixels) -> Pixels:
    height, width = (max(length // 2, 1) for length in pixels.shape[:2])
    return np.asarray(cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))
