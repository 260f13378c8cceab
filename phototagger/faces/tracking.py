"""Follows faces from frame to frame by where they are and how they look."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from phototagger.common.arrays import Floats, Pixels
from phototagger.common.box import Box
from phototagger.common.records import POOR_QUALITY
from phototagger.faces.classic import features, sample
from phototagger.faces.engine import Description, Detection, Engine

# The distance between unit descriptors under which two faces are seldom different people.
_NEURAL_UNIT, _CLASSIC_UNIT = 1.05, 0.36
_ELSEWHERE = 0.8  # a face this like a track continues it, however far it has moved
_RECENT_LOOKS = 8
_CUT = 0.5  # the correlation of two frames below which they are different shots
_CLOSE_LOOK_SCORE = 0.35


def looks_of(samples: Sequence[bytes]) -> Floats:
    """A vector for each of one engine's samples, all of one length, scaled so that people are seldom within 1.

    Unlike the classic engine's principal components, these mean the same in any library, an empty one included.
    """
    if len(samples[0]) == sample.WIDTH * sample.HEIGHT:
        batches = (sample.unpack(samples[start : start + 64]) for start in range(0, len(samples), 64))
        vectors, unit = np.vstack([np.hstack(features.extract(batch)) for batch in batches]), _CLASSIC_UNIT
    else:
        vectors, unit = np.array([np.frombuffer(each, np.float16) for each in samples], np.float32), _NEURAL_UNIT
    vectors /= unit * np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors


def least_distance(look: Floats, others: Sequence[Floats]) -> float:
    return float(np.linalg.norm(np.asarray(others) - look, axis=1).min())


class TrackedFace(NamedTuple):
    track: int
    detection: Detection
    description: Description
    look: Floats

    @property
    def is_clear(self) -> bool:
        return self.description.quality >= POOR_QUALITY


@dataclass
class _Track:
    detection: Detection
    missed: int = 0
    looks: deque[Floats] = field(default_factory=lambda: deque(maxlen=_RECENT_LOOKS))


class Tracker:
    """A track ends at a cut, when another face takes its place, or when it is missed more than `patience` times.

    A face is another if it differs by more than `tolerance` from the track's recent looks.
    """

    def __init__(self, engine: Engine, patience: int, tolerance: float) -> None:
        self._engine, self._patience, self._tolerance = engine, patience, tolerance
        self._tracks: dict[int, _Track] = {}
        self._started = 0
        self._outline: Floats | None = None

    @property
    def open_tracks(self) -> set[int]:
        return set(self._tracks)

    def see(self, pixels: Pixels, *, search: bool = True) -> list[TrackedFace]:
        """Without `search`, only follows the faces of the last frame, for as long as that works."""
        if self._is_cut(pixels):
            self._tracks.clear()
            search = True
        faces = None if search else self._followed(pixels)
        if faces is None:
            faces = self._matched(pixels, self._steadied(pixels, self._engine.detect(pixels, quick=True)))
        for track in self._tracks.values():
            track.missed += 1
        for face in faces:
            track = self._tracks.setdefault(face.track, _Track(face.detection))
            track.detection, track.missed = face.detection, 0
            if face.is_clear or not track.looks:
                track.looks.append(face.look)
        self._tracks = {number: track for number, track in self._tracks.items() if track.missed <= self._patience}
        return faces

    def _is_cut(self, pixels: Pixels) -> bool:
        """By correlation, which a change of exposure leaves alone."""
        step = max(min(pixels.shape[:2]) // 64, 1)
        outline = cv2.resize(pixels[::step, ::step], (12, 12), interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
        outline -= outline.mean()
        outline /= max(float(np.linalg.norm(outline)), 1e-6)
        before, self._outline = self._outline, outline
        return before is not None and float(before @ outline) < _CUT

    @property
    def _in_last_frame(self) -> dict[int, Detection]:
        return {number: track.detection for number, track in self._tracks.items() if not track.missed}

    def _followed(self, pixels: Pixels) -> list[TrackedFace] | None:
        known = self._in_last_frame
        moved = [_moved(before, self._engine.refine(pixels, before)) for before in known.values()]
        faces = self._matched(pixels, list(filter(None, moved)))
        return faces if [face.track for face in faces if face.is_clear] == list(known) else None

    def _steadied(self, pixels: Pixels, detections: list[Detection]) -> list[Detection]:
        """Where the quick search lost a face of the last frame, or framed it wildly otherwise, takes a close look."""
        for before in self._in_last_frame.values():
            if all(before.box.overlap(other.box) < 0.5 for other in detections):
                now = _moved(before, self._engine.locate(pixels, before.box))
                if now and now.score >= _CLOSE_LOOK_SCORE:
                    detections = [*(other for other in detections if not now.box.marks_same_face(other.box)), now]
        return detections

    def _matched(self, pixels: Pixels, detections: list[Detection]) -> list[TrackedFace]:
        """Gives each face its track, one to one, the most alike first."""
        descriptions = self._engine.describe(pixels, detections)
        looks = looks_of([description.sample for description in descriptions]) if detections else ()
        faces = [TrackedFace(0, *face) for face in zip(detections, descriptions, looks, strict=True)]
        pairs = []
        for place, face in enumerate(faces):
            for number, track in self._tracks.items():
                distance, box = least_distance(face.look, track.looks), track.detection.box
                # A blurred face looks like nobody, so only its place speaks for it.
                is_blurred_in_place = not face.is_clear and not track.missed and box.overlap(face.detection.box) > 0.5
                if is_blurred_in_place or distance < (
                    self._tolerance if _is_near(box, face.detection.box) else _ELSEWHERE
                ):
                    pairs.append((distance, place, number))
        numbers: dict[int, int] = {}
        for _, place, number in sorted(pairs):
            if place not in numbers and number not in numbers.values():
                numbers[place] = number
        for place in range(len(faces)):
            if place not in numbers:
                numbers[place] = self._started = self._started + 1
        return [face._replace(track=numbers[place]) for place, face in enumerate(faces)]


def _moved(before: Detection, now: Detection) -> Detection | None:
    """With the old box where the landmarks have gone, unless they have lost their shape."""
    moves = now.landmarks - before.landmarks
    across, down = moves.mean(axis=0).tolist()
    box = before.box._replace(left=before.box.left + across, top=before.box.top + down)
    kept_its_shape = np.abs((moves - (across, down)) / box[2:]).max() < 0.08
    return now._replace(box=box.clipped()) if box.is_usable and kept_its_shape else None


def _is_near(one: Box, other: Box) -> bool:
    across, down = np.subtract(one.centre, other.centre)
    return bool(abs(across) < max(one.width, other.width) and abs(down) < max(one.height, other.height))
