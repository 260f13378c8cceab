"""The aligned grey crop that the catalogue keeps for each face."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]  # height x width, or a batch of those

WIDTH, HEIGHT = 72, 80
EYES = np.array([[21.5, 28], [49.5, 28]], np.float32)


def unpack(samples: Sequence[bytes]) -> Grey:
    return np.frombuffer(b"".join(samples), np.uint8).reshape(len(samples), HEIGHT, WIDTH)
