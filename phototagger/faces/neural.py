"""The default engine: YuNet finds faces and SFace describes them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from phototagger.common.arrays import Floats, Pixels
from phototagger.common.box import Box
from phototagger.common.scaling import shrink
from phototagger.faces import sface
from phototagger.faces.alignment import aligned_crop, warped
from phototagger.faces.engine import Description, Detection
from phototagger.faces.models import DETECTOR, EMBEDDER
from phototagger.faces.yunet import Sighting, YuNet

_SEARCH_SIDE, _QUICK_SIDE, _TURNED_SIDE, _CLOSE_UP_SIDE = 640, 480, 192, 128
_CANDIDATE_SCORE = 0.3
_FACE_SCORE, _SURE_SCORE = 0.52, 0.75
_USUAL_SIDE = 4080  # of a 12 MP photo, whose faces of 100 pixels are searched at 16; in larger photos at up to 25
_MOST_SEARCHED = 4e6  # pixels, as YuNet needs about 60 bytes for each
_SPECK = 15.6  # pixels as searched: anything this small looks a little like a face, and must be a sure one
_TURNED_SCORE = 0.86  # four looks at every empty photo would otherwise find four times the false faces
_ZOOM_SIDE, _ZOOM_FACE = 128, 72


class NeuralEngine:
    """A small, cheap pass proposes faces; a zoomed look at each confirms it and places its landmarks."""

    def __init__(self, models: Path) -> None:
        self._detector = YuNet(models / DETECTOR.file)
        self._embedder = sface.SFace(models / EMBEDDER.file)

    def search_side(self, full_side: int) -> int:
        return _SEARCH_SIDE + max(full_side - _USUAL_SIDE, 0) // 4

    def detect(self, image: Pixels, *, full_side: int = 0, quick: bool = False) -> list[Detection]:
        most = round((_MOST_SEARCHED * max(image.shape[:2]) / min(image.shape[:2])) ** 0.5)
        side = min(self.search_side(full_side or max(image.shape)), most)
        search = shrink(image, _QUICK_SIDE if quick else side)
        speck = _SPECK * max(max(image.shape) / side, 1)
        small = shrink(search, _TURNED_SIDE)
        candidates = self._candidates(image, search)
        if max(search.shape) > 2.5 * _CLOSE_UP_SIDE and not quick:
            close_ups = self._candidates(image, shrink(small, _CLOSE_UP_SIDE))
            candidates += [c for c in close_ups if c.size.max() > max(image.shape) / 6]
        faces = self._confirmed(image, candidates, _FACE_SCORE, speck, [])
        if _is_crowd(faces, speck) and not quick and search is not image:
            closer = self._candidates(image, shrink(image, min(2 * side, most)))
            faces = self._confirmed(image, closer, _FACE_SCORE, speck, faces)
        if not quick and all(face.score < _TURNED_SCORE for face in faces):
            for quarters in (1, 2, 3):
                hints = [c for c in self._candidates(image, small, quarters) if c.score > 0.7]
                if turned := self._confirmed(image, hints, _TURNED_SCORE, speck, []):
                    smaller = self._candidates(image, search, quarters)
                    faces = self._confirmed(image, smaller, _SURE_SCORE, speck, faces + turned)
        detections = [_detection(image, face) for face in sorted(faces, key=lambda face: face.centre[0])]
        return [d._replace(box=d.box.clipped()) for d in detections if d.box.is_usable]

    def locate(self, image: Pixels, box: Box) -> Detection:
        size = np.array((box.width, box.height), np.float32) * _extent(image)
        centre = np.array(box.centre, np.float32) * _extent(image)
        guess = Sighting(0, centre, size, (sface.TEMPLATE - (56, 62)) * (size.max() / 100) + centre)
        seen = self._zoom(image, guess, 0)
        if seen is not None:
            seen = self._zoom(image, seen, _roll(seen))
        return _detection(image, seen or guess)._replace(box=box)

    def refine(self, image: Pixels, detection: Detection) -> Detection:
        box, extent = detection.box, _extent(image)
        rough = Sighting(0, box.centre * extent, box[2:] * extent, detection.landmarks * extent)
        seen = self._zoom(image, rough, _roll(rough))
        return detection._replace(landmarks=seen.landmarks / extent) if seen else detection

    def describe(self, image: Pixels, detections: Sequence[Detection]) -> list[Description]:
        if not detections:
            return []
        points = [(detection.landmarks * _extent(image)).astype(np.float32) for detection in detections]
        crops = [aligned_crop(image, landmarks, sface.TEMPLATE, (sface.SIDE, sface.SIDE)) for landmarks in points]
        return [
            Description(vector.astype(np.float16).tobytes(), _quality(crop, landmarks, detection.score))
            for vector, crop, landmarks, detection in zip(
                self._embedder.embed(crops), crops, points, detections, strict=True
            )
        ]

    def _candidates(self, image: Pixels, copy: Pixels, quarters: int = 0) -> list[Sighting]:
        """Faces in a reduced `copy` turned left by `quarters`, in the pixels of `image`."""
        width, height = _extent(copy)
        turn_back = (
            [[1, 0, 0], [0, 1, 0]],
            [[0, -1, width], [1, 0, 0]],
            [[-1, 0, width], [0, -1, height]],
            [[0, 1, 0], [-1, 0, height]],
        )[quarters]
        back = np.array(turn_back, np.float32) * (max(image.shape[:2]) / max(width, height))
        turned = np.asarray(cv2.rotate(copy, 3 - quarters), np.uint8) if quarters else copy
        return [found.through(back) for found in self._detector.look(turned, _CANDIDATE_SCORE)]

    def _confirmed(
        self, image: Pixels, candidates: list[Sighting], least_score: float, speck: float, known: list[Sighting]
    ) -> list[Sighting]:
        faces = list(known)
        for candidate in _distinct(candidates):
            seen = self._zoom(image, candidate, _roll(candidate))
            if seen is None:
                continue
            # A clear face that was only too small for the first look is not held back by it.
            score = max((candidate.score + seen.score) / 2, seen.score - 0.05 if seen.score > 0.9 else 0)
            if score >= max(least_score, _SURE_SCORE if seen.size.max() < speck else 0):
                faces.append(seen._replace(score=score))
        return _distinct(faces)

    def _zoom(self, image: Pixels, rough: Sighting, roll: float) -> Sighting | None:
        """The face at `rough`, seen alone, level, and at the size that YuNet knows best."""
        turn = np.exp(-1j * roll) * _ZOOM_FACE / rough.size.max()
        shift = (1 + 1j) * _ZOOM_SIDE / 2 - turn * complex(*rough.centre)
        forth = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]], np.float32)
        for seen in self._detector.look(warped(image, forth, (_ZOOM_SIDE, _ZOOM_SIDE)), _CANDIDATE_SCORE):
            if np.abs(seen.centre - _ZOOM_SIDE / 2).max() < _ZOOM_FACE / 3 and seen.size.max() > _ZOOM_FACE / 3:
                return seen.through(np.asarray(cv2.invertAffineTransform(forth), np.float32))
        return None


def _is_crowd(faces: list[Sighting], speck: float) -> bool:
    """Two faces at the limit of sight, or many small ones: more will show from closer."""
    sizes = np.array([face.size.max() / speck for face in faces if face.score > _SURE_SCORE])
    return bool(np.count_nonzero(sizes < 1.4) >= 2 or np.count_nonzero(sizes < 2) >= 6)


def _extent(image: Pixels) -> Floats:
    return np.array(image.shape[1::-1], np.float32)


def _roll(face: Sighting) -> float:
    """From the line between the eyes and the mouth, which holds in profile too."""
    across, down = face.landmarks[3:].mean(axis=0) - face.landmarks[:2].mean(axis=0)
    return float(np.arctan2(-across, down))


def _distinct(faces: Iterable[Sighting]) -> list[Sighting]:
    kept: list[tuple[Box, Sighting]] = []
    for face in sorted(faces, key=lambda face: -face.score):
        box = Box(*(face.centre - face.size / 2).tolist(), *face.size.tolist())
        if not any(box.marks_same_face(other) for other, _ in kept):
            kept.append((box, face))
    return [face for _, face in kept]


def _detection(image: Pixels, face: Sighting) -> Detection:
    extent = _extent(image)
    box = Box(*((face.centre - face.size / 2) / extent).tolist(), *(face.size / extent).tolist())
    return Detection(box, face.landmarks / extent, face.score)


def _quality(crop: Pixels, landmarks: Floats, score: float) -> float:
    """The weakest of size, sharpness and the detector's confidence."""
    eyes_to_mouth = float(np.linalg.norm(landmarks[3:].mean(axis=0) - landmarks[:2].mean(axis=0)))
    inner = cv2.resize(cv2.cvtColor(crop[32:104, 24:88], cv2.COLOR_RGB2GRAY), None, fx=0.5, fy=0.5)
    sharpness = float(cv2.Laplacian(inner, cv2.CV_32F).std()) / (float(inner.std()) + 2)
    return float(np.clip(min((eyes_to_mouth - 4) / 20, (sharpness - 0.12) / 0.4, (score - 0.6) / 0.3), 0, 1))
