"""One decoder for each photo format that Pillow reads. Its plugins are named one by one, so no other is ever tried."""

import io
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable

from PIL import Image
from PIL.ExifTags import Base

from phototagger.common.arrays import Pixels
from phototagger.common.picture import Frame
from phototagger.media import containers
from phototagger.media.colour import ColourCodes, eight_bit, srgb_pixels
from phototagger.media.heif_items import HeifItems
from phototagger.media.limits import MAX_PIXELS, check_pixels
from phototagger.media.orientation import valid_orientation
from phototagger.media.tags import Tags

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd EXIF, which is common and harmless


class Decoder(ABC):
    tags: Tags
    frame: Frame

    @abstractmethod
    def parts(self) -> Iterable[bytes | memoryview]:
        """Bytes that stand for the picture, and that no edit of the metadata changes."""

    @abstractmethod
    def decode(self, side: int) -> tuple[Pixels, int]:
        """sRGB with a long side of at least `side`, if there is that much, and the orientation already applied."""


def reduced_pixels(image: Image.Image, side: int, codes: ColourCodes | None = None, bits: int = 16) -> Pixels:
    """Shrinks before converting colours, so that a huge picture is in memory only once."""
    profile = image.info.get("icc_profile")
    image = eight_bit(image, bits)
    if (factor := max(image.size) // side) > 1:
        width, height = image.size
        small = Image.new(image.mode, (-(-width // factor), -(-height // factor)))
        rows = 64 * factor  # in bands, since Pillow copies whatever it reduces if that has alpha
        for top in range(0, height, rows):
            small.paste(image.crop((0, top, width, min(top + rows, height))).reduce(factor), (0, top // factor))
        image = small
    return srgb_pixels(image, profile if isinstance(profile, bytes) else None, codes)


class PillowDecoder(Decoder):
    """Decodes the picture whole, and keeps it for a second, sharper call."""

    _applied = 1  # the orientation by which the decoder turns the pixels, and the size that it reports
    _bits = 16
    _codes: ColourCodes | None = None

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._image = self._open()
        self._check_size()
        self.tags = self._read_tags()
        self.frame = Frame(*Frame(*self._image.size, self._applied).upright_size, self._orientation())

    @abstractmethod
    def _open(self) -> Image.Image: ...

    def _check_size(self) -> None:
        check_pixels(self._image.size)

    def _read_tags(self) -> Tags:
        info = self._image.info
        return Tags(info.get("exif"), info.get("xmp"), info.get("photoshop", {}).get(0x0404))

    def _orientation(self) -> int:
        return self.tags.orientation()

    def parts(self) -> Iterable[bytes | memoryview]:
        return repr(self._image.size).encode(), bytes(self._image.getpalette() or ()), self._image.tobytes()

    def decode(self, side: int) -> tuple[Pixels, int]:
        self._image.load()
        return reduced_pixels(self._image, side, self._codes, self._bits), self._applied


class Png(PillowDecoder):
    def _open(self) -> Image.Image:
        from PIL.PngImagePlugin import PngImageFile

        self._parts = list(containers.png_parts(self._data))
        return PngImageFile(io.BytesIO(self._data))

    def _read_tags(self) -> Tags:
        self._image.load()  # metadata may follow the pixels
        info = self._image.info
        iptc = self._raw_profile("iptc")
        return Tags(
            info.get("exif") or self._raw_profile("exif") or self._raw_profile("APP1"),
            info.get("xmp") or self._raw_profile("xmp"),
            iptc[max(iptc.find(b"\x1c\x02"), 0) :],
        )

    def _raw_profile(self, name: str) -> bytes:
        """ImageMagick and Exiv2 store metadata as a text of hexadecimal digits, after a name and a length."""
        try:
            return bytes.fromhex("".join(self._image.info.get(f"Raw profile type {name}", "").split("\n")[3:]))
        except ValueError:
            return b""

    def parts(self) -> Iterable[memoryview]:
        return self._parts


class WebP(PillowDecoder):
    def _open(self) -> Image.Image:
        from PIL.WebPImagePlugin import WebPImageFile

        self._parts = list(containers.webp_parts(self._data))
        return WebPImageFile(io.BytesIO(self._data))

    def parts(self) -> Iterable[memoryview]:
        return self._parts


class Gif(PillowDecoder):
    def _open(self) -> Image.Image:
        from PIL.GifImagePlugin import GifImageFile

        return GifImageFile(io.BytesIO(self._data))

    def _read_tags(self) -> Tags:
        # The packet is stored as it is, and its text ends where a trailer of 1, 255, 254 and so on starts.
        return Tags(xmp=self._data.partition(b"\x21\xff\x0bXMP DataXMP")[2].partition(b"\x01\xff")[0])


class Bmp(PillowDecoder):
    def _open(self) -> Image.Image:
        from PIL.BmpImagePlugin import BmpImageFile

        return BmpImageFile(io.BytesIO(self._data))


class Tiff(PillowDecoder):
    def _open(self) -> Image.Image:
        from PIL.TiffImagePlugin import TiffImageFile

        image = TiffImageFile(io.BytesIO(self._data))
        directory = image.tag_v2
        starts = directory.get(Base.StripOffsets) or directory[Base.TileOffsets]
        lengths = directory.get(Base.StripByteCounts) or directory[Base.TileByteCounts]
        self._parts = [containers.span(self._data, *extent) for extent in zip(starts, lengths, strict=False)]
        self._bits = directory.get(Base.BitsPerSample, (1,))[0]
        # Pillow turns a TIFF by itself. It is told which orientation, since it would otherwise look in the XMP too.
        self._applied = valid_orientation(directory.get(Base.Orientation)) or 1
        image.getexif()[Base.Orientation] = self._applied
        return image

    def _read_tags(self) -> Tags:
        return Tags(self._data)

    def parts(self) -> Iterable[memoryview]:
        return self._parts


class Avif(PillowDecoder):
    def _open(self) -> Image.Image:
        from PIL import AvifImagePlugin

        AvifImagePlugin.DEFAULT_MAX_THREADS = 1
        self._items = HeifItems(self._data)
        self._codes = self._items.colour_codes()
        return AvifImagePlugin.AvifImageFile(io.BytesIO(self._data))

    def _read_tags(self) -> Tags:
        return Tags(self._items.exif(), self._image.info.get("xmp"))  # Pillow rewrites the EXIF, losing accents

    def _orientation(self) -> int:
        return self._items.orientation() or 1

    def parts(self) -> Iterable[memoryview]:
        return self._items.parts()
