"""Groups of faces that look like one person: average linkage along the neighbour graph, in rounds."""

import numpy as np
from scipy import sparse

from phototagger.common.arrays import Bools, Floats, Ints
from phototagger.recognition.ranking import Checkpoint, components, firsts, pair_products, totals

ROUNDS = 10
SHARED_PHOTOS = 0.02  # of the smaller group: a mirror or a collage can show one person twice


def agglomerate(
    vectors: Floats, weight: Floats, photo: Ints, burst: Ints, neighbours: Ints, least: float, checkpoint: Checkpoint
) -> Ints:
    """A group label for each face. In a round each group joins its most similar neighbour, above a falling bar."""
    first, place = np.nonzero(neighbours >= 0)
    first, second = burst[first], burst[neighbours[first, place]]
    group, photo = burst, np.unique(photo, return_inverse=True)[1]
    for bar in [*np.linspace((1 + least) / 2, least, ROUNDS - 2), least, least]:
        if not len(first):
            break
        count = int(group.max()) + 1
        pairs = sparse.coo_array((np.ones(len(first), bool), (np.minimum(first, second), np.maximum(first, second))))
        first, second = sparse.triu(pairs.tocsr(), 1).nonzero()
        checkpoint()
        means = totals(group, vectors, count, (weight / np.bincount(group, weight)[group]).astype(np.float32))
        similarity = pair_products(means, first, second, checkpoint)
        del means
        close = np.flatnonzero(similarity > bar)
        close = close[~seen_together(group, photo, first[close], second[close])]
        checkpoint()
        ends, others = np.r_[first[close], second[close]], np.r_[second[close], first[close]]
        best = firsts(ends, np.tile(similarity[close], 2))
        merged = components(ends[best], others[best], count)
        group, first, second = merged[group], merged[first], merged[second]
        checkpoint()
    return group


def seen_together(group: Ints, photo: Ints, first: Ints, second: Ints) -> Bools:
    """Whether each pair of groups shares photos, and so is two people."""
    if not len(first):
        return np.zeros(0, bool)
    places = sparse.csr_array((np.ones(len(group), np.float32), (group, photo)))
    sizes = np.bincount(group)
    shared = (places @ places.T).sorted_indices()[first, second]
    return np.asarray(shared > SHARED_PHOTOS * np.minimum(sizes[first], sizes[second]))


def ranked_groups(rows: Ints, group: Ints, typicality: Floats, weight: Floats, photo: Ints) -> list[Ints]:
    """The groups among `rows`, by their distinct samples times their typicality, with one face from any photo."""
    rows = rows[firsts(group[rows] * (photo.max(initial=0) + 1) + photo[rows], typicality[rows])]
    rows = rows[np.bincount(group[rows])[group[rows]] > 1]
    worth = np.bincount(group[rows], (weight * typicality)[rows])
    rows = rows[np.lexsort((-typicality[rows], group[rows], -worth[group[rows]]))]
    return np.split(rows, np.flatnonzero(np.diff(group[rows])) + 1) if len(rows) else []
