"""Placing the eyes and the mouth by cascaded regression (Xiong and De la Torre's supervised descent).

Each step cuts the face out as the points so far would have it, and predicts their errors from its HOG.
"""

import cv2
import numpy as np

from phototagger.common.arrays import Floats
from phototagger.faces.alignment import similarity, warped
from phototagger.faces.classic import fitted
from phototagger.faces.classic.features import hog
from phototagger.faces.classic.sample import SHAPE, Grey

MIRRORED = [1, 0, 3, 2]
VIEWS = ((42, 16), (48, 20), (60, 28), (60, 28))  # for each step: the side of the crop, and its eye distance


def template(side: int, eye_distance: float) -> Floats:
    """The points in a square crop with the nose at its centre."""
    points: Floats = (SHAPE - np.array((0, 0.45), np.float32)) * eye_distance + (side - 1) / 2
    return points


def view(grey: Grey, points: Floats, side: int, eye_distance: float) -> tuple[Grey, Floats]:
    """A level square crop around `points`, and the 2 x 3 transform from it back to `grey`."""
    forth = similarity(points, template(side, eye_distance))
    return warped(grey, forth, (side, side)), np.asarray(cv2.invertAffineTransform(forth), np.float32)


def appearance(crops: Grey) -> Floats:
    """What the regressions read: HOG, and a constant."""
    cells = hog(crops.astype(np.float32)).reshape(len(crops), -1)
    return np.hstack([cells, np.ones((len(crops), 1), np.float32)])


def step(grey: Grey, points: Floats, view_size: tuple[int, int], weights: Floats) -> Floats:
    """Better `points`: the mean of what the crop and its mirror image predict."""
    crop, back = view(grey, points, *view_size)
    plain, mirrored = (appearance(np.stack([crop, crop[:, ::-1]])) @ weights).reshape(2, -1, 2)
    in_crop = template(*view_size) + (plain + mirrored[MIRRORED] * np.array((-1, 1), np.float32)) / 2
    moved: Floats = in_crop @ back[:, :2].T + back[:, 2]
    return moved


def refine(grey: Grey, points: Floats, steps: int = len(VIEWS)) -> Floats:
    """From a rough guess, such as a cascade's box gives, to the face's own points. All in pixels."""
    for view_size, weights in zip(VIEWS[:steps], fitted.arrays("landmarks"), strict=False):
        points = step(grey, points, view_size, weights)
    return points
