import os
import sqlite3
import stat
from contextlib import closing

import pytest

from phototagger.catalog import schema
from phototagger.catalog.backups import DAYS_KEPT, Backups
from phototagger.catalog.database import Database
from phototagger.common.errors import DamagedCatalogError, UserError
from phototagger.library.library import Library, restore
from tests.support.rows import decisions


def test_only_the_owner_can_read_any_of_it(library):
    library.tagging.name({1: "Ann"})
    library.backups.keep_up()
    library.thumbnails.put([((2, "look"), b"jpeg")])
    files = list(library.options.places.data.rglob("*.sqlite*"))
    assert len(files) >= 4
    assert os.name == "nt" or {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


def test_a_newer_format_is_refused_untouched(library):
    library.close()
    path = library.options.places.catalog
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer"):
        Library(library.options)
    assert path.read_bytes() == before


@pytest.mark.parametrize("damage", [b"", b"not a database" * 500])
def test_a_damaged_catalogue_is_set_aside_and_restored(library, damage):
    library.tagging.name({1: "Ann"})
    library.backups.keep_up()
    library.close()
    places = library.options.places
    places.catalog.write_bytes(damage)
    with pytest.raises(DamagedCatalogError):
        Library(library.options)
    assert (restore(places) / places.catalog.name).read_bytes() == damage
    with Library(library.options) as restored:
        assert restored.faces.get([1])[1].name == "Ann"


@pytest.mark.parametrize("statements", ["CREATE TABLE later (x);\n", "DELETE FROM tags;\nSELECT x FROM nowhere;\n"])
def test_a_migration_is_backed_up_and_is_all_or_nothing(library, tmp_path, statements):
    library.tagging.name({1: "Ann"})
    before, places = decisions(library), library.options.places
    script = tmp_path / "next.sql"
    script.write_text(statements)
    with closing(Database(places.catalog)) as db:
        try:
            schema.prepare(db, Backups(db, places.backups), [*schema.SCRIPTS, script])
        except sqlite3.OperationalError:
            assert "nowhere" in statements
        assert db.value("PRAGMA user_version") == len(schema.SCRIPTS) + ("later" in statements)
    assert (places.backups / f"format-{len(schema.SCRIPTS)}.sqlite").exists()
    assert decisions(library) == before


def test_backups_rotate(library):
    library.tagging.name({1: "Ann"})
    folder = library.options.places.backups
    for day in range(10, 20):
        library.backups.save(f"day-2020-01-{day}")
        os.utime(folder / f"day-2020-01-{day}.sqlite", (0, day))
    library.backups.keep_up()
    kept = sorted(path.stem for path in folder.glob("*.sqlite"))
    assert (len(kept), kept[0]) == (DAYS_KEPT, "day-2020-01-14")


def test_a_full_disk_is_named_and_loses_nothing(library):
    library.tagging.name({1: "Ann"})
    before = decisions(library)
    library._db.rows("PRAGMA max_page_count = 1")  # SQLite's own way to run out of room
    with pytest.raises(UserError, match="disk is full"), library.transaction():
        for number in range(500):
            library.tagging.name({2: f"{number} " + "long " * 30})
    assert decisions(library) == before


def holding(folder, secret):
    return [path.name for path in folder.rglob("*") if path.is_file() and secret in path.read_bytes()]


@pytest.mark.parametrize("everything", [False, True])
def test_erasing_leaves_no_copy_anywhere(library, everything):
    secrets = (b"Secretname", b"descriptor-of-hers", b"crop-of-hers")
    library.tagging.name({1: "Secretname", 2: "Ben"})
    library.descriptors.put(1, "neural", 1, secrets[1])
    library.thumbnails.put([(library.thumbnails.face_key(1, "look", (0, 0, 1, 1)), secrets[2])])
    library.backups.save("day-2020-01-01")
    home = library.options.places.data
    assert all(holding(home, secret) for secret in secrets)
    library.erase.everything() if everything else library.erase.person(1)
    assert [holding(home, secret) for secret in secrets] == [[], [], []]
    assert [person.name for person in library.people.all()] == ([] if everything else ["Ben"])


def test_a_damaged_thumbnail_cache_is_started_again(library):
    library.thumbnails.put([((2, "look"), b"jpeg")])
    library.thumbnails.close()
    library.options.places.thumbnails.write_bytes(b"rubbish" * 1000)
    assert library.thumbnails.get((2, "look")) is None
    library.thumbnails.put([((2, "look"), b"again")])
    assert library.thumbnails.get((2, "look")) == b"again"
    assert library.thumbnails.get((2, "edited")) is None
