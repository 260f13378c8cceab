"""Row-wise selections that the searches and classifiers share."""

from collections.abc import Callable, Iterator

import numpy as np

from phototagger.common.arrays import Floats, Ints

Checkpoint = Callable[[], None]


def carry_on() -> None:
    """The checkpoint of work that nobody interrupts."""


def batches(count: int, size: int, checkpoint: Checkpoint = carry_on) -> Iterator[slice]:
    size = max(1, size)
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, min(count, start + size))


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-12)[..., None], np.float32)


def largest(scores: Floats, count: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's `count` largest scores, largest first."""
    width = scores.shape[1]
    if width > 2 * count:
        columns = np.argpartition(scores, width - count, axis=1)[:, width - count :]
        order = np.argsort(-np.take_along_axis(scores, columns, 1), axis=1)
        columns = np.take_along_axis(columns, order, 1)
    else:
        columns = np.argsort(-scores, axis=1)[:, :count]
    return columns, np.take_along_axis(scores, columns, 1)


def members(labels: Ints) -> list[Ints]:
    """The places of each distinct label, in the labels' rising order."""
    if not len(labels):
        return []
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
