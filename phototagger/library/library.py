"""One open library: everything that the window and the command line work with."""

from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from phototagger.catalog import schema
from phototagger.catalog.backups import Backups
from phototagger.catalog.contents import Contents
from phototagger.catalog.database import Database
from phototagger.catalog.descriptors import Descriptors
from phototagger.catalog.erasure import Erasure
from phototagger.catalog.exchange import Exchange
from phototagger.catalog.faces import Faces
from phototagger.catalog.files import Files
from phototagger.catalog.guesses import Guesses
from phototagger.catalog.journal import Journal
from phototagger.catalog.locks import lock
from phototagger.catalog.organising import Organising
from phototagger.catalog.people import People
from phototagger.catalog.photos import Photos
from phototagger.catalog.roots import Roots
from phototagger.catalog.settings import Settings
from phototagger.catalog.tagging import Tagging
from phototagger.catalog.thumbnails import Thumbnails
from phototagger.common.places import Places


class Options(NamedTuple):
    """What one run was started with. It is enough to open the same library in another process."""

    places: Places
    engine: str | None = None
    models: Path | None = None


class Library:
    """Safe to use from any thread. Every call may touch the disk, so none belongs on the GUI thread."""

    def __init__(self, options: Options) -> None:
        self.options = options
        db = self._db = Database(options.places.catalog)
        self.backups = Backups(db, options.places.backups)
        try:
            schema.prepare(db, self.backups)
        except BaseException:
            db.close()
            raise
        self.transaction, self.snapshot = db.transaction, db.snapshot
        self.lock = partial(lock, options.places.data)

        # For looking
        self.settings = Settings(db)
        self.photos, self.faces, self.people, self.guesses = Photos(db), Faces(db), People(db), Guesses(db)
        self.files = Files(db)
        self.roots = Roots(db, self.files)
        self.thumbnails = Thumbnails(options.places.thumbnails)

        # For deciding
        self.journal = Journal(db, self.guesses)
        self.tagging = Tagging(db, self.journal, self.faces, self.people)
        self.organising = Organising(db, self.journal, self.people, self.photos)
        self.erase = Erasure(db, self.backups, self.thumbnails)

        # For the jobs of this package
        self.contents, self.descriptors, self.exchange = Contents(db), Descriptors(db), Exchange(db, self.people)

    def close(self) -> None:
        self.thumbnails.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def newest_backup(places: Places) -> Path | None:
    return Backups(Database(places.catalog), places.backups).newest()


def restore(places: Places) -> Path:
    """Sets the catalogue aside, and goes on from the newest backup or else from nothing. Returns where it now is."""
    return Backups(Database(places.catalog), places.backups).restore()
