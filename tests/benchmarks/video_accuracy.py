"""Precision and recall of live naming, with and without online learning.

    python -m tests.benchmarks.video_accuracy [--first 17] [--rounds 8] [--drift 1]

Sixteen ORL people come and go in an H.264 stream. Eight have one tag, on a shot that the stream never shows.
Every face in every frame counts, and one that was not detected is a miss. Both runs follow tracks in the same way.
"""

import argparse
import tempfile
from pathlib import Path

from phototagger.faces.engines import load_engine
from phototagger.library.live import LiveSession, open_source
from tests.support.clips import Stage, comings_and_goings, encode, gallery_of, tally
from tests.support.data import models_folder

RATE = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=17, help="the first of the 16 people; 40 is followed by 1")
    parser.add_argument("--rounds", type=int, default=8, help="visits of 4 s for each person")
    parser.add_argument("--drift", type=float, default=1, help="how much light, size and tilt change")
    parser.add_argument("--engine", nargs="+", default=["neural", "classic"])
    options = parser.parse_args()
    people = [(options.first - 1 + place) % 40 + 1 for place in range(16)]
    friends, visits = people[:8], comings_and_goings(people, options.rounds, seed=options.first)
    stage = Stage(visits, cuts=range(20, round(visits[-1].end), 20), drift=options.drift, seed=options.first)
    with tempfile.TemporaryDirectory() as folder:
        path = encode(Path(folder, "stream.mp4"), stage.pictures(RATE), RATE, crf="26")
        for name in options.engine:
            engine = load_engine(name, models_folder())
            gallery = gallery_of(name, engine, friends)
            sessions = {adapts: LiveSession(engine, gallery, adapts=adapts) for adapts in (True, False)}
            counts = dict.fromkeys(sessions, 0)
            for number, frame in enumerate(open_source(str(path))):
                for adapts, session in sessions.items():
                    counts[adapts] += tally(session.see(*frame), stage.boxes(number / RATE), friends)
            for adapts, (right, named, present) in counts.items():
                print(
                    f"{name:8}{'online' if adapts else 'tags only':10} precision {right / max(named, 1):.1%}"
                    f"  recall {right / present:.1%}  misses {present - right} of {present}"
                )


if __name__ == "__main__":
    main()
