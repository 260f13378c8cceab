"""Valko, Kveton, Huang, Ting and Philipose's online learner: names spread through untagged faces as they arrive.

Faces are quantised to at most `capacity` centres with multiplicities V by the doubling k-centres algorithm. With
W = V exp(-d^2 / 2 sigma^2) V and its Laplacian L, the untagged centres' names are the regularised harmonic solution

    l_u = (L_uu + regulariser V)^-1 W_ul l_l

which is the chance that a random walk ends at a person's tag before it is given up.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import solve

from phototagger.common.arrays import Bools, Floats, Ints
from phototagger.recognition.evidence import NOBODY, Doubles

Distance = Callable[[Floats, Floats], Floats]  # from one face (d) to each of many (n x d)

TAGS_A_PERSON = 32
OUTLIER = 0.01  # a centre whose walks reach a tag less often than this
MOST_MULTIPLICITY = 50  # else someone who sits still for an hour outweighs every tag


def euclidean(face: Floats, others: Floats) -> Floats:
    gaps = others - face
    return np.asarray(np.sqrt(np.einsum("nd,nd->n", gaps, gaps)), np.float32)


def centre_weighted(height: int, width: int) -> Distance:
    """The paper's distance between flattened grey crops of values 0 to 1, which forgives added and scaled light."""
    down, across = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    weights = np.exp(-(down**2 + across**2)).ravel()
    roots = np.sqrt(weights / weights.sum()).astype(np.float32)

    def distance(face: Floats, others: Floats) -> Floats:
        mean, means = max(float(face.mean()), 1e-6), np.maximum(others.mean(axis=1, keepdims=True), 1e-6)
        forms = (face, others), (face - mean, others - means), (face / mean, others / means)
        return np.asarray(np.min([euclidean(one * roots, many * roots) for one, many in forms], axis=0))

    return distance


