"""From scores to the chance of being right, in this library.

The untagged faces' best scores are a mixture of three populations: faces of the named people, their untagged
relatives, and strangers who score by chance. Expectation maximisation fits how many there are of each, from

- the scores themselves;
- tags scored without themselves, which show where friends' faces lie;
- tags scored without their person, and faces that share a photo with the person, which show where mistakes lie;
- the engine's prior, which expects relatives until the library shows that there are few.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from phototagger.common.arrays import Bools, Floats
from phototagger.recognition.evidence import Doubles
from phototagger.recognition.profiles import Prior

BINS = 56
BUMP_WIDTH = 0.05
FRIEND_PRIOR, MOST_FROM_TAGS, MOST_FROM_UNTAGGED = 10, 60, 20  # faces' worth of say in where friends' scores lie
RELATIVES_PRIOR, FIRMNESS = 4, 0.1  # the prior's say in how many relatives there are: faces, and more for each friend's
LEAST_CROWDING, CROWDED = 0.1, 0.7  # of mistakes above the floor for each face of a friend
UNSEEN = 1  # strangers near the floor whom even the smallest library is assumed to hold
SLOPE = 12  # of the log odds against the score, where the mixture says nothing
ALLOWED_ERRORS = 0.7  # the share of the promised errors that is planned for; the rest is margin
SURE = 0.96  # the least chance given to a score above the prior's `sure`
FIRST_PEOPLE = 10  # beyond these, tags tried against each other show how often chance scores high
MOST_REVIEWS = 2000


@dataclass(frozen=True)
class Sample:
    """Scores, each weighing less than 1 where it has copies."""

    score: Floats
    weight: Floats


@dataclass(frozen=True)
class Calibration:
    scores: Doubles
    log_odds: Doubles

    def confidence(self, score: Floats) -> Doubles:
        beyond = score - score.astype(np.float64).clip(self.scores[0], self.scores[-1])
        return np.asarray(expit(np.interp(score, self.scores, self.log_odds) + SLOPE * beyond / 2))


def calibrate(
    prior: Prior,
    untagged: Sample,
    refuted: Sample,
    friends: Sample,
    strangers: Sample,
    tags: int,
    people: int,
    reviews: Doubles,
) -> Calibration:
    """`friends` and `strangers` are tags left out singly and by person, of `people` people."""
    edges = np.linspace(prior.floor, 1, BINS + 1)
    scores = (edges[1:] + edges[:-1]) / 2
    unknown, wrong, right, decoys = (
        np.histogram(sample.score.clip(max=1), edges, weights=sample.weight.astype(np.float64))[0]
        for sample in (untagged, refuted, friends, strangers)
    )
    bumps, expected = _friend_shapes(prior, scores)
    mistakes = _mistake_shapes(prior, scores)
    right *= min(1, MOST_FROM_TAGS / max(right.sum(), 1))
    tried = strangers.weight.sum() * (people - 1) / max(people, 1)  # each met one person fewer than a stranger does
    lone = (people / max(tags, 1)) ** 2  # 1 where everyone has a single tag
    doubles = prior.doubles * untagged.weight.sum() * np.clip(people - 1, 0, FIRST_PEOPLE) * lone

    mix, friend_count = expected, unknown.sum() / 2 + 1
    amounts = np.full(len(mistakes), friend_count / len(mistakes))
    for _ in range(200):
        shape, false = mix @ bumps, amounts @ mistakes + 1e-12
        found = unknown * friend_count * shape / (friend_count * shape + false)
        friend_count = found.sum() + 1
        seen = right + found * min(1, MOST_FROM_UNTAGGED / friend_count)
        mix = FRIEND_PRIOR * expected + mix * (bumps @ (seen / shape))
        mix /= mix.sum()
        counts = amounts * (mistakes @ ((unknown - found + wrong + decoys) / false))
        exposure = np.full(len(mistakes), 1 + tried / max(untagged.weight.sum() - friend_count, tried / 4, 1))
        # Where many strangers score a little, some score a lot, though too few for the mixture to see them.
        at_risk = min(friend_count + min(tags, friend_count), LEAST_CROWDING * friend_count + amounts.sum() / CROWDED)
        relatives = prior.relatives * at_risk + doubles
        firmness = RELATIVES_PRIOR + FIRMNESS * friend_count
        counts[:2] += firmness, UNSEEN
        exposure[0] += firmness / relatives
        amounts = counts / exposure

    true, false = friend_count * (mix @ bumps), amounts @ mistakes
    chance = isotonic_regression(true / (true + false), weights=true + false).x
    chance = np.maximum(chance, SURE * (scores >= prior.sure))
    log_odds = logit(chance.clip(1e-6, 1 - 1e-4)) + _review_shift(reviews) + 0.5 * (scores - 1)  # the last breaks ties
    return Calibration(scores, log_odds)


def _friend_shapes(prior: Prior, scores: Doubles) -> tuple[Doubles, Doubles]:
    """Bumps along the scores, and the prior's weight for each."""
    centres = np.arange(prior.floor, 0.97, BUMP_WIDTH)
    weights = np.exp((centres - prior.friend).clip(max=0) / prior.friend_tail)
    return _densities(np.exp(-0.5 * ((scores - centres[:, None]) / BUMP_WIDTH) ** 2)), weights / weights.sum()


def _mistake_shapes(prior: Prior, scores: Doubles) -> Doubles:
    """The relatives' long tail, then chance: plateaus that end the later the more people there are to resemble."""
    ends = prior.floor + np.array([-0.2, 0, 0.1, 0.2])[:, None]
    chance = [expit((ends - scores) / tail) for tail in (prior.chance_tail, prior.chance_tail / 2)]
    return _densities(np.vstack([np.exp(-scores / prior.relatives_tail), *chance]))


def _densities(shapes: Doubles) -> Doubles:
    return np.asarray(shapes / shapes.sum(axis=1, keepdims=True))


def _review_shift(reviews: Doubles) -> float:
    """How far the log odds that the user was shown were off, with a normal prior of variance a half.

    People accept in bulk without looking closely, so accepts can raise the odds only a little.
    """
    reviews = reviews[:: 1 + len(reviews) // MOST_REVIEWS]  # evenly, as they come in no order of time
    shown, accepted = logit(reviews[:, 1].clip(1e-3, 1 - 1e-3)), reviews[:, 2]
    shifts = np.linspace(-6, 1, 141)
    margins = (shown + shifts[:, None]) * (2 * accepted - 1)
    return float(shifts[(np.logaddexp(0, -margins).sum(axis=1) + shifts**2).argmin()])


def worth_suggesting(confidence: Doubles, precision: float, worst: float) -> Bools:
    """The most faces whose expected precision keeps the promise with a margin.

    None of them has over `worst` times the promised chance of being wrong.
    """
    errors = 1 - precision
    ranked = np.sort(confidence[confidence >= max(0.5, 1 - worst * errors)])[::-1]
    kept = np.count_nonzero(np.cumsum(1 - ranked) <= ALLOWED_ERRORS * errors * np.arange(1, len(ranked) + 1))
    return np.asarray(confidence >= (min(ranked[kept - 1], precision) if kept else precision))
