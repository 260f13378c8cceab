"""The window on a large catalogue: launch, scrolling, decisions, stalls and memory. It needs a display.

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window FOLDER PHOTOS [--index FOLDER_OF_PHOTOS]
"""

import argparse
import gc
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer

from phototagger.common.places import Places
from phototagger.common.records import Search
from phototagger.library.library import Library, Options
from phototagger.ui.application import start_application
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.pages.page import Destination
from phototagger.ui.window import Window


def until(condition):
    """Milliseconds, in a real event loop."""
    start, loop, timer = time.perf_counter(), QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()
    return 1000 * (time.perf_counter() - start)


def rest(seconds):
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() > end)


class Stalls:
    """The longest time that the GUI thread was away from its event loop, for each activity."""

    def __init__(self):
        self.activity, self.longest, self._last = "launch", defaultdict(float), time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self):
        before, self._last = self._last, time.perf_counter()
        self.longest[self.activity] = max(self.longest[self.activity], 1000 * (self._last - before))


def scroll(grid):
    """Milliseconds to paint, at the 95th percentile, over steps of the wheel and jumps of the scrubber."""
    bar, times = grid.verticalScrollBar(), []
    for step in range(300):
        start = time.perf_counter()
        bar.setValue(bar.value() + 120 if step % 30 else bar.maximum() * step // 300)
        grid.viewport().repaint()
        times.append(1000 * (time.perf_counter() - start))
        rest(0.016)
    return sorted(times)[len(times) * 95 // 100]


def use(options, launched, more_photos):
    start_application(options)
    session = Session(Library(options))
    session.failed.connect(lambda error: sys.exit(repr(error)))
    window = Window(session)
    window.resize(1920, 1080)
    window.show()
    gc.freeze()
    until(lambda: session.thumbnails.bytes_held and session.thumbnails.is_idle)
    yield "A screen of thumbnails, from launch", 1000 * (time.time() - launched)
    stalls, guesses = Stalls(), []
    session.changed.connect(lambda change: change is Change.GUESSES and guesses.append(change))
    yield "Painting while scrolling, 95th percentile", scroll(window.page.wall.grid)
    until(lambda: guesses and not session.is_training)

    for view in ("people", "groups", "second_look", "search", "review"):
        stalls.activity = view
        window.go(Destination(view))
        rest(1)
    stalls.activity, review, shown, ready = "deciding", window.page, [], []
    for _ in range(10):
        face = review.grid.current
        guesses.clear()
        review.grid.button_pressed.emit("accept", face)
        shown.append(until(lambda face=face: face in review.cells.marks))
        ready.append(shown[-1] + until(lambda: guesses))
        rest(0.3)
    yield "A decision is shown, slowest of 10", max(shown)
    yield "Its suggestions are ready, slowest of 10", max(ready)

    stalls.activity, told = "bulk", []
    with Library(options) as library:
        many = [face for person in session.summary.people for face in library.guesses.suggested(person)][:5000]
    rest(0.1)
    stalls.longest.pop("bulk")
    session.announced.connect(lambda *_: told.append(1))
    session.decide(lambda library: library.tagging.accept(many))
    yield "Accepting 5,000", until(lambda: len(told) == 1)
    session.undo()
    yield "Undoing that", until(lambda: len(told) == 2)

    stalls.activity = "searching"
    window.go(Destination("search"))
    until(lambda: guesses and session.is_idle and not session.is_training)
    window.page.wall.found.connect(lambda: told.append(1))
    window.page.wall.show_search(Search(any_of=tuple(session.summary.people)[:3]))
    yield "A search is shown", until(lambda: len(told) == 3)

    if more_photos:
        stalls.activity = "indexing"
        window.go(Destination("photos"))
        session.add_folders([more_photos])
        before = session.summary.counts.photos
        until(lambda: session.summary.counts.photos > before)
        yield "Painting while indexing, 95th percentile", scroll(window.page.wall.grid)
        until(lambda: not session.is_indexing)
        rest(1)
    print({activity: round(longest) for activity, longest in stalls.longest.items()}, file=sys.stderr)
    yield "Longest stall of the GUI thread", max(stalls.longest.values())
    yield "The window's process, MB", psutil.Process().memory_info().rss / 1e6
    session.close()


def prepared(home, photos):
    """A copy of the catalogue with its suggestions, as an earlier run would have left it."""
    from tests.benchmarks.big_catalog import build

    built = build(home, photos)
    shutil.rmtree(work := home / "work", ignore_errors=True)
    shutil.copytree(built.places.data, work)
    subprocess.run([sys.executable, "-m", "phototagger", "--catalog", work, "--models", built.models, "suggest"])
    return work, built.models


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the catalogues between runs")
    parser.add_argument("photos", type=int)
    parser.add_argument("--index", type=Path, help="photos to index while the window is in use")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        catalog, models, launched = arguments.child
        options = Options(Places.of(Path(catalog)), "neural", Path(models))
        for name, figure in use(options, float(launched), arguments.index):
            print(f"| {name} | {figure:.0f} |", flush=True)
    else:
        places = prepared(arguments.folder.resolve() / str(arguments.photos), arguments.photos)
        print("| Milliseconds | |", flush=True)
        subprocess.run([sys.executable, "-m", __spec__.name, *sys.argv[1:], "--child", *places, str(time.time())])
