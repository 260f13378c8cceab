"""Where the app keeps its own files."""

from pathlib import Path
from typing import NamedTuple

import appdirs

_APP = "phototagger"


class Places(NamedTuple):
    data: Path
    cache: Path

    @classmethod
    def of(cls, folder: Path | None) -> "Places":
        """Everything in `folder`, or without one in the user's data and cache folders."""
        if folder is not None:
            return cls(folder.resolve(), folder.resolve() / "cache")
        return cls(Path(appdirs.user_data_dir(_APP, False)), Path(appdirs.user_cache_dir(_APP, False)))

    @property
    def catalog(self) -> Path:
        return self.data / "catalog.sqlite"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def models(self) -> Path:
        return self.data / "models"

    @property
    def log(self) -> Path:
        return self.data / "phototagger.log"

    @property
    def window_settings(self) -> Path:
        return self.data / "window.ini"

    @property
    def thumbnails(self) -> Path:
        return self.cache / "thumbnails.sqlite"


def shared_data_folder() -> Path:
    """The folder in which the desktop looks for menu entries and icons."""
    return Path(appdirs.user_data_dir())
