"""Who resembles whom in a library: everything that can be worked out before anyone is named."""

import math

import numpy as np
from scipy import sparse
from scipy.special import expit

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.evidence import POOR_QUALITY, Faces
from phototagger.recognition.grouping import agglomerate
from phototagger.recognition.neighbours import Index
from phototagger.recognition.profiles import Profile
from phototagger.recognition.ranking import Checkpoint, batches, components, firsts, pair_products, totals, unit

NEIGHBOURS = 6
LINK_SOFTNESS = 0.05
BURST_SECONDS = 5
LEAST_SPREAD = 0.035


class Graph:
    """A burst, a set of copies or one person's appearances in a clip share a `burst` label and count as one sample.

    Only the best face of a burst is anyone's neighbour, and a poor face is nobody's.
    """

    def __init__(self, faces: Faces, vectors: Floats, profile: Profile, checkpoint: Checkpoint) -> None:
        self.faces, self.vectors, self.profile, self.checkpoint = faces, vectors, profile, checkpoint
        self.good = faces.quality >= POOR_QUALITY
        self._usual, self.scale = (0.0, 1.0) if profile.has_fixed_scale else _chance_level(vectors)
        self.index = Index(vectors, checkpoint)
        self.burst, self.neighbours, self.similarity = self._find_neighbours()
        self.weight = (1 / np.bincount(self.burst)[self.burst]).astype(np.float32)
        self.smooth = self._smoothed(self.edges())
        bar = self._cosine(profile.group)
        self.group = agglomerate(self.smooth, self.weight, faces.photo, self.burst, self.neighbours, bar, checkpoint)
        centres = unit(totals(self.group, vectors, self.group.max(initial=-1) + 1, self.weight))
        self.typicality = np.empty(len(faces), np.float32)
        for part in batches(len(faces), 4096, checkpoint):
            self.typicality[part] = np.einsum("nd,nd->n", vectors[part], centres[self.group[part]])

    def contrast(self, cosines: Floats) -> Floats:
        """Cosines on a scale that means the same in every library: 0 for strangers, 1 for surely one person."""
        return (cosines - self._usual) / self.scale

    def _cosine(self, contrast: float) -> float:
        return self._usual + contrast * self.scale

    def edges(self) -> sparse.csr_array:
        """Each face's neighbours, weighted from 0 to 1 with a half at the profile's `link`."""
        weights = expit((self.contrast(self.similarity) - self.profile.link) / LINK_SOFTNESS).ravel()
        starts = np.arange(len(self.faces) + 1) * NEIGHBOURS
        return sparse.csr_array((weights, self.neighbours.clip(0).ravel(), starts), (len(self.faces),) * 2)

    def closeness(self, first: Ints, second: Ints) -> Floats:
        """Pair by pair. Smoothing makes a whole group look the same, so the faces themselves have half the say."""
        plain, smooth = (pair_products(some, first, second, self.checkpoint) for some in (self.vectors, self.smooth))
        return self.contrast((plain + smooth) / 2)

    def _find_neighbours(self) -> tuple[Ints, Ints, Floats]:
        faces, rows = self.faces, np.arange(len(self.faces))
        found, similarity = self._search(rows, rows[self.good])
        clip, taken = faces.clip[:, None], faces.taken[:, None]
        together = ((clip >= 0) & (clip == faces.clip[found])) | (abs(taken - faces.taken[found]) < BURST_SECONDS)
        least = np.where(together, (self.profile.copy + self._cosine(self.profile.link)) / 2, self.profile.copy)
        near, place = np.nonzero(similarity > least)
        burst = components(near, found[near, place], len(rows))
        leads = np.zeros(len(rows), bool)
        leads[firsts(burst, faces.quality)] = True
        crowded = rows[((found >= 0) & ~leads[found]).any(axis=1) | ~leads]
        found[crowded], similarity[crowded] = self._search(crowded, rows[leads & self.good])
        return burst, found, similarity

    def _search(self, rows: Ints, among: Ints) -> tuple[Ints, Floats]:
        """The nearest faces in other photos."""
        probes = self.vectors if len(rows) == len(self.faces) else self.vectors[rows]
        found, similarity = self.index.search(rows, probes, among, self.vectors, NEIGHBOURS + 1)
        same_photo = self.faces.photo[found] == self.faces.photo[rows, None]
        found[same_photo], similarity[same_photo] = -1, -np.inf
        order = np.argsort(-similarity, axis=1)[:, :NEIGHBOURS]
        return np.take_along_axis(found, order, 1), np.take_along_axis(similarity, order, 1)

    def _smoothed(self, edges: sparse.csr_array) -> Floats:
        """Each descriptor averaged with its neighbours', which cancels pose and light and keeps the person."""
        smooth = self.vectors
        for _ in range(self.profile.smoothing_steps):
            before, smooth = smooth, np.empty_like(smooth)
            for part in batches(len(smooth), 4096, self.checkpoint):
                smooth[part] = unit(self.vectors[part] + edges[part] @ before)
        return smooth


def _chance_level(vectors: Floats) -> tuple[float, float]:
    """The median cosine, and a distance above it that strangers hardly reach.

    The spread is taken below the median, where pairs of one person are few. The more faces, the higher chance goes.
    """
    if len(vectors) < 2:
        return 0.0, 1.0
    sample = vectors[:: 1 + len(vectors) // 1000]
    low, usual = np.percentile((sample @ sample.T)[np.triu_indices(len(sample), 1)], [16, 50]).tolist()
    spread = min(max(usual - low, LEAST_SPREAD), 2 * LEAST_SPREAD)
    return usual, spread * (2 + 1.5 * math.log(max(len(vectors), 50)))
