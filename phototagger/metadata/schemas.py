"""How MWG, Microsoft, ACDSee and IPTC each spell a face region."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from phototagger.common.box import Box
from phototagger.common.picture import Frame
from phototagger.metadata.packet import Packet, Struct
from phototagger.metadata.regions import Region, to_stored, to_upright, usable_box, usable_name

PEOPLE = "Iptc4xmpExt:PersonInImage"

# On the Microsoft regions that this program writes. Programs that edit only the MWG list leave these behind,
# and the mark tells such a remnant from a name that was added in Windows.
_COPY_MARK = "phototagger:CopyOfMWG"
_DIGITS = 6


class Schema(Enum):
    """In order of authority: the top-level property, the list in it, and a region's name field."""

    MWG = ("mwg-rs:Regions", "mwg-rs:RegionList", "mwg-rs:Name")
    MICROSOFT = ("MP:RegionInfo", "MPRI:Regions", "MPReg:PersonDisplayName")
    ACDSEE = ("acdsee-rs:Regions", "acdsee-rs:RegionList", "acdsee-rs:Name")
    IPTC = ("Iptc4xmpExt:ImageRegion", "", PEOPLE)

    def __init__(self, top: str, listing: str, name_field: str) -> None:
        self.top, self.listing, self.name_field = top, listing, name_field

    def nodes(self, packet: Packet) -> list[Struct]:
        if self is Schema.IPTC:  # most of its regions are crops and objects
            return [node for node in packet.structs(self.top) if node.has(PEOPLE)]
        root = packet.struct(self.top)
        return root.structs(self.listing) if root else []

    def is_in(self, packet: Packet) -> bool:
        return bool(self.nodes(packet)) if self is Schema.IPTC else packet.has(self.top)


@dataclass(eq=False)
class Entry:
    """One face or person in one schema's list. The box is upright."""

    schema: Schema
    node: Struct
    name: str | None
    box: Box | None

    @property
    def region(self) -> Region:
        return Region(self.name, self.box)

    @property
    def is_copy(self) -> bool:
        return self.schema is Schema.MICROSOFT and self.node.has(_COPY_MARK)

    def remove(self) -> None:
        if self.schema is Schema.IPTC:  # the region may also be a crop, or name others
            self.node.remove_texts(PEOPLE, lambda text: usable_name(text) == self.name)
        else:
            self.node.remove()


def is_listed(packet: Packet) -> bool:
    return any(schema.is_in(packet) for schema in Schema)


def entries(packet: Packet, schema: Schema, frame: Frame) -> Iterator[Entry]:
    """The faces and people of one schema. Pets, focus points and areas out of range are left out."""
    found = {Schema.MWG: _mwg, Schema.MICROSOFT: _microsoft, Schema.ACDSEE: _acdsee, Schema.IPTC: _iptc}[schema]
    for node, text, stored in found(packet, frame):
        name = usable_name(text)
        if stored is None:
            if name:
                yield Entry(schema, node, name, None)
        elif box := usable_box(stored):
            yield Entry(schema, node, name, to_upright(box, frame.orientation))


def ensure_mwg_list(packet: Packet, frame: Frame) -> None:
    root = packet.ensure_struct(Schema.MWG.top)
    if not all(side > 0 for side in _applied_size(packet)):
        size = root.ensure_struct("mwg-rs:AppliedToDimensions")
        for field, value in (("w", frame.width), ("h", frame.height), ("unit", "pixel")):
            size.set_text(f"stDim:{field}", str(value))
    root.ensure_list(Schema.MWG.listing)


