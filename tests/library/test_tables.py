import csv
import json

import pytest

from phototagger.common.errors import UserError
from phototagger.library.tables import export_table, tag_from_table
from tests.support.rows import catalogue


@pytest.fixture
def library(tmp_path):
    with catalogue(tmp_path) as made:
        yield made


def names(library):
    return {face.id: face.name for face, _ in library.faces.with_paths(named_only=True)}


@pytest.mark.parametrize(
    "text",
    [
        'face,name\n1,"Smith, Zoë"\n4,Ben\n',
        "\ufeffFace;NAME\r\n1;Smith, Zoë\r\n;\r\n\r\n4;Ben\r\n",
        "sep=;\nMy tags\n\n name ;note;face;\nSmith, Zoë;x;1.0;\n Ben ;;4;",
        "face\tname\r1\tSmith, Zoe\u0308\r4\tBen\r4\tben\r",
    ],
)
def test_tables_as_spreadsheets_save_them(library, tmp_path, text):
    (tmp_path / "tags.csv").write_bytes(text.encode())
    assert tag_from_table(library, tmp_path / "tags.csv") == 2
    assert names(library) == {1: "Smith, Zoë", 4: "Ben"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (b"x,Ben", "row 3: “x” is not a face"),
        (b"99,Ben", "row 3: There is no face 99"),
        (b"2,", "row 3: The name is empty"),
        (b"1,Ben", "row 3: Face 1 has another name in row 2"),
        (b"2,Smith, Ben", "row 3: The cells do not fit"),
        (b'2,"Ben\n3,Cleo', "row 3: The cells do not fit"),
        (b"2,Zo\xeb", "not UTF-8"),
    ],
)
def test_one_bad_row_refuses_the_file(library, tmp_path, rows, cause):
    (tmp_path / "tags.csv").write_bytes(b"face,name\n1,Ann\n" + rows)
    with pytest.raises(UserError, match=cause):
        tag_from_table(library, tmp_path / "tags.csv")
    assert names(library) == {}


def test_exported_tables_start_no_formula_and_read_back_the_same(library, tmp_path):
    tags = {1: "=1+1", 2: "@Ann", 3: "'-x", 4: "a;=b", 5: "'t Hooft"}
    library.tagging.name(tags)
    export_table(library, tmp_path / "tags.csv")
    export_table(library, tmp_path / "tags.json")
    rows = list(csv.reader((tmp_path / "tags.csv").read_text("utf-8-sig").splitlines()))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert {row["face"]: row["name"] for row in json.loads((tmp_path / "tags.json").read_text())} == tags
    library.journal.undo()
    tag_from_table(library, tmp_path / "tags.csv")
    assert names(library) == tags
