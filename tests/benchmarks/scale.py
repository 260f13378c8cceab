"""Every operation and command on a catalogue of 20,000 photos and of 200,000, side by side.

python -m tests.benchmarks.scale FOLDER [PHOTOS...]      FOLDER keeps the catalogues between runs (3 GB)
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import psutil

from phototagger.common.records import Search
from phototagger.library import trainer
from phototagger.library.control import Control
from phototagger.library.indexing import index
from phototagger.library.library import Library
from phototagger.library.processes import Child
from tests.benchmarks.big_catalog import build


def seconds(call, *arguments, runs=1):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def bare_walk(folder):
    for entry in os.scandir(folder):
        bare_walk(entry.path) if entry.is_dir() else entry.stat()


def decisions(library):
    """Through the trainer's process, as in the window."""
    child = Child(trainer.train, library.options)

    def until(wanted):
        while (message := child.pipe.recv()) != wanted:
            assert not isinstance(message, Exception), message

    yield "Full refresh of suggestions and groups", seconds(until, trainer.REFRESHED)
    tags, updates = [], []
    for person in sorted(library.people.all(), key=lambda person: -person.suggestions)[:40:8]:
        tags.append(seconds(library.tagging.accept, library.guesses.suggested(person.id)[-1:]))
        child.pipe.send(trainer.DECIDED)
        updates.append(seconds(until, trainer.UPDATED))
        library.journal.undo()
    yield "One decision, committed", max(tags)
    yield "New suggestions after it, slowest of 5", max(updates)
    memory = max(process.memory_info().rss for process in psutil.Process().children())
    print(f"The recogniser's process holds {memory / 1e6:.0f} MB", file=sys.stderr)
    child.stop()
    many = [face for person in library.people.all() for face in library.guesses.suggested(person.id)][:5000]
    yield "Accept 5,000", seconds(library.tagging.accept, many)
    yield "Undo that", seconds(library.journal.undo)


def measure(home, photos, export):
    built = build(home, photos)
    shutil.rmtree(work := home / "work", ignore_errors=True)
    shutil.copytree(built.places.data, work, ignore=shutil.ignore_patterns("cache"))
    options = built._replace(places=built.places.of(work))

    def command(*words):
        base = [sys.executable, "-m", "phototagger", "--catalog", work, "--models", options.models]
        subprocess.run([*base, *words], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    with Library(options) as library:
        yield from decisions(library)
        people = sorted(library.people.all(), key=lambda person: -person.faces)
        one, two = people[0].id, people[1].id
        searches = [
            *(Search(), Search(all_of=(one, two)), Search(any_of=(one, two), only=True), Search(without=(one,))),
            *(
                Search(since=date(2010, 1, 1)),
                Search(folder=home / "photos"),
                Search(folder=home / "photos/2010"),
                Search(file_name="12"),
                Search(unnamed=True),
            ),
        ]
        times = [seconds(library.photos.find, search, runs=3) for search in searches]
        print("Searches:", *(f"{time:.3f}" for time in times), file=sys.stderr)
        yield "Search, slowest of 9 kinds", max(times)
        yield "List the people", seconds(library.people.all, runs=3)
        yield "Bare walk with stat", seconds(bare_walk, home / "photos", runs=3)
        yield "Rescan with no changes", seconds(index, library, Control(), runs=3)
        library.backups.keep_up()
    for words in (["--help"], ["status"], ["index"], ["find", "--person", people[0].name], ["tag", "1", "Ann"]):
        yield f"`{words[0]}`", seconds(command, *words, runs=3)
    for words in (["undo"], ["faces", "--json"], ["groups"], ["export", "--dry-run"], ["suggest"]):
        yield f"`{' '.join(words)}`", seconds(command, *words)
    if export:
        yield "`export` of every tag", seconds(command, "export")
        for sidecar in (home / "photos").rglob("*.xmp"):
            sidecar.unlink()


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--no-export"]
    sizes = [int(word) for word in words[1:]] or [20_000, 200_000]
    columns = [dict(measure(Path(words[0]).resolve() / str(size), size, words == sys.argv[1:])) for size in sizes]
    print(f"| Seconds | {' | '.join(f'{size:,} photos' for size in sizes)} | Ratio |")
    for name in columns[0]:
        times = [column[name] for column in columns]
        print(f"| {name} | {' | '.join(f'{time:.3g}' for time in times)} | {times[-1] / times[0]:.1f} |")
