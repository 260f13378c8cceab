"""Edits to the two TIFF structures in an image's header that leave every other byte where it is.

Writing them out afresh would break the makers' notes, which hold offsets of their own.
"""

import struct

_ORIENTATION, _PICTURE_ENTRIES = 0x0112, 0xB002
_SHORT = 3
_EMPTY = b"MM\0*" + struct.pack(">IHI", 8, 0, 0)


def exif_with_orientation(exif: bytes | None, orientation: int) -> bytes:
    exif = exif or _EMPTY
    order, fields, end = _first_directory(exif)
    field = struct.pack(f"{order}HHIHH", _ORIENTATION, _SHORT, 1, orientation, 0)
    if start := fields.get(_ORIENTATION):
        return exif[:start] + field + exif[start + 12 :]
    if orientation == 1:
        return exif
    # The directory cannot grow in place, so a longer one goes at the end.
    records = {tag: exif[start : start + 12] for tag, start in fields.items()} | {_ORIENTATION: field}
    directory = struct.pack(f"{order}H", len(records)) + b"".join(records[tag] for tag in sorted(records))
    padded = exif + bytes(len(exif) % 2)
    return padded[:4] + struct.pack(f"{order}I", len(padded)) + padded[8:] + directory + exif[end : end + 4]


def shifted_picture_index(index: bytes, growth: int, shift: int) -> bytes:
    """A JPEG's multi-picture index after its first picture grew and the others moved away from the index."""
    order, fields, _ = _first_directory(index)
    if _PICTURE_ENTRIES not in fields:
        return index
    length, first = struct.unpack_from(f"{order}II", index, fields[_PICTURE_ENTRIES] + 4)
    shifted = bytearray(index)
    for entry in range(first, first + length, 16):
        size, offset = struct.unpack_from(f"{order}II", index, entry + 4)
        if size:
            values = (size, offset + shift) if offset else (size + growth, 0)
            struct.pack_into(f"{order}II", shifted, entry + 4, *values)
    return bytes(shifted)


def _first_directory(block: bytes) -> tuple[str, dict[int, int], int]:
    """The byte order, where each tag's record starts, and where the records end."""
    order = "<" if block.startswith(b"II") else ">"
    (start,) = struct.unpack_from(f"{order}I", block, 4)
    (count,) = struct.unpack_from(f"{order}H", block, start)
    end = start + 2 + 12 * count
    return order, {struct.unpack_from(f"{order}H", block, at)[0]: at for at in range(start + 2, end, 12)}, end
