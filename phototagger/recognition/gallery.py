"""LASRC's dictionary for a library: the tagged faces, and a class for someone else."""

import numpy as np

from phototagger.common.arrays import Bools, Floats, Ints
from phototagger.recognition.evidence import NOBODY, Decisions
from phototagger.recognition.graph import Graph
from phototagger.recognition.lasrc import Pseudoinverse
from phototagger.recognition.ranking import firsts, members, totals, unit
from phototagger.recognition.whitening import within_person

SOMEONE_ELSE = 0
MOST_STAND_INS = 1000
MOST_PROTOTYPES = 512
NEAREST_TAGS = 3


class Gallery:
    """People are numbered as classes from 1, in order of first appearance, so that a class outlives an update.

    Someone else is the ignored faces, and a typical face of each large group that resembles nobody who is named.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.people = np.array([NOBODY])  # by class
        self.label = np.full(len(graph.faces), -1)  # each row's class where it is tagged or ignored
        self._is_atom = np.zeros(len(graph.faces), bool)
        typical = firsts(graph.group, graph.typicality * graph.good)
        sizes = np.bincount(graph.group, graph.weight * graph.good)
        self._typical = typical[np.argsort(-sizes, kind="stable")[: min(MOST_STAND_INS, np.count_nonzero(sizes > 1.5))]]
        self.pseudoinverse = Pseudoinverse(graph.smooth[:0], graph.profile.lasrc.ridge)

    def learn(self, decisions: Decisions) -> None:
        """Changes the pseudoinverse by rank one for each atom that came or went, or starts afresh if that is less."""
        graph, tagged = self._graph, np.flatnonzero(decisions.person > 0)
        self.people = np.r_[self.people, np.setdiff1d(decisions.person[tagged], self.people)]
        self.label = np.where(decisions.ignored, SOMEONE_ELSE, -1)
        self.label[tagged] = self.classes(decisions.person[tagged])
        self.tags = self._training_faces(tagged)
        self.counts = np.bincount(self.label[self.tags], minlength=len(self.people))
        sums = totals(self.label[self.tags], graph.smooth, len(self.people), rows=self.tags)
        self.means = unit(sums)
        self._metric = within_person(graph.vectors, self.tags, self.label[self.tags], graph.profile)
        self._mapped_sums = sums @ self._metric
        self.tags_of = {int(self.label[self.tags[own[0]]]): self.tags[own] for own in members(self.label[self.tags])}
        self.ignored = self._training_faces(np.flatnonzero(self.label == SOMEONE_ELSE))
        unclaimed = self._typical[~np.isin(graph.group[self._typical], graph.group[self.label >= 0])]
        likeness = (graph.smooth[unclaimed] @ self.means.T).max(axis=1, initial=0)
        self.stand_ins = unclaimed[graph.contrast(likeness) < graph.profile.stranger]

        is_atom = np.zeros_like(self._is_atom)
        is_atom[np.r_[self.tags, self.ignored, self.stand_ins]] = True
        added, removed = is_atom & ~self._is_atom, self._is_atom & ~is_atom
        if np.count_nonzero(added | removed) < np.count_nonzero(is_atom) / 4:
            self.pseudoinverse.change(graph.smooth[added], graph.smooth[removed])
        else:
            self.pseudoinverse = Pseudoinverse(graph.smooth[is_atom], graph.profile.lasrc.ridge)
        self._is_atom = is_atom

    def classes(self, people: Ints) -> Ints:
        """The class of each person; SOMEONE_ELSE for one who was never tagged."""
        order = np.argsort(self.people)
        found = order[np.searchsorted(self.people, people, sorter=order).clip(max=len(order) - 1)]
        return np.where(self.people[found] == people, found, SOMEONE_ELSE)

    def likeness(self, rows: Ints, name: int) -> tuple[Floats, Floats]:
        """How like the class's few nearest tags the faces are: together, and the nearest alone.

        A tagged face is never compared with its own burst.
        """
        graph, tags = self._graph, self._prototypes(name)
        smooth, faces = graph.smooth[tags], graph.smooth[rows]
        similarity = faces @ smooth.T
        similarity[self.is_own_burst(rows, tags[None, :])] = -np.inf
        places, middle = np.arange(len(rows)), np.zeros((len(rows), smooth.shape[1]), np.float32)
        nearest = similarity.argmax(axis=1)
        closest = np.where(np.isfinite(similarity[places, nearest]), graph.closeness(rows, tags[nearest]), -1)
        for _ in range(min(NEAREST_TAGS, len(tags))):
            nearest = similarity.argmax(axis=1)
            middle += smooth[nearest] * np.isfinite(similarity[places, nearest])[:, None]
            similarity[places, nearest] = -np.inf
        return graph.contrast(np.einsum("nd,nd->n", faces, unit(middle))), closest

    def mean_likeness(self, rows: Ints, classes: Ints) -> Floats:
        """Between each face, unsmoothed, and some classes' means without it, after within-person whitening."""
        graph, sums = self._graph, self._mapped_sums[classes]
        own = np.nonzero((classes == self.label[rows, None]) & self._is_atom[rows, None])
        sums[own] -= graph.smooth[rows[own[0]]] @ self._metric
        lengths = np.sqrt(np.einsum("bcm,bcm->bc", sums, sums)).clip(0.01)
        return graph.contrast(np.einsum("bm,bcm->bc", unit(graph.vectors[rows] @ self._metric), sums) / lengths)

    def is_own_burst(self, rows: Ints, atoms: Ints) -> Bools:
        burst = self._graph.burst
        return np.asarray(np.where(self.label[rows] > 0, burst[rows], -1)[:, None] == burst[atoms])

    def _prototypes(self, name: int) -> Ints:
        """All of a class's tags or, of very many, an even spread that leaves out no group."""
        tags = self.tags_of[name]
        if len(tags) <= MOST_PROTOTYPES:
            return tags
        distinct = tags[np.unique(self._graph.group[tags], return_index=True)[1]]
        return np.union1d(*(some[:: 1 + len(some) // MOST_PROTOTYPES] for some in (tags, distinct)))

    def _training_faces(self, rows: Ints) -> Ints:
        """One face of each burst, and no poor face of someone who has a good one."""
        graph, label = self._graph, self.label
        has_good = np.bincount(label[rows], graph.good[rows], len(self.people)) > 0
        rows = rows[graph.good[rows] | (~has_good[label[rows]] & (label[rows] != SOMEONE_ELSE))]
        return np.asarray(rows[firsts(graph.burst[rows] * len(self.people) + label[rows], graph.faces.quality[rows])])
