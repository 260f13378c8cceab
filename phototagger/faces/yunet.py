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
        graph = Graph.published(path)
        self._network = Network(graph, "input", [_joined_heads(graph, stride) for stride in _STRIDES])

    def look(self, image: Pixels, least_score: float) -> list[Sighting]:
        """Surest first."""
        height, width = image.shape[:2]
        planes = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        for plane, channel in zip(planes[0, ::-1], cv2.split(image), strict=True):  # it was trained on BGR
            plane[:height, :width] = channel

        rows = []
        for stride, (heads,) in zip(_STRIDES, self._network.run(planes), strict=True):
            scores = (1 + np.exp(-heads[:2].clip(-20))).prod(axis=0) ** -0.5  # of being a face and an object
            down, across = np.nonzero(scores > least_score)
            if len(down):
                cells, corner = heads[2:, down, across].T, np.column_stack([across, down])
                places = [cells[:, :2] + corner, np.exp(cells[:, 2:4]), cells[:, 4:] + np.tile(corner, 5)]
                rows.append(np.column_stack([scores[down, across], np.hstack(places) * stride]))
        return _merged(np.vstack(rows).astype(np.float32)) if rows else []


def _joined_heads(graph: Graph, stride: int) -> str:
    """Four thin pairs of convolutions as one pair of 16 channels, which costs what one of them did."""
    heads = [
        [node for node in graph.leading_to([f"{part}_{stride}"]) if node.operator == "Conv"][-2:]
        for part in ("cls", "obj", "bbox", "kps")
    ]
    flow = heads[0][0].inputs[0]
    for layer, groups in zip(zip(*heads, strict=True), (1, 16), strict=True):
        weights, bias = (np.concatenate([graph.constants[node.inputs[at]] for node in layer]) for at in (1, 2))
        flow = graph.add("Conv", flow, weights, bias, like=layer[0], group=groups)
    return flow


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