def write_face(packet: Packet, schema: Schema, node: Struct | None, name: str, box: Box, frame: Frame) -> None:
    """Puts the name and box in an MWG or Microsoft region, a new one if `node` is None."""
    node = node or packet.ensure_struct(schema.top).add_struct(schema.listing)
    left, top, width, height = (round(value, _DIGITS) for value in to_stored(box, frame.orientation))
    stored = Box(max(0.0, left), max(0.0, top), max(width, 10**-_DIGITS), max(height, 10**-_DIGITS))
    node.set_text(schema.name_field, name)
    if schema is Schema.MICROSOFT:
        node.set_text("MPReg:Rectangle", ", ".join(map(_decimal, stored)))
        node.set_text(_COPY_MARK, "True")
        return
    node.set_text("mwg-rs:Type", "Face")
    area = node.ensure_struct("mwg-rs:Area")
    for field, value in zip("xywh", (*stored.centre, stored.width, stored.height), strict=True):
        area.set_text(f"stArea:{field}", _decimal(min(value, 1.0)))
    area.set_text("stArea:unit", "normalized")


_Found = Iterator[tuple[Struct, str | None, Box | None]]  # a node, its name and its box in the stored frame


def _mwg(packet: Packet, frame: Frame) -> _Found:
    width, height = _applied_size(packet)
    # A camera's unnamed faces are stale once the pixels have been turned. Lightroom states the upright size,
    # so the shape proves a turn only where the stored and the upright shape are the same.
    was_turned = frame.orientation < 5 and (width - height) * (frame.width - frame.height) < 0
    for node in Schema.MWG.nodes(packet):
        name, area = node.text(Schema.MWG.name_field), node.struct("mwg-rs:Area")
        kind = _word(node, "mwg-rs:Type")
        if (kind == "face" or (name and not kind)) and (name or not was_turned):
            box = _centred(area, "stArea") if area else None
            if area and box and _word(area, "stArea:unit") == "pixel":
                box = _in_fractions(box, *((width, height) if width > 0 and height > 0 else frame[:2]))
            yield node, name, box


def _microsoft(packet: Packet, frame: Frame) -> _Found:
    for node in Schema.MICROSOFT.nodes(packet):
        name, rectangle = node.text(Schema.MICROSOFT.name_field), node.text("MPReg:Rectangle")
        if rectangle is None:
            yield node, name, None
        elif len(parts := rectangle.split(",")) == 4:
            yield node, name, Box(*map(_number, parts))


def _acdsee(packet: Packet, frame: Frame) -> _Found:
    for node in Schema.ACDSEE.nodes(packet):
        if _word(node, "acdsee-rs:Type") == "face" and (area := node.struct("acdsee-rs:DLYArea")):
            confirmed = _word(node, "acdsee-rs:NameAssignType") == "manual"
            yield node, node.text(Schema.ACDSEE.name_field) if confirmed else None, _centred(area, "acdsee-stArea")


def _iptc(packet: Packet, frame: Frame) -> _Found:
    for node in Schema.IPTC.nodes(packet):
        names, boundary, box = node.texts(PEOPLE), node.struct("Iptc4xmpExt:RegionBoundary"), None
        if boundary and len(names) == 1 and _word(boundary, "Iptc4xmpExt:rbShape") == "rectangle":
            box = Box(*(_number(boundary.text(f"Iptc4xmpExt:rb{field}")) for field in "XYWH"))
            if _word(boundary, "Iptc4xmpExt:rbUnit") == "pixel":
                box = _in_fractions(box, frame.width, frame.height)
        for name in names:
            yield node, name, box


def _applied_size(packet: Packet) -> tuple[float, float]:
    root = packet.struct(Schema.MWG.top)
    size = root.struct("mwg-rs:AppliedToDimensions") if root else None
    return (_number(size.text("stDim:w")), _number(size.text("stDim:h"))) if size else (math.nan, math.nan)


def _centred(area: Struct, prefix: str) -> Box:
    x, y, width, height = (_number(area.text(f"{prefix}:{field}")) for field in "xywh")
    return Box(x - width / 2, y - height / 2, width, height)


def _in_fractions(box: Box, width: float, height: float) -> Box:
    return Box(box.left / width, box.top / height, box.width / width, box.height / height)


def _word(node: Struct, field: str) -> str:
    return (node.text(field) or "").strip().lower()


def _number(text: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        return math.nan


def _decimal(value: float) -> str:
    """Never in exponent form. The extra digit makes a centre exact."""
    return f"{value:.{_DIGITS + 1}f}".rstrip("0").rstrip(".")
