"""The methods that the LASRC paper compares itself with. Each takes unit vectors and gives a class and a confidence."""

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.lasrc import AS_PRINTED, Pseudoinverse, concentration, shrink
from phototagger.recognition.ranking import batches, members

ADMM_PENALTY, ADMM_STEPS = 0.5, 150


class NearestNeighbour:
    def __init__(self, atoms: Floats, labels: Ints) -> None:
        self._atoms, self._labels = atoms, labels

    def classify(self, faces: Floats) -> tuple[Ints, Floats]:
        cosines = faces @ self._atoms.T
        return self._labels[cosines.argmax(axis=1)], cosines.max(axis=1)


class LeastSquares:
    """L2: the class with the least residual under the dense solution, and that residual as the doubt."""

    def __init__(self, atoms: Floats, labels: Ints) -> None:
        self._atoms, self._labels, self._pseudoinverse = atoms, labels, Pseudoinverse(atoms, 0)

    def classify(self, faces: Floats) -> tuple[Ints, Floats]:
        residuals = _residuals(self._atoms, self._labels, self._pseudoinverse.probes(faces) @ self._atoms.T, faces)
        return np.unique(self._labels)[residuals.argmin(axis=0)], -residuals.min(axis=0)


class FullSrc:
    """l1 minimisation over every atom, by the alternating direction method of multipliers."""

    def __init__(self, atoms: Floats, labels: Ints) -> None:
        self._atoms, self._labels = atoms, labels
        self._dual = Pseudoinverse(atoms, ADMM_PENALTY).probes(atoms)

    def code(self, faces: Floats) -> Floats:
        codes = np.zeros((len(faces), len(self._atoms)), np.float32)
        for part in batches(len(faces), 64):
            sparse, debt = codes[part], np.zeros_like(codes[part])
            for _ in range(ADMM_STEPS):
                aim = sparse - debt
                debt += aim + (faces[part] - aim @ self._atoms) @ self._dual.T
                sparse = shrink(debt, AS_PRINTED.sparsity / ADMM_PENALTY)
                debt -= sparse
            codes[part] = sparse
        return codes

    def classify(self, faces: Floats) -> tuple[Ints, Floats]:
        codes, people = self.code(faces), np.unique(self._labels)
        norms = np.array([abs(codes[:, own]).sum(axis=1) for own in members(self._labels)])
        sci = concentration(norms.max(axis=0) / norms.sum(axis=0).clip(1e-12), len(people))
        return people[_residuals(self._atoms, self._labels, codes, faces).argmin(axis=0)], sci


def _residuals(atoms: Floats, labels: Ints, codes: Floats, faces: Floats) -> Floats:
    """classes x faces"""
    return np.array([np.linalg.norm(faces - codes[:, own] @ atoms[own], axis=1) for own in members(labels)])
