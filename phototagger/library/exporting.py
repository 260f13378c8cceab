"""Writing confirmed names to sidecars, and into copies of photos. Originals are only ever read."""

import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from phototagger.catalog.codec import digest
from phototagger.catalog.exchange import UNCOVERED, Mark
from phototagger.catalog.files import Located
from phototagger.common.errors import UserError, describe
from phototagger.common.records import Problem
from phototagger.library.control import Control, Progress
from phototagger.library.findings import Reading
from phototagger.library.library import Library
from phototagger.library.recording import record_tags
from phototagger.library.scanning import FileTask
from phototagger.library.walking import DiskFolder, Item, tags_stamp
from phototagger.media.formats import Kind, kind_of
from phototagger.metadata.regions import Region
from phototagger.metadata.saving import save_sidecar, write_atomically
from phototagger.metadata.sidecars import new_sidecar_name, read_sidecar


class Waiting(NamedTuple):
    sidecar: Path
    is_new: bool
    names: tuple[str, ...]  # what it will hold; none if its last name is to be taken out


@dataclass
class ExportReport:
    written: list[Path] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)


class _Merger(NamedTuple):
    """A file whose latest tags have been taken in, and the way to put ours into a packet of its."""

    task: FileTask
    tags: dict[int, Region]
    merge: Callable[[bytes | None], bytes]


def preview(library: Library) -> list[Waiting]:
    waiting = []
    for file, path, *_ in library.files.located(library.exchange.pending_files()):
        names = tuple(dict.fromkeys(name for name, _ in _tags(library, file.photo_id or 0).values() if name))
        existing = file.listing.sidecars
        waiting += [
            Waiting(path.with_name(name), not existing, names) for name in existing or [new_sidecar_name(path.name)]
        ]
    return waiting


def export_sidecars(library: Library, control: Control) -> ExportReport:
    """For the files whose names have changed since their sidecars were last read or written."""

    def write(located: Located, merger: _Merger) -> Iterator[Path]:
        item, folder = merger.task.item, merger.task.folder
        names = item.listing.sidecars or (new_sidecar_name(located.path.name),)
        for name in reversed(names):  # the first one last, as it is the one that says whether any is still to do
            was = read_sidecar(folder / name) if item.listing.sidecars else None
            if save_sidecar(folder / name, merger.merge) != was:
                yield folder / name
        _record_export(library, located, merger, names)

    return _for_each(library, control, library.exchange.pending_files(), write)


def export_copies(library: Library, control: Control, photo_ids: Collection[int], folder: Path) -> ExportReport:
    """For programs that read no sidecars. A copy never replaces a file."""
    from phototagger.metadata.embedding import with_xmp

    folder.mkdir(parents=True, exist_ok=True)

    def write(located: Located, merger: _Merger) -> Iterator[Path]:
        path, sidecars = located.path, merger.task.item.listing.sidecars
        if kind_of(path.name) is not Kind.PHOTO:
            raise UserError("Tags can be embedded in JPEG, PNG and WebP files only.")
        content = with_xmp(
            path.read_bytes(), merger.merge(read_sidecar(path.with_name(sidecars[0])) if sidecars else None)
        )
        for number in itertools.count(1):
            copy = folder / (path.name if number == 1 else f"{path.stem} ({number}){path.suffix}")
            if not copy.exists():
                write_atomically(copy, content)
                yield copy
                return
            if copy.stat().st_size == len(content) and copy.read_bytes() == content:
                return

    return _for_each(library, control, library.files.shown_for(photo_ids), write)


def _for_each(
    library: Library, control: Control, file_ids: list[int], write: Callable[[Located, _Merger], Iterator[Path]]
) -> ExportReport:
    report, done = ExportReport(), 0
    for folder, files in itertools.groupby(library.files.located(file_ids), lambda located: located.path.parent):
        items = DiskFolder(folder).items()
        for located in files:
            control.checkpoint()
            try:
                report.written += write(located, _merger(library, located, items))
            except (UserError, OSError) as error:
                report.failed.append(Problem(located.path, describe(error)))
            control.report(Progress("export", done := done + 1, len(file_ids)))
    return report


def _merger(library: Library, located: Located, items: dict[str, Item]) -> _Merger:
    from phototagger.library.opening import opened_with_tags
    from phototagger.metadata.writing import merged

    file, path, root, _ = located
    if path.name not in items:
        raise UserError("The photo is offline, or has been moved or deleted.")
    task = FileTask(file.folder_id, path.parent, root, items[path.name])
    with opened_with_tags(task) as (media, content, sources):
        embedded = media.embedded
    photo_id = file.photo_id or 0
    if photo_id not in library.contents.photos_with(content.key, content.frame.orientation):
        raise UserError("The photo has changed since it was indexed. Index it again first.")
    with library.transaction():
        record_tags(library, task, Reading(content, sources), photo_id, library.files.named(file.folder_id, path.name))
        tags = _tags(library, photo_id)
        # Noted before the write: after a kill, a name in the sidecar must not be taken for another program's.
        library.exchange.see(photo_id, (digest(name) for name, _ in tags.values() if name))
        seen = library.exchange.seen(photo_id)

    def is_retired(region: Region) -> bool:
        return digest(region.name or "") in seen

    regions = list(dict.fromkeys(tags.values()))
    return _Merger(task, tags, lambda existing: merged(existing, embedded, content.frame, regions, is_retired))


def _tags(library: Library, photo_id: int) -> dict[int, Region]:
    """A box in one frame of a video would mean nothing to other programs, so those get the name alone."""
    faces = library.faces.in_photo(photo_id)
    return {face.id: Region(face.name, face.box if face.time is None else None) for face in faces if face.name}


def _record_export(library: Library, located: Located, merger: _Merger, sidecars: tuple[str, ...]) -> None:
    """With the new sidecars' stamp, so that the next scan does not read the photo again."""
    item = merger.task.item
    stats = [(merger.task.folder / name).stat() for name in (*sidecars, item.picasa) if name]
    stamp = tags_stamp([(s.st_size, s.st_mtime_ns) for s in stats], kind_of(item.listing.name), item.twins)
    marks = {face_id: Mark(digest(name or ""), box) for face_id, (name, box) in merger.tags.items()}
    with library.transaction():
        library.files.restamp(located.file.id, sidecars, stamp)
        library.exchange.set_marks(located.file.id, UNCOVERED, {})
        for slot in range(len(sidecars)):
            library.exchange.set_marks(located.file.id, slot, marks)
