import json
import os
import subprocess
import sys

import pytest

from phototagger.cli.running import run
from tests.support import exiftool
from tests.support.data import models_folder, scene


@pytest.fixture
def command(tmp_path, capsys):
    def call(*words, status=0):
        try:
            code = run(["--catalog", str(tmp_path / "catalog"), *map(str, words)], lambda *_: pytest.fail("a window"))
        except SystemExit as stop:
            code = stop.code
        printed = capsys.readouterr()
        assert code == status, printed.err
        return json.loads(printed.out) if "--json" in words else printed

    return call


@pytest.fixture
def photos(tmp_path):
    for person in range(1, 9):
        (tmp_path / "photos" / f"s{person}").mkdir(parents=True)
        for shot in range(1, 9):
            scene([(person, shot)], (240, 240), 0.7)[0].save(tmp_path / f"photos/s{person}/{person}-{shot}.jpg")
    return (tmp_path / "photos").resolve()


@pytest.mark.parametrize("engine", ["neural", "classic"])
def test_the_whole_job(command, photos, engine):
    def faces():
        return {os.path.split(face["photo"])[1][:3]: face for face in command("faces", "--json")}

    # Without models and without a hub, the job is still done.
    indexed = command("index", photos, *(["--models", models_folder()] if engine == "neural" else []))
    assert ("classic engine" in indexed.err) == (engine == "classic")
    command("tag", faces()["2-1"]["id"], "Zoë <&>")
    command("suggest")
    offered = {shot: face for shot, face in faces().items() if face["state"] == "suggested"}
    assert len(offered) >= 2 and {shot[0] for shot in offered} == {"2"}
    assert all(face["candidate"] == "Zoë <&>" and 0 <= face["sci"] <= 1 for face in offered.values())

    (rejected, no), (accepted, yes) = list(offered.items())[:2]
    command("reject", no["id"])
    command("accept", yes["id"])
    command("ignore", faces()["3-1"]["id"])
    assert "Ignore 1 face" in command("undo").err
    command("suggest")
    assert faces()[rejected]["candidate"] is None

    wanted = sorted([str(photos / "s2/2-1.jpg"), str(photos / f"s2/{accepted}.jpg")])
    assert sorted(command("find", "--person", "zoë <&>", "--json")) == wanted
    assert len(command("find", "--without", "Zoë <&>", "--folder", photos / "s2").out.splitlines()) == 6
    assert len(command("export", "--dry-run").out.splitlines()) == 2 and not list(photos.rglob("*.xmp"))
    status = command("status", "--json")
    assert (status["engine"], status["photos"], status["named"], status["photos_to_export"]) == (engine, 64, 2, 2)
    command("export")
    assert [exiftool.mwg_faces(f"{path}.xmp")[0][0] for path in wanted] == ["Zoë <&>"] * 2
    assert "Photos to export: 0" in command("status").out
    assert len(command("groups", "--json")) >= 3


def test_evaluate_compares_the_methods_and_plots_them(command, photos, tmp_path):
    results = command("--models", models_folder(), "evaluate", photos, "--plot", tmp_path / "plot.png", "--json")
    assert len(results) == 5 and results[0]["recall_at_95"] > 0.9
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert command("status", "--json")["photos"] == 0


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["index", "nowhere"], 1, "no folder nowhere"),
        (["index"], 1, "no folders yet"),
        (["tag", "7", "Ann"], 1, "no face 7"),
        (["tag", "7"], 1, "a face and a name"),
        (["tag", "--from", "missing.csv"], 1, "missing.csv"),
        (["accept", "9" * 30], 2, "not a face's number"),
        (["find", "--person", "Ann"], 1, "Nobody is called"),
        (["find", "--since", "1/2/2024"], 2, "not a date"),
        (["undo"], 1, "nothing to undo"),
        (["evaluate"], 1, "tag"),
        (["indx"], 2, "neither a command nor a folder"),
    ],
)
def test_a_failure_is_one_line_that_names_the_cause(command, words, status, cause):
    printed = command(*words, status=status)
    assert cause in printed.err and printed.err.count("\n") == 1 and not printed.out


def test_status_needs_no_display_and_no_heavy_library(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "phototagger", "status", "--json"],
        env=environment | {"PHOTOTAGGER_CATALOG": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout)["catalog"] == str(tmp_path.resolve())
    assert not any(library in done.stderr for library in ("numpy", "PySide6", "cv2"))
