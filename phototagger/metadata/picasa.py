"""Faces from the .picasa.ini that Picasa keeps in each folder. These files are never written."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.picture import Frame
from phototagger.metadata.packet import parse_xml
from phototagger.metadata.regions import FaceTags, Region, to_upright, usable_box, usable_name
from phototagger.metadata.sidecars import PICASA_INI_NAMES, read_sidecar

_CONTACTS = "contacts2"
_NOBODY = 0xFFFF_FFFF_FFFF_FFFF
_ID = re.compile(r"[0-9a-f]{1,16}", re.IGNORECASE)
_FACE = re.compile(rf"rect64\(({_ID.pattern})\)\s*(?:,\s*({_ID.pattern}))?", re.IGNORECASE)

_Setting = tuple[str, str, str]  # section, key, value


class PicasaFace(NamedTuple):
    """The box is as Picasa wrote it; `picasa_tags` turns it upright."""

    name: str | None
    box: Box


def read_picasa(ini: Path, root: Path) -> dict[str, tuple[PicasaFace, ...]]:
    """The faces under each file name. Names come from the nearest folder up to `root` that knows the contact."""
    settings = _settings(ini)
    listings = {section: value for section, key, value in settings if key == "faces"}
    if not listings:
        return {}
    contacts = _shared_contacts(ini.parent, root) | _ini_contacts(settings)
    contacts.pop(_NOBODY, None)
    return {name: tuple(_faces(ini, name, listing, contacts)) for name, listing in listings.items()}


def picasa_tags(faces: Sequence[PicasaFace], frame: Frame, is_raw: bool) -> FaceTags:
    orientation = 1 if is_raw else frame.orientation  # Picasa sees a RAW only after it has been turned
    return FaceTags(tuple(Region(name, to_upright(box, orientation)) for name, box in faces), bool(faces))


def _settings(ini: Path) -> list[_Setting]:
    """Faces and contacts. Picasa repeats sections and keys and leaves stray lines, which configparser refuses."""
    text = read_sidecar(ini).decode("utf-8-sig", "replace")
    if "\0" in text.rstrip("\0"):
        raise UserError(f"{ini.name} is damaged, or is not UTF-8 text as Picasa writes it.")
    section, settings = "", []
    for line in map(str.strip, re.split(r"[\r\n]+", text.rstrip("\0"))):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
        elif line.startswith("["):  # the faces below would go to the photo above
            raise UserError(f"{ini.name} is damaged: the heading {line[:80]!r} is not closed.")
        elif "=" in line:
            key, _, value = line.partition("=")
            key = key.strip().lower()
            if key != "faces" and section.lower() != _CONTACTS:
                continue
            if "\N{REPLACEMENT CHARACTER}" in section + value:
                raise UserError(f"{ini.name} is not UTF-8 text as Picasa writes it, under {section[:80]!r}.")
            settings.append((section, key, value.strip()))
    return settings


def _faces(ini: Path, file_name: str, listing: str, contacts: dict[int, str]) -> Iterator[PicasaFace]:
    for text in filter(None, map(str.strip, listing.split(";"))):
        face = _FACE.fullmatch(text)
        if not face:
            raise UserError(f"{ini.name} is damaged: {text[:80]!r} under {file_name!r} is not a face.")
        left, top, right, bottom = ((int(face[1], 16) >> shift & 0xFFFF) / 0xFFFF for shift in (48, 32, 16, 0))
        if box := usable_box(Box(left, top, right - left, bottom - top)):
            yield PicasaFace(contacts.get(int(face[2], 16)) if face[2] else None, box)


def _shared_contacts(folder: Path, root: Path) -> dict[int, str]:
    """From the farthest source to the nearest, so that the nearest wins."""
    parents = [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]
    sources = [_usual_contacts_file()]
    sources += [parent / name for parent in parents for name in ("contacts.xml", *reversed(PICASA_INI_NAMES))]
    contacts: dict[int, str] = {}
    for source in [*sources, folder / "contacts.xml"]:
        with contextlib.suppress(OSError, UserError):  # most do not exist, and a contacts.xml may not be Picasa's
            status = source.stat()
            contacts |= _contacts_in(source, (status.st_mtime_ns, status.st_size))
    return contacts


def _usual_contacts_file() -> Path:
    if local := os.environ.get("LOCALAPPDATA"):
        return Path(local, "Google/Picasa2/contacts/contacts.xml")
    return Path.home() / "Library/Application Support/Google/Picasa3/contacts/contacts.xml"


@functools.lru_cache(maxsize=32)
def _contacts_in(path: Path, version: tuple[int, int]) -> dict[int, str]:
    """Cached until `version` changes, since every folder of a library asks for the same few files."""
    if path.suffix != ".xml":
        return _ini_contacts(_settings(path))
    nodes = parse_xml(read_sidecar(path), path.name).iter("contact")
    return _contacts([(node.get("id", ""), node.get("name", "")) for node in nodes])


def _ini_contacts(settings: list[_Setting]) -> dict[int, str]:
    return _contacts([(key, value.split(";")[0]) for section, key, value in settings if section.lower() == _CONTACTS])


def _contacts(pairs: list[tuple[str, str]]) -> dict[int, str]:
    return {int(key, 16): name for key, text in pairs if _ID.fullmatch(key) and (name := usable_name(text))}
