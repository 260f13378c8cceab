"""Does the whole job with a bundle or an installed copy, with no Python on PATH.

.venv/bin/python packaging/check_installed.py PROGRAM     after packaging/test.py; on Linux it needs a display
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.support import clips, exiftool
from tests.support.data import models_folder, scene


def fill(photos: Path) -> int:
    """Every decoder that is loaded late has a file."""
    from pillow_heif import register_heif_opener

    __import__("pillow_jxl")
    register_heif_opener()
    photos.mkdir()
    kinds = ("jpg", "png", "heic", "jxl", "avif", "webp", "tif", "jpg")
    for person in range(1, 9):
        for shot, kind in enumerate(kinds, 1):
            scene([(person, shot)], (240, 240), 0.7)[0].save(photos / f"{person}-{shot}.{kind}", quality=95)
    clips.encode(photos / "clip.mp4", clips.Stage([clips.Visit(9, 0, 2)]).pictures(10))
    return 8 * len(kinds)


def check(program: Path, engine: str, home: Path) -> None:
    count = fill(home / "photos")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {"PATH": ""}
    options = ["--catalog", home / "catalog", "--engine", engine, "--models", models_folder()]

    def run(*words: object) -> str:
        command = [str(word) for word in (program, *options, *words)]
        return subprocess.check_output(command, env=environment, cwd=home, encoding="utf-8")

    def wait_for(count_name: str, least: int) -> None:
        deadline = time.monotonic() + 180
        while json.loads(run("status", "--json"))[count_name] < least:
            assert window.poll() is None and time.monotonic() < deadline, (count_name, run("status"))
            time.sleep(0.5)

    run("status")
    window = subprocess.Popen([program.with_stem("phototagger-window"), *options, home / "photos"], env=environment)
    try:
        wait_for("photos", count)
        wait_for("videos", 1)
        first = next(face for face in json.loads(run("faces", "--json")) if face["photo"].endswith("2-1.jpg"))
        run("tag", first["id"], "Zoë")
        run("suggest")
        wait_for("suggested", 1)
        run("export")
    finally:
        window.kill()
        window.wait()
    assert exiftool.mwg_faces(f"{first['photo']}.xmp")[0][0] == "Zoë"
    log = next((home / "catalog").rglob("*.log")).read_text(encoding="utf-8")
    assert "Traceback" not in log and "Qt:" not in log, log
    print(f"{engine}: the window indexed {count} photos and a clip; suggestions and export work")


if __name__ == "__main__":
    for name in ("neural", "classic"):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            check(Path(sys.argv[1]).absolute(), name, Path(scratch).resolve())
