"""Times of LASRC at the paper's largest size, and of the recogniser on a large made-up library."""

import argparse
import resource
import time
import warnings
from itertools import pairwise

import numpy as np

from phototagger.recognition.lasrc import AS_PRINTED, Lasrc, Pseudoinverse
from phototagger.recognition.profiles import PROFILES
from phototagger.recognition.recogniser import Recogniser
from tests.recognition.libraries import as_faces, decided, descriptors


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def lasrc(tags, width):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import Lasso

    people = max(2, round(tags * 1024 / 88_600))
    vectors, person = descriptors(np.bincount(np.arange(tags + 1024) % people), width=width)
    order = np.random.default_rng(0).permutation(len(person))
    atoms, labels, asked = vectors[order[:tags]], person[order[:tags]], vectors[order[tags:]]
    del vectors
    settings = PROFILES["neural" if width <= 128 else "classic"].lasrc
    print(f"{tags:,} tags of {people:,} people, {width} dimensions")

    pinv, _ = timed(lambda: np.linalg.pinv(atoms))
    retrain, model = timed(lambda: Lasrc(atoms, labels, settings))
    print(f"  retrain {retrain:.3f} s, numpy.linalg.pinv {pinv:.2f} s: {pinv / retrain:.0f}x")

    updated = Pseudoinverse(atoms[:-1], settings.ridge)
    update, _ = timed(lambda: updated.change(atoms[-1:], atoms[:0]))
    exact = model.pseudoinverse.probes(asked)
    gap = abs(updated.probes(asked) - exact).max() / abs(exact).max()
    print(f"  one more tag {update * 1000:.2f} ms: {retrain / update:.0f}x faster, relative difference {gap:.0e}")

    warnings.simplefilter("ignore", ConvergenceWarning)
    lasso = Lasso(AS_PRINTED.sparsity / width, fit_intercept=False, copy_X=False)
    full = timed(lambda: [lasso.fit(atoms.T, face) for face in asked[:2]])[0] / 2
    for name, classifier in ("product's settings", model), ("as printed", Lasrc(atoms, labels, AS_PRINTED)):
        each = timed(lambda classifier=classifier: classifier.classify(asked))[0] / len(asked)
        print(f"  classify, {name}: {each * 1000:.2f} ms a face, scikit-learn's lasso {full:.2f} s: {full / each:.0f}x")


def library(count):
    """Four fifths are friends, on a Zipf curve, and a sixth of all are tagged; a tenth are burst shots."""
    random, people = np.random.default_rng(0), max(2, count // 300)
    shares = 1 / np.arange(3, people + 3)
    sizes = np.r_[random.multinomial(count * 4 // 5, shares / shares.sum()), np.full(count // 10, 2)]
    vectors, person = descriptors(sizes)
    repeats = np.flatnonzero((random.random(len(person) - 1) < 0.1) & (np.diff(person) == 0))
    vectors[repeats] += 5 * vectors[repeats + 1]
    tags = np.where((person <= people) & (random.random(len(person)) < 5 / 24), person, -1)
    held_back = tags == people
    tags[held_back] = -1
    ticks = []
    faces = as_faces(vectors, photo=random.integers(count * 2 // 3, size=len(person)))
    recogniser = Recogniser(faces, "neural", lambda: ticks.append(time.perf_counter()))
    print(f"{len(person):,} faces, {people:,} people, {np.count_nonzero(tags > 0):,} tags")

    seconds, guesses = timed(lambda: recogniser.suggest(decided(tags), 0.95))
    right = (guesses.person == person[guesses.rows])[guesses.suggested]
    recall = right.sum() / np.count_nonzero(person[guesses.rows] < people)
    print(f"  first suggest {seconds:.1f} s: precision {right.mean():.1%}, recall {recall:.1%}")
    print(f"  longest time between checkpoints {max(b - a for a, b in pairwise(ticks)):.2f} s")
    seconds, groups = timed(recogniser.groups)
    print(f"  {len(groups):,} groups {seconds:.2f} s, the largest of {len(groups[0]):,} faces")
    print(
        f"  look-alikes {timed(lambda: (recogniser.lookalike_people(), recogniser.lookalike_groups(groups)))[0]:.2f} s"
    )
    for name, rows in ("a new person", np.flatnonzero(held_back)[:1]), ("5,000 accepts", guesses.rows[:5000]):
        tags[rows] = person[rows]
        seconds, changed = timed(lambda: recogniser.update(decided(tags), 0.95))
        print(f"  update after {name} {seconds:.2f} s: {len(changed):,} guesses, {changed.suggested.sum():,} suggested")
    print(f"  later suggest {timed(lambda: recogniser.suggest(decided(tags), 0.95))[0]:.1f} s")
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB (Linux)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["lasrc", "library"])
    parser.add_argument("--size", type=int, help="tags for lasrc (88,600), faces for library (300,000)")
    arguments = parser.parse_args()
    if arguments.what == "library":
        library(arguments.size or 300_000)
    else:
        for dimensions in 128, 1536:
            lasrc(arguments.size or 88_600, dimensions)
