"""The quick LBP cascade proposes faces anywhere; two slower Haar cascades vote on each proposal once it is level.

A place is a row of centre x, centre y and side, in the pixels of the picture that was passed in.
"""

from importlib import resources

import cv2
import numpy as np

from phototagger.common.arrays import Floats
from phototagger.faces.classic import landmarks
from phototagger.faces.classic.sample import Grey

WINDOW = 24  # pixels: the smallest face that the LBP cascade sees
_COARSE_SIDE = 320


class Cascades:
    def __init__(self) -> None:
        self._lbp = _load("skimage.data", "lbpcascade_frontalface_opencv.xml")
        self._haar = [_load("cv2.data", f"haarcascade_frontalface_{name}.xml") for name in ("alt2", "alt")]

    def places(self, grey: Grey, side: float) -> list[Floats]:
        """Faces of any size that shows in a copy with that longer side."""
        windows = []
        side = min(side, max(grey.shape))
        level, whole = reduced(grey, side), max(grey.shape)
        while (
            side > _COARSE_SIDE
        ):  # an octave at a time, as OpenCV would search all but the first four times as densely
            windows.append(_windows(self._lbp, level, 2 * WINDOW - 1) * (whole / side))
            side /= 2
            level = reduced(level, side)
        return _merged(np.vstack([*windows, _overhanging_windows(self._lbp, level) * (whole / side)]))

    def small_places(self, grey: Grey) -> list[Floats]:
        """Faces of one to two times the least size."""
        return _merged(_windows(self._lbp, grey, 2 * WINDOW - 1))

    def large_places(self, grey: Grey) -> list[Floats]:
        """A second opinion on portraits, from a cascade that misses other faces than the LBP one."""
        level = reduced(grey, _COARSE_SIDE / 2)
        return _merged(_overhanging_windows(self._haar[0], level) * (max(grey.shape) / max(level.shape)))

    def votes(self, grey: Grey, points: Floats, voters: int = 2) -> int:
        """How many windows around `points` hold a face: about 70 for a clear one, seldom over 10 for anything else."""
        crop, _ = landmarks.view(grey, points, 96, 24)
        total = 0
        for cascade in self._haar[:voters]:
            total += len(cascade.detectMultiScale(crop, 1.1, 0, minSize=(52, 52), maxSize=(80, 80)))
            if not total:
                break
        return total


def reduced(grey: Grey, side: float) -> Grey:
    """With a longer side of at most `side`."""
    size = np.rint(np.multiply(grey.shape[::-1], min(1, side / max(grey.shape)))).clip(1).astype(int)
    return np.asarray(cv2.resize(grey, size.tolist(), interpolation=cv2.INTER_AREA), np.uint8)


def _windows(cascade: cv2.CascadeClassifier, grey: Grey, largest: int) -> Floats:
    found = cascade.detectMultiScale(grey, 2 ** (1 / 4), 0, maxSize=(largest, largest))
    left, top, side, _ = np.array(found, np.float32).reshape(-1, 4).T
    return np.column_stack([left + side / 2, top + side / 2, side])


def _overhanging_windows(cascade: cv2.CascadeClassifier, grey: Grey) -> Floats:
    """The window of a face that fills the frame reaches past its edges."""
    margin = min(grey.shape) // 8
    padded = np.pad(grey, margin, "edge")
    return _windows(cascade, padded, max(padded.shape)) - np.array((margin, margin, 0), np.float32)


def _merged(windows: Floats) -> list[Floats]:
    """The mean of each cluster of windows."""
    windows = windows[np.lexsort(windows.T)]  # OpenCV's threads deliver them in any order
    places = []
    while len(windows):
        near = _apart(windows, windows[0]) < 0.3
        near |= _apart(windows, windows[near].mean(axis=0)) < 0.3
        places.append(windows[near].mean(axis=0))
        windows = windows[~near]
    return places


def _apart(windows: Floats, one: Floats) -> Floats:
    distances: Floats = np.abs(windows - one).max(axis=1) / np.maximum(windows[:, 2], one[2])
    return distances


def _load(package: str, name: str) -> cv2.CascadeClassifier:
    """Through memory: OpenCV cannot open every path on Windows, nor scikit-image's file with its misspelt tag."""
    text = (resources.files(package) / name).read_text("utf-8").replace("featuhreParams", "featureParams")
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(storage.getFirstTopLevelNode())
    return cascade
