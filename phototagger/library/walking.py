"""What is in the library's folders now."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import xxhash

from phototagger.catalog.files import Listing
from phototagger.common.errors import describe
from phototagger.common.records import Root
from phototagger.media.formats import Kind, kind_of
from phototagger.metadata.sidecars import PICASA_INI_NAMES, all_sidecars, is_leftover

_SKIPPED = {"@eadir", "@recycle", "#recycle", "#snapshot", "$recycle.bin", "recycler", "system volume information"}
_SKIPPED |= {"lost+found", "__macosx"}


def is_skipped(name: str) -> bool:
    """Hidden files, and what NAS boxes, recycle bins and Lightroom keep beside photos."""
    return name[0] == "." or name.lower() in _SKIPPED or name.endswith(".lrdata")


def is_relevant(name: str) -> bool:
    if name[0] == ".":
        return name in PICASA_INI_NAMES
    return kind_of(name) is not None or name[-4:].lower() == ".xmp" or name in PICASA_INI_NAMES


class Item(NamedTuple):
    """A media file, and what its neighbours say about it."""

    listing: Listing
    twins: tuple[str, ...]  # with the same stem: the JPEG of a RAW or of a Live Photo's clip, the RAW of a JPEG
    picasa: str | None


class DiskFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: list[tuple[str, int, int]] = []  # name, size, time of change
        self.subfolders: list[str] = []
        self.links: list[str] = []
        self.problem: str | None = None
        self.is_empty = True
        try:
            with os.scandir(path) as found:
                for entry in found:
                    self._take(entry)
        except OSError as error:
            self.problem = f"The folder cannot be read: {error.strerror or describe(error)}."
        self.entries.sort()

    @property
    def stamp(self) -> bytes:
        return xxhash.xxh3_64_digest(ascii(self.entries).encode())

    def items(self) -> dict[str, Item]:
        stats = {name: (size, modified) for name, size, modified in self.entries}
        kinds = {name: kind for name in stats if (kind := kind_of(name))}
        raws = [name for name, kind in kinds.items() if kind is Kind.RAW]
        sidecars = all_sidecars(kinds, [name for name in stats if name[-4:].lower() == ".xmp"], raws, self.path)
        picasa = next((name for name in PICASA_INI_NAMES if name in stats), None)
        stems: dict[str, list[str]] = {}
        for name in kinds:
            stems.setdefault(name.rpartition(".")[0].casefold(), []).append(name)

        items = {}
        for names in stems.values():
            for name in names:
                wanted = Kind.RAW if kinds[name] is Kind.PHOTO else Kind.PHOTO
                twins = tuple(other for other in names if kinds[other] is wanted)
                own = tuple(sidecars.get(name, ()))
                stamp = tags_stamp([stats[source] for source in (*own, picasa) if source], kinds[name], twins)
                items[name] = Item(Listing(name, kinds[name] is Kind.RAW, *stats[name], own, stamp), twins, picasa)
        return items

    def _take(self, entry: os.DirEntry[str]) -> None:
        name = entry.name
        self.is_empty = False
        try:
            if is_relevant(name):
                status = entry.stat()
                if stat.S_ISREG(status.st_mode):
                    self.entries.append((name, status.st_size, status.st_mtime_ns))
                    return
            if is_leftover(name):
                with contextlib.suppress(OSError):
                    Path(entry.path).unlink()
            elif entry.is_dir() and not is_skipped(name):
                (self.links if entry.is_symlink() else self.subfolders).append(name)
        except PermissionError:
            raise
        except OSError:
            pass  # a link that leads nowhere, or a file that has just gone


def tags_stamp(sources: list[tuple[int, int]], kind: Kind | None, twins: tuple[str, ...]) -> str:
    """A Live Photo's clip becomes an item of its own when its photo goes, so that is part of the stamp."""
    return f"{sources}{'+' if kind is Kind.VIDEO and twins else ''}"


def walk(roots: list[Root]) -> Iterator[tuple[Root, tuple[str, ...], DiskFolder]]:
    """Every folder once, each root first. Links come last, so that a folder goes by its own name if it can."""
    visited: set[tuple[int, int] | Path] = set()
    waiting: list[tuple[Root, tuple[str, ...]]] = [(root, ()) for root in reversed(roots)]
    links: list[tuple[Root, tuple[str, ...]]] = []
    while waiting or links:
        root, parts = (waiting or links).pop()
        path = root.path.joinpath(*parts)
        with contextlib.suppress(OSError):  # listing it will name the cause
            status = path.stat()
            identity = (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
            if identity in visited and parts:
                continue
            visited.add(identity)
        folder = DiskFolder(path)
        yield root, parts, folder
        waiting += [(root, (*parts, name)) for name in sorted(folder.subfolders, reverse=True)]
        outward = (name for name in sorted(folder.links) if not root.path.is_relative_to((path / name).resolve()))
        links += [(root, (*parts, name)) for name in outward]
