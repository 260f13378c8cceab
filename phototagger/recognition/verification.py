"""Whether two faces are one person, without any names: section 7 of the LASRC paper."""

import numpy as np

from phototagger.common.arrays import Floats
from phototagger.recognition.lasrc import Pseudoinverse, Settings, minimise_l1
from phototagger.recognition.ranking import Checkpoint, batches, carry_on, largest, unit

SETTINGS = Settings(atoms=400, sparsity=0.04, ridge=1, non_negative=False, sweeps=12)


def verify(first: Floats, second: Floats, dictionary: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
    """For each pair of unit vectors, the cosine between their sparse codes over other people's faces.

    A pair shares the atoms with the largest sum of its two faces' absolute least-squares coefficients.
    """
    pseudoinverse, similarity = Pseudoinverse(dictionary, SETTINGS.ridge), np.empty(len(first), np.float32)
    for part in batches(len(first), 16, checkpoint):
        pair = first[part], second[part]
        dense = np.sum([abs(pseudoinverse.probes(faces) @ dictionary.T) for faces in pair], axis=0)
        atoms = dictionary[largest(dense, SETTINGS.atoms)[0]]
        one, other = np.split(unit(minimise_l1(np.concatenate([atoms, atoms]), np.concatenate(pair), SETTINGS)), 2)
        similarity[part] = np.einsum("bk,bk->b", one, other)
    return similarity
