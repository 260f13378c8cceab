"""Row-wise selections that the searches and classifiers share."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from phototagger.common.arrays import Bools, Floats, Ints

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
    if count <= 12 and width > 2 * count:  # argmax is vectorised, and a dozen passes beat one partition
        rest, rows, columns = scores.copy(), np.arange(len(scores)), np.empty((len(scores), count), np.int64)
        np.maximum(rest, np.finfo(rest.dtype).min, out=rest)
        for place in range(count):
            columns[:, place] = best = rest.argmax(axis=1)
            rest[rows, best] = -np.inf
    elif width > 2 * count:
        columns = np.argpartition(scores, width - count, axis=1)[:, width - count :]
        order = np.argsort(-np.take_along_axis(scores, columns, 1), axis=1)
        columns = np.take_along_axis(columns, order, 1)
    else:
        columns = np.argsort(-scores, axis=1)[:, :count]
    return columns, np.take_along_axis(scores, columns, 1)


def repeats(values: Ints) -> Bools:
    """Where a row holds a value that it held earlier."""
    return np.asarray(np.tril(values[:, :, None] == values[:, None, :], -1).any(axis=2))


def members(labels: Ints) -> list[Ints]:
    """The places of each distinct label, in the labels' rising order."""
    if not len(labels):
        return []
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def firsts(labels: Ints, scores: Floats) -> Ints:
    """The place of each distinct label's highest score, in the labels' rising order."""
    order = np.lexsort((-scores, labels))
    return np.asarray(order[np.diff(labels[order], prepend=labels[order[:1]] - 1) != 0])


def totals(
    labels: Ints, vectors: Floats, count: int, weights: Floats | None = None, rows: Ints | None = None
) -> Floats:
    """The weighted sum of the vectors, or of the `rows` of them, with each label from 0 to `count`."""
    weights = np.ones(len(labels), np.float32) if weights is None else weights
    rows = np.arange(len(labels)) if rows is None else rows
    return np.asarray(sparse.csr_array((weights, (labels, rows)), (count, len(vectors))) @ vectors)


def components(first: Ints, second: Ints, count: int) -> Ints:
    """A label for each of `count` vertices, equal where the edges from `first` to `second` join them."""
    edges = sparse.csr_array((np.ones(len(first), bool), (first, second)), (count, count))
    return np.asarray(connected_components(edges)[1], np.int64)


def pair_products(vectors: Floats, first: Ints, second: Ints, checkpoint: Checkpoint) -> Floats:
    products = np.empty(len(first), np.float32)
    for part in batches(len(first), 2048, checkpoint):
        products[part] = np.einsum("nd,nd->n", vectors[first[part]], vectors[second[part]])
    return products
