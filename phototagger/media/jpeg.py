"""JPEG, which is most of any library and so sets the speed of indexing."""

import io
from collections.abc import Iterable

import cv2
import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from phototagger.common.arrays import Pixels
from phototagger.common.errors import UserError
from phototagger.media.colour import to_srgb
from phototagger.media.containers import TRUNCATED, jpeg_parts
from phototagger.media.decoders import PillowDecoder, reduced_pixels
from phototagger.media.limits import MAX_BASELINE_JPEG_PIXELS, MAX_PIXELS, check_pixels

_END = b"\xff\xd9"
_FILLER = 128  # what libjpeg paints, without an error, once a picture's data runs out


class Jpeg(PillowDecoder):
    def _open(self) -> JpegImageFile:
        self._parts = list(jpeg_parts(self._data))
        return JpegImageFile(io.BytesIO(self._data))

    def _check_size(self) -> None:
        check_pixels(self._image.size, MAX_PIXELS if "progressive" in self._image.info else MAX_BASELINE_JPEG_PIXELS)

    def parts(self) -> Iterable[memoryview]:
        return self._parts

    def decode(self, side: int) -> tuple[Pixels, int]:
        image = JpegImageFile(io.BytesIO(self._data))
        width, height = image.size
        scale = max(max(width, height) // side, 1)
        image.draft(None, (max(width // scale, 1), max(height // scale, 1)))
        check_pixels(image.size)
        if image.mode != "RGB":
            return reduced_pixels(image, side), 1
        is_ended = self._parts[-1][-2:] == _END  # some cameras leave the marker off a complete picture
        if not is_ended and "progressive" in image.info:
            raise UserError(TRUNCATED)
        pixels = _decode_in_place(image, self._data if is_ended else self._data + _END)
        if (pixels[-1] == _FILLER).all() and not (is_ended and self._has_every_block()):
            raise UserError(TRUNCATED)
        return to_srgb(pixels, image.info.get("icc_profile")), 1

    def _has_every_block(self) -> bool:
        """Tells a picture that really ends in grey from one that was cut short. FFmpeg's decoder can be strict."""
        import av

        codec = av.CodecContext.create("mjpeg", "r")
        codec.options = {"err_detect": "explode", "lowres": "3"}
        try:
            codec.decode(av.Packet(self._data))
        except av.FFmpegError as error:
            return not isinstance(error, av.InvalidDataError)
        return True


def _decode_in_place(image: JpegImageFile, data: bytes) -> Pixels:
    """Copying pixels out of Pillow's own memory would add two fifths to the time of a half-size decode."""
    buffer = np.empty((image.height, image.width, 4), np.uint8)
    canvas = Image.frombuffer("RGBX", image.size, buffer, "raw", "RGBX", 0, 1)
    scale = image.decoderconfig[0] if image.decoderconfig else 1
    canvas.frombytes(data, "jpeg", "RGB", "", scale, scale > 1)  # the quick transform's error is lost in a reduction
    is_shared = canvas.readonly  # Pillow clears this if it makes a copy to write to
    return np.asarray(cv2.cvtColor(buffer if is_shared else np.asarray(canvas), cv2.COLOR_RGBA2RGB))
