"""Writes files so that a kill, a full disk or another program's edit loses nothing."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable
from pathlib import Path

from phototagger.common.errors import UserError
from phototagger.metadata.sidecars import read_sidecar, temporary_name

_ATTEMPTS = 5
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "the folder is read-only, or the file is locked",
    errno.EPERM: "the folder is read-only, or the file is locked",
    errno.ENOENT: "its folder does not exist",
}


def save_sidecar(path: Path, change: Callable[[bytes | None], bytes]) -> bytes:
    """Applies `change` to the sidecar's content (None if there is no file), and returns the content now on disk."""

    def read() -> bytes | None:
        return read_sidecar(path) if os.path.lexists(path) else None

    return _save(path, read, change)


def write_atomically(path: Path, content: bytes) -> None:
    """Leaves either the old file or the whole new one. A link at `path` is replaced, never followed."""
    _save(path, lambda: None, lambda _: content)


def _save(path: Path, read: Callable[[], bytes | None], change: Callable[[bytes | None], bytes]) -> bytes:
    for _ in range(_ATTEMPTS):
        current = read()
        content = change(current)
        if content == current:
            return content
        temporary = path.parent / temporary_name()
        try:
            _write(temporary, content, _permissions(path))
            if read() == current and _renamed(temporary, path):
                return content
        except OSError as error:
            raise UserError(f"Cannot write {path}: {_CAUSES.get(error.errno or 0, error.strerror)}.") from error
        finally:
            with contextlib.suppress(OSError):
                temporary.unlink()
    raise UserError(f"Cannot write {path}: another program keeps changing it.")


def _permissions(path: Path) -> int | None:
    """Those of the file that is to be replaced. A rename would succeed on a write-protected one, so refuse here."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise UserError(f"Cannot write {path}: it is not a regular file.")
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise UserError(f"Cannot write {path}: the file is read-only.")
    return stat.S_IMODE(mode)


def _write(path: Path, content: bytes, permissions: int | None) -> None:
    with path.open("xb") as file:
        if permissions is not None:
            with contextlib.suppress(OSError):  # FAT and some network drives have none
                path.chmod(permissions)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _renamed(temporary: Path, path: Path) -> bool:
    """False if a scan took the temporary file for a leftover and deleted it."""
    try:
        temporary.replace(path)
    except FileNotFoundError:
        return False
    return True
