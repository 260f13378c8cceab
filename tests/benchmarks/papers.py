"""The two papers' experiments, on the classic descriptors."""

import re

import cv2
import numpy as np

from phototagger.faces.classic.projection import Projection
from phototagger.faces.classic.sample import from_aligned
from phototagger.recognition.evaluation import evaluate
from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.lasrc import AS_PRINTED, Lasrc
from phototagger.recognition.online import OnlineLearner, centre_weighted, euclidean
from phototagger.recognition.profiles import PROFILES
from phototagger.recognition.ranking import carry_on, members
from phototagger.recognition.recogniser import Recogniser
from phototagger.recognition.rivals import FullSrc
from phototagger.recognition.verification import verify
from phototagger.recognition.whitening import whitened
from tests.benchmarks.accuracy_common import draw_friends, library, parser_for
from tests.recognition.libraries import as_faces, decided


def yale(arguments):
    """Descriptors, grey crops, people, and the light's angle from the camera's axis."""
    files = sorted((arguments.data / "yaleb").glob("*/*"))
    crops = [cv2.imread(str(file), cv2.IMREAD_GRAYSCALE) for file in files]
    cache = arguments.cache / "classic-yaleb.npz"
    if not cache.exists():
        samples = list(map(from_aligned, crops))
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, vectors=Projection.fit(samples).project(samples))
    turns = np.radians([list(map(int, re.search(r"A([+-]\d+)E([+-]\d+)", file.name).groups())) for file in files])
    person = np.unique([file.parent.name for file in files], return_inverse=True)[1] + 1
    return np.load(cache)["vectors"], crops, person, np.arccos(np.cos(turns).prod(axis=1))


def identification(arguments, random):
    vectors, _, person, _ = yale(arguments)
    recogniser, accuracy = Recogniser(as_faces(vectors), "classic"), []
    for _ in range(3):
        train = np.concatenate([random.permutation(rows)[:32] for rows in members(person)])
        guesses = recogniser.suggest(decided(np.where(np.isin(range(len(person)), train), person, NOBODY)), 0.95)
        test, gallery = guesses.rows, (vectors[train], person[train])
        others = (method.classify(vectors[test])[0] for method in (Lasrc(*gallery, AS_PRINTED), FullSrc(*gallery)))
        accuracy.append([np.mean(names == person[test]) for names in (guesses.person, *others)])
    print("Yale B, 32 a person: product {:.1%}, as printed {:.1%}, full SRC {:.1%}".format(*np.mean(accuracy, axis=0)))


def open_universe(arguments, random):
    faces, person = library(arguments, "lfw", "classic")
    friends = np.where(np.isin(person, draw_friends(person, 30, 20, random)), person, NOBODY)
    for result in evaluate(faces, friends, "classic", arguments.seed):
        print(f"LFW, 30 friends, {result.name}: recall {result.recall_at_95:.1%}, accuracy {result.accuracy:.1%}")


def verification(arguments, random):
    """Up to two pairs of each person, as many of two people, the other faces as the dictionary, and ten folds."""
    faces, person = library(arguments, "lfw", "classic")
    vectors = whitened(faces, PROFILES["classic"], carry_on)
    people = [random.permutation(rows) for rows in members(person) if person[rows[0]] > 0]
    same = np.concatenate([rows[: min(4, len(rows) // 2 * 2)].reshape(-1, 2) for rows in people])
    pairs = random.permutation(np.r_[same, np.column_stack([same[:, 0], random.permutation(same[:, 1])])])
    is_same = person[pairs[:, 0]] == person[pairs[:, 1]]
    first, second = vectors[pairs.T]
    scores = {
        "LASRC": verify(first, second, np.delete(vectors, pairs.ravel(), axis=0)),
        "cosine": np.sum(first * second, axis=1),
    }
    for name, score in scores.items():
        right, fold = (score >= score[:, None]) == is_same, np.arange(len(pairs)) % 10
        accuracy = np.mean([right[right[:, fold != k].mean(axis=1).argmax(), fold == k].mean() for k in range(10)])
        print(f"LFW, {len(pairs)} pairs, {name}: {accuracy:.1%}")


def online(arguments, random):
    """Ten people at a time. The frontally lit face of each is tagged, and the light then moves to the side."""
    vectors, crops, person, angle = yale(arguments)
    pixels = np.float32([cv2.resize(crop, (21, 24), interpolation=cv2.INTER_AREA).ravel() / 255 for crop in crops])
    circles = np.array_split(random.permutation(np.unique(person)), 4)
    for name, looks, distance, reach, sigma in (
        ("centre-weighted pixels", pixels, centre_weighted(24, 21), 0.2, 0.025),
        ("classic descriptors", whitened(as_faces(vectors), PROFILES["classic"], carry_on), euclidean, 1.3, 0.3),
    ):
        right = []
        for circle in circles:
            stream = [row for row in np.argsort(angle, kind="stable") if person[row] in circle]
            tags = [next(row for row in stream if person[row] == friend) for friend in circle]
            learner = OnlineLearner(distance, reach, sigma, regulariser=1e-12, least_confidence=1e-30)
            for row in tags:
                learner.teach(looks[row], person[row])
            for row in (row for row in stream if row not in tags):
                nearest = circle[distance(looks[row], looks[tags]).argmin()]
                right.append((learner.observe(looks[row])[0] == person[row], nearest == person[row]))
        print("Yale B streamed, {}: online {:.1%}, nearest neighbour {:.1%}".format(name, *np.mean(right, axis=0)))


if __name__ == "__main__":
    experiments = {run.__name__: run for run in (identification, open_universe, verification, online)}
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=experiments)
    arguments = parser.parse_args()
    for experiment in [experiments[arguments.only]] if arguments.only else experiments.values():
        experiment(arguments, np.random.default_rng(arguments.seed))
