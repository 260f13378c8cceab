"""Section 5.1 of Ortiz and Becker, "Face Recognition for Web-Scale Datasets", on batches of n x height x width.

Each feature is a grid of histograms, n x rows x columns x bins. Neighbouring cells overlap, so that a slight
misalignment changes little, and the bins are square-rooted, so that the commonest do not drown the rest.
"""

import functools

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.faces.classic.sample import Grey

_WAVELENGTHS, _ORIENTATIONS = (4, 8), 8
_DIRECTIONS = 16
_NEIGHBOURS = ((0, 3), (-2, 2), (-3, 0), (-2, -2), (0, -3), (2, -2), (3, 0), (2, 2))  # down, across
_BLOCK = 3  # pixels are counted in blocks of this side before the blocks are shared out among the cells

_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_IS_UNIFORM = (np.roll(_BITS, 1, axis=1) != _BITS).sum(axis=1) <= 2
_PATTERN_BIN = np.where(_IS_UNIFORM, _IS_UNIFORM.cumsum() - 1, 58)


def extract(crops: Grey) -> list[Floats]:
    """The Gabor, LBP and HOG descriptors of each face and its mirror image together: n x length, unit rows."""
    faces = normalise(crops)
    mirrored_patterns = np.empty(59, np.intp)
    mirrored_patterns[_PATTERN_BIN] = _PATTERN_BIN[_BITS[:, (4 - np.arange(8)) % 8] @ (1 << np.arange(8))]
    mirrored_waves = np.arange(len(_WAVELENGTHS))[:, None] * _ORIENTATIONS + -np.arange(_ORIENTATIONS) % _ORIENTATIONS
    return [
        _folded(gabor(faces), mirrored_waves.ravel()),
        _folded(lbp(faces), mirrored_patterns),
        _folded(hog(faces), (_DIRECTIONS // 2 - np.arange(_DIRECTIONS)) % _DIRECTIONS),
    ]


def normalise(crops: Grey) -> Floats:
    """Without the mean and the first-order brightness gradient, then histogram-equalised to 0..1."""
    faces = crops.astype(np.float32)
    for axis, across in (1, 2), (2, 1):
        ramp = np.arange(faces.shape[axis], dtype=np.float32) - (faces.shape[axis] - 1) / 2
        slope = (faces.mean(axis=across) * ramp).sum(axis=1) / (ramp @ ramp)
        faces -= np.expand_dims(slope[:, None] * ramp, across)
    flat = faces.reshape(len(faces), -1)
    flat -= flat.min(axis=1, keepdims=True)
    levels = (flat * (1023 / np.maximum(flat.max(axis=1, keepdims=True), 1))).astype(np.intp)
    levels += 1024 * np.arange(len(faces))[:, None]
    counts = np.bincount(levels.ravel(), minlength=1024 * len(faces)).reshape(-1, 1024)
    shares = counts.cumsum(axis=1, dtype=np.float32) / flat.shape[1]
    return np.asarray(shares.take(levels).reshape(faces.shape))


def gabor(faces: Floats) -> Floats:
    """The magnitude of the response to each wavelength and orientation, in 6 px cells."""
    grids = []
    for wavelength in _WAVELENGTHS:
        step = wavelength // 2  # the magnitude varies no faster than the wavelet's envelope
        magnitudes = []
        for angle in np.arange(_ORIENTATIONS) * np.pi / _ORIENTATIONS:
            down = _wavelets(faces.shape[1], wavelength, np.sin(angle))
            across = _wavelets(faces.shape[2], wavelength, np.cos(angle))
            along_rows = (faces.reshape(-1, faces.shape[2]) - 0.5) @ across.view(np.float32)
            magnitudes.append(np.abs(down.T @ along_rows.view(np.complex64).reshape(*faces.shape[:2], -1)))
        grids.append(_rooted_shares(_pooled(np.stack(magnitudes, axis=3), 6 / step), 1))
    return np.concatenate(grids, axis=3)


def lbp(faces: Floats) -> Floats:
    """The 58 uniform local binary patterns of 8 neighbours at radius 3, and a bin for the rest, in 9 px cells."""
    height, width = faces.shape[1:]
    padded = np.pad(faces, ((0, 0), (3, 3), (3, 3)), "edge")
    patterns = np.zeros(faces.shape, np.uint8)
    for bit, (down, across) in enumerate(_NEIGHBOURS):
        neighbour = padded[:, 3 + down : 3 + down + height, 3 + across : 3 + across + width]
        patterns |= (neighbour >= faces).view(np.uint8) << bit
    return _rooted_shares(_pooled(_block_sums(_PATTERN_BIN[patterns], 59), 9 / _BLOCK), 0)


def hog(faces: Floats) -> Floats:
    """Gradients in 16 directions, each shared between the nearest two by the root of its size, in 6 px cells."""
    down, across = np.gradient(faces, axis=(1, 2))
    strength = np.sqrt(np.sqrt(down * down + across * across))
    direction = np.arctan2(down, across) * np.float32(_DIRECTIONS / 2 / np.pi)
    floor = np.floor(direction)
    bins, upper = floor.astype(np.int64) & (_DIRECTIONS - 1), strength * (direction - floor)
    blocks = _block_sums(bins, _DIRECTIONS, strength - upper) + np.roll(_block_sums(bins, _DIRECTIONS, upper), 1, 3)
    return _rooted_shares(_pooled(blocks, 6 / _BLOCK), 0.3)


@functools.cache
def _wavelets(length: int, wavelength: int, share: float) -> Floats:
    """One axis of a Gabor filter, which is separable: pixels x places, complex, a place every half wavelength."""
    step = wavelength // 2
    offsets = np.arange(length)[:, None] - (np.arange(0, length, step) + (step - 1) / 2)
    wave: Floats = np.exp(-0.5 * (offsets / step) ** 2 + 2j * np.pi * share * offsets / wavelength).astype(np.complex64)
    return wave


def _block_sums(bins: Ints, count: int, weights: Floats | None = None) -> Floats:
    n, height, width = bins.shape
    rows, columns = height // _BLOCK, width // _BLOCK
    blocks = (np.arange(height) // _BLOCK)[:, None] * columns + np.arange(width) // _BLOCK
    slots = bins + count * blocks
    slots += count * rows * columns * np.arange(n)[:, None, None]
    sums = np.bincount(slots.ravel(), None if weights is None else weights.ravel(), n * rows * columns * count)
    return sums.reshape(n, rows, columns, count).astype(np.float32)


@functools.cache
def _tents(length: int, spacing: float) -> Floats:
    """Cells x places: each place is shared between the two nearest cells."""
    cells = round(length / spacing)
    places = (np.arange(length) + 0.5) * cells / length - 0.5
    shares: Floats = np.maximum(1 - np.abs(places - np.arange(cells)[:, None]), 0).astype(np.float32)
    return shares


def _pooled(grid: Floats, spacing: float) -> Floats:
    n, rows, columns, bins = grid.shape
    by_row = _tents(rows, spacing) @ grid.reshape(n, rows, -1)
    return _tents(columns, spacing) @ by_row.reshape(n, -1, columns, bins)


def _rooted_shares(cells: Floats, damping: float) -> Floats:
    """`damping`, as a share of the face's mean contrast, keeps the noise in flat cells small."""
    totals = cells.sum(axis=3, keepdims=True)
    shares: Floats = np.sqrt(cells / (totals + damping * totals.mean(axis=(1, 2), keepdims=True) + 1e-6))
    return shares


def _folded(cells: Floats, mirrored_bins: Ints) -> Floats:
    """The right half of the face laid over the left, which evens out turned heads and side light."""
    half = cells.shape[2] // 2
    rows = (cells[:, :, :half] + cells[:, :, : -half - 1 : -1][..., mirrored_bins]).reshape(len(cells), -1)
    unit: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit
