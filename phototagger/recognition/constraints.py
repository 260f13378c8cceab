"""Names that a face cannot have, whatever it looks like."""

import numpy as np
from scipy import sparse

from phototagger.common.arrays import Bools, Floats, Ints
from phototagger.recognition.evidence import Decisions, Faces
from phototagger.recognition.gallery import SOMEONE_ELSE, Gallery
from phototagger.recognition.ranking import firsts, members


class Constraints:
    """`photo` numbers the faces' photos from 0, as places in `photos`. Answers are rows x classes."""

    def __init__(self, faces: Faces, photos: Ints, photo: Ints, decisions: Decisions, gallery: Gallery) -> None:
        self._photo, self._taken, self._untrained = photo, faces.taken, gallery.counts == 0
        width = len(gallery.people)
        tagged, present = np.flatnonzero(gallery.label > SOMEONE_ELSE), decisions.present
        present = present[np.isin(present[:, 0], photos)]
        self._present = _marks(
            np.r_[photo[tagged], np.searchsorted(photos, present[:, 0])],
            np.r_[gallery.label[tagged], gallery.classes(present[:, 1])],
            (len(photos), width),
        )
        rows, classes = decisions.rejections[:, 0], gallery.classes(decisions.rejections[:, 1])
        self._rejected = _marks(rows, classes, (len(faces), width))
        self.rejected_for = {int(classes[own[0]]): rows[own] for own in members(classes)}
        self._born = np.array([decisions.births.get(person, -np.inf) for person in gallery.people.tolist()])

    def already_in_photo(self, rows: Ints) -> Bools:
        return np.asarray(self._present[self._photo[rows]].toarray())

    def ruled_out(self, rows: Ints) -> Bools:
        """Rejected, not yet born, or no longer tagged anywhere."""
        barred: Bools = self._rejected[rows].toarray() | self._untrained
        dated = np.flatnonzero(np.isfinite(self._born))
        barred[:, dated] |= self._taken[rows, None] < self._born[dated]
        return barred


def _marks(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def once_a_photo(photo: Ints, classes: Ints, score: Floats) -> Ints:
    """Each face's place among its candidates, best first, so that no class is twice in a photo; -1 if none is left."""
    place, last = np.zeros(len(photo), np.int64), classes.shape[1]
    open_rows = np.flatnonzero(np.bincount(photo)[photo] > 1)
    while len(open_rows := open_rows[place[open_rows] < last]):
        chosen = open_rows, place[open_rows]
        loses = classes[chosen] != SOMEONE_ELSE
        loses[firsts(photo[open_rows] * (classes.max() + 1) + classes[chosen], score[chosen])] = False
        place[open_rows[loses]] += 1
        open_rows = open_rows[np.isin(photo[open_rows], photo[open_rows[loses]])]
    return np.where(place < last, place, -1)
