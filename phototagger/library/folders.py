"""Adding folders to the library, and following them when they move."""

from pathlib import Path

from phototagger.common.errors import UserError
from phototagger.common.records import Root
from phototagger.library.library import Library


def add_folder(library: Library, folder: Path) -> None:
    """A root that has gone from its place, and whose files are here, has moved here."""
    path = _checked(folder)
    roots = library.roots.all()
    if not any(path.is_relative_to(root.path) or root.path.is_relative_to(path) for root in roots):
        for root in roots:
            if not root.path.exists() and _holds(library, root, path):
                library.roots.relocate(root.id, path)
                return
    library.roots.add(path)


def relocate_folder(library: Library, root: Root, folder: Path) -> None:
    library.roots.relocate(root.id, _checked(folder))


def root_at(library: Library, folder: Path) -> Root:
    for root in library.roots.all():
        if root.path == folder.resolve():
            return root
    raise UserError(f"{folder} is not one of the library's folders.")


def _checked(folder: Path) -> Path:
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
    return folder.resolve()


def _holds(library: Library, root: Root, path: Path) -> bool:
    sample = library.roots.sample(root.id)
    there = sum((path / file).is_file() and (path / file).stat().st_size == size for file, size in sample)
    return there > len(sample) / 2
