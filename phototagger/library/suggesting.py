"""Retraining the recogniser on the catalogue's decisions, and storing what it concludes."""

from collections.abc import Callable

import numpy as np

from phototagger.library.library import Library
from phototagger.library.training_set import TrainingSet
from phototagger.recognition.evidence import Guesses
from phototagger.recognition.recogniser import Recogniser

_ROWS_A_CHECKPOINT = 5000


class Suggester:
    """For the faces that were described when it was made. `checkpoint` is called often, and may raise."""

    def __init__(self, library: Library, checkpoint: Callable[[], None] = lambda: None) -> None:
        self._library, self._checkpoint = library, checkpoint
        self._set = TrainingSet(library, self._engine(), checkpoint)
        self._recogniser = Recogniser(self._set.faces, self._engine(), checkpoint)

    @property
    def is_current(self) -> bool:
        return self._set.version == self._library.descriptors.version(self._engine())

    def update(self) -> None:
        """Quickly, for the faces that the latest decisions bear on."""
        self._store(self._recogniser.update(self._set.decisions(), self._library.settings.read().precision))

    def refresh(self) -> None:
        """Every suggestion, and the groups, doubts and look-alikes."""
        recogniser, ids, decisions = self._recogniser, self._set.ids, self._set.decisions()
        guesses = recogniser.suggest(decisions, self._library.settings.read().precision)
        self._store(guesses)
        self._library.guesses.keep_only(ids[guesses.rows].tolist())
        groups = recogniser.groups()
        lookalikes = [(False, int(one), int(other)) for one, other, _ in recogniser.lookalike_people()]
        lookalikes += [(True, int(one), int(other)) for one, other, _ in recogniser.lookalike_groups(groups)]
        precision, recall = recogniser.curve()
        self._library.guesses.store_overview(
            [ids[rows].tolist() for rows in groups],
            [(int(ids[row]), int(decisions.person[row]), int(likelier)) for row, likelier in recogniser.doubts()],
            lookalikes,
            list(zip(precision.tolist(), recall.tolist(), strict=True)),
        )

    def _engine(self) -> str:
        return self._library.settings.read().engine_in_use or "neural"

    def _store(self, guesses: Guesses) -> None:
        ids = self._set.ids
        for start in range(0, len(guesses), _ROWS_A_CHECKPOINT):
            part = guesses.take(np.arange(start, min(start + _ROWS_A_CHECKPOINT, len(guesses))))
            reasons = np.hstack([part.others, np.where(part.sources < 0, -1, ids[part.sources])])
            columns = (ids[part.rows], part.person, part.confidence, part.sci, part.suggested, reasons)
            self._library.guesses.store(zip(*(column.tolist() for column in columns), strict=True))
            self._checkpoint()
