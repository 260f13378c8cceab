"""Principal components of each feature, fitted on the user's own library."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phototagger.common.arrays import Floats
from phototagger.faces.classic import fitted
from phototagger.faces.classic.features import extract
from phototagger.faces.classic.sample import unpack

COMPONENTS = 512
BATCH = 32
_SPARE = 128
_PRIOR_FACES = 10  # the mean of a few faces of one person is that person, so it starts from an average face


@dataclass(frozen=True, eq=False)
class Projection:
    means: list[Floats]  # for each feature
    axes: list[Floats]  # for each feature: its length x components

    @classmethod
    def fit(cls, samples: Sequence[bytes]) -> "Projection":
        """From one sample or more."""
        features = [np.concatenate(batches) for batches in zip(*_batches(samples), strict=True)]
        means = [
            (rows.sum(axis=0) + _PRIOR_FACES * average) / (len(rows) + _PRIOR_FACES)
            for rows, average in zip(features, fitted.arrays("average_face"), strict=True)
        ]
        return cls(means, [_principal_axes(rows - mean) for rows, mean in zip(features, means, strict=True)])

    def project(self, samples: Sequence[bytes]) -> Floats:
        """A descriptor of unit length for each sample."""
        vectors = np.empty((len(samples), sum(axes.shape[1] for axes in self.axes)), np.float32)
        for number, features in enumerate(_batches(samples)):
            parts = zip(features, self.means, self.axes, strict=True)
            joined = np.hstack([(rows - mean) @ axes for rows, mean, axes in parts])
            joined /= np.maximum(np.linalg.norm(joined, axis=1, keepdims=True), 1e-9)
            vectors[number * BATCH : (number + 1) * BATCH] = joined
        return vectors

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        np.savez(content, *self.means, *self.axes)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Projection":
        arrays = list(np.load(io.BytesIO(content)).values())
        return cls(arrays[: len(arrays) // 2], arrays[len(arrays) // 2 :])


def _batches(samples: Sequence[bytes]) -> Iterator[list[Floats]]:
    return (extract(unpack(samples[start : start + BATCH])) for start in range(0, len(samples), BATCH))


def _principal_axes(rows: Floats) -> Floats:
    """By a randomised SVD (Halko, Martinsson and Tropp), which is exact for up to COMPONENTS + _SPARE rows."""
    count, length = rows.shape
    random = np.random.default_rng(0)
    basis = np.linalg.qr(rows @ random.standard_normal((length, min(count, COMPONENTS + _SPARE)), np.float32))[0]
    basis = np.linalg.qr(rows @ (rows.T @ basis))[0]
    axes = np.linalg.svd(basis.T @ rows, full_matrices=False)[2][:COMPONENTS].T
    if count + _SPARE <= COMPONENTS:
        # On so few axes all later faces would look alike. Random ones keep the lengths and angles of what is left over.
        spare = random.standard_normal((length, _SPARE), np.float32) / _SPARE**0.5
        axes = np.hstack([axes, spare - axes @ (axes.T @ spare)])
    return np.ascontiguousarray(axes)
