"""A camera's frames. Nothing opens it but the first request for one."""

import time
from collections.abc import Generator

import cv2
import numpy as np

from phototagger.common.arrays import Pixels
from phototagger.common.errors import UserError

_SIZE = 1280, 720


def camera_frames(number: int) -> Generator[tuple[float, Pixels], None, None]:
    """Seconds since it opened, and the frame. Closing the generator releases the camera."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # each backend would report its own failure
    capture = cv2.VideoCapture(number)
    try:
        if not capture.isOpened():
            raise UserError(f"There is no camera {number}, or it is in use, or this program may not use it.")
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # uncompressed 720p is too much for USB 2
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        opened = time.monotonic()
        while (frame := capture.read()[1]) is not None:
            yield time.monotonic() - opened, np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
        raise UserError(f"Camera {number} sends no pictures. It may be unplugged or in use.")
    finally:
        capture.release()
