"""Sets of faces, such as two groups or two people's tags, that may be one person."""

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.graph import Graph
from phototagger.recognition.grouping import seen_together
from phototagger.recognition.ranking import batches, largest, totals, unit
from phototagger.recognition.verification import SETTINGS, verify

MOST_SETS = 4000  # the first ones count; callers put the largest first
PARTNERS = 3
MOST_PAIRS = 100
DICTIONARY = 2000


def lookalikes(graph: Graph, sets: list[Ints]) -> list[tuple[int, int, float]]:
    """(place, later place, similarity up to 1), likeliest first. Sets that share photos are different people."""
    sets = sets[:MOST_SETS]
    if len(sets) < 2:
        return []
    rows, label = np.concatenate(sets), np.repeat(np.arange(len(sets)), list(map(len, sets)))
    means = unit(totals(label, graph.smooth, len(sets), graph.weight[rows], rows))
    partners = np.vstack(
        [largest(means[part] @ means.T, PARTNERS + 1)[0] for part in batches(len(sets), 512, graph.checkpoint)]
    )
    pairs = np.column_stack([np.indices(partners.shape)[0].ravel(), partners.ravel()])
    pairs = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]]), axis=0)
    photo = np.unique(graph.faces.photo[rows], return_inverse=True)[1]
    pairs = pairs[~seen_together(label, photo, pairs[:, 0], pairs[:, 1])]
    cosines = np.einsum("nd,nd->n", means[pairs[:, 0]], means[pairs[:, 1]])
    best = np.argsort(-cosines)[: min(MOST_PAIRS, np.count_nonzero(graph.contrast(cosines) > graph.profile.merge))]
    pairs, similarity = pairs[best], cosines[best]
    if not graph.profile.has_fixed_scale:
        similarity = _verified(graph, means[pairs], rows[np.isin(label, pairs)], similarity)
    kept = [place for place in np.argsort(-similarity) if graph.contrast(similarity[place]) > graph.profile.merge]
    return [(int(pairs[place, 0]), int(pairs[place, 1]), min(1.0, float(similarity[place]))) for place in kept]


def _verified(graph: Graph, pairs: Floats, own_rows: Ints, cosines: Floats) -> Floats:
    """The paper's measure, where the library has enough other faces to code the pairs with."""
    others = np.setdiff1d(np.flatnonzero(graph.good), own_rows)
    if len(others) < SETTINGS.atoms:
        return cosines
    return verify(pairs[:, 0], pairs[:, 1], graph.vectors[others[:: 1 + len(others) // DICTIONARY]], graph.checkpoint)
