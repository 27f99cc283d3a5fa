"""BM25. A term's part of a score is weight * idf * tf_component."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Values = TypeVar("Values", float, NDArray[np.float64])


def idf(documents: int, df: int) -> float:
    """The + 1 keeps a term that is in most documents from counting against them."""
    return math.log((documents - df + 0.5) / (df + 0.5) + 1)


def length_norm(length: Values, average_length: float, b: float) -> Values:
    return 1 - b + b * length / average_length


def tf_component(tf: Values, norm: Values, k1: float) -> Values:
    """tf * (k1 + 1) / (tf + k1 * norm), divided through by k1 + 1 so that no k1 overflows."""
    return tf / (tf / (k1 + 1) + k1 / (k1 + 1) * norm)


def textbook_idf(documents: int, df: int) -> float:
    return math.log10(documents / df)


def textbook_tf_component(tf: Values, norm: Values, k1: float) -> Values:
    """tf / (k1 * norm + tf)."""
    return tf_component(tf, norm, k1) / (k1 + 1)
