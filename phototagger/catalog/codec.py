"""How paths, dates, boxes, names and searches are stored."""

import json
import os
import zlib
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from phototagger.common.box import Box
from phototagger.common.names import name_key
from phototagger.common.records import Search

_EPOCH = datetime(1970, 1, 1)

# Joins a table of files named `files` to the three parts that `to_path` takes.
PATH = "roots.path, folders.path, files.name"
PATH_JOIN = "JOIN folders ON folders.id = files.folder_id JOIN roots ON roots.id = folders.root_id"


def to_path(root: bytes, folder: bytes, name: bytes = b"") -> Path:
    return Path(os.fsdecode(root), os.fsdecode(folder + name))


def slashed(parts: Sequence[str]) -> bytes:
    """File or folder names, each followed by the one character that none can hold."""
    return os.fsencode("".join(f"{part}/" for part in parts))


def unslashed(stored: bytes) -> tuple[str, ...]:
    return tuple(os.fsdecode(stored).split("/")[:-1])


def searchable(file_name: str) -> str:
    return name_key(file_name.encode(errors="replace").decode())


def to_seconds(moment: date) -> int:
    start = moment if isinstance(moment, datetime) else datetime(moment.year, moment.month, moment.day)
    return int((start - _EPOCH).total_seconds())


def to_datetime(seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def to_box(values: Sequence[Any]) -> Box | None:
    return None if values[0] is None else Box(*values)


def box_values(box: Box | None) -> tuple[float | None, ...]:
    return (None,) * 4 if box is None else tuple(map(float, box))


def digest(name: str) -> int:
    """Only ever compared among the few names of one photo, so 32 bits do."""
    return zlib.crc32(name.encode())


def name_values(name: str) -> tuple[str, str, int]:
    return name, name_key(name), digest(name)


def search_text(search: Search) -> str:
    return json.dumps(search._asdict(), default=str)


def to_search(text: str) -> Search:
    fields = json.loads(text)
    kinds: dict[str, Any] = {"since": date.fromisoformat, "until": date.fromisoformat, "folder": Path}
    kinds |= dict.fromkeys(("all_of", "any_of", "without"), tuple)
    return Search(**fields | {name: kind(fields[name]) for name, kind in kinds.items() if fields[name] is not None})
