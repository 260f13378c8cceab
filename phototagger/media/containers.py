"""Where the image data lies in each kind of file, apart from the metadata that other programs edit."""

import struct
from collections.abc import Iterable, Iterator

import numpy as np
import xxhash

from phototagger.common.errors import UserError

TRUNCATED = "The file is truncated: it ends before the picture does."


def content_key(parts: Iterable[bytes | memoryview]) -> bytes:
    digest = xxhash.xxh3_128()
    for part in parts:
        digest.update(part)
    return digest.digest()


def span(data: bytes | memoryview, start: int, length: int) -> memoryview:
    if start + length > len(data):
        raise UserError(TRUNCATED)
    return memoryview(data)[start : start + length]


def jpeg_parts(data: bytes) -> Iterator[memoryview]:
    """The tables and scans of the first picture. A motion photo's clip and an MPO's other views follow its end."""
    at = 2
    while (at := data.find(b"\xff", at)) >= 0:
        marker, length = struct.unpack(">BH", span(data, at + 1, 3))
        if marker == 0xDA:
            yield memoryview(data)[at : _end_of_jpeg(data, at)]
            return
        if marker in (0x00, 0xFF):  # padding between segments
            at += 1
            continue
        if marker < 0xE0:
            yield span(data, at, 2 + length)
        at += 2 + length
    raise UserError(TRUNCATED)


def _end_of_jpeg(data: bytes, start: int) -> int:
    """Comparing 16-bit words at both alignments is several times faster than `bytes.find`."""
    end = len(data)
    for offset in (start, start + 1):
        is_end = np.frombuffer(data, "<u2", (end - offset) // 2, offset) == 0xD9FF
        if is_end.any():
            end = offset + 2 * int(is_end.argmax()) + 2
    return end


def png_parts(data: bytes) -> Iterator[memoryview]:
    at = 8
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IEND":
            return
        if kind in (b"IHDR", b"PLTE", b"IDAT"):
            yield span(data, at + 8, length)
        at += 12 + length


def webp_parts(data: bytes) -> Iterator[memoryview]:
    riff = span(data, 0, 8 + int.from_bytes(data[4:8], "little"))
    at = 12
    while at + 8 <= len(riff):
        kind, length = struct.unpack_from("<4sI", riff, at)
        if kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            yield span(riff, at + 8, length)
        at += 8 + length + length % 2


def boxes(data: bytes | memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """The type and content of each ISO base media box, as HEIF, AVIF and JPEG XL use them."""
    at = 0
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        header = 16 if length == 1 else 8
        length = int.from_bytes(span(data, at + 8, 8)) if length == 1 else length or len(data) - at
        if length < header:
            raise ValueError("a box is shorter than its header")
        yield kind, span(data, at + header, length - header)
        at += length


def exif_of_box(content: bytes) -> bytes:
    """The TIFF structure follows a number that says how far on it starts."""
    return content[4 + int.from_bytes(content[:4]) :]
