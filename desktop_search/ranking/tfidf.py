"""The TF-IDF family. A word's weight in a vector is log_tf * vector_idf."""

import math

import numpy as np
from numpy.typing import NDArray


def idf(documents: int, df: int) -> float:
    return math.log(documents / df)


def vector_idf(documents: int, df: int) -> float:
    return math.log10(documents / df)


def log_tf(tf: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.log10(tf + 1)


def pivoted(norm: NDArray[np.float64], mean_norm: float, slope: float) -> NDArray[np.float64]:
    return (1 - slope) * mean_norm + slope * norm
