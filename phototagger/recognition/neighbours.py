"""Largest dot products among a library's faces, through inverted lists once it is too large to compare them all."""

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.ranking import Checkpoint, batches, largest, members, totals, unit

LIST_SIZE = 400
PROBES = 8
EXACT_PRODUCTS = 100_000_000  # a search of this size is done in full
BLOCK = 200_000  # products held at once, so that they stay in the cache


class Index:
    """Files each face under its nearest centre, and notes the few centres that a search from it visits."""

    def __init__(self, vectors: Floats, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._visits = np.zeros((len(vectors), 1), np.int64)
        if len(vectors) ** 2 > EXACT_PRODUCTS:
            self._visits = self._compare(vectors, self._centres(vectors), PROBES)[0]

    def search(self, rows: Ints, probes: Floats, among: Ints, vectors: Floats, count: int) -> tuple[Ints, Floats]:
        """For the probe of each row, the `count` rows of `among` whose vectors give the largest dot products.

        Both answers are len(rows) x count, best first, padded with -1 and minus infinity.
        """
        found = np.full((len(rows), count), -1)
        scores = np.full((len(rows), count), -np.inf, np.float32)
        if not len(rows) or not len(among):
            return found, scores
        if len(among) <= LIST_SIZE * PROBES or self._visits.shape[1] == 1:
            places, best = self._compare(probes, vectors[among], count)
            found[:, : best.shape[1]], scores[:, : best.shape[1]] = among[places], best
            return found, scores
        homes = self._visits[among, 0]
        lists = {homes[places[0]]: among[places] for places in members(homes)}
        visits = self._visits[rows].ravel()
        for visitors in members(visits):
            filed = lists.get(visits[visitors[0]])
            if filed is not None:
                asking = visitors // PROBES
                places, best = self._compare(probes[asking], vectors[filed], count)
                order, scores[asking] = largest(np.hstack([scores[asking], best]), count)
                found[asking] = np.take_along_axis(np.hstack([found[asking], filed[places]]), order, 1)
        return found, scores

    def _compare(self, probes: Floats, vectors: Floats, count: int) -> tuple[Ints, Floats]:
        count = min(count, len(vectors))
        places, scores = np.empty((len(probes), count), np.int64), np.empty((len(probes), count), np.float32)
        for part in batches(len(probes), max(64, BLOCK // len(vectors)), self._checkpoint):
            places[part], scores[part] = largest(probes[part] @ vectors.T, count)
        return places, scores

    def _centres(self, vectors: Floats) -> Floats:
        """Spherical k-means on a sample."""
        count = len(vectors) // LIST_SIZE
        sample = vectors[np.random.default_rng(0).choice(len(vectors), 64 * count, replace=False)]
        centres = sample[:count]
        for _ in range(5):
            nearest = self._compare(sample, centres, 1)[0][:, 0]
            centres = unit(totals(nearest, sample, count) + 1e-3 * centres)
        return centres
