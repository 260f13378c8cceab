"""Kills the command at random moments of indexing, tagging and export, and checks what is left.

python -m tests.benchmarks.kills [KILLS]
"""

import contextlib
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from phototagger.metadata.sidecars import is_leftover
from tests.support import exiftool
from tests.support.data import models_folder, scene
from tests.support.shelf import Shelf

# Tags one face after another, and says so only once each call has returned.
_TAGGER = """
import sys
from phototagger.cli.running import run
catalog, name, *faces = sys.argv[1:]
for face in faces:
    if run(["--catalog", catalog, "tag", face, name], None) == 0:
        print(face, flush=True)
"""


def kill_during(command, seconds):
    """What it printed, whether it was still running, and the workers that outlived it."""
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        time.sleep(seconds)
        running, workers = process.poll() is None, []
        if running:
            workers = process.children(recursive=True)
            process.kill()
        give_up = time.monotonic() + 10
        while (workers := [worker for worker in workers if _is_alive(worker)]) and time.monotonic() < give_up:
            time.sleep(0.02)
        return process.stdout.read().split("\n")[:-1], running, workers


def _is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def survive(home, kills, seed=0):
    """Raises on the first loss. Only kills that hit a running command count."""
    chance, shelf, hits = random.Random(seed), Shelf(home), Counter()
    catalog = str(shelf.library.options.places.data)
    phototagger = [sys.executable, "-m", "phototagger", "--catalog", catalog, "--models", str(models_folder())]

    def add_photos():
        for _ in range(12):
            portraits = [(chance.randint(1, 40), chance.randint(1, 10)) for _ in range(2)]
            scene(portraits)[0].save(shelf.folder / f"{chance.getrandbits(40)}.jpg", quality=chance.randint(70, 95))

    add_photos()
    shelf.index()
    confirmed, usual = {}, {}
    while hits.total() < kills:
        job = min(("index", "tag", "export"), key=hits.__getitem__)
        name = f"Name {chance.getrandbits(24)}"
        faces = [face.id for face in chance.sample(shelf.faces(), 20)]
        command = [*phototagger, job]
        if job == "index":
            add_photos()
        elif job == "tag":
            command = [sys.executable, "-c", _TAGGER, catalog, name, *map(str, faces)]
        else:
            shelf.library.tagging.name(dict.fromkeys(faces, name))
            confirmed |= dict.fromkeys(faces, name)
        if job not in usual:
            start = time.monotonic()
            said = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
            usual[job] = time.monotonic() - start
        else:
            said, hit, orphans = kill_during(command, usual[job] * chance.uniform(0.3, 1))
            hits[job] += hit
            usual[job] *= 1.02 if hit else 0.85
            assert not orphans, orphans
        if job == "tag":
            confirmed |= dict.fromkeys(map(int, said), name)
            for unsure in faces[len(said) : len(said) + 1]:  # under way at the kill: either answer is right
                confirmed.pop(unsure, None)
        _check(shelf, confirmed, read_sidecars=job == "export")

    shelf.index()
    assert shelf.export().failed == []
    _check(shelf, confirmed, read_sidecars=True)
    assert not [path for path in shelf.folder.iterdir() if is_leftover(path.name)]
    assert shelf.library.faces.conflicts() == [] and shelf.library.files.problems() == []
    for photo in shelf.folder.glob("*.jpg"):
        assert shelf.library.files.named(1, photo.name).photo_id
    for face, photo in shelf.library.faces.with_paths(named_only=True):
        here = sorted(other.name for other in shelf.library.faces.in_photo(face.photo_id) if other.name)
        assert sorted(name for name, _ in exiftool.mwg_faces(f"{photo}.xmp")) == here
    shelf.library.close()
    return hits


def _check(shelf, confirmed, read_sidecars):
    with contextlib.closing(sqlite3.connect(shelf.library.options.places.catalog)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert {face.id: face.name for face in shelf.library.faces.get(confirmed).values()} == confirmed
    if read_sidecars:
        for path in shelf.folder.glob("*.xmp"):
            if time.time() - path.stat().st_mtime < 10:
                assert exiftool.mwg_faces(path), path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        done = survive(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200)
    print(f"{dict(done)}: no decision lost, no broken sidecar, no stray file, no orphan worker")
