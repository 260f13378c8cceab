"""Frames a second of live naming, its cost over a long stream, and how fast a clip is indexed.

python -m tests.benchmarks.video_speed [--faces 100000]
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from phototagger.faces.engines import load_engine
from phototagger.faces.tracking import looks_of
from phototagger.library.live import LiveSession, open_source
from phototagger.recognition.live import LiveRecogniser
from tests.benchmarks.indexing import indexing
from tests.support.clips import Stage, Visit, encode, gallery_of
from tests.support.data import models_folder, scene

RATE = 30


def filmed(path, size, seconds):
    """Always two faces, in H.264 with a keyframe every second and a phone's bit rate, which sensor noise fills."""
    starts = itertools.product(range(0, seconds, 4), (0, 1))
    visits = [Visit(1 + n % 16, start, start + 4, seat, (2, 3, 4)) for n, (start, seat) in enumerate(starts)]
    stage, random = Stage(visits, size, cuts=range(20, seconds, 20)), np.random.default_rng(0)
    grains = random.integers(8, size=(7, *size[::-1], 1), dtype=np.uint8)
    pictures = (picture.clip(max=247) + grains[number % 7] for number, picture in enumerate(stage.pictures(RATE)))
    path.parent.mkdir()
    encode(path, pictures, RATE, g=str(RATE), b=str(8 * size[0] * size[1]))
    return path, stage.duration


def live(path, name):
    engine = load_engine(name, models_folder())
    session, start = LiveSession(engine, gallery_of(name, engine, range(1, 9))), time.perf_counter()
    counts = [len(session.see(*frame)) for frame in open_source(str(path))]
    rate = len(counts) / (time.perf_counter() - start)
    print(f"{name}: 720p live at {rate:.0f} frames a second, {np.mean(counts):.1f} faces a frame")


def long_stream(faces):
    """The learner alone, as nothing else in a session outlives a track: real descriptors, each with fresh noise."""
    engine, random = load_engine("neural", models_folder()), np.random.default_rng(0)
    pictures = (np.asarray(scene([(person, shot)])[0]) for person in range(1, 41) for shot in range(1, 6))
    looks = looks_of([engine.describe(each, engine.detect(each)[:1])[0].sample for each in pictures]).reshape(40, 5, -1)
    recogniser, start = LiveRecogniser("neural", looks[:8, 0], np.arange(8), looks[:0, 0]), time.perf_counter()
    for number in range(faces):
        if not number % 100:
            person = random.integers(40)
            recogniser.keep_only(())
        look = looks[person, number // 20 % 5] + random.normal(0, 0.03, looks.shape[2]).astype(np.float32)
        recogniser.observe(number // 100, look * (np.linalg.norm(looks[0, 0]) / np.linalg.norm(look)))
        if not (number + 1) % (faces // 5):
            each, start = (time.perf_counter() - start) / (faces // 5), time.perf_counter()
            print(
                f"up to {number + 1:,} faces: {each * 1000:.2f} ms each, {psutil.Process().memory_info().rss >> 20} MB"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faces", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a new folder for the clips")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        small, large = filmed(folder / "720/a.mp4", (1280, 720), 20), filmed(folder / "1080/a.mp4", (1920, 1080), 60)
        for engine_name in "neural", "classic":
            live(small[0], engine_name)
            ratio = large[1] / indexing(large[0].parent, engine_name)[0]
            print(f"{engine_name}: 1080p indexed {ratio:.1f} times as fast as it plays")
    long_stream(arguments.faces)
