"""The quick LBP cascade proposes faces anywhere; two slower Haar cascades vote on each proposal once it is level."""

from importlib import resources

import cv2
import numpy as np

from phototagger.common.arrays import Floats
from phototagger.faces.classic import landmarks
from phototagger.faces.classic.sample import Grey

WINDOW = 24  # pixels: the smallest face that the LBP cascade sees


class Cascades:
    def __init__(self) -> None:
        self._proposer = _load("skimage.data", "lbpcascade_frontalface_opencv.xml")
        self._voters = [_load("cv2.data", f"haarcascade_frontalface_{name}.xml") for name in ("alt2", "alt")]

    def windows(self, grey: Grey, *, small_only: bool) -> Floats:
        """Centre x, centre y and side of every window that passes; with `small_only`, of under twice the least side."""
        largest = 2 * WINDOW - 1 if small_only else max(grey.shape)
        found = self._proposer.detectMultiScale(grey, 2 ** (1 / 4), 0, maxSize=(largest, largest))
        left, top, side, _ = np.array(found, np.float32).reshape(-1, 4).T
        return np.column_stack([left + side / 2, top + side / 2, side])

    def votes(self, grey: Grey, points: Floats) -> int:
        """How many windows around `points` hold a face: 40 to 120 for a clear one, seldom over 10 for anything else."""
        crop, _ = landmarks.view(grey, points, 96, 24)
        total = 0
        for voter in self._voters:
            total += len(voter.detectMultiScale(crop, 1.1, 0, minSize=(52, 52), maxSize=(80, 80)))
            if not total:
                break
        return total


def merged(windows: Floats) -> list[Floats]:
    """The mean of each cluster of windows, the fullest first."""
    windows = windows[np.lexsort(windows.T)]  # OpenCV's threads deliver them in any order
    clusters = []
    while len(windows):
        near = _alike(windows, windows[0], 0.3)
        centre = windows[near].mean(axis=0)
        near |= _alike(windows, centre, 0.3)
        clusters.append(windows[near])
        windows = windows[~near]
    return [cluster.mean(axis=0) for cluster in sorted(clusters, key=len, reverse=True)]


def _alike(windows: Floats, one: Floats, tolerance: float) -> Floats:
    apart = np.abs(windows - one) / np.maximum(windows[:, 2:], one[2])
    return apart.max(axis=1) < tolerance


def _load(package: str, name: str) -> cv2.CascadeClassifier:
    """Through memory: OpenCV cannot open every path on Windows, nor scikit-image's file with its misspelt tag."""
    text = (resources.files(package) / name).read_text("utf-8").replace("featuhreParams", "featureParams")
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(storage.getFirstTopLevelNode())
    return cascade
