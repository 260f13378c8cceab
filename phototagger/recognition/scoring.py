"""One score from 0 to 1 for a face and a person, from LASRC and the harmonic solution."""

from dataclasses import dataclass, fields

import numpy as np

from phototagger.common.arrays import Bools, Floats, Ints
from phototagger.recognition.constraints import Constraints
from phototagger.recognition.evidence import OTHERS, SOURCES
from phototagger.recognition.gallery import SOMEONE_ELSE, Gallery
from phototagger.recognition.graph import Graph
from phototagger.recognition.harmonic import Harmonic
from phototagger.recognition.lasrc import by_class, concentration, minimise_l1
from phototagger.recognition.ranking import batches, largest, members, repeats

CANDIDATES = 3 + OTHERS  # LASRC's answer, the harmonic solution's, and the nearest class means
NO_SCORE = -9.0
ELSE_ATOMS = 2  # of ignored faces, and as many of stand-ins
CARRIED = 0.7  # the score of a face that only a chain of other faces ties to a person
RIVALRY = 0.25  # how much of a second person's score above the floor is taken off the first's
REPULSION, REPULSION_MARGIN = 2.0, 0.05
MOST_REJECTIONS = 512  # of one person; the latest count
POOR_FACE = 0.85
DOUBTED_TAG = 0.4


@dataclass(frozen=True)
class Scores:
    """Each face's CANDIDATES classes, best first. A spare place has SOMEONE_ELSE and NO_SCORE."""

    classes: Ints
    score: Floats
    sci: Floats
    sources: Ints
    refuted: Floats  # the best score of someone whom another face of the photo already is: a known mistake

    @staticmethod
    def blank(count: int) -> "Scores":
        score, sources = np.full((count, CANDIDATES), NO_SCORE, np.float32), np.full((count, SOURCES), -1)
        return Scores(np.full(score.shape, SOMEONE_ELSE), score, np.zeros_like(score), sources, score[:, 0].copy())

    def put(self, places: Ints | slice, scores: "Scores") -> None:
        for column in fields(self):
            getattr(self, column.name)[places] = getattr(scores, column.name)


