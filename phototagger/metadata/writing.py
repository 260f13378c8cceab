"""Merges confirmed names into an XMP packet, changing nothing that belongs to another program."""

import re
from collections.abc import Callable, Sequence

from phototagger.common.box import Box, pair_boxes
from phototagger.common.names import clean_name, name_key
from phototagger.common.picture import Embedded, Frame
from phototagger.metadata.keywords import KEYWORD_FIELDS, add_names, remove_names
from phototagger.metadata.packet import Packet, is_blank, qualified
from phototagger.metadata.reading import Face, Survey, orientation_of, survey
from phototagger.metadata.regions import Region, usable_box, usable_name
from phototagger.metadata.schemas import PEOPLE, Entry, Schema, ensure_mwg_list, is_listed, write_face

REGION_FIELDS = (*(schema.top for schema in Schema), PEOPLE)
EXTENSION_POINTER = "xmpNote:HasExtendedXMP"

_WRITTEN = (Schema.MWG, Schema.MICROSOFT)
_SAME_PLACE = 2e-5  # wider than the rounding of any writer, and under a pixel
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def merged(
    existing: bytes | None,
    embedded: Embedded,
    frame: Frame,
    tags: Sequence[Region],
    is_retired: Callable[[Region], bool],
) -> bytes:
    """The sidecar with `tags` in it, or `existing` itself if nothing needs to change.

    None starts a new sidecar from the photo's own metadata. `is_retired` is asked about each name in the packet that
    is not one of `tags`, as `read_tags` gives it: True takes it out, False leaves it as another program's.
    """
    is_new = existing is None or is_blank(existing)
    packet = _started(embedded, frame) if is_new else Packet(existing)
    before = packet.to_bytes()
    if not is_new:
        inherit_tags(packet, _started(embedded, frame))

    wanted = [Region(clean_name(name), usable_box(box) if box else None) for name, box in tags if name]
    found = survey(packet, frame)
    known = [face.name for face in found.faces if face.name] + found.people
    faces, retired = _merge_faces(found, wanted, is_retired)
    gone_people = [name for name in found.people if (name, None) not in wanted and is_retired(Region(name, None))]
    gone_overruled = [entry for entry in found.overruled if is_retired(entry.region)]
    spare_copies = _attach_copies(found.copies, faces)
    gone = {*retired, *gone_people, *(entry.name for entry in gone_overruled + spare_copies if entry.name)}
    if existing and not (is_new or wanted or gone):
        return existing

    names = [name for name, _ in wanted if name]
    remaining = {*names, *(face.name for face in faces if face.name), *(set(found.people) - set(gone_people))}
    remaining |= {entry.name for entry in found.overruled if entry.name and entry not in gone_overruled}
    gone_keys = {name_key(name) for name in gone - remaining}
    gone_boxless = [entry for entry in found.boxless if name_key(entry.name or "") in gone_keys]
    for entry in gone_overruled + spare_copies + gone_boxless:
        entry.remove()
    _write_regions(packet, faces, frame)
    mwg_names = (usable_name(node.text(Schema.MWG.name_field)) for node in Schema.MWG.nodes(packet))  # pets too
    remove_names(packet, gone, remaining.union(filter(None, mwg_names)))
    add_names(packet, names, known)
    after = packet.to_bytes()
    return existing if existing and not is_new and after == before else after


def inherit_tags(packet: Packet, photo: Packet) -> None:
    """Copies the photo's regions and keywords where the packet has none, as its new lists would hide them."""
    fields: list[str] = []
    if not is_listed(packet):
        fields += REGION_FIELDS
    if not any(map(packet.has, KEYWORD_FIELDS)):
        fields += KEYWORD_FIELDS
    packet.copy_from(photo, [qualified(field) for field in fields if not packet.has(field)])


def _started(embedded: Embedded, frame: Frame) -> Packet:
    packet = Packet.or_blank(embedded.xmp)
    packet.discard(EXTENSION_POINTER)
    packet.unify_prefixes()
    if orientation_of(packet) not in (None, frame.orientation):  # ignored inside the photo, but obeyed in a sidecar
        packet.set_text("tiff:Orientation", str(frame.orientation))
    texts = {"dc:title": embedded.title, "dc:description": embedded.caption, "dc:rights": embedded.copyright}
    for field, text in texts.items():
        if (storable := _storable([text or ""])) and not packet.text(field):
            packet.set_default_language_text(field, storable[0])
    if not packet.texts("dc:creator"):
        packet.add_texts("dc:creator", _storable(embedded.creators), "rdf:Seq")
    known = set(map(name_key, packet.texts("dc:subject")))
    packet.add_texts("dc:subject", [word for word in _storable(embedded.keywords) if name_key(word) not in known])
    return packet


def _storable(texts: Sequence[str]) -> list[str]:
    return [text for text in dict.fromkeys(_NOT_XML.sub("", text).strip() for text in texts) if text]


def _merge_faces(
    found: Survey, wanted: list[Region], is_retired: Callable[[Region], bool]
) -> tuple[list[Face], list[str]]:
    """The faces to write, and the retired names. Retired entries are removed unless a tag takes them over."""
    new = [Face(name, box, []) for name, box in dict.fromkeys(wanted) if box]
    kept, foreign, vacant, retired = [], [], [], []
    for face in found.faces:
        if same := next((tag for tag in new if _is_same(tag, face)), None):
            new.remove(same)
            kept.append(face)
        elif not face.name:
            vacant.append(face)
        elif not any(_is_same(other, face) for other in kept) and is_retired(face.region):
            retired.append(face.name)
            vacant.append(face)
        else:
            foreign.append(face)
    for face in foreign:  # the same person, framed or spelled a little differently, needs no second region
        key = name_key(face.name or "")
        if same := next((t for t in new if t.box.marks_same_face(face.box) and name_key(t.name or "") == key), None):
            new.remove(same)

    takers = pair_boxes([face.box for face in vacant], [tag.box for tag in new])
    for place, face in enumerate(vacant):
        for entry in face.entries:
            # A named Microsoft region also holds the person's contact, which must not pass to somebody else.
            if place in takers and (entry.schema is Schema.MWG or not entry.name):
                new[takers[place]].entries.append(entry)
            elif entry.name:
                entry.remove()
    for tag in new:
        for entry in tag.entries:
            entry.name = None
    return kept + foreign + new, retired


def _attach_copies(copies: list[Entry], faces: list[Face]) -> list[Entry]:
    """Gives each face its Microsoft copy, and returns the copies that are out of date."""
    spare = list(copies)
    for face in faces:
        if copy := next((each for each in spare if _is_same(each, face)), None):
            spare.remove(copy)
            face.entries.append(copy)
    return spare


def _write_regions(packet: Packet, faces: list[Face], frame: Frame) -> None:
    """Every named face goes in both lists, since readers take one list and do not merge."""
    ensure_mwg_list(packet, frame)
    for schema in _WRITTEN:
        for face in faces:
            own = [entry for entry in face.entries if entry.schema is schema]
            if face.name and not any(entry.name for entry in own):
                write_face(packet, schema, own[0].node if own else None, face.name, face.box, frame)
        _put_named_first(packet, schema)


def _put_named_first(packet: Packet, schema: Schema) -> None:
    """digiKam stops at the first region without a name."""
    if root := packet.struct(schema.top):
        root.move_to_end(schema.listing, lambda node: not node.text(schema.name_field))


def _is_same(one: Face | Entry, other: Face) -> bool:
    return one.name == other.name and one.box is not None and _distance(one.box, other.box) < _SAME_PLACE


def _distance(one: Box, other: Box) -> float:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))
