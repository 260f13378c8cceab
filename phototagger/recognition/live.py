"""Names the faces in a stream: LASRC against the tags, and the online harmonic learner for what the tags miss."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from phototagger.common.arrays import Floats, Ints
from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.lasrc import Pseudoinverse, Settings, by_class, minimise_l1
from phototagger.recognition.online import OnlineLearner
from phototagger.recognition.ranking import largest, unit

# Distances are in units within which two faces are seldom different people.
TAG_REACH = 1.0
GRAPH_REACH = {"neural": 0.9, "classic": 0.98}  # in harsh light, neural descriptors of all people draw together
_RADIUS = 0.62  # a smaller one would fill the graph with the noise of the last minute
_SIGMA, _REGULARISER = 0.33, 1e-4
_SOMEONE_ELSE = 1.1  # an untagged face of the library that is this far from every tag stands for strangers
_SAME_FACE = 0.3
_SETTINGS = Settings(atoms=12, sparsity=0.02, ridge=0.3, non_negative=True, sweeps=8)
_SPARSE_WIDTH = 384  # longer vectors are sketched for LASRC, whose pseudoinverse is as wide as they are
_IGNORED_DIRECTIONS = 8
_LOST_WITH_A_DIRECTION = 0.015  # about this share of the squared distance between two people goes with each
_CHANGES_A_STEP = 32
_FORGETTING = 0.998  # for each step
_TAGS_IN_GRAPH = 256
_MEMORY = 0.97  # what is left of a track's evidence after a frame
_LEAST_EVIDENCE = 0.5


class _Metric:
    """Distances that ignore the few directions in which faces change most along a track: light, pose and blur.

    A track is one person, so this needs no tags. The directions come from an incremental PCA of fixed size.
    """

    def __init__(self, width: int) -> None:
        self._summary = self._ignored = np.empty((0, width), np.float32)
        self._pending: list[Floats] = []

    def learn(self, change: Floats) -> None:
        self._pending.append(change)
        if len(self._pending) >= _CHANGES_A_STEP:
            rows, self._pending = np.vstack([_FORGETTING * self._summary, *self._pending]), []
            energies, mixes = np.linalg.eigh(rows @ rows.T)
            strongest = np.flatnonzero(energies > 1e-4)[::-1][: 3 * _IGNORED_DIRECTIONS]
            self._summary = mixes[:, strongest].T @ rows
            self._ignored = unit(self._summary[:_IGNORED_DIRECTIONS])

    def steady(self, vectors: Floats) -> Floats:
        return vectors - vectors @ self._ignored.T @ self._ignored

    def distances(self, vector: Floats, others: Floats) -> Floats:
        """By products alone, since all vectors have the same length."""
        probes = np.vstack([vector, self._ignored])
        gaps = (probes @ vector) - others @ probes.T
        squares = np.maximum(2 * gaps[:, 0] - (gaps[:, 1:] ** 2).sum(axis=1), 0)
        return np.asarray(np.sqrt(squares * (1 + _LOST_WITH_A_DIRECTION * len(self._ignored))), np.float32)


@dataclass
class _Track:
    evidence: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    given: int = NOBODY  # the person, where the user named this track
    usual: Floats | None = None  # a running mean of its faces


class _Tags:
    """The tagged faces, and some of nobody's, as LASRC's dictionary."""

    def __init__(self, vectors: Floats, people: Ints, metric: _Metric) -> None:
        self.vectors, self.people, self._metric = vectors, people, metric
        width = vectors.shape[1]
        self._sketch = None
        if width > _SPARSE_WIDTH:
            self._sketch = np.random.default_rng(0).standard_normal((width, _SPARSE_WIDTH), np.float32)
        self._atoms = self._as_atoms(vectors)
        self._pseudoinverse = Pseudoinverse(self._atoms, _SETTINGS.ridge)

    def add(self, vector: Floats, person: int) -> None:
        """Replaces any tag on the same face, so that a slip can be corrected."""
        kept = self._metric.distances(vector, self.vectors) > _SAME_FACE
        atom = self._as_atoms(vector[None])
        self._pseudoinverse.change(atom, self._atoms[~kept])
        self.vectors, self._atoms = np.vstack([self.vectors[kept], vector]), np.vstack([self._atoms[kept], atom])
        self.people = np.append(self.people[kept], person)

    def nearest(self, vector: Floats) -> tuple[int, float, float]:
        """Of the person whom LASRC picks: the nearest tag, its distance, and their share of the coefficients."""
        probe = self._pseudoinverse.probes(self._as_atoms(vector[None]))
        chosen, _ = largest(probe @ self._atoms.T, _SETTINGS.atoms)
        gaps = self._metric.distances(vector, self.vectors[chosen[0]])
        chosen, gaps = chosen[:, gaps.argsort()], np.sort(gaps)  # the descent is quickest from the nearest
        face, atoms = (unit(self._metric.steady(each)) for each in (vector[None], self.vectors[chosen]))
        people = self.people[chosen]
        codes = minimise_l1(atoms, face, _SETTINGS)
        residuals, norms = by_class(atoms, people, codes, face)
        place = int((people[0] == people[0, residuals.argmin()]).argmax())
        return int(chosen[0, place]), float(gaps[place]), float(norms[0, place] / max(codes.sum(), 1e-9))

    def _as_atoms(self, vectors: Floats) -> Floats:
        return unit(vectors if self._sketch is None else vectors @ self._sketch)


class LiveRecogniser:
    """Time and memory for a face depend on the tags, and not on how many faces came before."""

    def __init__(self, engine: str, tags: Floats, people: Ints, others: Floats, adapts: bool = True) -> None:
        """`people` are not negative. Without `adapts`, which the benchmark compares with, only tags are learnt from."""
        squares = (others**2).sum(axis=1)[:, None] + (tags**2).sum(axis=1) - 2 * others @ tags.T
        strangers = others[(squares > _SOMEONE_ELSE**2).all(axis=1)]
        self._metric = _Metric(tags.shape[1])
        people = np.append(people, np.full(len(strangers), NOBODY))
        self._tags = _Tags(np.vstack([tags, strangers]), people, self._metric)
        self._adapts, self._reach = adapts, GRAPH_REACH[engine]
        self._tracks: defaultdict[int, _Track] = defaultdict(_Track)
        self._start_graph()

    def observe(self, track: int, vector: Floats) -> None:
        """Learns from one clear face of a track."""
        evidence = self._tracks[track].evidence
        for person in list(evidence):
            evidence[person] *= _MEMORY
        picked, distance, share = self._by_tags(vector)
        votes = [(picked, min(2 * share, 1))] if distance <= TAG_REACH else []
        if self._adapts:
            learnt = self._learner.observe(vector)
            votes += [learnt] if learnt[0] == picked else []  # one false edge would otherwise name a stranger for good
            self._learn_change(self._tracks[track], vector)
        for person, weight in votes:
            if person != NOBODY:
                evidence[person] += weight

    def name(self, track: int, vector: Floats, person: int) -> None:
        self._tracks[track] = _Track(given=person)
        self._tags.add(vector, person)
        self._teach(vector, person)

    def people_of(self, tracks: Collection[int]) -> dict[int, tuple[int, float]]:
        """The person, or NOBODY, and the confidence for the tracks of one frame. Nobody is in two places."""
        named = {track: self._best(self._tracks[track]) for track in tracks}
        taken = set()
        for track, (person, _) in sorted(named.items(), key=lambda item: -item[1][1]):
            if person in taken and self._tracks[track].given == NOBODY:
                named[track] = NOBODY, 0.0
            taken.add(person)
        return named

    def keep_only(self, tracks: Collection[int]) -> None:
        for track in self._tracks.keys() - tracks:
            del self._tracks[track]

    def _learn_change(self, track: _Track, vector: Floats) -> None:
        if track.usual is None:
            track.usual = vector
        else:
            self._metric.learn(vector - track.usual)
            track.usual = track.usual + np.float32(0.05) * (vector - track.usual)

    def _best(self, track: _Track) -> tuple[int, float]:
        if track.given != NOBODY:
            return track.given, 1.0
        person, most = max(track.evidence.items(), key=lambda item: item[1], default=(NOBODY, 0.0))
        confidence = most / (sum(track.evidence.values()) + _LEAST_EVIDENCE)
        return person if confidence >= 0.5 else NOBODY, confidence

    def _by_tags(self, vector: Floats) -> tuple[int, float, float]:
        """As `_Tags.nearest`, with the tag's person."""
        if not len(self._tags.people):
            return NOBODY, np.inf, 0.0
        tag, distance, share = self._tags.nearest(vector)
        person = int(self._tags.people[tag])
        if person != NOBODY and distance <= TAG_REACH:
            self._teach(self._tags.vectors[tag], person)
        return person, distance, share

    def _teach(self, tag: Floats, person: int) -> None:
        """The graph gets only the tags that a face has come near, since a library's would not fit."""
        if (key := (hash(tag.tobytes()), person)) not in self._taught:
            if len(self._taught) >= _TAGS_IN_GRAPH:
                self._start_graph()
            self._taught.add(key)
            self._learner.teach(tag, person)

    def _start_graph(self) -> None:
        self._learner = OnlineLearner(self._metric.distances, self._reach, _SIGMA, _REGULARISER)
        self._learner.radius = _RADIUS
        self._taught: set[tuple[int, int]] = set()
