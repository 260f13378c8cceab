"""Smaller copies of a picture, and of the faces in it."""

import cv2
import numpy as np

from phototagger.common.arrays import Pixels
from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.scaling import shrink

PHOTO_SIDE = 384
FACE_SIDE = 192
_FACE_MARGIN = 1.5  # the square's side over the face's longer side
_JPEG_QUALITY = 82


def photo_thumbnail(pixels: Pixels) -> bytes:
    return _encode(shrink(pixels, PHOTO_SIDE))


def face_thumbnail(pixels: Pixels, box: Box) -> bytes:
    """A square round the face. At the picture's edge it slides inwards; it is padded only to keep the face whole."""
    height, width = pixels.shape[:2]
    box = box.clipped()
    face = max(box.width * width, box.height * height, 1)
    side = round(max(min(face * _FACE_MARGIN, width, height), face))
    left, top = (
        max(min(round(centre * length - side / 2), length - side), 0)
        for centre, length in zip(box.centre, (width, height), strict=True)
    )
    crop = shrink(pixels[top : top + side, left : left + side], FACE_SIDE)
    rows, columns = (max(crop.shape[:2]) - length for length in crop.shape[:2])
    padding = (rows // 2, rows - rows // 2), (columns // 2, columns - columns // 2), (0, 0)
    return _encode(np.pad(crop, padding, mode="edge") if rows or columns else crop)


def decode_thumbnail(jpeg: bytes) -> Pixels:
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB) if jpeg else None
    if pixels is None:
        raise UserError("The stored thumbnail is damaged.")
    return np.asarray(pixels, np.uint8)


def _encode(pixels: Pixels) -> bytes:
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return jpeg.tobytes()
