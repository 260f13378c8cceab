"""What recognition assumes about each engine's descriptors before a library says otherwise."""

import math
from dataclasses import dataclass

from phototagger.recognition.lasrc import Settings


@dataclass(frozen=True)
class Blend:
    """The parts of a score. They sum to 1."""

    coefficients: float  # LASRC's, summed over the person
    sci: float
    nearest_tags: float
    class_mean: float
    harmonic: float


@dataclass(frozen=True)
class Prior:
    """Where scores lie in a library of relatives, the hard case."""

    floor: float  # lower scores say nothing
    friend: float  # most faces of a named person score about this or more
    friend_tail: float  # and the rest thin out below it by a factor of e in this much
    relatives: float  # untagged look-alikes above the floor for each face of a friend
    doubles: float  # and for each untagged face and each of the first people, if they have one tag each
    relatives_tail: float
    chance_tail: float
    sure: float  # from this score a face is worth suggesting in any library, until the user's answers say otherwise


@dataclass(frozen=True)
class Profile:
    """`alike` and `copy` are cosines. The other similarities are contrasts, as `Graph.contrast` defines them."""

    lasrc: Settings
    blend: Blend
    prior: Prior
    alike: float  # raw descriptors this similar count as one person when the library is whitened
    centring_prior: float  # a library of this many people is half centred
    whitening: float  # from 0 to 1, in a large library
    whitening_prior: float  # a library of this many people gets half of it; among few, it would whiten them away
    tag_whitening: float
    has_fixed_scale: bool  # whether a cosine means the same in every library
    copy: float  # whitened descriptors this similar are a burst or copies
    link: float  # neighbours this similar are as likely to be one person as not
    smoothing_steps: int
    group: float  # groups merge down to this average similarity of smoothed descriptors
    merge: float  # two groups or people this similar are offered for merging
    stranger: float  # a group less like every named person than this stands in for someone else
    worst_suggestion: float  # in promised error rates; rough confidences cannot carry long shots


PROFILES = {
    "neural": Profile(
        Settings(atoms=16, sparsity=0.1, ridge=1, non_negative=True, sweeps=10),
        Blend(coefficients=0.2, sci=0.2, nearest_tags=0.3, class_mean=0.15, harmonic=0.15),
        Prior(
            floor=0.3,
            friend=0.85,
            friend_tail=0.15,
            relatives=0.2,
            doubles=0,
            relatives_tail=0.45,
            chance_tail=0.08,
            sure=0.88,
        ),
        alike=0.6,
        centring_prior=20,
        whitening=0.5,
        whitening_prior=200,
        tag_whitening=0.4,
        has_fixed_scale=True,
        copy=0.9,
        link=0.4,
        smoothing_steps=2,
        group=0.93,
        merge=0.85,
        stranger=0.45,
        worst_suggestion=3,
    ),
    "classic": Profile(
        Settings(atoms=32, sparsity=0.02, ridge=1, non_negative=True, sweeps=10),
        Blend(coefficients=0.25, sci=0.15, nearest_tags=0.05, class_mean=0.5, harmonic=0.05),
        Prior(
            floor=0.2,
            friend=0.5,
            friend_tail=0.5,
            relatives=0.04,
            doubles=0.001,
            relatives_tail=0.27,
            chance_tail=0.045,
            sure=math.inf,
        ),
        alike=0.7,
        centring_prior=2,
        whitening=0.5,
        whitening_prior=1000,
        tag_whitening=0.5,
        has_fixed_scale=False,
        copy=0.8,
        link=0.75,
        smoothing_steps=0,
        group=0.7,
        merge=0.6,
        stranger=0.3,
        worst_suggestion=1.5,
    ),
}
