"""What several views need to know about the whole library, read in one go on a lane."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from phototagger.common.names import name_key
from phototagger.common.records import Album, Counts, Person, Root
from phototagger.library.library import Library


@dataclass
class FolderNode:
    path: Path
    online: bool
    photos: int = 0  # with its subfolders'
    children: dict[str, "FolderNode"] = field(default_factory=dict)


class Shelves(NamedTuple):
    """Changes when the disk does."""

    roots: list[Root]
    folders: list[FolderNode]
    video_lengths: dict[int, float]
    problems: int


class Summary(NamedTuple):
    """Changes with every decision, and is quick to read."""

    people: dict[int, Person]
    name_keys: dict[int, str]
    albums: list[Album]
    counts: Counts
    undo: str | None
    redo: str | None
    precision: float


class Chores(NamedTuple):
    """Changes with every decision, and can wait."""

    groups: int = 0
    second_looks: int = 0
    to_export: int = 0


NO_SHELVES = Shelves([], [], {}, 0)
NO_SUMMARY = Summary({}, {}, [], Counts(0, 0, 0, 0, 0, 0, 0), None, None, 0.95)


def read_shelves(library: Library) -> Shelves:
    with library.snapshot():
        roots, folders = library.roots.all(), library.roots.folders()
    trees = {root.id: FolderNode(root.path, root.online) for root in roots}
    for folder in folders:
        node = trees[folder.root_id]
        node.photos += folder.photos
        for part in folder.parts:
            if part not in node.children:
                node.children[part] = FolderNode(node.path / part, node.online)
            node = node.children[part]
            node.photos += folder.photos
    return Shelves(roots, list(trees.values()), library.photos.video_lengths(), len(library.files.problems()))


def read_summary(library: Library) -> Summary:
    people = {person.id: person for person in library.people.all()}
    keys = {person.id: name_key(person.name) for person in people.values()}
    undo, redo = library.journal.labels()
    precision = library.settings.read().precision
    return Summary(people, keys, library.photos.albums(), library.faces.counts(), undo, redo, precision)


def read_chores(library: Library) -> Chores:
    guesses = library.guesses
    second_looks = len(guesses.doubts()) + len(guesses.lookalike_people()) + len(library.faces.conflicts())
    return Chores(guesses.count_groups(), second_looks, library.exchange.pending_photos())
