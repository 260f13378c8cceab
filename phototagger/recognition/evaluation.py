"""The LASRC paper's open-universe protocol on faces whose names are known."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Protocol

import numpy as np

from phototagger.common.arrays import Bools, Floats, Ints
from phototagger.common.errors import UserError
from phototagger.recognition.evidence import NOBODY, Decisions, Doubles, Faces
from phototagger.recognition.lasrc import AS_PRINTED, Lasrc
from phototagger.recognition.ranking import batches, members, unit
from phototagger.recognition.recogniser import Recogniser
from phototagger.recognition.rivals import FullSrc, LeastSquares, NearestNeighbour

PRECISION = 0.95
LEAST_TAGS = 4
MOST_TESTED = 1000  # friends' faces: full SRC takes up to a second for each


@dataclass(frozen=True)
class MethodResult:
    """Shares are from 0 to 1. Accuracy is on friends' faces alone, with no threshold."""

    name: str
    recall_at_95: float
    accuracy: float
    train_seconds: float
    classify_seconds_per_face: float
    precision: Doubles
    recall: Doubles


class _Classifier(Protocol):
    def classify(self, faces: Floats) -> tuple[Ints, Floats]: ...


_RIVALS: dict[str, Callable[[Floats, Ints], _Classifier]] = {
    "LASRC as printed": partial(Lasrc, settings=AS_PRINTED),
    "Full SRC": FullSrc,
    "L2": LeastSquares,
    "Nearest neighbour": NearestNeighbour,
}


def evaluate(faces: Faces, person: Ints, engine: str, seed: int) -> list[MethodResult]:
    """Trains on three quarters of each friend's faces, and tests on the rest and on as many strangers (NOBODY).

    People with too few faces to split count as strangers too.
    """
    train, test, truth = _split(person, np.random.default_rng(seed))
    results = [_product(faces, person, engine, train, test, truth)]
    atoms, asked = unit(faces.vectors[train]), unit(faces.vectors[test])
    for name, method in _RIVALS.items():
        start = perf_counter()
        classifier = method(atoms, person[train])
        trained = perf_counter()
        answers = [classifier.classify(asked[part]) for part in batches(len(asked), 256)]
        times = trained - start, (perf_counter() - trained) / len(test)
        guess, confidence = map(np.concatenate, zip(*answers, strict=True))
        results.append(_result(name, guess, confidence, truth, *times))
    return results


def precision_and_recall(confidence: Doubles, is_right: Bools, friends: int) -> tuple[Doubles, Doubles]:
    """At every threshold, from the strictest. Recall is of `friends` faces."""
    order = np.argsort(-confidence, kind="stable")
    cuts = np.flatnonzero(np.diff(confidence[order], append=-np.inf))
    right = np.cumsum(is_right[order])[cuts]
    return right / (cuts + 1), right / friends


def recall_at_95(precision: Doubles, recall: Doubles) -> float:
    return float(recall[precision >= PRECISION].max(initial=0))


def _split(person: Ints, random: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    friends = [random.permutation(rows) for rows in members(person) if person[rows[0]] > 0 and len(rows) >= LEAST_TAGS]
    if len(friends) < 2:
        raise UserError(f"Too few tags to evaluate: name at least {LEAST_TAGS} faces each of two people.")
    train = np.concatenate([rows[: len(rows) * 3 // 4] for rows in friends])
    asked = random.permutation(np.setdiff1d(np.concatenate(friends), train))[:MOST_TESTED]
    strangers = random.permutation(np.setdiff1d(np.arange(len(person)), np.concatenate(friends)))[: len(asked)]
    return train, np.r_[asked, strangers], np.r_[person[asked], np.full(len(strangers), NOBODY)]


def _product(faces: Faces, person: Ints, engine: str, train: Ints, test: Ints, truth: Ints) -> MethodResult:
    """It sees the same faces as the others do. Its graph counts as training, and the whole of `suggest` as testing."""
    rows = np.r_[train, test]
    seen = Faces(faces.vectors[rows], faces.quality[rows], faces.photo[rows], faces.clip[rows], faces.taken[rows])
    nothing, start = np.zeros(len(rows), bool), perf_counter()
    recogniser = Recogniser(seen, engine)
    recogniser.suggest(Decisions(np.full(len(rows), NOBODY), nothing), PRECISION)
    trained = perf_counter()
    guesses = recogniser.suggest(Decisions(np.r_[person[train], np.full(len(test), NOBODY)], nothing), PRECISION)
    times = trained - start, (perf_counter() - trained) / len(test)
    return _result("Photo Tagger", guesses.person, guesses.confidence, truth, *times)


def _result(name: str, guess: Ints, confidence: Doubles, truth: Ints, train: float, classify: float) -> MethodResult:
    is_friend = truth != NOBODY
    is_right = is_friend & (guess == truth)
    curve = precision_and_recall(confidence, is_right, int(is_friend.sum()))
    return MethodResult(name, recall_at_95(*curve), float(is_right[is_friend].mean()), train, classify, *curve)
