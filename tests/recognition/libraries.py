"""Made-up libraries whose descriptors cluster about as SFace's do."""

import numpy as np

from phototagger.recognition.evidence import NOBODY, Decisions, Faces
from phototagger.recognition.ranking import unit


def as_faces(vectors, **columns):
    count = len(vectors)
    plain = {
        "quality": np.ones(count, np.float32),
        "photo": np.arange(count),
        "clip": np.full(count, -1),
        "taken": np.full(count, np.nan),
    }
    return Faces(np.asarray(vectors, np.float32), **plain | columns)


def descriptors(sizes, seed=0, width=128, noise=0.75):
    """Vectors and people (from 1), `sizes[i]` faces of person i + 1. One person's cosines are near 0.6.

    Half of the noise lies along twelve directions that everyone shares, as pose and light do.
    """
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(len(sizes)), sizes)
    centres, poses = (unit(random.standard_normal((count, width), np.float32)) for count in (len(sizes), 12))
    vectors = np.empty((len(person), width), np.float32)
    for start in range(0, len(person), 4096):
        own = centres[person[start : start + 4096]]
        pose = unit(random.standard_normal((len(own), 12), np.float32) @ poses)
        vectors[start : start + 4096] = unit(
            own + noise * unit(pose + unit(random.standard_normal(own.shape, np.float32)))
        )
    return vectors, person + 1


def first_tags(person, people, each):
    """Names for the first `each` faces of each of `people`."""
    tags = np.full(len(person), NOBODY)
    for name in people:
        tags[np.flatnonzero(person == name)[:each]] = name
    return tags


def decided(tags, ignored=(), **more):
    return Decisions(np.array(tags), np.isin(np.arange(len(tags)), ignored), **more)
