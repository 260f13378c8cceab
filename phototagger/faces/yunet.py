"""One pass of the YuNet detector, which sees faces of about 10 to 300 pixels."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from phototagger.common.arrays import Floats, Pixels
from phototagger.faces.graphs import Graph, Network

_STRIDES = (8, 16, 32)


class Sighting(NamedTuple):
    """In pixels."""

    score: float
    centre: Floats
    size: Floats  # width, height
    landmarks: Floats  # 5 x 2

    def through(self, transform: Floats) -> "Sighting":
        """The same face after a 2 x 3 similarity transform."""
        turn, shift = transform[:, :2], transform[:, 2]
        size = self.size * np.hypot(*turn[0])
        sideways = abs(turn[0, 1]) > abs(turn[0, 0])
        return Sighting(
            self.score, turn @ self.centre + shift, size[::-1] if sideways else size, self.landmarks @ turn.T + shift
        )


class YuNet:
    def __init__(self, path: Path) -> None:
        results = [f"{part}_{stride}" for stride in _STRIDES for part in ("cls", "obj", "bbox", "kps")]
        self._network = Network(Graph.published(path), "input", results)

    def look(self, image: Pixels, least_score: float) -> list[Sighting]:
        """Surest first."""
        height, width = image.shape[:2]
        planes = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        for plane, channel in zip(planes[0, ::-1], cv2.split(image), strict=True):  # it was trained on BGR
            plane[:height, :width] = channel
        results = self._network.run(planes)

        rows = []
        for level, stride in enumerate(_STRIDES):
            is_face, is_object, boxes, points = (result[0] for result in results[4 * level : 4 * level + 4])
            squares = (is_face * is_object).ravel()
            cells = np.flatnonzero(squares > least_score**2)
            if len(cells):
                corner = np.column_stack(np.divmod(cells, planes.shape[3] // stride)[::-1])
                places = [boxes[cells, :2] + corner, np.exp(boxes[cells, 2:]), points[cells] + np.tile(corner, 5)]
                rows.append(np.column_stack([np.sqrt(squares[cells]), np.hstack(places) * stride]))
        return _merged(np.vstack(rows).astype(np.float32)) if rows else []


def _merged(rows: Floats) -> list[Sighting]:
    """Several cells see each face; the mean of those that agree with the surest is steadier than it alone."""
    rows = rows[np.argsort(-rows[:, 0])]
    sightings = []
    while len(rows):
        best = rows[0]
        apart = (np.abs(rows[:, 1:3] - best[1:3]) / best[3:5]).max(axis=1)
        agreeing = rows[(apart < 0.15) & (rows[:, 0] > 0.9 * best[0])].mean(axis=0)
        sightings.append(Sighting(float(best[0]), agreeing[1:3], agreeing[3:5], agreeing[5:].reshape(5, 2)))
        rows = rows[apart >= 0.45]
    return sightings
