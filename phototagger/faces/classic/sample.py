"""The aligned grey crop that the catalogue keeps for each face."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]  # height x width, or a batch of those

WIDTH, HEIGHT = 72, 96
# The eyes and the corners of the mouth, each left in the picture first, in eye distances from between the eyes.
SHAPE = np.array([[-0.5, 0], [0.5, 0], [-0.41, 1.12], [0.41, 1.12]], np.float32)
TEMPLATE = SHAPE * 30 + np.array((35.5, 42), np.float32)


def from_aligned(crop: Grey) -> bytes:
    """The sample for a face of any size that a data set has already aligned and cropped."""
    return cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA).tobytes()


def unpack(samples: Sequence[bytes]) -> Grey:
    return np.frombuffer(b"".join(samples), np.uint8).reshape(len(samples), HEIGHT, WIDTH)
