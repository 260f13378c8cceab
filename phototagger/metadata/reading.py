"""The faces in an XMP packet, each once, however many schemas list it."""

from dataclasses import dataclass
from typing import NamedTuple

from phototagger.common.box import Box, pair_boxes
from phototagger.common.errors import UserError
from phototagger.common.names import name_key
from phototagger.common.picture import Frame
from phototagger.metadata.packet import Packet
from phototagger.metadata.regions import FaceTags, Region, usable_name
from phototagger.metadata.schemas import PEOPLE, Entry, Schema, entries, is_listed

MAX_REGIONS = 2000  # in one list; matching the lists to each other takes the square of this


@dataclass(eq=False)
class Face:
    """A face, and its entries in the schemas' lists."""

    name: str | None
    box: Box
    entries: list[Entry]

    @property
    def region(self) -> Region:
        return Region(self.name, self.box)


class Survey(NamedTuple):
    faces: list[Face]
    people: list[str]  # named without a box, and on no face
    boxless: list[Entry]
    overruled: list[Entry]  # another name for a face that a schema of more authority has named
    copies: list[Entry]  # this program's Microsoft copies of MWG regions, which say nothing of their own


def read_orientation(xmp: bytes) -> int | None:
    """The packet's tiff:Orientation, if it states a valid one."""
    return orientation_of(Packet(xmp))


def orientation_of(packet: Packet) -> int | None:
    text = (packet.text("tiff:Orientation") or "").strip()
    return int(text) if len(text) == 1 and text in "12345678" else None


def read_tags(xmp: bytes, frame: Frame) -> FaceTags:
    """The faces with upright boxes, then the people without one. A UserError if the XMP does not parse."""
    packet = Packet(xmp)
    found = survey(packet, frame)
    regions = [face.region for face in found.faces] + [Region(name, None) for name in found.people]
    return FaceTags(tuple(regions), is_listed(packet))


def survey(packet: Packet, frame: Frame) -> Survey:
    found = Survey([], [], [], [], [])
    has_mwg = Schema.MWG.is_in(packet)
    for schema in Schema:
        listed = list(entries(packet, schema, frame))
        if len(listed) > MAX_REGIONS:
            raise UserError(f"The XMP lists {len(listed)} faces; the limit is {MAX_REGIONS}.")
        boxed = []
        for entry in listed:
            if has_mwg and entry.is_copy:
                found.copies.append(entry)
            elif entry.box:
                boxed.append(Face(entry.name, entry.box, [entry]))
            else:
                found.boxless.append(entry)
        _join(found, boxed)

    boxed_names = [face.name for face in found.faces] + [entry.name for entry in found.copies]
    seen = {name_key(name) for name in boxed_names if name}
    for name in [entry.name for entry in found.boxless] + [usable_name(text) for text in packet.texts(PEOPLE)]:
        if name and name_key(name) not in seen:
            seen.add(name_key(name))
            found.people.append(name)
    return found


def _join(found: Survey, later: list[Face]) -> None:
    """Adds the faces of a schema with less authority. It can add a face or name one, but not move or rename one."""
    by_name: dict[str, list[Face]] = {}
    for face in found.faces:
        if face.name:
            by_name.setdefault(name_key(face.name), []).append(face)
    unmatched, matched = [], set()
    for face in later:
        # By name before place: programs that turn a photo often update only the list that they know.
        if namesakes := by_name.get(name_key(face.name or "")):
            twin = max(namesakes, key=lambda namesake: namesake.box.overlap(face.box))
            twin.entries += face.entries
            matched.add(twin)
        else:
            unmatched.append(face)

    earlier = [face for face in found.faces if face not in matched]
    pairs = pair_boxes([face.box for face in unmatched], [face.box for face in earlier])
    for place, face in enumerate(unmatched):
        if place not in pairs:
            found.faces.append(face)
            continue
        twin = earlier[pairs[place]]
        if face.name and twin.name:
            found.overruled.extend(face.entries)
            continue
        twin.entries += face.entries
        if face.name:
            twin.name, twin.box = face.name, face.box
