"""Section 5.1 of Ortiz and Becker, "Face Recognition for Web-Scale Datasets", on batches of n x height x width."""

import cv2
import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.faces.classic.sample import Grey


def normalise(crops: Grey) -> Floats:
    """Without the mean and the first-order brightness gradient, then histogram-equalised to 0..1."""
    faces = crops.astype(np.float32)
    for axis, across in (1, 2), (2, 1):
        ramp = np.arange(faces.shape[axis], dtype=np.float32) - (faces.shape[axis] - 1) / 2
        slope = faces.mean(axis=across) @ ramp / (ramp @ ramp)
        faces -= np.expand_dims(slope[:, None] * ramp, across)
    flat = faces.reshape(len(faces), -1)
    flat -= flat.min(axis=1, keepdims=True)
    levels = (flat * (255 / np.maximum(flat.max(axis=1, keepdims=True), 1))).astype(np.intp)
    levels += 256 * np.arange(len(faces))[:, None]
    counts = np.bincount(levels.ravel(), minlength=256 * len(faces)).reshape(-1, 256)
    shares = (counts.cumsum(axis=1) / flat.shape[1]).astype(np.float32)
    return shares.ravel()[levels].reshape(faces.shape)


def _cell_histograms(bins: Ints, count: int, cell: tuple[int, int], weights: Floats | None = None) -> Floats:
    n, height, width = bins.shape
    rows, columns = height // cell[0], width // cell[1]
    cells = (np.arange(height) // cell[0])[:, None] * columns + np.arange(width) // cell[1]
    slots = bins + count * (cells + rows * columns * np.arange(n)[:, None, None])
    sums = np.bincount(slots.ravel(), None if weights is None else weights.ravel(), n * rows * columns * count)
    return sums.reshape(n, rows, columns, count).astype(np.float32)


def gabor(faces: Floats) -> Floats:
    tight = [cv2.resize(face[12:72, 11:61], (25, 30), interpolation=cv2.INTER_AREA) - 0.5 for face in faces]
    kernels = [cv2.getGaborKernel((9, 9), 2, turn * np.pi / 4, 4, 1) / 4 for turn in range(4)]
    return np.array([[face, *(cv2.filter2D(face, -1, k) for k in kernels)] for face in tight], np.float32)


def lbp(faces: Floats) -> Floats:
    patterns = np.arange(256)
    uniform = np.bitwise_count(patterns ^ (patterns >> 1 | (patterns & 1) << 7)) <= 2
    height, width = faces.shape[1:]
    padded = np.pad(faces, ((0, 0), (2, 2), (2, 2)), "edge")
    codes = np.zeros(faces.shape, np.uint8)
    for bit, (y, x) in enumerate([(2, 4), (1, 3), (0, 2), (1, 1), (2, 0), (3, 1), (4, 2), (3, 3)]):
        codes |= (padded[:, y : y + height, x : x + width] >= faces).view(np.uint8) << bit
    return np.sqrt(_cell_histograms(np.where(uniform, uniform.cumsum() - 1, 58)[codes], 59, (10, 9)))


def hog(faces: Floats) -> Floats:
    down, across = np.gradient(faces, axis=(1, 2))
    bins = np.rint(np.arctan2(down, across) * (8 / np.pi)).astype(np.int64) % 16
    cells = _cell_histograms(bins, 16, (8, 8), np.sqrt(down * down + across * across))
    return np.sqrt(cells / (cells.sum(axis=3, keepdims=True) + 0.1))


def extract(crops: Grey) -> list[Floats]:
    """The Gabor, LBP and HOG descriptors, each n x its own length, with rows of unit norm."""
    faces = normalise(crops)
    rows = [feature(faces).reshape(len(faces), -1) for feature in (gabor, lbp, hog)]
    return [each / np.maximum(np.linalg.norm(each, axis=1, keepdims=True), 1e-9) for each in rows]
