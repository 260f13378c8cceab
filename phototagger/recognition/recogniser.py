"""Suggests names for a library's faces from the user's decisions."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from phototagger.common.arrays import Ints
from phototagger.recognition.evidence import NOBODY, OTHERS, SOURCES, Decisions, Doubles, Faces, Guesses
from phototagger.recognition.lasrc import Pseudoinverse, Settings, by_class, concentration, minimise_l1
from phototagger.recognition.neighbours import Index
from phototagger.recognition.ranking import Checkpoint, batches, carry_on, largest, members, unit

SETTINGS = Settings(atoms=16, sparsity=0.1, ridge=1, non_negative=True, sweeps=12)


class Recogniser:
    def __init__(self, faces: Faces, engine: str, checkpoint: Checkpoint = carry_on) -> None:
        self._faces, self._checkpoint, self._vectors = faces, checkpoint, unit(faces.vectors)
        self._gate = 0.5 if engine == "neural" else 0.4
        self._index = Index(self._vectors, checkpoint)

    def suggest(self, decisions: Decisions, precision: float) -> Guesses:
        rows, tagged = np.flatnonzero(decisions.undecided), np.flatnonzero(decisions.person > 0)
        person, weight = np.full(len(rows), NOBODY), np.zeros(len(rows))
        sci, sources = np.zeros(len(rows), np.float32), np.full((len(rows), SOURCES), -1)
        barred = {(row, name) for row, name in decisions.rejections.tolist()}
        there = {*zip(self._faces.photo[tagged].tolist(), decisions.person[tagged].tolist(), strict=True)}
        probes = Pseudoinverse(self._vectors[tagged], SETTINGS.ridge).probes(self._vectors[rows])
        chosen, _ = self._index.search(rows, probes, tagged, self._vectors, SETTINGS.atoms)
        for part in batches(len(rows) if len(tagged) else 0, 1024, self._checkpoint):
            atoms, faces = chosen[part], self._vectors[rows[part]]
            dictionaries, labels = self._vectors[atoms] * (atoms >= 0)[:, :, None], decisions.person[atoms]
            codes = minimise_l1(dictionaries, faces, SETTINGS)
            residuals, norms = by_class(dictionaries, labels, codes, faces)
            best = np.arange(len(atoms)), np.where(atoms >= 0, residuals, np.inf).argmin(axis=1)
            person[part], weight[part] = labels[best], norms[best]
            sci[part] = concentration(norms[best] / (codes.sum(axis=1) + 1e-9), len(set(decisions.person[tagged])))
            order, top = largest(codes, SOURCES)
            sources[part] = np.where(top > 0, np.take_along_axis(atoms, order, 1), -1)
        for place, (row, name) in enumerate(zip(rows.tolist(), person.tolist(), strict=True)):
            if (row, name) in barred or (self._faces.photo[row], name) in there:
                person[place], weight[place] = NOBODY, 0
        confidence = 1 / (1 + np.exp(-15 * (weight - self._gate + 0.25)))
        others = np.full((len(rows), OTHERS), NOBODY)
        self._guesses = Guesses(rows, person, confidence, sci, confidence >= precision, others, sources)
        return self._guesses

    def update(self, decisions: Decisions, precision: float) -> Guesses:
        return self.suggest(decisions, precision)

    def doubts(self) -> list[tuple[int, int]]:
        return []

    def groups(self) -> list[Ints]:
        rows = self._guesses.rows
        found, scores = self._index.search(rows, self._vectors[rows], rows, self._vectors, 6)
        near, place = np.nonzero(scores > self._gate + 0.1)
        links = sparse.csr_array((np.ones(len(near)), (rows[near], found[near, place])), (len(self._faces),) * 2)
        labels = connected_components(links)[1][rows]
        return sorted((rows[group] for group in members(labels) if len(group) > 1), key=len, reverse=True)

    def lookalike_people(self) -> list[tuple[int, int, float]]:
        return []

    def lookalike_groups(self, groups: list[Ints]) -> list[tuple[int, int, float]]:
        return []

    def curve(self) -> tuple[Doubles, Doubles]:
        right = np.cumsum(np.sort(self._guesses.confidence)[::-1])
        at = np.unique(np.linspace(0, len(right) - 1, min(50, len(right))).astype(int))
        return right[at] / (at + 1), right[at] / right[-1:]
