"""Results go to standard output; progress and messages go to standard error."""

import json
import sys
import time
from collections.abc import Iterable
from typing import Any, Self

from phototagger.common.errors import UserError
from phototagger.library.control import Control, Progress
from phototagger.library.library import Library

_STAGES = {
    "download": "Downloading models",
    "wait": "Waiting for the indexing that is under way",
    "scan": "Looking for files",
    "photos": "Photos",
    "videos": "Videos",
    "faces": "Describing faces",
    "export": "Exporting",
}


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_rows(rows: Iterable[dict[str, Any]], as_json: bool) -> None:
    """A JSON array, or else tab-separated columns under a header. Either way a row at a time."""
    write, first = sys.stdout.write, True
    for row in rows:
        if as_json:
            write(("[" if first else ",\n") + json.dumps(row))
        else:
            write(("\t".join(row) + "\n" if first else "") + "\t".join(map(_cell, row.values())) + "\n")
        first = False
    if as_json:
        write("[]\n" if first else "]\n")


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_cell, value))
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)


def person_named(library: Library, name: str) -> int:
    if person_id := library.people.id_of(name):
        return person_id
    raise UserError(f"Nobody is called “{name}”. `phototagger people` lists the names.")


class ProgressBar(Control):
    """A bar for each stage on a terminal, and nothing elsewhere."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""
        self._from = time.monotonic() + 0.3 if sys.stderr.isatty() else float("inf")

    def report(self, progress: Progress) -> None:
        if progress.stage == "wait" != self._stage:
            tell(f"{_STAGES['wait']}.")
            self._stage = "wait"
        if progress.stage == "wait" or time.monotonic() < self._from:
            return
        if progress.stage != self._stage:
            from tqdm import tqdm

            self.__exit__()
            self._stage, in_bytes = progress.stage, progress.stage == "download"
            unit = "B" if in_bytes else " files"
            self._bar = tqdm(
                desc=_STAGES[progress.stage], total=progress.total or None, unit=unit, unit_scale=in_bytes, leave=False
            )
        self._bar.update(progress.done - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
