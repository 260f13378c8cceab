"""Cascades find the faces and regression places their landmarks; the sample of each is its aligned grey crop."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from phototagger.common.arrays import Floats, Pixels
from phototagger.common.box import Box
from phototagger.faces.alignment import aligned_crop, similarity
from phototagger.faces.classic import landmarks, sample
from phototagger.faces.classic.cascades import WINDOW, Cascades, reduced
from phototagger.faces.classic.sample import Grey
from phototagger.faces.engine import Description, Detection

_SEARCH_SIDE, _CROWD_SIDE, _TURNED_SIDE = 1000, 2000, 320
_TURNS = (90, 270, 180, 25, -25)  # degrees: sideways scans, and tilted heads
_BOXED_VOTES, _FACE_VOTES, _SURE_VOTES = 4, 12, 25
_EYES_IN_WINDOW = 0.36  # the eye distance as a share of a cascade's window
_FACE_SIZE = (2.2, 2.9)  # in eye distances
_CENTRED_SHAPE = sample.SHAPE - np.array((0, 0.35), np.float32)


class _Face(NamedTuple):
    votes: int
    points: Floats  # in pixels
    box: Box


class ClassicEngine:
    def __init__(self) -> None:
        self._cascades = Cascades()

    def search_side(self, full_side: int) -> int:
        return round(0.35 * max(full_side, 4000))

    def detect(self, image: Pixels, *, full_side: int = 0, quick: bool = False) -> list[Detection]:
        grey = _grey(image)
        side = 12 * WINDOW * max(grey.shape) / len(grey) if quick else _SEARCH_SIDE
        faces = self._confirmed(grey, self._cascades.places(grey, side))
        if not quick:
            faces += self._distant_faces(grey, faces)
            if all(face.votes < _SURE_VOTES for face in faces):
                faces += self._missed_faces(grey)
        distinct: list[_Face] = []
        for face in sorted(faces, key=lambda face: -face.votes):
            if face.box.is_usable and not any(_is_part_of(face.box, other.box) for other in distinct):
                distinct.append(face)
        return sorted((_detection(grey, face) for face in distinct), key=lambda detection: detection.box)

    def locate(self, image: Pixels, box: Box) -> Detection:
        grey = _grey(image)
        centre, side = box.centre * _extent(grey), float(np.sqrt(box.area * grey.size))
        best = _Face(0, _guess(centre, side, 0), box)
        for degrees in (0, *_TURNS):
            for share in 1.1, 0.8, 0.55:  # programs frame a face from tightly to the whole head
                face = self._examined(grey, _guess(centre, side * share, degrees))
                least = max(best.votes + 1, _SURE_VOTES if degrees else _BOXED_VOTES)
                if face.votes >= least and face.box.marks_same_face(box):
                    best = face
            if best.votes >= _SURE_VOTES:
                break
        return _detection(grey, best)._replace(box=box)

    def refine(self, image: Pixels, detection: Detection) -> Detection:
        points = landmarks.refine(_grey(image), detection.landmarks * _extent(image) - 0.5)
        return detection._replace(landmarks=(points + 0.5) / _extent(image))

    def describe(self, image: Pixels, detections: Sequence[Detection]) -> list[Description]:
        descriptions = []
        for detection in detections:
            points = detection.landmarks * _extent(image) - 0.5
            crop = _grey(aligned_crop(image, points, sample.TEMPLATE, (sample.WIDTH, sample.HEIGHT)))
            descriptions.append(Description(crop.tobytes(), _quality(crop, _eye_distance(points), detection.score)))
        return descriptions

    def _distant_faces(self, grey: Grey, nearer: list[_Face]) -> list[_Face]:
        """Twice the resolution takes four times as long, so it needs a sign of a crowd: one small face."""
        if max(grey.shape) < 1.2 * _SEARCH_SIDE:
            return []
        fine = reduced(grey, _CROWD_SIDE)
        small = 1.5 * WINDOW * _EYES_IN_WINDOW * max(grey.shape) / _SEARCH_SIDE
        if all(_eye_distance(face.points) > small for face in nearer):
            top, left = np.array(fine.shape) // 3
            middle = fine[top : len(fine) - top, left : fine.shape[1] - left].copy()
            if not self._confirmed(middle, self._cascades.small_places(middle)):
                return []
        scale = max(grey.shape) / max(fine.shape)
        return self._confirmed(grey, [place * scale for place in self._cascades.small_places(fine)])

    def _missed_faces(self, grey: Grey) -> list[_Face]:
        """Other cheap looks at a photo with no sure face."""
        small = reduced(grey, _TURNED_SIDE)
        scale = max(grey.shape) / max(small.shape)
        faces = self._confirmed(grey, [place * scale for place in self._cascades.large_places(small)])
        for degrees in _TURNS:
            turned, back = _turned(small, degrees)
            places = self._cascades.places(turned, max(turned.shape))
            faces += self._confirmed(
                grey, [np.append(back @ (x, y, 1), side) * scale for x, y, side in places], degrees
            )
        return faces

    def _confirmed(self, grey: Grey, places: Iterable[Floats], degrees: float = 0) -> list[_Face]:
        """Turned faces need more votes, or five more looks at each empty photo would multiply the false faces."""
        faces = (self._examined(grey, _guess(place[:2], place[2], degrees)) for place in places)
        return [face for face in faces if face.votes >= (_SURE_VOTES if degrees else _FACE_VOTES)]

    def _examined(self, grey: Grey, guess: Floats) -> _Face:
        points, votes = landmarks.refine(grey, guess, steps=2), 0
        if self._cascades.votes(grey, points, voters=1):  # most proposals end here
            points = landmarks.refine(grey, points)
            votes = self._cascades.votes(grey, points)
        to_photo = similarity(_CENTRED_SHAPE, points)
        size = np.multiply(_FACE_SIZE, _eye_distance(points))
        if abs(to_photo[0, 1]) > abs(to_photo[0, 0]):
            size = size[::-1]
        corner = to_photo[:, 2] + 0.5 - size / 2
        box = Box(*(corner / _extent(grey)).tolist(), *(size / _extent(grey)).tolist())
        return _Face(votes, points, box)


def _is_part_of(box: Box, face: Box) -> bool:
    """The same face again, or its nostrils and mouth passing for a small one."""
    return box.marks_same_face(face) or box.shared_area(face) > 0.8 * box.area


def _grey(image: Pixels) -> Grey:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)


def _extent(image: Pixels) -> Floats:
    return np.array(image.shape[1::-1], np.float32)


def _turned(grey: Grey, degrees: float) -> tuple[Grey, Floats]:
    """All of `grey` turned clockwise, and the 2 x 3 transform back."""
    back = cv2.getRotationMatrix2D((0, 0), degrees, 1).astype(np.float32)
    size = np.rint(np.abs(back[:, :2]) @ _extent(grey)).astype(int)
    back[:, 2] = (_extent(grey) - 1) / 2 - back[:, :2] @ (size - 1) / 2
    return np.asarray(
        cv2.warpAffine(grey, back, size.tolist(), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP), np.uint8
    ), back


def _guess(centre: Floats, side: float, degrees: float) -> Floats:
    """The usual points in a window whose face a clockwise turn would set upright."""
    turn = cv2.getRotationMatrix2D((0, 0), degrees, float(side) * _EYES_IN_WINDOW)[:, :2]
    return np.asarray(_CENTRED_SHAPE @ turn.T + centre, np.float32)


def _eye_distance(points: Floats) -> float:
    """As it would be with the face to the front."""
    return float(np.hypot(*similarity(sample.SHAPE, points)[0, :2]))


def _detection(grey: Grey, face: _Face) -> Detection:
    return Detection(face.box.clipped(), (face.points + 0.5) / _extent(grey), face.votes / (face.votes + 10))


def _quality(crop: Grey, eye_distance: float, score: float) -> float:
    """The weakest of size, sharpness, and the cascades' belief that the crop holds a level face."""
    inner = cv2.resize(crop[30:86, 12:60], None, fx=0.5, fy=0.5)
    sharpness = float(cv2.Laplacian(inner, cv2.CV_32F).std()) / (float(inner.std()) + 2)
    return float(np.clip(min((eye_distance - 6) / 24, (sharpness - 0.3) / 0.5, (score - 0.25) / 0.6), 0, 1))
