"""A real library on real files, with short ways to fill it and look at it."""

import os

from phototagger.common.places import Places
from phototagger.library.control import Control
from phototagger.library.exporting import export_sidecars
from phototagger.library.folders import add_folder, relocate_folder
from phototagger.library.indexing import index
from phototagger.library.library import Library, Options
from phototagger.library.suggesting import Suggester
from tests.support.data import models_folder, scene


class Shelf:
    def __init__(self, home, copied=False):
        self.folder = (home / "photos").resolve()
        self.folder.mkdir(exist_ok=copied)
        self.library = Library(Options(Places.of(home / "catalog"), "neural", models_folder()))
        if copied:
            relocate_folder(self.library, self.library.roots.all()[0], self.folder)
        else:
            add_folder(self.library, self.folder)

    def photo(self, name, *portraits, **options):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        scene(portraits)[0].save(path, **options)
        return path

    def reopen(self, **options):
        self.library.close()
        self.library = Library(self.library.options._replace(**options))

    def index(self):
        return index(self.library, Control())

    def suggest(self):
        Suggester(self.library).refresh()

    def export(self):
        return export_sidecars(self.library, Control())

    def faces(self, name=None):
        """Left to right, of one file or of all."""
        found = [face for face, path in self.library.faces.with_paths() if name is None or path == self.folder / name]
        return sorted(found, key=lambda face: (face.photo_id, face.box.left if face.box else 2))

    def names(self, name=None):
        return [face.name for face in self.faces(name)]

    def tag(self, file, *names):
        self.library.tagging.name({face.id: name for face, name in zip(self.faces(file), names, strict=False) if name})


def snapshot(folder):
    """Every byte and date under a folder."""
    return {
        path: (path.is_file() and path.read_bytes(), os.lstat(path).st_mtime_ns)
        for path in [folder, *folder.rglob("*")]
    }
