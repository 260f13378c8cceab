"""Precision and recall of the suggestions for six kinds of user, optionally with some of their tags wrong."""

import numpy as np

from phototagger.recognition.evaluation import precision_and_recall, recall_at_95
from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.recogniser import Recogniser
from tests.benchmarks.accuracy_common import BASELINE_GATE, draw_friends, library, nearest_tag, parser_for
from tests.recognition.libraries import decided

# set, friends, faces that a friend must have, tags a friend (0: three quarters)
SCENARIOS = {
    "paper": ("lfw", 30, 20, 0),
    "one-friend": ("lfw", 1, 20, 3),
    "family": ("fiw", 100, 8, 3),
    "first-tag": ("fiw", 100, 8, 1),
    "crowd": ("fiw", 10, 8, 3),
    "ageing": ("fgnet", 20, 8, 3),
}


def draw_user(scenario, person, wrong_share, random):
    """Tags, the rows asked about, the friends, and the rows whose tag is wrong.

    A wrong tag is a friend's name on another face of the library, which may be a friend's or a stranger's.
    """
    _, count, least_faces, each = SCENARIOS[scenario]
    friends, tags = draw_friends(person, count, least_faces, random), np.full(len(person), NOBODY)
    for friend in friends:
        rows = random.permutation(np.flatnonzero(person == friend))
        tags[rows[: each or len(rows) * 3 // 4]] = friend
    wrong = []
    for row in np.flatnonzero((tags > 0) & (random.random(len(tags)) < wrong_share)):
        wrong.append(random.choice(np.flatnonzero((person > 0) & (person != tags[row]) & (tags < 0))))
        tags[wrong[-1]], tags[row] = tags[row], NOBODY
    is_friend = np.isin(person, friends)
    asked, strangers = (np.flatnonzero((tags < 0) & (person > 0) & kind) for kind in (is_friend, ~is_friend))
    if scenario == "paper":
        strangers = random.permutation(strangers)[: len(asked)]
    return tags, np.r_[asked, strangers], friends, wrong


def tally(guess, confidence, suggested, truth, friend_faces):
    is_right = guess == truth
    best = recall_at_95(*precision_and_recall(confidence, is_right, friend_faces))
    return best, suggested.sum(), (suggested & is_right).sum(), friend_faces


def measure(arguments, scenario):
    faces, person = library(arguments, SCENARIOS[scenario][0], arguments.engine)
    recogniser, tallies, listed = Recogniser(faces, arguments.engine), [], np.zeros(3)
    for user in range(arguments.users):
        random = np.random.default_rng([arguments.seed, user])
        tags, asked, friends, wrong = draw_user(scenario, person, arguments.wrong, random)
        guesses = recogniser.suggest(decided(tags), arguments.precision)
        ours = guesses.take(np.searchsorted(guesses.rows, asked))
        name, cosine = (column[asked] for column in nearest_tag(faces, tags))
        answers = (ours.person, ours.confidence, ours.suggested), (name, cosine, cosine > BASELINE_GATE)
        tallies.append([tally(*answer, person[asked], np.isin(person[asked], friends).sum()) for answer in answers])
        doubted = [row for row, _ in recogniser.doubts()]
        listed += np.isin(wrong, doubted).sum(), len(wrong), len(doubted)
    best, offered, right, friend_faces = np.mean(tallies, axis=0).T
    shares = best, right / np.where(offered, offered, np.nan), right / friend_faces
    cells = "".join(f"{100 * ours:12.1f} / {100 * theirs:5.1f}" for ours, theirs in shares)
    print(f"{scenario:11}{cells}   {listed[0]:.0f} of {listed[1]:.0f} wrong tags among {listed[2]:.0f} listed")


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--engine", default="neural", choices=["neural", "classic"])
    parser.add_argument("--users", type=int, default=20, help="drawn for each scenario")
    parser.add_argument("--wrong", type=float, default=0, help="the share of wrong tags")
    parser.add_argument("--precision", type=float, default=0.95)
    print(f"{'':11}{'recall at 95%':>20}{'precision':>20}{'recall':>20}   (product / nearest tag)")
    for name in SCENARIOS:
        measure(parser.parse_args(), name)
