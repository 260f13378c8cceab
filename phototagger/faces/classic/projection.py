"""Principal components of each feature, fitted on the user's own library."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phototagger.common.arrays import Floats
from phototagger.faces.classic.features import extract
from phototagger.faces.classic.sample import unpack

COMPONENTS = 512
BATCH = 64


@dataclass(frozen=True, eq=False)
class Projection:
    means: list[Floats]  # for each feature
    axes: list[Floats]  # for each feature: its length x components

    @classmethod
    def fit(cls, samples: Sequence[bytes]) -> "Projection":
        """From one sample or more."""
        features = [np.concatenate(batches) for batches in zip(*_batches(samples), strict=True)]
        means = [rows.sum(axis=0) / (len(rows) + 1) for rows in features]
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
    sketch = np.random.default_rng(0).standard_normal((rows.shape[1], min(len(rows), COMPONENTS + 128)), np.float32)
    basis = np.linalg.qr(rows @ (rows.T @ (rows @ sketch)))[0]
    return np.ascontiguousarray(np.linalg.svd(basis.T @ rows, full_matrices=False)[2][:COMPONENTS].T)
