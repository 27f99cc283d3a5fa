"""NumPy array types, and small operations on arrays of document numbers."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

NOTHING: Indices = np.zeros(0, np.int64)


def mask_of(rows: Indices, size: int) -> Mask:
    mask = np.zeros(size, np.bool_)
    mask[rows] = True
    return mask


def run_lengths(rows: Indices) -> tuple[Indices, Indices]:
    """The distinct values of a sorted array, and how often each occurs."""
    if not len(rows):
        return NOTHING, NOTHING
    edges = np.flatnonzero(np.concatenate(([True], rows[1:] != rows[:-1], [True])))
    return rows[edges[:-1]], edges[1:] - edges[:-1]
