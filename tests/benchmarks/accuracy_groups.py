"""How pure the groups are before anyone is named, and how many actions a simulated user needs to tag 30 friends."""

import numpy as np

from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.recogniser import Recogniser
from tests.benchmarks.accuracy_common import BASELINE_GATE, draw_friends, library, nearest_tag, parser_for
from tests.recognition.libraries import decided


def first_groups(faces, engine):
    recogniser = Recogniser(faces, engine)
    recogniser.suggest(decided(np.full(len(faces), NOBODY)), 0.95)
    return recogniser, recogniser.groups()


def report_groups(name, person, recogniser, groups):
    majority = np.array([np.bincount(person[rows].clip(0)).argmax() for rows in groups])
    pairs = recogniser.lookalike_groups(groups)
    named = [rows[person[rows] > 0] for rows in groups]
    pure = sum(np.bincount(person[rows], minlength=1).max() for rows in named) / sum(map(len, named))
    regulars = np.flatnonzero((person > 0) & (np.bincount(person.clip(0))[person] >= 8))
    grouped = np.isin(regulars, np.concatenate(groups)).mean()
    same = sum(majority[first] == majority[second] for first, second, _ in pairs)
    print(f"{name}: {pure:.1%} pure, {grouped:.1%} of regulars' faces grouped, {same} of {len(pairs)} merges right")


class User:
    """Types a name, accepts one person's suggestions in bulk, or corrects one face: an action each.

    They review whatever is suggested. With nothing to review they name, for each friend in turn, the largest group
    that is mostly that friend, or else one face.
    """

    def __init__(self, person, friends, groups):
        self.person, self.friends, self.groups = person, friends, groups
        self.tags, self.rejections, self.reviews, self.actions = np.full(len(person), NOBODY), [], [], 0

    def is_done(self):
        return np.count_nonzero(self.tags > 0) >= 0.95 * np.isin(self.person, self.friends).sum()

    def work(self, suggest):
        while not self.is_done():
            rows, names = suggest(self)
            for friend in self.friends:
                batch = rows[names == friend] if len(rows) else self._next_to_name(friend)
                if len(batch) and not self.is_done():
                    self._confirm(batch, friend)
        return self.actions

    def _next_to_name(self, friend):
        missing = (self.person == friend) & (self.tags < 0)
        groups = (rows[self.tags[rows] < 0] for rows in self.groups if missing[rows].any())
        theirs = [rows for rows in groups if missing[rows].mean() > 0.5]
        return max(theirs, key=len, default=np.flatnonzero(missing)[:1])

    def _confirm(self, rows, friend):
        right, wrong = rows[self.person[rows] == friend], rows[self.person[rows] != friend]
        self.actions += bool(len(right)) + len(wrong)
        self.rejections += [(row, friend) for row in wrong]
        known = rows[np.isin(self.person[rows], self.friends)]  # correcting a friend's face names it
        self.tags[known] = self.person[known]


def report_actions(faces, person, recogniser, groups, arguments):
    def product(user):
        rejections = np.array(user.rejections, np.int64).reshape(-1, 2)
        decisions = decided(user.tags, rejections=rejections, reviews=np.array(user.reviews).reshape(-1, 3))
        guesses = recogniser.suggest(decisions, 0.95)
        shown = guesses.take(guesses.suggested)
        user.reviews += zip(shown.rows, shown.confidence, shown.person == person[shown.rows], strict=True)
        return shown.rows, shown.person

    def baseline(user):
        if user.tags.max() < 0:
            return np.empty((2, 0), np.int64)
        names, cosines = nearest_tag(faces, user.tags, user.rejections)
        rows = np.flatnonzero((cosines > BASELINE_GATE) & (user.tags < 0))
        return rows, names[rows]

    ways = {"product": (product, groups), "baseline": (baseline, []), "baseline with our groups": (baseline, groups)}
    circles = [draw_friends(person, 30, 8, np.random.default_rng([arguments.seed, user])) for user in range(5)]
    print(f"30 friends with {np.mean([np.isin(person, friends).sum() for friends in circles]):.0f} faces")
    for name, (suggest, offered) in ways.items():
        print(f"  {name}: {np.mean([User(person, friends, offered).work(suggest) for friends in circles]):.0f} actions")


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--engine", default="neural", choices=["neural", "classic"])
    arguments = parser.parse_args()
    for set_name in "lfw", "fiw":
        faces, person = library(arguments, set_name, arguments.engine)
        recogniser, groups = first_groups(faces, arguments.engine)
        report_groups(set_name, person, recogniser, groups)
    if arguments.engine == "neural":  # the baseline's gate is for SFace
        report_actions(faces, person, recogniser, groups, arguments)
