"""Which file beside a photo holds its metadata. This runs for every folder of a rescan, so it imports little."""

import os
import re
import stat
import unicodedata
from collections.abc import Collection
from pathlib import Path

from phototagger.common.errors import UserError, describe

PICASA_INI_NAMES = (".picasa.ini", "Picasa.ini", "picasa.ini", ".Picasa.ini")  # the newest form first
MAX_SIDECAR_BYTES = 32 * 2**20

_MAX_FILE_NAME_BYTES = 255
_CAMERA_EXTENSIONS = ("heic", "heif", "hif", "jpg", "jpeg")
_LEFTOVER = re.compile(r"\.phototagger-[0-9a-f]{16}\.tmp")
_FOR_EXTENSION = re.compile(rb""":SidecarForExtension\s*(?:=\s*["']|>)\s*\.?(\w+)""")


def all_sidecars(
    media_names: Collection[str], xmp_names: Collection[str], raw_names: Collection[str], folder: Path
) -> dict[str, list[str]]:
    """Every sidecar of each file, photo.jpg.xmp before photo.xmp: darktable and Lightroom each keep their own."""
    if not xmp_names:
        return {}
    names = {*media_names, *raw_names}
    found = {xmp[:-4]: [xmp] for xmp in xmp_names if xmp[:-4] in names and xmp.endswith(".xmp")}
    others = sorted(set(xmp_names).difference(exact[0] for exact in found.values()))
    if not others:
        return found

    by_name: dict[str, list[str]] = {}
    by_stem: dict[str, list[str]] = {}
    for name in sorted(names):
        folded = _folded(name)
        by_name.setdefault(folded, []).append(name)
        by_stem.setdefault(_stem(folded), []).append(name)
    raws = set(raw_names)
    by_stem_only = []
    for xmp in others:
        base = _folded(xmp[:-4])
        if base in by_name:
            found.setdefault(xmp[:-4] if xmp[:-4] in names else by_name[base][0], []).append(xmp)
        elif base in by_stem:
            by_stem_only.append((_owner(folder, xmp, by_stem[base], raws), xmp))
    for name, xmp in by_stem_only:
        found.setdefault(name, []).append(xmp)
    return found


def new_sidecar_name(name: str) -> str:
    """photo.jpg.xmp, or photo.xmp where that would be too long for a file name."""
    fits = len(os.fsencode(f"{name}.xmp")) <= _MAX_FILE_NAME_BYTES
    return f"{name if fits else _stem(name)}.xmp"


def read_sidecar(path: Path) -> bytes:
    """The content of a metadata file, or a UserError if it is unreadable or over MAX_SIDECAR_BYTES."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UserError(f"{path.name} is not a regular file.")
        if status.st_size > MAX_SIDECAR_BYTES:
            raise UserError(f"{path.name} is larger than the limit of {MAX_SIDECAR_BYTES >> 20} MB for a sidecar.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(describe(error)) from error


def temporary_name() -> str:
    """Short whatever the final name is, so that it always fits the file system."""
    return f".phototagger-{os.urandom(8).hex()}.tmp"


def is_leftover(name: str) -> bool:
    """Whether this is one of this program's temporary files. Deleting one is safe even while it is being written."""
    return _LEFTOVER.fullmatch(name) is not None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


def _owner(folder: Path, xmp: str, candidates: list[str], raws: set[str]) -> str:
    """Which of the files with one stem photo.xmp belongs to. A live photo's still comes before its video."""
    if len(candidates) == 1:
        return candidates[0]
    try:
        stated = _FOR_EXTENSION.search(read_sidecar(folder / xmp))
    except UserError:
        stated = None  # reported when the sidecar is read for its tags
    wanted = stated[1].decode().lower() if stated else None

    def rank(name: str) -> tuple[bool, ...]:
        extension = name.rpartition(".")[2].lower()
        return (
            extension == wanted,
            name in raws,
            _stem(name) == xmp[:-4],
            extension != "dng",  # a DNG carries its XMP inside
            extension in _CAMERA_EXTENSIONS,
            extension not in ("mov", "mp4"),
        )

    return max(candidates, key=rank)
