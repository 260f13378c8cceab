"""The user's tags tried against each other: which look wrong, and how friends and strangers score."""

from dataclasses import dataclass

import numpy as np

from phototagger.common.arrays import Ints
from phototagger.recognition.calibration import Sample
from phototagger.recognition.gallery import SOMEONE_ELSE, Gallery
from phototagger.recognition.graph import Graph
from phototagger.recognition.ranking import members
from phototagger.recognition.scoring import Scorer

MOST_TRIED = 1500
TRIED_A_PERSON = 24
WORTH_A_PERSON = 6  # one person's tags resemble the same relatives, so together they count as this many at most
CLEARLY_BETTER = 0.2


@dataclass(frozen=True)
class Audit:
    doubted: Ints  # rows, worst first
    likelier: Ints  # for each a class, or SOMEONE_ELSE
    distrusted: Ints  # those of them that other tags speak against
    friends: Sample
    strangers: Sample


def audit(graph: Graph, gallery: Gallery, scorer: Scorer) -> Audit:
    """Also makes `scorer` distrust its `distrusted` tags."""
    doubted, likelier, distrusted = _doubts(graph, gallery, scorer)
    scorer.distrust(distrusted)
    random = np.random.default_rng(0)
    trusted = random.permutation(np.setdiff1d(gallery.tags, distrusted))
    tried = np.concatenate([trusted[:0], *(trusted[own[:TRIED_A_PERSON]] for own in members(gallery.label[trusted]))])
    tried = random.permutation(tried)[:MOST_TRIED]
    own = gallery.label[tried]
    weight = np.minimum(1, WORTH_A_PERSON / np.bincount(own)[own]).astype(np.float32)
    as_friends, as_strangers = scorer.score(tried), scorer.score(tried, as_strangers=True)
    recognised = (as_friends.classes[:, 0] == own) & (gallery.counts[own] > 1)
    friends = Sample(as_friends.score[recognised, 0], weight[recognised])
    return Audit(doubted, likelier, distrusted, friends, Sample(as_strangers.score[:, 0], weight))


def _doubts(graph: Graph, gallery: Gallery, scorer: Scorer) -> tuple[Ints, Ints, Ints]:
    """A tag is distrusted where someone else fits it clearly better, or where it is unlike tags that agree.

    Where a person's tags all differ, any one may be the wrong one, so they are doubted and still trusted.
    """
    rows, prior = np.flatnonzero(gallery.label > SOMEONE_ELSE), graph.profile.prior
    own, scores = gallery.label[rows], scorer.score(rows)
    is_own = scores.classes == own[:, None]
    fit = np.where(is_own, scores.score, 0).max(axis=1)
    best_other = np.arange(len(rows)), is_own[:, 0].astype(int)
    rival, rival_fit = scores.classes[best_other], scores.score[best_other]
    usual = np.zeros(len(rows))
    for tags in members(own):
        usual[tags] = np.quantile(fit[tags], 0.75)
    convincing = prior.floor + 0.3
    claimed = (rival_fit > np.maximum(convincing, fit + CLEARLY_BETTER)) & (gallery.counts[rival] > 1)
    odd = (fit < np.minimum(prior.floor + 0.1, usual / 2)) & (usual > prior.floor + 0.1) & graph.good[rows]
    alone = (fit < prior.floor - 0.2) & (gallery.counts[own] > 1) & graph.good[rows]
    doubted = np.flatnonzero(claimed | odd | alone)
    doubted = doubted[np.argsort((fit - np.maximum(rival_fit, prior.floor))[doubted], kind="stable")]
    return rows[doubted], np.where(claimed, rival, SOMEONE_ELSE)[doubted], rows[claimed | odd]
