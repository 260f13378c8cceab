import shutil
from datetime import datetime

import pytest
from PIL import Image

from phototagger.ui.look.theme import apply_theme
from tests.support.data import scene
from tests.support.shelf import Shelf
from tests.ui.driver import Driver

TAKEN = 0x9003


@pytest.fixture
def launch(qtbot):
    """Opens the window on a catalogue. A test that expects a failure takes it off `failures`."""
    apply_theme("light")
    drivers = []

    def start(options):
        drivers.append(Driver(qtbot, options))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
        assert not driver.failures


@pytest.fixture(scope="session")
def indexed_home(tmp_path_factory):
    """Six people in eight photos each, `person-shot.jpg`, a year a person; and `trio.jpg` with 1, 2 and a stranger."""
    shelf = Shelf(tmp_path_factory.mktemp("family"))
    for person in range(1, 7):
        (shelf.folder / str(2010 + person)).mkdir()
        for shot in range(1, 9):
            exif = Image.Exif()
            exif.get_ifd(0x8769)[TAKEN] = f"{datetime(2010 + person, shot, 1):%Y:%m:%d %H:%M:%S}"
            path = shelf.folder / f"{2010 + person}/{person}-{shot}.jpg"
            scene([(person, shot)], (320, 240), 0.7)[0].save(path, exif=exif)
    shelf.photo("trio.jpg", (1, 9), (2, 9), (30, 1))
    shelf.index()
    shelf.library.close()
    return shelf.folder.parent


@pytest.fixture
def family(indexed_home, tmp_path):
    """A copy of that library, with people 1 and 2 tagged twice as Ann and Bob, and the suggestions that follow."""
    shutil.copytree(indexed_home, tmp_path / "home")
    shelf = Shelf(tmp_path / "home", copied=True)
    for file, name in (("2011/1-1", "Ann"), ("2011/1-2", "Ann"), ("2012/2-1", "Bob"), ("2012/2-2", "Bob")):
        shelf.tag(f"{file}.jpg", name)
    shelf.suggest()
    yield shelf
    shelf.library.close()


@pytest.fixture
def user(launch, family):
    return launch(family.library.options)
