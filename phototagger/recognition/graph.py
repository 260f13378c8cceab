"""Who resembles whom in a library: everything that can be worked out before anyone is named."""

import math

import numpy as np
from scipy import sparse
from scipy.special import expit

from phototagger.common.arrays import Floats, Ints
from phototagger.common.records import POOR_QUALITY
from phototagger.recognition.evidence import Faces
from phototagger.recognition.grouping import agglomerate
from phototagger.recognition.neighbours import Index
from phototagger.recognition.profiles import Profile
from phototagger.recognition.ranking import (
    Checkpoint,
    batches,
    components,
    firsts,
    largest,
    pair_products,
    repeats,
    totals,
    unit,
)

NEIGHBOURS = 6
SEARCHED = 10
LINK_SOFTNESS = 0.05
WIDEST_GAP = 0.25
BURST_SECONDS = 5
LEAST_SPREAD = 0.035
LEAST_CROWD = 300  # faces; a smaller library is held to the same standard, as it shows too little of chance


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
        self.smooth = self._smoothed()
        bar = self._cosine(profile.group)
        self.group = agglomerate(self.smooth, self.weight, faces.photo, self.burst, self.neighbours, bar, checkpoint)
        sums = totals(self.group, vectors, self.group.max(initial=-1) + 1, self.weight)
        self.typicality = np.empty(len(faces), np.float32)
        for part in batches(len(faces), 4096, checkpoint):
            self.typicality[part] = np.einsum("nd,nd->n", vectors[part], unit(sums[self.group[part]]))

    def contrast(self, cosines: Floats) -> Floats:
        """Cosines on a scale that means the same in every library: 0 for strangers, 1 for surely one person."""
        return (cosines - self._usual) / self.scale

    def _cosine(self, contrast: float) -> float:
        return self._usual + contrast * self.scale

    def edges(self) -> sparse.csr_array:
        """Each face's neighbours, weighted from 0 to 1 with a half at the profile's `link`.

        The half lies higher for a face with a very close neighbour: where one person's faces are that alike, those that
        only fill up the list are someone else's.
        """
        contrast = self.contrast(self.similarity)
        half = np.maximum(self.profile.link, contrast[:, :1].clip(max=1) - WIDEST_GAP)
        weights = expit((contrast - half) / LINK_SOFTNESS).ravel()
        starts = np.arange(len(self.faces) + 1) * NEIGHBOURS
        return sparse.csr_array((weights, self.neighbours.clip(0).ravel(), starts), (len(self.faces),) * 2)

    def closeness(self, first: Ints, second: Ints) -> Floats:
        """Pair by pair. Smoothing makes a whole group look the same, so the faces themselves have half the say."""
        plain, smooth = (pair_products(some, first, second, self.checkpoint) for some in (self.vectors, self.smooth))
        return self.contrast((plain + smooth) / 2)

    def _find_neighbours(self) -> tuple[Ints, Ints, Floats]:
        faces, rows = self.faces, np.arange(len(self.faces))
        found, similarity = self.index.search(rows, self.vectors, rows[self.good], self.vectors, SEARCHED)
        burst = self._bursts(found, similarity)
        leaders = firsts(burst, faces.quality)
        found, similarity = self._distinct(rows, found, similarity, burst, leaders)
        crowded = rows[found[:, -1] < 0]
        again = self.index.search(crowded, self.vectors[crowded], leaders[self.good[leaders]], self.vectors, SEARCHED)
        found[crowded], similarity[crowded] = self._distinct(crowded, *again, burst, leaders)
        return burst, found, similarity

    def _bursts(self, found: Ints, similarity: Floats) -> Ints:
        """Faces from one moment or one clip need to be less alike than copies to count as one sample."""
        faces, copy = self.faces, self.profile.copy
        first, place = np.nonzero(similarity > (copy + self._cosine(self.profile.link)) / 2)
        second = found[first, place]
        same_clip = (faces.clip[first] >= 0) & (faces.clip[first] == faces.clip[second])
        together = same_clip | (abs(faces.taken[first] - faces.taken[second]) < BURST_SECONDS)
        same = (together | (similarity[first, place] > copy)) & (faces.photo[first] != faces.photo[second])
        return components(first[same], second[same], len(faces))

    def _distinct(self, rows: Ints, found: Ints, similarity: Floats, burst: Ints, leaders: Ints) -> tuple[Ints, Floats]:
        """Of the faces found for each row, the first NEIGHBOURS that are from other photos and from a burst each."""
        kept, closest = np.empty((len(rows), NEIGHBOURS), np.int64), np.empty((len(rows), NEIGHBOURS), np.float32)
        for part in batches(len(rows), 16384, self.checkpoint):
            bursts, photo = burst[found[part]], self.faces.photo
            spare = (
                repeats(bursts) | (bursts == burst[rows[part], None]) | (photo[found[part]] == photo[rows[part], None])
            )
            order, closest[part] = largest(np.where(spare, -np.inf, similarity[part]), NEIGHBOURS)
            kept[part] = np.where(np.isfinite(closest[part]), leaders[np.take_along_axis(bursts, order, 1)], -1)
        return kept, closest

    def _smoothed(self) -> Floats:
        """Each descriptor averaged with its neighbours', which cancels pose and light and keeps the person."""
        smooth, edges = self.vectors, self.edges()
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
    return usual, spread * (2 + 1.5 * math.log(max(len(vectors), LEAST_CROWD)))