class Scorer:
    def __init__(self, graph: Graph, gallery: Gallery, harmonic: Harmonic, constraints: Constraints) -> None:
        self._graph, self._gallery, self._harmonic, self._constraints = graph, gallery, harmonic, constraints
        self._trust = np.ones(len(graph.faces), np.float32)

    def distrust(self, tags: Ints) -> None:
        self._trust[tags] = DOUBTED_TAG

    def score(self, rows: Ints, *, as_strangers: bool = False) -> Scores:
        """A tagged face is scored without its own burst or, `as_strangers`, without its whole person."""
        scores = Scores.blank(len(rows))
        for part in batches(len(rows) if len(self._gallery.tags) else 0, 2**22 // self._graph.smooth.shape[1]):
            scores.put(part, self._score(rows[part], as_strangers))
        return scores

    def _score(self, rows: Ints, as_strangers: bool) -> Scores:
        graph, blend, scores = self._graph, self._graph.profile.blend, Scores.blank(len(rows))
        atoms = self._select_atoms(rows, as_strangers)
        carried, in_photo = np.zeros_like(scores.score), np.zeros(scores.score.shape, bool)
        for part in batches(len(rows), 2**17 // graph.smooth.shape[1], graph.checkpoint):
            coded, carried[part], in_photo[part] = self._code(rows[part], atoms[part], as_strangers)
            scores.put(part, coded)

        # Third and later class means only fill the list of other people, and are not worth comparing tag by tag.
        compared = (scores.classes != SOMEONE_ELSE) & ((np.arange(CANDIDATES) < 3) | (scores.sci > 0.2))
        together, closest, rejected = self._compare_with_tags(rows, scores.classes, compared)
        ignored = np.where(atoms[:, 0] < 0, -1, graph.closeness(rows, atoms[:, 0]))
        # A tag pins the harmonic solution around itself, so its likeness to the other tags stands in for that.
        carried = np.where(self._gallery.label[rows, None] > 0, together.clip(0), carried)
        score = scores.score + blend.nearest_tags * together.clip(0) + blend.harmonic * carried
        score = np.maximum(score, CARRIED * carried**2 + 0.1 * score - 0.1)
        repulsion = np.maximum(rejected, ignored[:, None]) + REPULSION_MARGIN
        score -= REPULSION * (repulsion - np.maximum(closest, graph.profile.link)).clip(0)
        score[~graph.good[rows]] *= POOR_FACE
        score[scores.classes == SOMEONE_ELSE] = NO_SCORE

        refuted = np.where(in_photo, score, NO_SCORE).max(axis=1)
        score[in_photo], scores.classes[in_photo] = NO_SCORE, SOMEONE_ELSE
        order, score = largest(score, CANDIDATES)
        rival = (score[:, 1:2] - graph.profile.prior.floor).clip(0)
        score = np.where(score > NO_SCORE, score - RIVALRY * rival, NO_SCORE)
        classes, sci = np.take_along_axis(scores.classes, order, 1), np.take_along_axis(scores.sci, order, 1)
        return Scores(classes, score, sci, scores.sources, refuted)

    def _select_atoms(self, rows: Ints, as_strangers: bool) -> Ints:
        """LASRC's linear step: the atoms with the largest least-squares coefficients, padded with -1.

        The nearest ignored face comes first.
        """
        graph, gallery, faces = self._graph, self._gallery, self._graph.smooth[rows]
        probes, count = gallery.pseudoinverse.probes(faces), graph.profile.lasrc.atoms - 2 * ELSE_ATOMS
        if as_strangers:
            tags, atoms = np.full((len(rows), count), -1), graph.smooth[gallery.tags]
            for part in batches(len(rows), 64, graph.checkpoint):
                dense = probes[part] @ atoms.T
                dense[gallery.label[rows[part], None] == gallery.label[gallery.tags]] = -np.inf
                places, best = largest(dense, count)
                tags[part, : best.shape[1]] = np.where(np.isfinite(best), gallery.tags[places], -1)
        else:
            tags = graph.index.search(rows, probes, gallery.tags, graph.smooth, count)[0]
            tags[gallery.is_own_burst(rows, tags)] = -1
        ignored = graph.index.search(rows, faces, gallery.ignored, graph.smooth, ELSE_ATOMS)[0]
        stand_ins = graph.index.search(rows, probes, gallery.stand_ins, graph.smooth, ELSE_ATOMS)[0]
        stand_ins[graph.group[stand_ins] == graph.group[rows, None]] = -1
        return np.hstack([ignored, tags, stand_ins])

    def _code(self, rows: Ints, atoms: Ints, as_strangers: bool) -> tuple[Scores, Floats, Bools]:
        """LASRC's sparse step: candidates with their scores so far, their harmonic values, and who is in the photo."""
        graph, gallery, blend = self._graph, self._gallery, self._graph.profile.blend
        faces, dictionaries = graph.smooth[rows], graph.smooth[atoms]
        dictionaries[atoms < 0] = 0
        labels = np.where(atoms < 0, SOMEONE_ELSE, gallery.label[atoms].clip(SOMEONE_ELSE))
        codes = minimise_l1(dictionaries, faces, graph.profile.lasrc)
        residuals = np.where(labels == SOMEONE_ELSE, np.inf, by_class(dictionaries, labels, codes, faces)[0])

        places, own = np.arange(len(rows)), gallery.label[rows].clip(SOMEONE_ELSE)
        ruled_out, in_photo = self._constraints.ruled_out(rows), self._constraints.already_in_photo(rows)
        in_photo[own > 0] = False
        ruled_out[places, own] |= as_strangers
        chances, likeness = self._harmonic.chances(rows, len(gallery.people)), faces @ gallery.means.T
        likeness[ruled_out | in_photo] = -np.inf
        candidates = [labels[places, residuals.argmin(axis=1)], np.where(own > 0, own, chances.argmax(axis=1))]
        while len(candidates) < CANDIDATES:
            candidates.append(likeness.argmax(axis=1))
            likeness[places, candidates[-1]] = -np.inf
        classes = np.column_stack(candidates)
        chosen = places[:, None], classes
        classes[repeats(classes) | ruled_out[chosen]] = SOMEONE_ELSE

        weight = np.einsum("bck,bk->bc", classes[:, :, None] == labels[:, None, :], codes * self._trust[atoms])
        sci = concentration(weight / (codes.sum(axis=1, keepdims=True) + 1e-9), len(gallery.tags_of) + 1)
        score = blend.coefficients * (weight / graph.scale).clip(max=1) + blend.sci * sci
        score += blend.class_mean * gallery.mean_likeness(rows, classes)
        order, strongest = largest(codes * (labels != SOMEONE_ELSE), SOURCES)
        sources = np.where(strongest > 0, np.take_along_axis(atoms, order, 1), -1)
        return Scores(classes, score, sci, sources, score[:, 0]), chances[chosen], in_photo[chosen]

    def _compare_with_tags(self, rows: Ints, classes: Ints, compared: Bools) -> tuple[Floats, Floats, Floats]:
        """For each candidate: `Gallery.likeness`, and the closeness of the nearest face rejected for that person."""
        graph = self._graph
        together, closest, rejected = np.full((3, *classes.shape), -1, np.float32)
        faces, columns = np.nonzero(compared)
        for pairs in members(classes[compared]):
            name = int(classes[faces[pairs[0]], columns[pairs[0]]])
            refused = self._constraints.rejected_for.get(name, rows[:0])[-MOST_REJECTIONS:]
            for part in batches(len(pairs), 2048, graph.checkpoint):
                cells = faces[pairs[part]], columns[pairs[part]]
                some = rows[cells[0]]
                together[cells], closest[cells] = self._gallery.likeness(some, name)
                if len(refused):
                    nearest = (graph.smooth[some] @ graph.smooth[refused].T).argmax(axis=1)
                    rejected[cells] = graph.closeness(some, refused[nearest])
        return together, closest, rejected
