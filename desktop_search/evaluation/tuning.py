"""Which k1, b and weights suit the marks best, and whether that would hold for other searches."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial

import numpy as np

from desktop_search.common.arrays import Floats
from desktop_search.common.wording import counted, listed, searches
from desktop_search.evaluation.metrics import DEPTH, JudgedQueries
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.ranking.part_kinds import EXTRAS, PartKind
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
    """The mean nDCG@10 for each of `B_VALUES`, then each of `K1_VALUES`, at the current weights."""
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
        """What to do."""
        more = counted(MIN_SEARCHES - self.searches, "more search", "more searches")
        return {
            Verdict.TOO_FEW: f"Mark a good file for {more}, then tune again",
            Verdict.KEEP: "Keep your settings: nothing that was tried does better",
            Verdict.UNCLEAR: "Keep your settings: no change is sure to help",
            Verdict.BETTER: "Apply the new settings: they put your good files higher",
        }[self.verdict]

    @property
    def change(self) -> str:
        """How the best values differ from the current ones."""
        best, current = self.best.parameters, self.current.parameters
        values = [("k1", best.k1, current.k1), ("b", best.b, current.b)]
        for kind, info in EXTRAS.items():
            values.append((f"“{info.title}”", best.weights.of(kind), current.weights.of(kind)))
        return listed([f"{name} = {new:g}" for name, new, old in values if new != old])

    @property
    def sentence(self) -> str:
        marked = searches(self.searches)
        if self.best == self.current:
            fit = f"No other values beat your {self.current.ndcg:.3f} on your {marked}."
        else:
            fit = (
                f"On your {marked}, setting {self.change} raises the quality from"
                f" {self.current.ndcg:.3f} to {self.best.ndcg:.3f}, where 1 is perfect."
            )
        if self.left_out_gain is None or self.standard_error is None:
            return f"{fit} With so few, that may be chance."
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
    """None without a judged search. For a model that has no k1 and b, BM25 is tuned.

    It picks k1 and b from a grid, then tries other values for one weight after another. The same
    steps are taken once more for each search, without that search, which is then scored.
    """
    if not (count := len(judged.searches)):
        return None
    if not current.model.saturates:
        current = replace(current, model=Model.BM25)
    quality = _Quality(searcher, judged, on_search)
    # One row for each run: which searches it learns from. The last learns from all.
    learns = 1 - np.eye(count + 1, count)[0 if count >= MIN_SEARCHES else count :]
    grid = [replace(current, k1=k1, b=b) for b in B_VALUES for k1 in K1_VALUES]
    tried = sorted({current, *grid}, key=lambda each: (_distance(each, current), each.k1, each.b))
    near = np.array([[_distance(one, other) < _NEAR for one in tried] for other in tried])
    chosen = [tried[at] for at in choices(quality.of(tried), learns, near / near.sum(axis=0))]
    for kind in EXTRAS:
        options = {each: _with_other_weights(each, kind) for each in chosen}
        quality.measure({option for each in options.values() for option in each})
        for run, before in enumerate(chosen):
            means = learns[run] @ quality.of(options[before])
            chosen[run] = options[before][_best(means, np.eye(len(means)))]
    *left_out, best = chosen
    gain = error = None
    if left_out:
        gains = np.diagonal(quality.of(left_out) - quality.of([current]))
        gain, error = float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(count))
    rows = quality.of(grid).mean(axis=0).reshape(len(B_VALUES), -1).tolist()
    now, then = (Point(each, float(quality.of([each]).mean())) for each in (current, best))
    return Tuning(count, tuple(map(tuple, rows)), now, then, gain, error)


class _Quality:
    """The nDCG of each search under each set of parameters, measured once."""

    def __init__(
        self, searcher: Searcher, judged: JudgedQueries, on_search: Callable[[], object]
    ) -> None:
        self._searcher, self._judged, self._on_search = searcher, judged, on_search
        self._columns: dict[Parameters, tuple[float, ...]] = {}
        self._searches_run = 0

    def of(self, points: Sequence[Parameters]) -> Floats:
        """One row per search, and one column per point."""
        self.measure(points)
        return np.array([self._columns[point] for point in points]).T

    def measure(self, points: Iterable[Parameters]) -> None:
        """Runs the searches one at a time, since together they could fill the memory."""
        pages = [Page(each, limit=DEPTH) for each in set(points) if each not in self._columns]
        rows = []
        for marked in self._judged.searches if pages else ():
            search = cache(partial(Search, self._searcher))
            tops = (search(marked.query.under(page.parameters)).top_docs(page) for page in pages)
            rows.append(list(map(marked.ndcg, tops)))
            self._searches_run += 1
            if self._searches_run % (1 + len(EXTRAS)) == 0:  # Tuning runs each that many times.
                self._on_search()
        for page, column in zip(pages, zip(*rows, strict=True), strict=True):
            self._columns[page.parameters] = column


def _with_other_weights(parameters: Parameters, kind: PartKind) -> list[Parameters]:
    """These parameters first, then with one weight halved, doubled or off."""
    now = parameters.weights.of(kind)
    values = (now, now / 2, min(now * 2, 1e6), 0.0) if now else (now, 0.5, 1.0, 2.0)
    weights = (replace(parameters.weights, **{kind.value: value}) for value in values)
    return [replace(parameters, weights=each) for each in weights]


def choices(quality: Floats, learns: Floats, near: Floats) -> list[int]:
    """The best column for each row of `learns`. Column 0 is the current point."""
    return [_best(totals, near) for totals in learns @ quality]


def _distance(one: Parameters, other: Parameters) -> float:
    """In steps of the grid."""
    return math.hypot((one.k1 - other.k1) / K1_VALUES[0], (one.b - other.b) / B_VALUES[1])


def _best(means: Floats, near: Floats) -> int:
    """Ties go to the current values, then to the point whose neighbours do best.

    With few marks many points tie, and one in the middle of them generalises best.
    """
    equals = means >= means.max() - 1e-12
    return 0 if equals[0] else int(np.where(equals, (means @ near).round(12), -1).argmax())
