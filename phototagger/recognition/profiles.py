"""What recognition assumes about each engine's descriptors before a library says otherwise."""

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
    relatives_tail: float
    chance_tail: float


@dataclass(frozen=True)
class Profile:
    """Similarities are cosines."""

    lasrc: Settings
    blend: Blend
    prior: Prior
    alike: float  # raw descriptors this similar count as one person when the library is whitened
    copy: float  # whitened descriptors this similar are a burst or copies
    link: float  # neighbours this similar are as likely to be one person as not
    group: float  # groups merge down to this average similarity of smoothed descriptors
    stranger: float  # a group less like every named person than this stands in for someone else


PROFILES = {
    "neural": Profile(
        Settings(atoms=16, sparsity=0.1, ridge=1, non_negative=True, sweeps=10),
        Blend(coefficients=0.2, sci=0.2, nearest_tags=0.3, class_mean=0.15, harmonic=0.15),
        Prior(floor=0.3, friend=0.85, friend_tail=0.12, relatives=0.4, relatives_tail=0.22, chance_tail=0.08),
        alike=0.6,
        copy=0.9,
        link=0.42,
        group=0.93,
        stranger=0.45,
    ),
}
PROFILES["classic"] = PROFILES["neural"]
