"""A photo file: its size, date and embedded metadata, and its pixels upright in sRGB."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from PIL import Image
from PIL.ExifTags import Base

from phototagger.common.arrays import Pixels
from phototagger.common.errors import UserError, describe
from phototagger.common.scaling import halve
from phototagger.media import decoders
from phototagger.media.containers import TRUNCATED, content_key
from phototagger.media.formats import Kind, kind_of
from phototagger.media.jpeg import Jpeg
from phototagger.media.jxl import BARE_SIGNATURE, JpegXl
from phototagger.media.limits import MAX_FILE_BYTES, MAX_PIXELS, checked_file_size
from phototagger.media.orientation import inverse, turn, valid_orientation
from phototagger.media.tags import Tags

_SIGNATURES: dict[bytes | tuple[bytes, ...], Callable[[bytes], decoders.Decoder]] = {
    b"\xff\xd8\xff": Jpeg,
    b"\x89PNG": decoders.Png,
    (b"GIF87a", b"GIF89a"): decoders.Gif,
    b"BM": decoders.Bmp,
    (BARE_SIGNATURE, b"\0\0\0\x0cJXL "): JpegXl,
}
_TIFF = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
_RAW_ONLY = b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"\0MRM", b"FOVb"
_SMALLEST_RAW = 65_536  # LibRaw calls any short file truncated
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}


class PhotoFile:
    """Reads the file once and holds no handle on it. Every failure is a UserError."""

    def __init__(self, path: Path, orientation: int | None = None) -> None:
        """`orientation` is a sidecar's, which overrides the photo's own."""
        with _explained():
            size = checked_file_size(path)
            if size > MAX_FILE_BYTES:
                raise UserError(f"The file has {size // 10**6} MB; the limit for a photo is {MAX_FILE_BYTES // 10**6}.")
            self._decoder = _decoder_for(path.read_bytes(), kind_of(path.name))
            frame, tags = self._decoder.frame, self._decoder.tags
            self.frame = frame._replace(orientation=valid_orientation(orientation) or frame.orientation)
            self.taken = tags.taken()
            self.camera = tags.camera()
            self.embedded = tags.embedded()

    @cached_property
    def content_key(self) -> bytes:
        """16 bytes that stay the same when another program edits only the metadata."""
        with _explained():
            return content_key(self._decoder.parts())

    def pixels(self, side: int) -> Pixels:
        """A long side of at least `side`, where the photo has that, and under twice `side`. May be read-only."""
        with _explained():
            pixels, applied = self._decoder.decode(side)
        while max(pixels.shape[:2]) >= 2 * side:
            pixels = halve(pixels)
        if applied == self.frame.orientation:
            return pixels
        return turn(turn(pixels, inverse(applied)), self.frame.orientation)


def _decoder_for(data: bytes, named: Kind | None) -> decoders.Decoder:
    for signature, decoder in _SIGNATURES.items():
        if data.startswith(signature):
            return decoder(data)
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return decoders.WebP(data)
    brands = set()
    if data[4:8] == b"ftyp":
        brands = {data[at : at + 4] for at in range(8, min(int.from_bytes(data[:4]), 256), 4)}
    if brands & {b"avif", b"avis"}:
        return decoders.Avif(data)
    if brands & _HEIC_BRANDS:
        from phototagger.media.heic import Heic

        return Heic(data)
    # Most RAW formats are TIFF files whose first picture is an icon.
    may_be_raw = named is Kind.RAW and (len(data) > _SMALLEST_RAW or data.startswith(_TIFF))
    if may_be_raw or b"crx " in brands or data.startswith(_RAW_ONLY) or _is_raw_tiff(data):
        from phototagger.media.raw import Raw

        return Raw(data)
    if data.startswith(_TIFF):
        return decoders.Tiff(data)
    raise UserError("The file is not an image in a format that can be read.")


def _is_raw_tiff(data: bytes) -> bool:
    if not data.startswith(_TIFF):
        return False
    tags = Tags(data)
    starts_with_icon = tags.get(Base.NewSubfileType) == 1 and tags.get(Base.SubIFDs)
    return bool(data[8:11] == b"CR\x02" or tags.get(Base.DNGVersion) or starts_with_icon)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Image.DecompressionBombError:
        raise UserError(f"The picture is over the limit of {MAX_PIXELS // 10**6} megapixels.") from None
    except MemoryError:
        raise UserError("There is not enough free memory for this picture.") from None
    except Exception as error:  # each decoder has its own exceptions for bad data, and documents few of them
        if isinstance(error, OSError) and error.strerror:
            raise UserError(f"The file cannot be read: {error.strerror}.") from error
        cause = describe(error).rstrip(".")
        if any(
            words in cause.lower() for words in ("truncated", "not enough image data", "end of file", "input/output")
        ):
            raise UserError(TRUNCATED) from error
        raise UserError(f"The picture is damaged, or coded in a way that cannot be read: {cause}.") from error
