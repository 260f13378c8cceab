"""Linearly approximated sparse representation-based classification: Ortiz and Becker's Algorithm 1.

With the tagged faces as the unit columns of A (m x n) and a face y:

    x = A^T (A A^T + ridge I)^-1 y          the pseudoinverse at ridge 0
    O = the K columns with the largest x
    a = argmin |y - O a|^2 / 2 + sparsity |a|_1

The class with the least residual |y - O_j a_j| is the answer, and SCI says how far `a` is concentrated on one class.
"""

from dataclasses import dataclass

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.ranking import batches, largest

RANK_CUTOFF = 1e-4  # the ridge that stands for none: it keeps A A^T invertible with fewer faces than dimensions


@dataclass(frozen=True)
class Settings:
    atoms: int  # K
    sparsity: float  # lambda
    ridge: float
    non_negative: bool
    sweeps: int  # of coordinate descent, at most


AS_PRINTED = Settings(atoms=64, sparsity=0.01, ridge=0, non_negative=False, sweeps=300)


class Pseudoinverse:
    """The m x m factor (A A^T + ridge I)^-1, which a tag changes by rank one."""

    def __init__(self, atoms: Floats, ridge: float) -> None:
        width = atoms.shape[1]
        scatter = np.zeros((width, width))
        for part in batches(len(atoms), 8192):
            scatter += atoms[part].T @ atoms[part]
        ridge = ridge or RANK_CUTOFF * max(1.0, np.trace(scatter) / width)
        self._inverse = np.linalg.inv(scatter + ridge * np.eye(width))

    def change(self, added: Floats, removed: Floats) -> None:
        """Sherman and Morrison's formula, in Woodbury's form for several faces at once."""
        for atoms, sign in (added, 1), (removed, -1):
            for part in batches(len(atoms), 64):
                mapped = atoms[part] @ self._inverse
                middle = sign * np.eye(len(mapped)) + mapped @ atoms[part].T
                self._inverse -= mapped.T @ np.linalg.solve(middle, mapped)

    def probes(self, faces: Floats) -> Floats:
        """Vectors whose dot products with the atoms are the faces' least-squares coefficients."""
        return faces @ self._inverse.astype(np.float32)


def minimise_l1(dictionaries: Floats, faces: Floats, settings: Settings) -> Floats:
    """Coefficients (b x K) of b faces over a dictionary each (b x K x m), by coordinate descent on all at once.

    Atoms have unit length, or are zero where a dictionary is short.
    """
    gram = np.ascontiguousarray((dictionaries @ dictionaries.transpose(0, 2, 1)).transpose(1, 2, 0))
    targets = np.ascontiguousarray((dictionaries @ faces[:, :, None])[:, :, 0].T)
    codes = np.zeros_like(targets)
    for _ in range(settings.sweeps):
        before = codes.copy()
        for atom, code in enumerate(codes):
            code += targets[atom] - np.einsum("kb,kb->b", gram[atom], codes)
            code[:] = (
                np.maximum(code - settings.sparsity, 0) if settings.non_negative else shrink(code, settings.sparsity)
            )
        if np.abs(codes - before).max(initial=0) < 1e-5:
            break
    return np.ascontiguousarray(codes.T)


def shrink(values: Floats, amount: float) -> Floats:
    """Towards zero, and no further."""
    return values - np.maximum(np.minimum(values, amount), -amount)


def concentration(share: Floats, classes: int) -> Floats:
    """SCI, from the share of the coefficients' l1 norm that one class holds."""
    return np.clip((classes * share - 1) / (classes - 1), 0, 1) if classes > 1 else share


def by_class(dictionaries: Floats, labels: Ints, codes: Floats, faces: Floats) -> tuple[Floats, Floats]:
    """For the class of each atom (b x K): its residual, and the l1 norm of its coefficients."""
    class_codes = (labels[:, :, None] == labels[:, None, :]) * codes[:, None, :]
    gaps = class_codes @ dictionaries - faces[:, None]
    return np.sqrt(np.einsum("bkm,bkm->bk", gaps, gaps)), np.abs(class_codes).sum(axis=2)


class Lasrc:
    """The algorithm on its own, over one dictionary of unit vectors."""

    def __init__(self, atoms: Floats, labels: Ints, settings: Settings) -> None:
        self._atoms, self._labels, self._settings = atoms, labels, settings
        self._classes = len(np.unique(labels))
        self.pseudoinverse = Pseudoinverse(atoms, settings.ridge)

    def classify(self, faces: Floats) -> tuple[Ints, Floats]:
        """Each face's class and SCI."""
        names, sci = np.empty(len(faces), np.int64), np.empty(len(faces), np.float32)
        probes = self.pseudoinverse.probes(faces)
        for part in batches(len(faces), 256):
            dense = probes[part] @ self._atoms.T
            chosen, _ = largest(dense if self._settings.non_negative else np.abs(dense), self._settings.atoms)
            dictionaries, labels = self._atoms[chosen], self._labels[chosen]
            codes = minimise_l1(dictionaries, faces[part], self._settings)
            residuals, norms = by_class(dictionaries, labels, codes, faces[part])
            names[part] = labels[np.arange(len(labels)), residuals.argmin(axis=1)]
            sci[part] = concentration(norms.max(axis=1) / np.maximum(np.abs(codes).sum(axis=1), 1e-12), self._classes)
        return names, sci
