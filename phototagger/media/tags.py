"""The few EXIF, IPTC and XMP values that describe a photo. A damaged value reads as a missing one."""

import contextlib
import io
import re
import struct
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from PIL import Image, TiffTags
from PIL.ExifTags import IFD, Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from phototagger.common.picture import Embedded
from phototagger.media.orientation import valid_orientation

_DATE = re.compile(r"\s*(\d{4})[:/.-](\d\d)(?:[:/.-](\d\d)(?:[ T](\d\d)[:.](\d\d)(?:[:.](\d\d))?)?)?")
_UNSET_CLOCKS = {datetime(year, 1, 1) for year in (1904, 1970, 1980, 2000)}
_FIRST_PHOTOGRAPH = datetime(1826, 1, 1)
_IPTC_TITLE, _IPTC_KEYWORDS, _IPTC_CREATOR, _IPTC_COPYRIGHT, _IPTC_CAPTION = 5, 25, 80, 116, 120
_DAMAGED = (OSError, SyntaxError, ValueError, TypeError, OverflowError, struct.error)


class Tags:
    def __init__(
        self, exif: bytes | None = None, xmp: bytes | None = None, iptc: bytes | None = None, details: bytes = b""
    ) -> None:
        """`exif` is a TIFF structure: an EXIF block, or a whole TIFF or RAW file, which holds the other two as well.

        `details` is the EXIF directory as a TIFF structure of its own, where a format stores it apart.
        """
        self._main = Image.Exif()
        self._details: dict[int, Any] = {}
        with contextlib.suppress(*_DAMAGED):
            self._main.load(exif or b"")
            apart = Image.Exif()
            apart.load(details)
            self._details = dict(apart) or self._main.get_ifd(IFD.Exif)
        self._xmp = (xmp or self._bytes(Base.XMLPacket)).rstrip(b"\0")
        self._iptc = _iptc_records(iptc or (_iptc_in_tiff(exif) if exif and Base.IPTCNAA in self._main else b""))

    def get(self, tag: int) -> Any:
        with contextlib.suppress(*_DAMAGED):
            return self._details[tag] if tag in self._details else self._main.get(tag)
        return None

    def orientation(self) -> int:
        in_xmp = self._xmp_text(b"Orientation")
        from_xmp = valid_orientation(int(in_xmp)) if re.fullmatch("[1-8]", in_xmp) else None
        return valid_orientation(self.get(Base.Orientation)) or from_xmp or 1

    def taken(self) -> datetime | None:
        return (
            parse_date(self._text(Base.DateTimeOriginal))
            or parse_date(self._xmp_text(b"DateTimeOriginal"))
            or parse_date(self._xmp_text(b"DateCreated"))
            or parse_date(self._text(Base.DateTimeDigitized))
            or parse_date(self._xmp_text(b"CreateDate"))
        )

    def camera(self) -> str | None:
        return camera_name(self._text(Base.Make), self._text(Base.Model))

    def embedded(self) -> Embedded:
        def first(record: int, exif_text: str) -> str | None:
            return next(iter(self._iptc[record]), exif_text) or None

        def listed(text: str) -> list[str]:
            return [part.strip() for part in text.split(";") if part.strip()]

        return Embedded(
            xmp=self._xmp or None,
            title=first(_IPTC_TITLE, self._windows_text(Base.XPTitle)),
            caption=first(_IPTC_CAPTION, self._text(Base.ImageDescription) or self._windows_text(Base.XPComment)),
            keywords=tuple(dict.fromkeys(self._iptc[_IPTC_KEYWORDS] + listed(self._windows_text(Base.XPKeywords)))),
            creators=tuple(
                self._iptc[_IPTC_CREATOR] or listed(self._text(Base.Artist) or self._windows_text(Base.XPAuthor))
            ),
            copyright=first(_IPTC_COPYRIGHT, self._text(Base.Copyright)),
        )

    def _bytes(self, tag: int) -> bytes:
        value = self.get(tag)
        if isinstance(value, str):  # Pillow reads every text as Latin-1
            return value.encode("latin-1", "replace")
        return value if isinstance(value, bytes) else b""

    def _text(self, tag: int) -> str:
        return _decoded(self._bytes(tag))

    def _windows_text(self, tag: int) -> str:
        return _printable(self._bytes(tag).decode("utf-16-le", "ignore"))

    def _xmp_text(self, name: bytes) -> str:
        """A simple property, as an attribute or an element. Parsing the packet is left to `metadata`."""
        prefixes = rb"(?:exif|tiff|xmp|xap|photoshop):"
        found = name in self._xmp and re.search(prefixes + name + rb"""(?:\s*=\s*["']|>)([^"'<]*)""", self._xmp)
        return found[1].decode("ascii", "replace").strip() if found else ""


def parse_date(text: str) -> datetime | None:
    """The local time that an EXIF or ISO 8601 date states, unless it is junk."""
    if found := _DATE.match(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
        with contextlib.suppress(ValueError):
            return plausible(datetime(year, month, day if found[3] else 1, hour, minute, second))
    return None


def plausible(moment: datetime) -> datetime | None:
    in_range = _FIRST_PHOTOGRAPH <= moment <= datetime.now() + timedelta(days=366)
    return moment if in_range and moment not in _UNSET_CLOCKS else None


def camera_name(make: str, model: str) -> str | None:
    """Most makers repeat their name in the model: NIKON CORPORATION, NIKON D750."""
    brand = make.partition(" ")[0]
    return (model if brand.lower() in model.lower() else f"{make} {model}".strip()) or None


def _iptc_in_tiff(tiff: bytes) -> bytes:
    """Photoshop declares these bytes as numbers, so they must be read undecoded."""
    with contextlib.suppress(*_DAMAGED, KeyError):
        directory, file = ImageFileDirectory_v2(tiff[:8]), io.BytesIO(tiff)
        file.seek(directory.next)
        directory.load(file)
        directory.tagtype[Base.IPTCNAA] = TiffTags.UNDEFINED
        return bytes(directory[Base.IPTCNAA])
    return b""


def _iptc_records(data: bytes) -> defaultdict[int, list[str]]:
    records = defaultdict(list)
    at = 0
    while data[at : at + 1] == b"\x1c" and at + 5 <= len(data):
        section, number, length = struct.unpack_from(">BBH", data, at + 1)
        at += 5 + length
        if section == 2 and (text := _decoded(data[at - length : at])):
            records[number].append(text)
    return records


def _decoded(text: bytes) -> str:
    """Neither EXIF nor IPTC states its encoding reliably; this is the Metadata Working Group's rule for reading."""
    try:
        return _printable(text.decode())
    except UnicodeDecodeError:
        return _printable(text.decode("cp1252", "replace"))


def _printable(text: str) -> str:
    return re.sub("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", text.partition("\0")[0]).strip()
