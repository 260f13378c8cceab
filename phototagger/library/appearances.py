"""Who is on screen when: one face for each appearance in a video."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from phototagger.common.arrays import Floats, Pixels
from phototagger.faces.engine import Description, Detection, Engine
from phototagger.faces.tracking import TrackedFace, Tracker, least_distance
from phototagger.media.thumbnails import face_thumbnail
from phototagger.media.video import VideoFile

MOST_A_PERSON = 4
MOST_A_VIDEO = 40
_SIDE = 1280
_MISSED_SAMPLES = 2
_BRIEF_ABSENCE = 3.0  # seconds; someone who is back within it never left
_SAME_PERSON = 0.97  # in the units of `looks_of`
_NEW_LOOK = 0.5
_LOOKS_KEPT = 8
_PEOPLE_KEPT = 200
_SAMPLES_OF_A_POOR_FACE = 3  # a blur that is seen less often than this is as likely no face


class Appearance(NamedTuple):
    detection: Detection
    description: Description
    thumbnail: bytes
    time: float  # of the best crop, in seconds
    start: float
    end: float


@dataclass
class _Person:
    """One track, or several that look alike and follow each other."""

    appearances: list[Appearance]
    looks: list[Floats] = field(default_factory=list)  # of clear faces, each unlike the others
    samples: int = 0

    @property
    def prominence(self) -> float:
        return self.samples * (0.1 + max(each.description.quality for each in self.appearances))

    def remember(self, look: Floats) -> None:
        if not self.looks or (len(self.looks) < _LOOKS_KEPT and least_distance(look, self.looks) > _NEW_LOOK):
            self.looks.append(look)

    def absorb(self, later: "_Person") -> None:
        self.samples += later.samples
        for look in later.looks:
            self.remember(look)
        self.appearances += later.appearances
        gaps = [second.start - first.end for first, second in itertools.pairwise(self.appearances)]
        if min(gaps) <= _BRIEF_ABSENCE or len(self.appearances) > MOST_A_PERSON:
            at = gaps.index(min(gaps))
            first, second = self.appearances[at : at + 2]
            best = max(first, second, key=lambda each: _merit(each.detection, each.description))
            self.appearances[at : at + 2] = [best._replace(start=first.start, end=second.end)]


def find_appearances(video: VideoFile, engine: Engine, heartbeat: Callable[[], None]) -> list[Appearance]:
    """In order of their start. `heartbeat` is called for each frame that is looked at."""
    tracker = Tracker(engine, _MISSED_SAMPLES, _SAME_PERSON)
    on_screen: dict[int, _Person] = {}
    people: list[_Person] = []
    for seconds, pixels in video.samples(_SIDE):
        heartbeat()
        for face in tracker.see(pixels):
            _extend(on_screen, face, seconds, pixels)
        _file([on_screen.pop(track) for track in sorted(on_screen.keys() - tracker.open_tracks)], people)
    _file(list(on_screen.values()), people)
    people.sort(key=lambda person: -person.prominence)
    # Everyone's longest appearance goes before anyone's second.
    rounds = itertools.zip_longest(*(sorted(p.appearances, key=lambda a: a.start - a.end) for p in people))
    kept = [appearance for each in rounds for appearance in each if appearance][:MOST_A_VIDEO]
    return sorted(kept, key=lambda appearance: (appearance.start, appearance.detection.box))


def _merit(detection: Detection, description: Description) -> float:
    """Quality reaches 1 for any good face; among those, the surest and largest is best."""
    return description.quality + 0.3 * detection.score + 0.1 * detection.box.height


def _extend(on_screen: dict[int, _Person], face: TrackedFace, seconds: float, pixels: Pixels) -> None:
    person = on_screen.setdefault(face.track, _Person([]))
    best = person.appearances[0] if person.appearances else None
    if not best or _merit(face.detection, face.description) > _merit(best.detection, best.description):
        thumbnail = face_thumbnail(pixels, face.detection.box)
        best = Appearance(
            face.detection, face.description, thumbnail, seconds, best.start if best else seconds, seconds
        )
    person.appearances = [best._replace(end=seconds)]
    person.samples += 1
    if face.is_clear:
        person.remember(face.look)


def _file(ended: list[_Person], people: list[_Person]) -> None:
    """Adds each track to the person whom it looks like, unless that person was on screen beside it."""
    for track in sorted(ended, key=lambda track: track.appearances[0].start):
        if not track.looks and track.samples < _SAMPLES_OF_A_POOR_FACE:
            continue
        distances = [
            (least_distance(look, person.looks), place)
            for place, person in enumerate(people)
            if person.looks and person.appearances[-1].end < track.appearances[0].start
            for look in track.looks
        ]
        distance, place = min(distances, default=(_SAME_PERSON, 0))
        if distance < _SAME_PERSON:
            people[place].absorb(track)
            continue
        if len(people) >= _PEOPLE_KEPT:
            del people[min(range(len(people)), key=lambda each: people[each].prominence)]
        people.append(track)
