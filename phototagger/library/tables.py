"""Tags as tables: names read from a spreadsheet's CSV, and all tags written as CSV or JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from phototagger.common.errors import UserError
from phototagger.common.names import clean_name, name_key
from phototagger.library.library import Library
from phototagger.metadata.saving import write_atomically

MAX_TABLE_BYTES = 200 * 10**6
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_COLUMNS = ("face", "name", "photo", "left", "top", "width", "height", "time")


def tag_from_table(library: Library, path: Path) -> int:
    """All of the file's rows as one decision, or none of them. Returns how many faces were named."""
    names: dict[int, str] = {}
    rows: dict[int, int] = {}
    for number, face, name in _rows(path):
        try:
            if not (whole := re.fullmatch(r"([0-9]{1,18})([.,]0{1,2})?", face)):
                raise UserError(f"“{face}” is not a face's number." if face else "The face is missing.")
            face_id, name = int(whole[1]), clean_name(name[1:] if _is_guarded(name) else name)
            if name_key(names.setdefault(face_id, name)) != name_key(name):
                raise UserError(f"Face {face_id} has another name in row {rows[face_id]}.")
        except UserError as error:
            raise UserError(f"{path}, row {number}: {error} Nothing was tagged.") from error
        rows.setdefault(face_id, number)
    known = library.faces.get(names)
    for face_id, number in rows.items():
        if face_id not in known:
            raise UserError(f"{path}, row {number}: There is no face {face_id}. Nothing was tagged.")
    library.tagging.name(names)
    return len(names)


def export_table(library: Library, path: Path) -> int:
    """Every confirmed tag, as JSON or CSV by the file's extension. Returns how many."""
    if path.suffix.lower() not in (".csv", ".json"):
        raise UserError(f"{path.name} must end in .csv or .json.")
    rows: list[tuple[Any, ...]] = [
        (face.id, face.name, str(photo), *(face.box or (None,) * 4), face.time)
        for face, photo in library.faces.with_paths(named_only=True)
    ]
    if path.suffix.lower() == ".json":
        content = json.dumps([dict(zip(_COLUMNS, row, strict=True)) for row in rows], indent=1).encode()
    else:
        text = io.StringIO()
        # With every text quoted, no semicolon inside one can start a cell in a spreadsheet that splits on them.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_COLUMNS, *(map(_guarded, row) for row in rows)])
        content = text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8
    write_atomically(path, content)
    return len(rows)


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip("'").startswith(_FORMULA_STARTS) else cell


def _is_guarded(cell: str) -> bool:
    return cell.startswith("'") and cell.lstrip("'").startswith(_FORMULA_STARTS)


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """(row as a spreadsheet numbers it, face, name). The delimiter is the one that makes a header appear."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_TABLE_BYTES // 10**6} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as “CSV UTF-8”.") from error
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        table = enumerate(([cell.strip() for cell in row] for row in reader), 1)
        try:
            headers = ([cell.casefold() for cell in row] for _, row in table)
            header = next((row for row in headers if "face" in row and "name" in row), None)
            rows = [(number, row) for number, row in table if any(row)]
        except csv.Error as error:
            raise UserError(f"{path}, line {reader.line_num}: {error}.") from error
        if header:
            yield from _cells(path, header, rows)
            return
    raise UserError(f"{path} has no header row with the columns “face” and “name”.")


def _cells(path: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> Iterator[tuple[int, str, str]]:
    if header.count("face") > 1 or header.count("name") > 1:
        raise UserError(f"{path} has two columns called “face” or “name”.")
    for number, row in rows:
        cells = dict(zip(header, row, strict=False))
        if any(row[len(header) :]) or "\n" in cells.get("name", ""):
            raise UserError(f"{path}, row {number}: The cells do not fit the header. Check the name's quotation marks.")
        yield number, cells.get("face", ""), cells.get("name", "")
