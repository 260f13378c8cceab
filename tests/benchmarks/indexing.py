"""Indexing each kind of file beside decoding it alone, on the same cores. Start-up is included on both sides.

python -m tests.benchmarks.indexing NAME=FOLDER... [--engine classic]
"""

import argparse
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from phototagger.media.formats import kind_of
from tests.support.data import models_folder


def decode(path):
    """At the size that the search for faces starts from in a 12 MP photo."""
    import cv2

    from phototagger.media.photo import PhotoFile

    cv2.setNumThreads(1)
    PhotoFile(path).pixels(900)


def decoding_seconds(files):
    start = time.perf_counter()
    with multiprocessing.get_context("spawn").Pool() as pool:
        pool.map(decode, files, 2)
    return time.perf_counter() - start


def indexing(folder, engine):
    """Seconds, the most megabytes that a worker held, and the faces found."""
    with tempfile.TemporaryDirectory() as catalog:
        command = [sys.executable, "-m", "phototagger", "--catalog", catalog, "--models", models_folder()]
        start, memory = time.perf_counter(), 0
        process = psutil.Popen([*command, "--engine", engine, "index", folder], stderr=subprocess.DEVNULL)
        while True:
            try:
                assert process.wait(0.25) == 0
                break
            except psutil.TimeoutExpired:
                memory = max([memory, *(_resident(worker) for worker in process.children())])
        seconds = time.perf_counter() - start
        return seconds, memory / 1e6, json.loads(subprocess.check_output([*command, "status", "--json"]))["faces"]


def _resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--engine", default="neural")
    arguments = parser.parse_args()
    print("| Files | Faces a file | Indexed a second | Decoded alone | Largest worker |")
    for name, folder in (named.split("=", 1) for named in arguments.sets):
        files = [path for path in Path(folder).rglob("*") if kind_of(path.name)]
        floor, (seconds, megabytes, faces) = decoding_seconds(files), indexing(folder, arguments.engine)
        count = len(files)
        rates = f"{count / seconds:.1f} | {count / floor:.1f}"
        print(f"| {count} {name} | {faces / count:.1f} | {rates} | {megabytes:.0f} MB |")