class OnlineLearner:
    """Time and memory for a face depend on `capacity` and the number of people, not on how many faces came before.

    Faces further apart than `reach` share no edge, so a stranger whom no chain of nearer faces joins to a tag stays
    unnamed. `sigma` is a third of `reach` unless given. A smaller `regulariser` trusts untagged faces more.
    """

    def __init__(
        self,
        distance: Distance,
        reach: float,
        sigma: float | None = None,
        regulariser: float = 0.002,
        capacity: int = 256,
        least_confidence: float = 0.5,
    ) -> None:
        self._distance, self._reach, self._sigma = distance, reach, sigma or reach / 3
        self._regulariser, self._capacity, self._least_confidence = regulariser, capacity, least_confidence
        self.radius = reach / 16
        self._vertices = np.empty((0, 0), np.float32)
        self._gaps = np.empty((0, 0), np.float32)
        self._person = np.empty(0, np.int64)
        self._multiplicity = np.empty(0)
        self._last_seen = np.empty(0, np.int64)
        self._clock = 0

    def __len__(self) -> int:
        """The vertices held: tags and centres."""
        return len(self._person)

    def teach(self, vector: Floats, person: int) -> None:
        """Adds a tag. It replaces another person's tag on the same face, so that a slip can be corrected."""
        tags = self._person != NOBODY
        keep = ~(tags & (self._measure(vector) < self._reach / 16))
        own = np.flatnonzero(keep & (self._person == person))
        if len(own) >= TAGS_A_PERSON:
            keep[own[np.sort(self._gaps[np.ix_(own, own)])[:, 1].argmin()]] = False  # the one most like another
        self._keep(keep)
        self._add(vector, self._measure(vector), person)

    def observe(self, vector: Floats) -> tuple[int, float]:
        """Learns from an untagged face, and gives its person (NOBODY for a stranger) and the confidence."""
        self._clock += 1
        if np.count_nonzero(self._person == NOBODY) >= self._capacity:
            self._make_room()
        gaps = self._measure(vector)
        centres = np.flatnonzero((self._person == NOBODY) & (gaps < self.radius))
        if len(centres):
            vertex = int(centres[gaps[centres].argmin()])
            self._multiplicity[vertex] = min(self._multiplicity[vertex] + 1, MOST_MULTIPLICITY)
            self._last_seen[vertex] = self._clock
        else:
            vertex = len(self)
            self._add(vector, gaps, NOBODY)
        people, chances = self._harmonic_solution()
        if not len(people):
            return NOBODY, 0.0
        confidence = float(chances[vertex].max())
        return int(people[chances[vertex].argmax()]) if confidence >= self._least_confidence else NOBODY, confidence

    def _measure(self, vector: Floats) -> Floats:
        return self._distance(vector, self._vertices) if len(self) else np.empty(0, np.float32)

    def _add(self, vector: Floats, gaps: Floats, person: int) -> None:
        self._vertices = np.vstack([self._vertices.reshape(len(self), len(vector)), vector], dtype=np.float32)
        self._gaps = np.pad(self._gaps, (0, 1))
        self._gaps[-1, :-1] = self._gaps[:-1, -1] = gaps
        self._person = np.append(self._person, person)
        self._multiplicity = np.append(self._multiplicity, 1)
        self._last_seen = np.append(self._last_seen, self._clock)

    def _keep(self, kept: Bools) -> None:
        self._vertices, self._gaps = self._vertices[kept], self._gaps[kept][:, kept]
        self._person, self._multiplicity = self._person[kept], self._multiplicity[kept]
        self._last_seen = self._last_seen[kept]

    def _harmonic_solution(self) -> tuple[Ints, Doubles]:
        """The people, and every vertex's chance of being each."""
        free = self._person == NOBODY
        people = np.unique(self._person[~free])
        chances = (self._person[:, None] == people).astype(np.float64)
        if len(people):
            gaps, counts = self._gaps[free], self._multiplicity
            weights = np.exp(-0.5 * (gaps / self._sigma) ** 2) * (gaps < self._reach) * np.outer(counts[free], counts)
            weights[np.arange(len(weights)), np.flatnonzero(free)] = 0
            laplacian = np.diag(weights.sum(axis=1) + self._regulariser * counts[free]) - weights[:, free]
            chances[free] = solve(laplacian, weights @ chances, assume_a="pos", check_finite=False)
        return people, chances.clip(0, 1)

    def _make_room(self) -> None:
        """Drops outliers, and doubles the radius if that is not enough.

        Recent outliers stay: they may be someone whom the user is about to name. The radius stops short of `reach`,
        where one centre would stand for two people; from there on the centres longest unseen go.
        """
        spare = max(1, self._capacity // 8)
        outliers = self._harmonic_solution()[1].sum(axis=1) < OUTLIER
        self._keep(~(outliers & (self._last_seen < self._clock - self._capacity // 2)))
        while (excess := np.count_nonzero(self._person == NOBODY) - (self._capacity - spare)) > 0:
            centres = np.flatnonzero(self._person == NOBODY)
            kept = np.ones(len(self), bool)
            if 2 * self.radius < self._reach:
                self.radius *= 2
                kept[centres] = self._repartition(centres)
            else:
                kept[centres[np.argsort(self._last_seen[centres])[:excess]]] = False
            self._keep(kept)

    def _repartition(self, centres: Ints) -> Bools:
        """Greedily picks centres further apart than the radius, which take over the others' multiplicities."""
        gaps, picked = self._gaps[np.ix_(centres, centres)], np.zeros(len(centres), bool)
        for place in np.argsort(-self._multiplicity[centres], kind="stable"):
            picked[place] = not np.any(gaps[place, picked] <= self.radius)
        heirs = centres[picked][gaps[~picked][:, picked].argmin(axis=1)]
        np.add.at(self._multiplicity, heirs, self._multiplicity[centres[~picked]])
        np.maximum.at(self._last_seen, heirs, self._last_seen[centres[~picked]])
        self._multiplicity = np.minimum(self._multiplicity, MOST_MULTIPLICITY)
        return picked
