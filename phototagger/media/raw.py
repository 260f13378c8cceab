"""Camera RAW: the embedded preview where it is large enough, else the sensor's data."""

import contextlib
import io
import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from phototagger.common.arrays import Pixels
from phototagger.common.errors import UserError
from phototagger.common.picture import Frame
from phototagger.media.containers import boxes
from phototagger.media.decoders import Decoder
from phototagger.media.jpeg import Jpeg
from phototagger.media.limits import check_pixels
from phototagger.media.tags import Tags

os.environ.setdefault("OMP_NUM_THREADS", "1")  # LibRaw's OpenMP reads this as it loads

import rawpy

_ORIENTATION_OF_FLIP = 1, 2, 4, 3, 5, 8, 6, 7
_SMALLEST_PREVIEW = 480  # smaller ones are icons, often with black bars
_CANON_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


class Raw(Decoder):
    def __init__(self, data: bytes) -> None:
        self._data = data
        try:
            with self._open() as raw:
                sizes = raw.sizes
                self._preview = _preview_of(raw)
        except rawpy.LibRawFileUnsupportedError:
            raise UserError("The file is not an image, or is RAW from a camera that LibRaw does not know.") from None
        width, height = (
            round(sizes.width * max(sizes.pixel_aspect, 1)),
            round(sizes.height / min(sizes.pixel_aspect, 1)),
        )
        check_pixels((width, height))
        self.tags = self._read_tags()
        self.frame = Frame(width, height, _ORIENTATION_OF_FLIP[sizes.flip & 7])
        self._preview_turn = 1
        if self._preview and max(self._preview.frame[:2]) < _SMALLEST_PREVIEW:
            self._preview = None
        if self._preview:
            self._fit_frame_to(self._preview.frame)

    def _open(self) -> Any:
        raw = rawpy.RawPy()
        raw.open_buffer(io.BytesIO(self._data))
        return raw

    def _read_tags(self) -> Tags:
        data = self._data
        if data[:2] in (b"II", b"MM") and data[6:10] != b"HEAP":  # TIFF; Olympus and Panasonic change its signature
            signature = b"II*\0" if data[:2] == b"II" else b"MM\0*"
            return Tags(data if data.startswith(signature) else signature + data[4:])
        if data[4:8] == b"ftyp":  # CR3 keeps the main and the EXIF directory in a box each
            top = [(kind, content) for kind, content in boxes(data) if kind in (b"moov", b"uuid")]
            xmp = next((bytes(content[16:]) for _, content in top if content[:16] == _CANON_XMP), None)
            canon = dict(boxes(dict(boxes(dict(top)[b"moov"]))[b"uuid"][16:]))
            return Tags(bytes(canon[b"CMT1"]), xmp, details=bytes(canon[b"CMT2"]))
        return self._preview.tags if self._preview else Tags()

    def _fit_frame_to(self, preview: Frame) -> None:
        """A camera set to 16:9 or square crops only the preview. Boxes must mean the same in both decodes."""
        width, height, orientation = self.frame
        if orientation >= 5 and (preview.width - preview.height) * (width - height) < 0:
            self._preview_turn = orientation
        across, down = preview._replace(orientation=self._preview_turn).upright_size
        scale = min(width / across, height / down)
        if max(width - across * scale, height - down * scale) > 0.01 * width:
            self.frame = Frame(round(across * scale), round(down * scale), orientation)

    def parts(self) -> Iterable[bytes | memoryview]:
        if self._preview:
            return b"RAW", *self._preview.parts()  # a JPEG that was extracted from it is another photo
        with self._open() as raw:
            return [raw.raw_image.tobytes()]

    def decode(self, side: int) -> tuple[Pixels, int]:
        # A preview is often a few pixels short of the sensor.
        if not self._preview or max(self._preview.frame[:2]) < min(side, 0.97 * max(self.frame[:2])):
            try:
                return self._develop(side), 1
            except rawpy.LibRawError:
                if not self._preview:
                    raise
        return self._preview.decode(side)[0], self._preview_turn

    def _develop(self, side: int) -> Pixels:
        with self._open() as raw:
            pixels = raw.postprocess(
                half_size=max(self.frame[:2]) >= 2 * side,
                demosaic_algorithm=rawpy.DemosaicAlgorithm.PPG,
                use_camera_wb=True,
                user_flip=0,
                gamma=(2.4, 12.92),
            )
        height, width = pixels.shape[:2]
        scale = min(width / self.frame.width, height / self.frame.height)
        left, top = int(width - self.frame.width * scale) // 2, int(height - self.frame.height * scale) // 2
        cropped = pixels[top : height - top, left : width - left]
        return np.ascontiguousarray(np.broadcast_to(cropped, (*cropped.shape[:2], 3)))  # some sensors are monochrome


def _preview_of(raw: Any) -> Jpeg | None:
    with contextlib.suppress(rawpy.LibRawError, UserError, SyntaxError, OSError):
        preview = raw.extract_thumb()
        if preview.format == rawpy.ThumbFormat.JPEG:
            return Jpeg(preview.data)
    return None
