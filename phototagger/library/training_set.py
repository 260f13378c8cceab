"""The catalogue's descriptors and decisions as the arrays that recognition takes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phototagger.common.arrays import Ints
from phototagger.library.library import Library
from phototagger.recognition.evidence import NOBODY, Decisions, Faces

MOST_FITTED = 4000


class TrainingSet:
    """The faces that had descriptors when it was made. `ids[row]` is a row's face."""

    def __init__(self, library: Library, engine: str, checkpoint: Callable[[], None]) -> None:
        self._library = library
        self.version = library.descriptors.version(engine)
        if engine == "classic":
            _project(library, checkpoint)
        facts, vectors = [np.empty((0, 5))], []
        for batch in library.descriptors.usable(engine):
            facts.append(np.array([row[:5] for row in batch], np.float64))
            vectors.append(vectors_of([row[5] for row in batch]))
        ids, photo, in_video, taken, quality = np.vstack(facts).T
        self.ids: Ints = ids.astype(np.int64)
        self._rows = np.full(self.ids.max(initial=0) + 2, -1)  # the last entry answers for all later faces
        self._rows[self.ids] = np.arange(len(ids))
        self.faces = Faces(
            np.concatenate(vectors, dtype=np.float32) if vectors else np.empty((0, 128), np.float32),
            quality.astype(np.float32),
            np.where(in_video, photo.max(initial=0) + ids, photo).astype(np.int64),
            np.where(in_video, photo, -1).astype(np.int64),
            taken,
        )

    def decisions(self) -> Decisions:
        stored = self._library.descriptors
        with self._library.snapshot():
            all_tags = np.array(stored.tags(), np.int64).reshape(-1, 2)
            rejections, reviews, births = stored.rejections(), stored.reviews(), stored.births()
            present = stored.presences(all_tags[self._rows_of(all_tags[:, 0]) < 0, 0])
        tags = self._by_row(all_tags)
        person, ignored = np.full(len(self.ids), NOBODY), np.zeros(len(self.ids), bool)
        person[tags[:, 0]] = tags[:, 1]
        ignored[tags[:, 0]] = tags[:, 1] == NOBODY
        return Decisions(
            person,
            ignored,
            self._by_row(np.array(rejections, np.int64).reshape(-1, 2)),
            np.array(present, np.int64).reshape(-1, 2),
            births,
            self._by_row(np.array(reviews, np.float64).reshape(-1, 3)),
        )

    def _rows_of(self, face_ids: NDArray[Any]) -> Ints:
        return self._rows[np.minimum(face_ids.astype(np.int64), len(self._rows) - 1)]

    def _by_row(self, table: NDArray[Any]) -> NDArray[Any]:
        """With rows for the faces in its first column, less the faces that have none."""
        rows = self._rows_of(table[:, 0])
        kept = table[rows >= 0]
        kept[:, 0] = rows[rows >= 0]
        return np.asarray(kept)


def vectors_of(stored: Sequence[bytes]) -> NDArray[np.float16]:
    return np.frombuffer(b"".join(stored), np.float16).reshape(len(stored), -1)


def _project(library: Library, checkpoint: Callable[[], None]) -> None:
    """Gives `classic`'s crops their vectors. The axes are fitted anew each time the library has grown by a quarter."""
    stored = library.descriptors
    count, fitted_on = min(stored.count("classic"), MOST_FITTED), stored.fitted_on()
    needs_fitting = count > 1.25 * fitted_on
    if not needs_fitting and not (fitted_on and stored.unprojected(0)):
        return
    from phototagger.faces.classic.projection import Projection

    if needs_fitting:
        projection = Projection.fit([sample for sample, _ in stored.spread_samples("classic", MOST_FITTED)])
        stored.replace_projection(fitted_on := count, projection.to_bytes())
    else:
        projection = Projection.from_bytes(stored.projection())
    last = 0
    while batch := stored.unprojected(last):
        ids, samples = zip(*batch, strict=True)
        vectors = projection.project(samples).astype(np.float16)
        stored.put_projected(fitted_on, zip(ids, (vector.tobytes() for vector in vectors), strict=True))
        last = ids[-1]
        checkpoint()
