"""Which k1 and b suit the marks best, and whether that would hold for other searches."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from desktop_search.common.arrays import Floats
from desktop_search.common.wording import counted, searches
from desktop_search.evaluation.metrics import JudgedQueries
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.search.request import Page
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher

K1_VALUES = tuple(step / 4 for step in range(1, 13))
B_VALUES = tuple(step / 10 for step in range(11))
MIN_SEARCHES = 10
_NEAR = 2.1
"""Steps of the grid."""
_SURE = 2
"""Standard errors. A smaller gain may well be chance."""


class Verdict(StrEnum):
    TOO_FEW = "too-few"
    KEEP = "keep"
    UNCLEAR = "unclear"
    BETTER = "better"


@dataclass(frozen=True, slots=True)
class Point:
    parameters: Parameters
    ndcg: float


@dataclass(frozen=True, slots=True)
class Tuning:
    searches: int
    grid: tuple[tuple[float, ...], ...]
    """The mean nDCG@10 for each of `B_VALUES`, then each of `K1_VALUES`."""
    current: Point
    best: Point
    left_out_gain: float | None
    """The mean gain of a search under the values that suit all the others best."""
    standard_error: float | None

    @property
    def verdict(self) -> Verdict:
        if self.left_out_gain is None or self.standard_error is None:
            return Verdict.TOO_FEW
        if self.best == self.current:
            return Verdict.KEEP
        sure = self.left_out_gain > _SURE * self.standard_error
        return Verdict.BETTER if sure else Verdict.UNCLEAR

    @property
    def headline(self) -> str:
        return {
            Verdict.TOO_FEW: "Too few marks to tell",
            Verdict.KEEP: "Your values are already the best",
            Verdict.UNCLEAR: "No clear gain: your values are fine",
            Verdict.BETTER: f"{values_text(self.best.parameters)} suit your files better",
        }[self.verdict]

    @property
    def sentence(self) -> str:
        marked = searches(self.searches)
        if self.best == self.current:
            fit = f"No other values beat your {self.current.ndcg:.3f} on your {marked}."
        else:
            fit = (
                f"On your {marked}, {values_text(self.best.parameters)} raise the quality from"
                f" {self.current.ndcg:.3f} to {self.best.ndcg:.3f}."
            )
        if self.left_out_gain is None or self.standard_error is None:
            more = counted(MIN_SEARCHES - self.searches, "more search", "more searches")
            return f"{fit} With so few, that may be chance. Mark a good file for {more}."
        if self.verdict is Verdict.KEEP:
            return fit
        so = "more than chance" if self.verdict is Verdict.BETTER else "no sure gain"
        gain = f"{self.left_out_gain:+.3f}".replace("-", "−")
        return (
            f"{fit} For searches that were left out of the tuning, the change is {gain}"
            f" ± {_SURE * self.standard_error:.3f}, which is {so}."
        )


def values_text(parameters: Parameters) -> str:
    return f"k1 = {parameters.k1:g} and b = {parameters.b:g}"


def tune(
    searcher: Searcher,
    judged: JudgedQueries,
    current: Parameters,
    on_search: Callable[[], object] = bool,
) -> Tuning | None:
    """None without a judged search. For a model that has no k1 and b, BM25 is tuned."""
    if not judged.searches:
        return None
    if not current.model.saturates:
        current = replace(current, model=Model.BM25)
    grid = [replace(current, k1=k1, b=b) for b in B_VALUES for k1 in K1_VALUES]
    tried = sorted({current, *grid}, key=lambda each: (_distance(each, current), each.k1, each.b))
    quality = np.zeros((len(judged.searches), len(tried)))
    for at, marked in enumerate(judged.searches):
        search = Search(searcher, marked.query)
        quality[at] = [marked.ndcg(search.top_docs(Page(each))) for each in tried]
        on_search()
    near = np.array([[_distance(one, other) < _NEAR for one in tried] for other in tried])
    near = near / near.sum(axis=0)
    means = quality.mean(axis=0)
    points = {each: Point(each, mean) for each, mean in zip(tried, means.tolist(), strict=True)}
    rows = np.reshape([points[each].ndcg for each in grid], (len(B_VALUES), -1)).tolist()
    best = points[tried[_best(means, near)]]
    gain, error = left_out_gain(quality, near) if len(quality) >= MIN_SEARCHES else (None, None)
    return Tuning(len(quality), tuple(map(tuple, rows)), points[current], best, gain, error)


def _distance(one: Parameters, other: Parameters) -> float:
    """In steps of the grid."""
    return math.hypot((one.k1 - other.k1) / K1_VALUES[0], (one.b - other.b) / B_VALUES[1])


def _best(means: Floats, near: Floats) -> int:
    """Ties go to the current values, then to the point whose neighbours do best.

    With few marks many points tie, and one in the middle of them generalises best.
    """
    equals = means >= means.max() - 1e-12
    return 0 if equals[0] else int(np.where(equals, (means @ near).round(12), -1).argmax())


def left_out_gain(quality: Floats, near: Floats) -> tuple[float, float]:
    """Leave-one-out, with its standard error. One row per search; column 0 is the current point."""
    total = quality.sum(axis=0)
    gains = np.array(
        [of_search[_best(total - of_search, near)] - of_search[0] for of_search in quality]
    )
    return float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(len(gains)))
