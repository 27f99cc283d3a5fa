"""Two documents' scores as one parameter moves, and where their order flips."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.scoring import rescored
from desktop_search.search.results import Result
from desktop_search.search.search import Search

_FRACTIONS = np.linspace(0, 1, 41).tolist()
# Above a million, tf_component is linear in tf, so a greater k1 changes no order.
_K1_VALUES = [*np.geomspace(1e-4, 0.05, 7), *np.linspace(0, 3, 31), *np.geomspace(3.3, 1e6, 50)]
_ROUNDING = 1e-12
"""Scores that differ by less than this share of themselves are equal."""
_HALVINGS = 42

Scores = Callable[[float], tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Swap:
    at: float
    """Where the two scores are equal."""
    score: float
    past: float
    """A round value just on the other side, for a slider to go to."""


@dataclass(frozen=True, slots=True)
class Sweep:
    name: str
    """k1, b or slope."""
    current: float
    values: tuple[float, ...]
    scores: tuple[tuple[float, float], ...]
    """The first's and the second's, at each value."""
    swap: Swap | None
    """The one nearest to the current value."""


def sweeps(
    search: Search, parameters: Parameters, pair: tuple[Result, Result]
) -> tuple[Sweep, ...]:
    """One for each parameter that the model has."""

    def scores(name: str, value: Any) -> tuple[float, float]:
        weighting = search.scorer(replace(parameters, **{name: value})).weighting
        return rescored(pair[0].rows, weighting), rescored(pair[1].rows, weighting)

    names = parameters.model.parameter_names
    return tuple(_sweep(name, getattr(parameters, name), partial(scores, name)) for name in names)


def _sweep(name: str, current: float, scores: Scores) -> Sweep:
    values = sorted({current, *map(float, _K1_VALUES if name == "k1" else _FRACTIONS)})
    curve = tuple(map(scores, values))
    # A tie at the end of the range, as at k1 = 0, is not a swap.
    apart = [
        (value, side) for value, pair in zip(values, curve, strict=True) if (side := lead(pair))
    ]
    swaps = [
        _swap_between(low, high, side, current, scores)
        for (low, side), (high, other_side) in pairwise(apart)
        if side != other_side
    ]
    nearest = min(swaps, key=lambda swap: abs(swap.at - current), default=None)
    return Sweep(name, current, tuple(values), curve, nearest)


def lead(scores: tuple[float, float]) -> int:
    """1 if the first is ahead, -1 if the second is, and 0 for a tie."""
    first, second = scores
    return 0 if abs(first - second) <= _ROUNDING * max(scores) else 1 if first > second else -1


def _swap_between(low: float, high: float, low_side: int, current: float, scores: Scores) -> Swap:
    ends = low, high
    for _ in range(_HALVINGS):
        first, second = scores(middle := (low + high) / 2)
        low, high = (middle, high) if (first - second) * low_side > 0 else (low, middle)
    at, upward = (low + high) / 2, current < low
    end, wanted = (ends[1], -low_side) if upward else (ends[0], low_side)
    step = (np.floor(at * 100 + 1e-6) + 1 if upward else np.ceil(at * 100 - 1e-6) - 1) / 100
    past = max(float(step), 0.0)
    works = past <= max(1, ends[1]) and lead(scores(past)) == wanted
    return Swap(at, first, past if works else end)
