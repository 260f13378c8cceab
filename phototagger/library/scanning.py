"""Comparing the disk with the catalogue, to find the files that need reading."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from phototagger.catalog.files import File
from phototagger.common.records import Root
from phototagger.library.control import Control, Progress
from phototagger.library.library import Library
from phototagger.library.walking import DiskFolder, Item, walk
from phototagger.media.formats import Kind, kind_of

_READING_ORDER = {Kind.PHOTO: 0, Kind.RAW: 1, Kind.VIDEO: 2, None: 3}


class FileTask(NamedTuple):
    folder_id: int
    folder: Path
    root: Path
    item: Item

    @property
    def path(self) -> Path:
        return self.folder / self.item.listing.name


@dataclass
class Plan:
    tasks: list[FileTask] = field(default_factory=list)
    gone_files: list[File] = field(default_factory=list)
    gone_folders: list[int] = field(default_factory=list)
    stamps: dict[int, bytes] = field(default_factory=dict)  # of the changed folders, to be stored once they are done
    changed: bool = False


def scan(library: Library, control: Control) -> Plan:
    """A folder whose listing has the stamp it had last time costs no more than listing it."""
    plan, known = Plan(), library.roots.stamps()
    had_files = {root_id for root_id, _ in known}
    out_of_reach: list[tuple[int, tuple[str, ...]]] = []
    seen = 0
    for root, parts, folder in walk(library.roots.all()):
        control.checkpoint()
        control.report(Progress("scan", seen := seen + len(folder.entries)))
        # An unplugged drive leaves its mount point behind, empty.
        offline = not parts and (folder.problem is not None or (folder.is_empty and root.id in had_files))
        if not parts and root.online == offline:
            library.roots.set_online(root.id, not offline)
            plan.changed = True
        if offline or folder.problem or (folder.is_empty and folder.path.is_symlink()):
            out_of_reach.append((root.id, parts))
            if not offline:
                library.roots.open_folder(root.id, parts, folder.problem)
        elif folder.entries and known.pop((root.id, parts), (None, None))[1] != folder.stamp:
            _compare(library, plan, root, parts, folder)

    for (root_id, parts), (folder_id, _) in known.items():
        if not any(root_id == away and parts[: len(start)] == start for away, start in out_of_reach):
            plan.gone_folders.append(folder_id)
            plan.gone_files += library.files.in_folder(folder_id)
    plan.changed |= bool(plan.tasks or plan.gone_files)
    _follow_moves(library, plan)
    plan.tasks.sort(key=lambda task: (_READING_ORDER[kind_of(task.item.listing.name)], -task.item.listing.modified))
    return plan


def finish(library: Library, plan: Plan) -> None:
    """Vanished files go last, so that a renamed photo never leaves the library in between."""
    if plan.stamps or plan.gone_folders:
        with library.transaction():
            library.files.remove(file.id for file in plan.gone_files)
            library.roots.close_folders(plan.stamps, plan.gone_folders)


def _compare(library: Library, plan: Plan, root: Root, parts: tuple[str, ...], folder: DiskFolder) -> None:
    folder_id = library.roots.open_folder(root.id, parts, None)
    plan.stamps[folder_id] = folder.stamp
    items = folder.items()
    for file in library.files.in_folder(folder_id):
        if file.listing.name not in items:
            plan.gone_files.append(file)
        elif items[file.listing.name].listing == file.listing:
            del items[file.listing.name]
    plan.tasks += [FileTask(folder_id, folder.path, root.path, item) for item in items.values()]


def _follow_moves(library: Library, plan: Plan) -> None:
    """A file that left one folder and is in another, alike to the nanosecond, is not read again."""
    if not plan.gone_files:
        return
    gone = {file.listing: file for file in plan.gone_files}
    moved, tasks = set(), []
    with library.transaction():
        for task in plan.tasks:
            listing = task.item.listing
            if listing in gone and not library.files.named(task.folder_id, listing.name):
                moved.add(file_id := gone.pop(listing).id)
                library.files.move(file_id, task.folder_id)
            else:
                tasks.append(task)
    plan.tasks, plan.gone_files = tasks, [file for file in plan.gone_files if file.id not in moved]
