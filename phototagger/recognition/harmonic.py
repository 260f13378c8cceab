"""The regularised harmonic solution over a whole library, which carries a name through untagged faces.

As in the online learner the graph is quantised: a vertex is a group of faces, with their multiplicity V and the sum
of their edges W. Tags T are absorbing, and l = (D - W + T 1 + regulariser V)^-1 T is found by Jacobi's iteration on
sparse rows, so that a thousand people cost no more than ten. Dividing by the share of walks that have ended makes a
few dozen steps enough, even for someone with thousands of faces and one tag.
"""

import numpy as np
from scipy import sparse

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.graph import Graph

REGULARISER = 0.002
LOOSE_END = 0.5  # added to the regulariser at a face whose strongest edge is weak
TAG_WEIGHT = 5  # of the edge between a tag and its own group
STEPS = 40
NEGLIGIBLE = 0.03


class Harmonic:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._group = graph, graph.group
        count = int(graph.group.max(initial=-1)) + 1
        edges = graph.edges().tocoo()
        first, second = graph.group[edges.row], graph.group[edges.col]
        strong = (first != second) & (edges.data > 0.1)
        weights = (edges.data * graph.weight[edges.row])[strong]
        between = sparse.csr_array((weights, (first[strong], second[strong])), (count, count))
        self._edges = between + between.T
        doubt = LOOSE_END * (1 - graph.edges().max(axis=1).toarray()) ** 2 if count else 0
        self._leaving = self._edges.sum(axis=1) + np.bincount(graph.group, graph.weight * (REGULARISER + doubt), count)
        self._chances = sparse.csr_array((count, 1), dtype=np.float32)

    def solve(self, tagged: Ints, classes: Ints, width: int, rows: Ints) -> None:
        """Solves for the groups of `rows` and holds the others as they were. Classes count from 0 to `width`."""
        count = len(self._leaving)
        weights = TAG_WEIGHT * self._graph.weight[tagged]
        tags = sparse.csr_array((weights, (self._group[tagged], classes)), (count, width))
        degree = self._leaving + tags.sum(axis=1)
        is_free = np.bincount(self._group[rows], minlength=count) > 0
        free = np.flatnonzero(is_free)
        held = sparse.diags_array(~is_free, dtype=np.float32) @ self._chances
        held.resize((count, width))
        scale = sparse.diags_array(1 / degree[free])
        steps = scale @ self._edges[free]
        chances = inflow = steps @ held + scale @ tags[free]
        steps = steps[:, free]
        ended = ending = (1 - steps.sum(axis=1)).clip(1e-9)
        for _ in range(STEPS):
            self._graph.checkpoint()
            chances, ended = steps @ chances + inflow, steps @ ended + ending
            chances.data[chances.data < NEGLIGIBLE * np.repeat(ended, np.diff(chances.indptr))] = 0
            chances.eliminate_zeros()
        placing = sparse.csr_array((1 / ended, (free, np.arange(len(free)))), (count, len(free)))
        self._chances = held + placing @ chances

    def chances(self, rows: Ints, width: int) -> Floats:
        """rows x classes: the chance that a walk from the face ends at a tag of the class."""
        chances = self._chances[self._group[rows]].astype(np.float32)
        chances.resize((len(rows), width))
        return np.asarray(chances.toarray())
