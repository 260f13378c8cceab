"""A linear map that evens out the directions in which faces differ without being different people."""

import numpy as np

from phototagger.common.arrays import Floats
from phototagger.recognition.evidence import POOR_QUALITY, Faces
from phototagger.recognition.profiles import Profile
from phototagger.recognition.ranking import Checkpoint, batches, unit

SAMPLE = 4000
STRENGTH = 0.4
HALF_TRUST = 10  # a library of this many distinct people gets half the centring and whitening


def whitened(faces: Faces, profile: Profile, checkpoint: Checkpoint) -> Floats:
    """Unit vectors, centred and whitened on the library's good faces.

    Each face weighs the inverse of its number of look-alikes, or the most photographed person would be whitened away.
    """
    vectors, good = faces.vectors, faces.quality >= POOR_QUALITY
    sample = unit(vectors[np.random.default_rng(0).permutation(np.flatnonzero(good))[:SAMPLE]])
    weights = np.empty(len(sample), np.float32)
    for part in batches(len(sample), 500, checkpoint):
        weights[part] = 1 / np.maximum(1, np.count_nonzero(sample[part] @ sample.T > profile.alike, axis=1))
    people = float(weights.sum())
    centre = weights @ sample / (people + HALF_TRUST)
    spread = (sample - centre) * np.sqrt(weights)[:, None]
    mapping = _inverse_root(spread.T @ spread, STRENGTH * people / (people + HALF_TRUST))
    result = np.empty(vectors.shape, np.float32)
    for part in batches(len(vectors), 4096, checkpoint):
        result[part] = unit((unit(vectors[part]) - centre) @ mapping)
    return result


def _inverse_root(scatter: Floats, strength: float) -> Floats:
    values, directions = np.linalg.eigh(scatter)
    values = values.clip(0) * (len(values) / max(values.sum(), 1e-12))
    return np.asarray(directions / np.sqrt(strength * values + 1 - strength), np.float32)
