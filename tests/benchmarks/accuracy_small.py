"""A first small folder: ten faces each of a few people, of whom some have two tags."""

import numpy as np

from phototagger.recognition.recogniser import Recogniser
from tests.benchmarks.accuracy_common import draw_friends, library, parser_for
from tests.recognition.libraries import as_faces, decided, first_tags


def one_user(faces, person, people, friends, engine, random):
    """Suggestions made, right ones, and friends' untagged faces."""
    chosen = draw_friends(person, people, 8, random)
    rows = np.concatenate([random.permutation(np.flatnonzero(person == each))[:10] for each in chosen])
    recogniser = Recogniser(as_faces(faces.vectors[rows], quality=faces.quality[rows]), engine)
    guesses = recogniser.suggest(decided(first_tags(person[rows], chosen[:friends], 2)), 0.95)
    truth = person[rows][guesses.rows]
    is_right = guesses.suggested & (guesses.person == truth)
    return guesses.suggested.sum(), is_right.sum(), np.isin(truth, chosen[:friends]).sum()


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--engine", default="neural", choices=["neural", "classic"])
    arguments = parser.parse_args()
    for set_name in "lfw", "fiw", "fgnet":
        faces, person = library(arguments, set_name, arguments.engine)
        for people, friends in (6, 2), (20, 5):
            draws = (np.random.default_rng([arguments.seed, user]) for user in range(40))
            users = [one_user(faces, person, people, friends, arguments.engine, random) for random in draws]
            made, right, wanted = np.sum(users, axis=0)
            print(f"{set_name}, {people} people: precision {right / max(made, 1):.1%}, recall {right / wanted:.1%}")
