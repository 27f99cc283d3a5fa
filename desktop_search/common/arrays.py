"""NumPy array types, and small operations on arrays of document numbers."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

NOTHING: Indices = np.zeros(0, np.int64)


def mask_of(docs: Indices, max_doc: int) -> Mask:
    mask = np.zeros(max_doc, np.bool_)
    mask[docs] = True
    return mask


def run_lengths(docs: Indices) -> tuple[Indices, Indices]:
    """The distinct values of a sorted array, and how often each occurs."""
    if not len(docs):
        return NOTHING, NOTHING
    edges = np.flatnonzero(np.concatenate(([True], docs[1:] != docs[:-1], [True])))
    return docs[edges[:-1]], edges[1:] - edges[:-1]


def outermost(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """The spans in order, without any that lies inside another."""
    order = np.argsort(starts, kind="stable")
    starts, ends = starts[order], ends[order]
    first = np.flatnonzero(np.diff(starts, prepend=-1))
    starts, ends = starts[first], np.maximum.reduceat(ends, first)
    keep = np.diff(np.maximum.accumulate(ends), prepend=-1) > 0
    return starts[keep], ends[keep]
