"""Copies of the catalogue: one for each of the last days on which it changed, and one before each migration."""

import shutil
import time
from datetime import date, datetime
from pathlib import Path

from phototagger.catalog.database import Database
from phototagger.catalog.locks import lock
from phototagger.common.errors import DamagedCatalogError

DAYS_KEPT = 7
_SECONDS_APART = 600


class Backups:
    def __init__(self, db: Database, folder: Path) -> None:
        self._db, self._folder = db, folder

    def newest(self) -> Path | None:
        return max(self._folder.glob("*.sqlite"), key=lambda path: path.stat().st_mtime, default=None)

    def keep_up(self) -> None:
        """Renews today's copy, unless it is only minutes old or there is nothing to lose yet."""
        newest = self.newest()
        if newest and time.time() - newest.stat().st_mtime < _SECONDS_APART:
            return
        if self._db.value("SELECT 1 FROM tags LIMIT 1"):
            self.save(f"day-{date.today()}")
            for old in sorted(self._folder.glob("day-*.sqlite"))[:-DAYS_KEPT]:
                old.unlink(missing_ok=True)

    def save(self, name: str) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        partial = self._folder / "partial"
        with lock(self._folder, "backup", patience=3600):
            partial.unlink(missing_ok=True)
            copy = Database(partial)
            try:
                with self._db.connection() as source, copy.connection() as target:
                    source.backup(target)
                if copy.value("PRAGMA quick_check") != "ok":  # a damaged copy must not push out a good one
                    raise DamagedCatalogError(f"{self._db.path} is damaged.")
                copy.close()
                partial.replace(self._folder / f"{name}.sqlite")
            finally:
                copy.close()
                partial.unlink(missing_ok=True)

    def start_afresh(self) -> None:
        """After an erasure: a new copy first, then away with all that still hold what was erased."""
        name = f"day-{date.today()}"
        self.save(name)
        for path in [*self._folder.glob("*.sqlite"), *self._folder.parent.glob("set-aside-*/*")]:
            if path.stem != name:
                path.unlink()

    def restore(self) -> Path:
        """Sets the catalogue aside and puts the newest copy, if any, in its place. Returns where it was set aside."""
        self._db.close()
        path = self._db.path
        aside = path.with_name(f"set-aside-{datetime.now():%Y-%m-%d-%H%M%S-%f}")
        aside.mkdir(mode=0o700)
        for part in path.parent.glob(f"{path.name}*"):
            part.rename(aside / part.name)
        if newest := self.newest():
            shutil.copy(newest, aside / "restored")
            (aside / "restored").replace(path)
        return aside
