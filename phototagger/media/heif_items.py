"""The items of a HEIF or AVIF file (ISO/IEC 23008-12): their bytes, turns and colour codes."""

import io
import struct
from collections.abc import Iterator

from phototagger.media.colour import ColourCodes
from phototagger.media.containers import boxes, exif_of_box, span
from phototagger.media.orientation import orientation_of


class _Fields(io.BytesIO):
    """The big-endian numbers in a box that starts with a version and flags."""

    def __init__(self, content: memoryview) -> None:
        super().__init__(content)
        self.version, self.flags = self.number(1), self.number(3)

    def number(self, length: int) -> int:
        field = self.read(length)
        if len(field) < length:
            raise ValueError("its table of items is cut short")
        return int.from_bytes(field)

    def wide_from(self, version: int) -> int:
        return self.number(4 if self.version >= version else 2)


class HeifItems:
    def __init__(self, data: bytes) -> None:
        self._data = data
        meta = next((content for kind, content in boxes(data) if kind == b"meta"), memoryview(b""))
        self._meta = dict(boxes(meta[4:]))
        if not self._meta.keys() >= {b"pitm", b"iloc", b"iprp"}:
            raise ValueError("it holds no still picture")
        self._primary = _Fields(self._meta[b"pitm"]).wide_from(1)
        self._properties = dict(self._read_properties())
        self._extents = dict(self._read_extents())
        self._tiles = self._read_tiles() or [self._primary]

    def parts(self) -> list[memoryview]:
        """The coded data of the main picture."""
        return [extent for tile in self._tiles for extent in self._extents[tile]]

    def exif(self) -> bytes | None:
        table = self._meta[b"iinf"]
        for _, entry in boxes(table[8 if table[0] else 6 :]):
            fields = _Fields(entry)
            item, _protection, kind = fields.wide_from(3), fields.number(2), fields.read(4)
            if kind == b"Exif":
                return exif_of_box(b"".join(self._extents[item]))
        return None

    def orientation(self) -> int | None:
        """What `irot` and `imir` add up to, or None where the file has neither."""
        steps = [step for step in self._properties[self._primary] if step[0] in (b"irot", b"imir")]
        turns, mirrored = 0, False
        for kind, content in steps:
            if kind == b"irot":
                turns += content[0]
            else:  # a mirror reverses the turns before it; top to bottom is left to right and a half turn
                turns, mirrored = (0 if content[0] & 1 else 2) - turns, not mirrored
        return orientation_of(turns, mirrored) if steps else None

    def colour_codes(self) -> ColourCodes | None:
        nclx = self._nclx()
        return ColourCodes(*nclx[:2]) if nclx else None

    def yuv_coding(self) -> tuple[int, int] | None:
        """The matrix and the range, as FFmpeg numbers them. They override those in the coded data."""
        nclx = self._nclx()
        return (nclx[2], 2 if nclx[3] & 0x80 else 1) if nclx else None

    def grid_configuration(self) -> bytes | None:
        """The HEVC parameters of a picture that is an uncropped grid of like tiles."""
        tiles = [dict(self._properties.get(tile, ())) for tile in self._tiles]
        configurations = {bytes(tile.get(b"hvcC", b"")) for tile in tiles}
        is_plain = b"clap" not in dict(self._properties[self._primary]) and not any(
            tile.keys() & {b"clap", b"irot", b"imir"} for tile in tiles
        )
        return configurations.pop() if len(tiles) > 1 and len(configurations) == 1 and is_plain else None

    def _nclx(self) -> tuple[int, ...] | None:
        for item in (self._primary, self._tiles[0]):
            for kind, content in self._properties.get(item, ()):
                if kind == b"colr" and bytes(content[:4]) == b"nclx":
                    return struct.unpack_from(">HHHB", content, 4)
        return None

    def _read_properties(self) -> Iterator[tuple[int, list[tuple[bytes, memoryview]]]]:
        groups = list(boxes(self._meta[b"iprp"]))
        listed = list(boxes(dict(groups)[b"ipco"]))
        for fields in (_Fields(content) for kind, content in groups if kind == b"ipma"):
            length, mask = (2, 0x7FFF) if fields.flags & 1 else (1, 0x7F)
            for _ in range(fields.number(4)):
                item = fields.wide_from(1)
                places = [fields.number(length) & mask for _ in range(fields.number(1))]
                yield item, [listed[place - 1] for place in places if place]

    def _read_extents(self) -> Iterator[tuple[int, list[memoryview]]]:
        fields = _Fields(self._meta[b"iloc"])
        offset_size, length_size = divmod(fields.number(1), 16)
        base_size, index_size = divmod(fields.number(1), 16)
        for _ in range(fields.wide_from(2)):
            item = fields.wide_from(2)
            store = self._meta[b"idat"] if fields.version and fields.number(2) & 15 == 1 else self._data
            fields.number(2)  # the data reference: always this file
            base, extents = fields.number(base_size), []
            for _ in range(fields.number(2)):
                fields.number(index_size if fields.version else 0)
                start = base + fields.number(offset_size)
                extents.append(span(store, start, fields.number(length_size) or len(store) - start))
            yield item, extents

    def _read_tiles(self) -> list[int]:
        if references := self._meta.get(b"iref"):
            length = 4 if references[0] else 2
            for kind, content in boxes(references[4:]):
                if kind == b"dimg" and int.from_bytes(content[:length]) == self._primary:
                    return [int.from_bytes(content[at : at + length]) for at in range(length + 2, len(content), length)]
        return []
