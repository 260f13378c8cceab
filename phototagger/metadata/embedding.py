"""Puts XMP inside a copy of a JPEG, PNG or WebP file. The image data is not decoded and not changed."""

import hashlib
import struct
import zlib
from typing import NamedTuple

from phototagger.common.errors import UserError
from phototagger.metadata.keywords import KEYWORD_FIELDS
from phototagger.metadata.packet import Packet, qualified
from phototagger.metadata.reading import orientation_of
from phototagger.metadata.sidecars import MAX_SIDECAR_BYTES
from phototagger.metadata.tiff_blocks import exif_with_orientation, shifted_picture_index
from phototagger.metadata.writing import EXTENSION_POINTER, REGION_FIELDS, inherit_tags

_TAG_FIELDS = frozenset(map(qualified, (*REGION_FIELDS, *KEYWORD_FIELDS)))
# These describe the bytes of one file: where its video, depth map or gain map is.
_LAYOUT_NAMESPACES = ("{http://ns.google.com/photos/", "{http://ns.adobe.com/hdr-gain-map/")

_APP0, _APP1, _APP2, _START_OF_SCAN = b"\xff\xe0", b"\xff\xe1", b"\xff\xe2", b"\xff\xda"
_EXIF, _PICTURE_INDEX = b"Exif\0\0", b"MPF\0"
_XMP, _EXTENDED_XMP = b"http://ns.adobe.com/xap/1.0/\0", b"http://ns.adobe.com/xmp/extension/\0"
_XMP_BYTES = 65400  # of a packet in one segment, leaving room for the headers

_PNG, _PNG_XMP = b"\x89PNG\r\n\x1a\n", b"XML:com.adobe.xmp\0"
_WEBP_ALPHA, _WEBP_EXIF, _WEBP_XMP = 0x10, 0x08, 0x04

_OTHER_FORMATS = {
    b"ftypavi": "AVIF",
    b"ftypcrx": "camera RAW",
    b"ftyphe": "HEIC",
    b"ftypmif1": "HEIC",
    b"ftyp": "video",
    b"JXL ": "JPEG XL",
    b"\xff\x0a": "JPEG XL",
    b"GIF8": "GIF",
    b"II": "TIFF or camera RAW",
    b"MM": "TIFF or camera RAW",
    b"FUJI": "camera RAW",
    b"BM": "BMP",
}


class _Chunk(NamedTuple):
    kind: bytes
    data: bytes

    def holds(self, kind: bytes, header: bytes) -> bool:
        return self.kind == kind and self.data.startswith(header)


def with_xmp(image: bytes, xmp: bytes) -> bytes:
    """The image with `xmp` merged over its own XMP.

    An orientation in `xmp` also goes into the EXIF, where viewers look for it, so that the copy stands as the photo
    does beside its sidecar. Regions are in the stored frame and need no change for that.
    """
    packet = Packet(xmp)
    if image.startswith(b"\xff\xd8"):
        name, embed = "JPEG", _jpeg
    elif image.startswith(_PNG):
        name, embed = "PNG", _png
    elif image.startswith(b"RIFF") and image[8:12] == b"WEBP":
        name, embed = "WebP", _webp
    else:
        known = (name for sign, name in _OTHER_FORMATS.items() if image.startswith(sign) or image.startswith(sign, 4))
        raise UserError(f"Tags can be embedded in JPEG, PNG and WebP files, not in {next(known, 'other')} files.")
    try:
        return embed(image, packet, orientation_of(packet))
    except (struct.error, zlib.error, ValueError, IndexError) as error:
        raise UserError(f"The {name} file is damaged or incomplete, so tags cannot be embedded in it.") from error


def _absorb(packet: Packet, *contents: bytes) -> None:
    """Keeps what the image's own XMP has and the packet lacks, except tags that the packet has replaced."""
    own = Packet()
    for part in map(Packet.or_blank, contents):
        own.copy_from(part, part.sizes())
    inherit_tags(packet, own)
    present = packet.sizes().keys() | _TAG_FIELDS
    packet.copy_from(own, [tag for tag in own.sizes() if tag not in present or tag.startswith(_LAYOUT_NAMESPACES)])
    packet.discard(EXTENSION_POINTER)


def _jpeg(image: bytes, packet: Packet, orientation: int | None) -> bytes:
    segments, position, index_start = [], 2, 0
    while (marker := image[position : position + 2]) != _START_OF_SCAN:
        if marker == b"\xff\xff" or marker[0] != 0xFF:  # padding, which decoders skip too
            position = image.index(b"\xff", position + 1)
            continue
        end = position + 2 + struct.unpack_from(">H", image, position + 2)[0]
        segments.append(_Chunk(marker, image[position + 4 : end]))
        if segments[-1].holds(_APP2, _PICTURE_INDEX):
            index_start = position
        position = end

    main = [segment.data[len(_XMP) :] for segment in segments if segment.holds(_APP1, _XMP)]
    # After its header, a piece has the digest of the whole (32 bytes), its length (4) and the piece's offset (4).
    pieces = sorted(segment.data[len(_EXTENDED_XMP) :] for segment in segments if segment.holds(_APP1, _EXTENDED_XMP))
    digests = dict.fromkeys(piece[:32] for piece in pieces)
    _absorb(packet, *(b"".join(piece[40:] for piece in pieces if piece[:32] == each) for each in digests), *main)
    segments = [each for each in segments if not (each.holds(_APP1, _XMP) or each.holds(_APP1, _EXTENDED_XMP))]

    front = next((place for place, each in enumerate(segments) if each.kind != _APP0), len(segments))
    front = _turn(segments, front, _APP1, _EXIF, orientation)
    segments[front:front] = _xmp_segments(packet)

    encoded = [kind + struct.pack(">H", len(data) + 2) + data for kind, data in segments]
    growth = 2 + sum(map(len, encoded)) - position
    for place, segment in enumerate(segments):
        if segment.holds(_APP2, _PICTURE_INDEX):
            index_moved = 2 + sum(map(len, encoded[:place])) - index_start
            index = shifted_picture_index(segment.data[4:], growth, growth - index_moved)
            encoded[place] = encoded[place][:8] + index
    return b"".join([image[:2], *encoded, image[position:]])


