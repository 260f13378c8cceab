"""What `media` learns about a file and `metadata` needs to know."""

from typing import NamedTuple


class Frame(NamedTuple):
    """The full size in pixels as stored, and the EXIF orientation (1 to 8) that turns them upright."""

    width: int
    height: int
    orientation: int = 1

    @property
    def upright_size(self) -> tuple[int, int]:
        return (self.height, self.width) if self.orientation >= 5 else (self.width, self.height)


class Embedded(NamedTuple):
    """Metadata inside a photo: its XMP packet, and the EXIF and IPTC texts that a new sidecar must not hide."""

    xmp: bytes | None = None
    title: str | None = None
    caption: str | None = None
    keywords: tuple[str, ...] = ()
    creators: tuple[str, ...] = ()
    copyright: str | None = None
