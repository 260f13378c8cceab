"""JPEG XL. Its plugin decodes on opening and hides the orientation, so the header is read here first."""

from collections.abc import Iterable
from functools import cached_property

from PIL import Image

from phototagger.common.arrays import Pixels
from phototagger.common.picture import Frame
from phototagger.media.containers import boxes, exif_of_box
from phototagger.media.decoders import Decoder, reduced_pixels
from phototagger.media.jpeg import Jpeg
from phototagger.media.limits import check_pixels
from phototagger.media.tags import Tags

BARE_SIGNATURE = b"\xff\x0a"
_RATIOS = (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)


class JpegXl(Decoder):
    def __init__(self, data: bytes) -> None:
        self._data = data
        found = [(b"jxlc", memoryview(data))] if data.startswith(BARE_SIGNATURE) else list(boxes(data))
        self._parts = [part[4:] if kind == b"jxlp" else part for kind, part in found if kind in (b"jxlc", b"jxlp")]
        self.frame = _read_header(b"".join(part[:32] for part in self._parts))
        check_pixels(self.frame[:2])
        metadata = {kind: bytes(part) for kind, part in found if kind in (b"Exif", b"xml ", b"brob")}
        if b"brob" in metadata:  # compressed with Brotli, which only the decoder can undo
            metadata |= self._decoded[1]
        self.tags = Tags(exif_of_box(metadata.get(b"Exif", b"")), metadata.get(b"xml "))

    @cached_property
    def _decoded(self) -> tuple[Image.Image | bytes, dict[bytes, bytes]]:
        """The picture, or the JPEG file that it was packed from, and the metadata boxes."""
        import pillow_jxl

        is_jpeg, info, content, profile, found = pillow_jxl.Decoder(num_threads=0)(self._data)
        metadata = {bytes(box.box_type): bytes(box.data) for box in found}
        if is_jpeg:
            return bytes(content), metadata
        image = Image.frombytes(info.mode.replace("F;16", "F"), (info.width, info.height), content)
        image.info["icc_profile"] = bytes(profile or b"")
        return image, metadata

    def parts(self) -> Iterable[memoryview]:
        return self._parts

    def decode(self, side: int) -> tuple[Pixels, int]:
        picture = self._decoded[0]
        if isinstance(picture, bytes):
            return Jpeg(picture).decode(side)
        return reduced_pixels(picture, side), self.frame.orientation


def _read_header(codestream: bytes) -> Frame:
    """SizeHeader and the start of ImageMetadata, from ISO/IEC 18181-1. Bits count from the least significant."""
    if not codestream.startswith(BARE_SIGNATURE):
        raise ValueError("it holds no JPEG XL picture")
    stream = int.from_bytes(codestream[2:], "little")

    def bits(count: int) -> int:
        nonlocal stream
        stream, value = divmod(stream, 1 << count)
        return value

    def length() -> int:
        return 8 * (bits(5) + 1) if is_small else bits((9, 13, 18, 30)[bits(2)]) + 1

    is_small = bits(1)
    height, ratio = length(), bits(3)
    width = height * _RATIOS[ratio - 1][0] // _RATIOS[ratio - 1][1] if ratio else length()
    has_orientation = not bits(1) and bits(1)
    return Frame(width, height, bits(3) + 1 if has_orientation else 1)
