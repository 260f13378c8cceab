"""Which faces a few new decisions bear on."""

import numpy as np

from phototagger.common.arrays import Ints
from phototagger.recognition.evidence import Decisions
from phototagger.recognition.gallery import Gallery
from phototagger.recognition.graph import Graph
from phototagger.recognition.ranking import batches
from phototagger.recognition.scoring import Scores

NEAREST = 3000
MOST_PROBES = 32


def affected(before: Decisions, after: Decisions, graph: Graph, gallery: Gallery, scores: Scores) -> Ints:
    """Every row whose guess may no longer be allowed, and the NEAREST rows to the faces that were decided on."""
    decided = (before.person != after.person) | (before.ignored != after.ignored)
    decided[_changed_pairs(before.rejections, after.rejections)[:, 0]] = True
    photos = np.r_[graph.faces.photo[decided], _changed_pairs(before.present, after.present)[:, 0]]
    reborn = [person for person, _ in before.births.items() ^ after.births.items()]
    gone = np.setdiff1d(before.person[decided], after.person)
    is_void = np.isin(gallery.people, np.r_[gone, reborn]) & (gallery.people > 0)
    must = np.isin(graph.faces.photo, photos) | is_void[scores.classes[:, 0]]

    rows = np.flatnonzero(decided)
    rows = np.r_[
        rows[np.unique(graph.group[rows], return_index=True)[1]], np.flatnonzero(np.isin(after.person, reborn))
    ]
    if len(rows):
        probes, likeness = graph.smooth[rows[:: 1 + len(rows) // MOST_PROBES]], np.empty(len(must), np.float32)
        for part in batches(len(must), 16384, graph.checkpoint):
            likeness[part] = (probes @ graph.smooth[part].T).max(axis=0)
        likeness[~after.undecided] = -1
        must[np.argpartition(-likeness, min(NEAREST, len(must) - 1))[:NEAREST]] = True
    return np.flatnonzero(must)


def _changed_pairs(before: Ints, after: Ints) -> Ints:
    if np.array_equal(before, after):
        return after[:0]
    return np.array([*set(map(tuple, before.tolist())) ^ set(map(tuple, after.tolist()))], np.int64).reshape(-1, 2)
