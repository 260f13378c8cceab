"""Linear maps that even out the directions in which faces differ without being different people."""

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.common.records import POOR_QUALITY
from phototagger.recognition.evidence import Faces
from phototagger.recognition.profiles import Profile
from phototagger.recognition.ranking import Checkpoint, batches, totals, unit

SAMPLE = 4000
MOST_DIMENSIONS = 512


def whitened(faces: Faces, profile: Profile, checkpoint: Checkpoint) -> Floats:
    """Unit vectors, centred and whitened on the library's good faces; less so while it holds few people.

    Each face weighs the inverse of its number of look-alikes, or the most photographed person would be whitened away.
    """
    good = np.flatnonzero(faces.quality >= POOR_QUALITY)
    sample = unit(faces.vectors[np.random.default_rng(0).permutation(good)[:SAMPLE]])
    weights = np.empty(len(sample), np.float32)
    for part in batches(len(sample), 500, checkpoint):
        weights[part] = 1 / np.maximum(1, np.count_nonzero(sample[part] @ sample.T > profile.alike, axis=1))
    people = float(weights.sum())
    centre = weights @ sample / (people + profile.centring_prior)
    strength = profile.whitening * people / (people + profile.whitening_prior)
    mapping = _inverse_root((sample - centre) * np.sqrt(weights)[:, None], strength)[:, -MOST_DIMENSIONS:]
    result = np.empty((len(faces), mapping.shape[1]), np.float32)
    for part in batches(len(faces), 2048, checkpoint):
        result[part] = unit((unit(faces.vectors[part]) - centre) @ mapping)
    return result


def within_person(vectors: Floats, tags: Ints, classes: Ints, profile: Profile) -> Floats:
    """The map that shrinks the directions in which one person's tags differ, more so the more tags there are."""
    sample = np.random.default_rng(0).permutation(len(tags))[:SAMPLE]
    faces, classes = vectors[tags[sample]], classes[sample]
    counts = np.bincount(classes)
    spread = faces - (totals(classes, faces, len(counts))[classes] / counts[classes, None]).astype(np.float32)
    freedom = len(faces) - np.count_nonzero(counts)
    return _inverse_root(spread, profile.tag_whitening * freedom / (freedom + vectors.shape[1]))


def _inverse_root(spread: Floats, strength: float) -> Floats:
    """Of the rows' covariance, shrunk towards the identity. Columns run from the least variance to the most."""
    values, directions = np.linalg.eigh(spread.T @ spread)
    values = values.clip(0) * (len(values) / max(values.sum(), 1e-12))
    return np.asarray(directions / np.sqrt(strength * values + 1 - strength), np.float32)
