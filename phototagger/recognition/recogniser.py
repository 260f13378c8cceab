"""Suggests names for a library's faces from the user's decisions."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from phototagger.common.arrays import Bools, Ints
from phototagger.recognition.audit import Audit, audit
from phototagger.recognition.calibration import Sample, calibrate, worth_suggesting
from phototagger.recognition.changes import affected
from phototagger.recognition.constraints import Constraints, once_a_photo
from phototagger.recognition.evidence import NOBODY, OTHERS, Decisions, Doubles, Faces, Guesses
from phototagger.recognition.gallery import SOMEONE_ELSE, Gallery
from phototagger.recognition.graph import Graph
from phototagger.recognition.grouping import ranked_groups
from phototagger.recognition.harmonic import Harmonic
from phototagger.recognition.lookalikes import lookalikes
from phototagger.recognition.profiles import PROFILES
from phototagger.recognition.ranking import Checkpoint, carry_on
from phototagger.recognition.scoring import NO_SCORE, Scorer, Scores
from phototagger.recognition.whitening import whitened

QUICK_AUDIT = 1000  # with more tags than this, one decision tells too little to audit them again
NOTICEABLE = 0.01  # a change of confidence
CURVE_POINTS = 50


@dataclass(frozen=True)
class _Model:
    graph: Graph
    gallery: Gallery
    harmonic: Harmonic
    scores: Scores  # of every row


@dataclass(frozen=True)
class _Result:
    decisions: Decisions
    audit: Audit
    guesses: Guesses


class Recogniser:
    """Long steps call `checkpoint`, which may raise to abandon them; the next call picks the work up again."""

    def __init__(self, faces: Faces, engine: str, checkpoint: Checkpoint = carry_on) -> None:
        self._faces, self._profile, self._checkpoint = faces, PROFILES[engine], checkpoint
        self._photos, self._photo = np.unique(faces.photo, return_inverse=True)
        self._model: _Model | None = None
        self._result: _Result | None = None

    def suggest(self, decisions: Decisions, precision: float) -> Guesses:
        """A guess for every face that is neither named nor ignored."""
        if self._model is None:
            vectors = whitened(self._faces, self._profile, self._checkpoint)
            graph = Graph(self._faces, vectors, self._profile, self._checkpoint)
            self._model = _Model(graph, Gallery(graph), Harmonic(graph), Scores.blank(len(self._faces)))
        return self._rescore(self._model, decisions, precision, np.arange(len(self._faces)), None)

    def update(self, decisions: Decisions, precision: float) -> Guesses:
        """New guesses for the faces nearest to what was decided since the last answer."""
        if self._model is None or self._result is None:
            return self.suggest(decisions, precision)
        model, before = self._model, self._result
        rows = affected(before.decisions, decisions, model.graph, model.gallery, model.scores)
        known = before.audit if len(model.gallery.tags) > QUICK_AUDIT else None
        after = self._rescore(model, decisions, precision, rows, known)
        return after.take(_differ(before.guesses, after, rows, len(self._faces)))

    def doubts(self) -> list[tuple[int, int]]:
        """Tagged rows that look wrong, worst first, each with a likelier person or NOBODY."""
        model, result = self._latest()
        likelier = model.gallery.people[result.audit.likelier]
        return list(zip(result.audit.doubted.tolist(), likelier.tolist(), strict=True))

    def groups(self) -> list[Ints]:
        """Undecided faces that look like one person: largest and clearest first, each from its most typical face."""
        model, result = self._latest()
        graph = model.graph
        return ranked_groups(result.guesses.rows, graph.group, graph.typicality, graph.weight, self._photo)

    def lookalike_people(self) -> list[tuple[int, int, float]]:
        """Pairs of people who may be one, likeliest first."""
        model, _ = self._latest()
        people = model.gallery.people[list(model.gallery.tags_of)].tolist()
        pairs = lookalikes(model.graph, list(model.gallery.tags_of.values()))
        return [(people[first], people[second], score) for first, second, score in pairs]

    def lookalike_groups(self, groups: list[Ints]) -> list[tuple[int, int, float]]:
        """Pairs of places in `groups` that may be one person, likeliest first."""
        return lookalikes(self._latest()[0].graph, groups)

    def curve(self) -> tuple[Doubles, Doubles]:
        """Expected precision and recall as the threshold falls, recall being of the faces guessed rightly."""
        confidence = self._latest()[1].guesses.confidence
        right = np.cumsum(np.sort(confidence[confidence > 0])[::-1])
        if not len(right):
            return right, right
        ends = np.unique(np.searchsorted(right, right[-1] * np.linspace(1 / CURVE_POINTS, 0.999, CURVE_POINTS)))
        return right[ends] / (ends + 1), right[ends] / right[-1]

    def _latest(self) -> tuple[_Model, _Result]:
        if self._model is None or self._result is None:
            raise RuntimeError("suggest() must finish first")
        return self._model, self._result

    def _rescore(
        self, model: _Model, decisions: Decisions, precision: float, rows: Ints, known: Audit | None
    ) -> Guesses:
        graph, gallery = model.graph, model.gallery
        gallery.learn(decisions)
        self._checkpoint()
        constraints = Constraints(self._faces, self._photos, self._photo, decisions, gallery)
        scorer = Scorer(graph, gallery, model.harmonic, constraints)
        tried = known or audit(graph, gallery, scorer)
        scorer.distrust(tried.distrusted)
        anchors = np.r_[np.setdiff1d(gallery.tags[graph.good[gallery.tags]], tried.distrusted), gallery.ignored]
        model.harmonic.solve(anchors, gallery.label[anchors], len(gallery.people), rows)
        rows = rows[decisions.undecided[rows]]
        model.scores.put(rows, scorer.score(rows))
        self._checkpoint()
        self._result = _Result(deepcopy(decisions), tried, self._guesses(model, decisions, precision, tried))
        return self._result.guesses

    def _guesses(self, model: _Model, decisions: Decisions, precision: float, tried: Audit) -> Guesses:
        rows, gallery = np.flatnonzero(decisions.undecided), model.gallery
        classes, scores, weight = model.scores.classes[rows], model.scores.score[rows], model.graph.weight[rows]
        place = once_a_photo(self._photo[rows], classes, scores)
        chosen = np.arange(len(rows)), place
        name = np.where(place < 0, SOMEONE_ELSE, classes[chosen])
        score = np.where(name == SOMEONE_ELSE, NO_SCORE, scores[chosen])
        refuted = np.maximum(model.scores.refuted[rows], np.where(place == 0, NO_SCORE, scores[:, 0]))
        samples = Sample(score, weight), Sample(refuted, weight), tried.friends, tried.strangers
        calibration = calibrate(
            self._profile.prior, *samples, len(gallery.tags), len(gallery.tags_of), decisions.reviews
        )
        confidence = np.where(name == SOMEONE_ELSE, 0, calibration.confidence(score))
        later = place[:, None] + 1 + np.arange(OTHERS)
        others = np.take_along_axis(np.pad(classes, ((0, 0), (0, OTHERS))), later, 1) * (place >= 0)[:, None]
        sources = model.scores.sources[rows]
        return Guesses(
            rows,
            gallery.people[name],
            confidence,
            model.scores.sci[rows, place] * (name != SOMEONE_ELSE),
            worth_suggesting(confidence, precision, self._profile.worst_suggestion),
            gallery.people[others],
            np.where(gallery.label[sources] > SOMEONE_ELSE, sources, -1),
        )


def _differ(before: Guesses, after: Guesses, rescored: Ints, count: int) -> Bools:
    """A new calibration moves every confidence a little; storing that can wait for the next full answer."""
    person, confidence, suggested = np.full(count, NOBODY - 1), np.zeros(count), np.zeros(count, bool)
    person[before.rows], confidence[before.rows] = before.person, before.confidence
    suggested[before.rows], rows = before.suggested, after.rows
    moved = (abs(confidence[rows] - after.confidence) > NOTICEABLE) & np.isin(rows, rescored)
    return np.asarray(moved | (person[rows] != after.person) | (suggested[rows] != after.suggested))