def _xmp_segments(packet: Packet) -> list[_Chunk]:
    """What does not fit one segment goes into extended XMP: the tags last, since few programs read that."""
    sizes, moved = packet.sizes(), []
    whole = Packet(packet.to_bytes())
    for tag in sorted(sizes, key=lambda tag: (sizes[tag] < 1000, tag in _TAG_FIELDS, -sizes[tag])):
        if len(packet.to_embedded_bytes()) <= _XMP_BYTES - 200:  # the pointer to the extension needs room too
            break
        packet.discard_qualified(tag)
        moved.append(tag)
    pieces = []
    if moved:
        extension = Packet()
        extension.copy_from(whole, moved)
        content = extension.body()
        digest = hashlib.md5(content, usedforsecurity=False).hexdigest().upper()
        packet.set_text(EXTENSION_POINTER, digest)
        for offset in range(0, len(content), _XMP_BYTES):
            header = _EXTENDED_XMP + digest.encode() + struct.pack(">II", len(content), offset)
            pieces.append(_Chunk(_APP1, header + content[offset : offset + _XMP_BYTES]))
    return [_Chunk(_APP1, _XMP + packet.to_embedded_bytes()), *pieces]


def _png(image: bytes, packet: Packet, orientation: int | None) -> bytes:
    chunks: list[_Chunk] = []
    position = len(_PNG)
    while not chunks or chunks[-1].kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", image, position)
        chunks.append(_Chunk(kind, image[position + 8 : position + 8 + length]))
        position += 12 + length
    _absorb(packet, *(_png_text(chunk.data[len(_PNG_XMP) :]) for chunk in chunks if chunk.holds(b"iTXt", _PNG_XMP)))
    chunks = [chunk for chunk in chunks if not chunk.holds(b"iTXt", _PNG_XMP)]
    chunks.insert(1, _Chunk(b"iTXt", _PNG_XMP + bytes(4) + packet.to_embedded_bytes()))
    _turn(chunks, 1, b"eXIf", b"", orientation)
    encoded = (
        struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
        for kind, data in chunks
    )
    return b"".join([_PNG, *encoded, image[position:]])


def _png_text(fields: bytes) -> bytes:
    _language, _keyword, text = fields[2:].split(b"\0", 2)
    return zlib.decompressobj().decompress(text, MAX_SIDECAR_BYTES) if fields[0] else text


def _webp(image: bytes, packet: Packet, orientation: int | None) -> bytes:
    chunks, position, end = [], 12, 8 + struct.unpack_from("<I", image, 4)[0]
    if end > len(image):
        raise ValueError("shorter than its header says")
    while position < end:
        kind, length = struct.unpack_from("<4sI", image, position)
        chunks.append(_Chunk(kind, image[position + 8 : position + 8 + length]))
        position += 8 + length + length % 2
    header = chunks.pop(0).data if chunks[0].kind == b"VP8X" else _webp_header(chunks[0])
    _absorb(packet, *(chunk.data for chunk in chunks if chunk.kind == b"XMP "))
    chunks = [chunk for chunk in chunks if chunk.kind != b"XMP "]
    _turn(chunks, len(chunks), b"EXIF", b"", orientation)
    flags = header[0] | _WEBP_XMP | (_WEBP_EXIF if any(chunk.kind == b"EXIF" for chunk in chunks) else 0)
    chunks = [_Chunk(b"VP8X", bytes([flags]) + header[1:]), *chunks, _Chunk(b"XMP ", packet.to_embedded_bytes())]
    body = b"".join(struct.pack("<4sI", kind, len(data)) + data + bytes(len(data) % 2) for kind, data in chunks)
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WEBP" + body + image[end:]


def _webp_header(picture: _Chunk) -> bytes:
    """The VP8X header that a simple WebP file needs before it can hold metadata."""
    if picture.kind == b"VP8L":
        (bits,) = struct.unpack_from("<I", picture.data, 1)
        width, height, has_alpha = (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1, bits >> 28 & 1
    else:
        width, height = (side & 0x3FFF for side in struct.unpack_from("<HH", picture.data, 6))
        has_alpha = 0
    return struct.pack("<I", _WEBP_ALPHA * has_alpha) + b"".join(struct.pack("<I", n - 1)[:3] for n in (width, height))


def _turn(chunks: list[_Chunk], front: int, kind: bytes, header: bytes, orientation: int | None) -> int:
    """Sets the EXIF orientation, adding a chunk at `front` if there is none. Returns the place after the EXIF."""
    for place, chunk in enumerate(chunks):
        if chunk.holds(kind, header):
            if orientation:
                start = len(_EXIF) if chunk.data.startswith(_EXIF) else 0
                chunks[place] = _Chunk(
                    kind, chunk.data[:start] + exif_with_orientation(chunk.data[start:], orientation)
                )
            return place + 1
    if orientation is None or orientation == 1:
        return front
    chunks.insert(front, _Chunk(kind, header + exif_with_orientation(None, orientation)))
    return front + 1
