import json
import os
import subprocess
import sys
import time

import pytest

from phototagger.common.places import Places
from phototagger.library.library import Library, Options
from phototagger.ui.dialogs.exporting import ExportDialog
from tests.support import exiftool
from tests.support.data import models_folder, scene

NAME = "Zoë <b>&amp; 李"


@pytest.fixture
def photos(tmp_path):
    (tmp_path / "photos").mkdir()
    for person in range(1, 9):
        for shot in range(1, 9):
            scene([(person, shot)], (240, 240), 0.7)[0].save(tmp_path / f"photos/{person}-{shot}.jpg")
    return (tmp_path / "photos").resolve()


@pytest.mark.parametrize("engine", ["neural", "classic"])
def test_from_the_first_run_to_sidecars(launch, photos, tmp_path, engine):
    # Without models and without a hub, the classic engine takes over.
    user = launch(Options(Places.of(tmp_path / "catalog"), None, models_folder() if engine == "neural" else None))
    assert user.window.here.page == "welcome"
    user.push("Choose a folder")
    user.pick_path(photos)
    user.wait(lambda: user.window.here.page == "photos" and len(user.page.wall.grid.items) == 64)
    user.wait(lambda: not user.session.is_indexing)
    assert user.session.engine.name == engine
    assert user.window.fallback.isVisible() == bool(user.buttons("Choose a models folder")) == (engine == "classic")

    viewer = user.view("2-1")
    user.click(viewer.canvas, viewer.canvas.box_rect(user.faces("2-1")[0].box).center())
    user.name_popup()
    user.enter(NAME)
    user.press("Esc", "Ctrl+4")
    user.wait(lambda: len(user.page.grid.items) >= 2)
    assert user.page.title.text() == NAME
    assert set(user.page.grid.items) <= {face.id for face in user.faces("2-")}
    rejected, accepted = user.page.grid.items[:2]
    user.press("X", "A")

    user.restart()
    assert user.action("undo").text() == "Undo: Accept 1 suggestion"
    user.press("Ctrl+E")
    dialog = user.dialog(ExportDialog)
    assert dialog.heading.text() == "2 photos have changes waiting" and not list(photos.glob("*.xmp"))
    user.push("Write sidecars")
    user.wait(lambda: dialog.heading.text() == "2 files written")
    for face, path in user.library.faces.with_paths():
        if face.id in (accepted, user.faces("2-1")[0].id):
            ((name, box),) = exiftool.mwg_faces(f"{path}.xmp")
            assert name == NAME and box.overlap(face.box) > 0.99
    assert len(list(photos.glob("*.xmp"))) == 2
    assert user.face(rejected).candidate is None


@pytest.mark.skipif(sys.platform != "linux", reason="xcb is the Linux plugin")
def test_it_starts_on_x11_and_a_second_launch_hands_over_its_folder(photos, tmp_path):
    (tmp_path / "more").mkdir()
    scene([(9, 1)])[0].save(tmp_path / "more/late.jpg")
    places = Places.of(tmp_path / "catalog")
    command = [sys.executable, "-m", "phototagger", "--catalog", places.data, "--models", models_folder()]

    def wait_for_photos(count):
        deadline = time.monotonic() + 120
        while json.loads(subprocess.check_output([*command, "status", "--json"]))["photos"] != count:
            assert window.poll() is None and time.monotonic() < deadline
            time.sleep(0.3)

    Library(Options(places)).close()
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "DISPLAY": f":{server.stdout.readline().strip()}"}
        window = subprocess.Popen([*command, photos], env=environment)
        try:
            wait_for_photos(64)
            subprocess.run([*command, tmp_path / "more"], env=environment, check=True, timeout=120)
            wait_for_photos(65)
        finally:
            window.kill()
            window.wait()
            server.terminate()
    assert "Traceback" not in places.log.read_text()
