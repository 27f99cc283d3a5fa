"""Score tables: the points of the docs that have something, kept until a parameter changes."""

from bisect import bisect_left
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from desktop_search.common.arrays import Floats, Indices, Mask
from desktop_search.ranking.parts import Formula
from desktop_search.ranking.weighting import Weighting


def look_up(listed: Indices, values: NDArray[Any], docs: Indices) -> tuple[Mask, NDArray[Any]]:
    """Which docs are among the rising `listed`, and their values. The others get 0."""
    if not len(listed):
        return np.zeros(len(docs), np.bool_), np.zeros(len(docs), values.dtype)
    at = listed.searchsorted(docs)
    has = listed.take(at, mode="clip") == docs
    return has, values.take(at, mode="clip") * has


def position(listed: Indices, doc: int) -> int | None:
    at = bisect_left(listed.data, doc)
    return at if at < len(listed) and listed.item(at) == doc else None


class Tabled(Formula):
    """A formula that gives points to the docs of a list, whatever the other rows give."""

    def __init__(self, docs: Indices) -> None:
        """`docs` are rising, and there is at least one."""
        self.docs = docs
        self._tables: LRUCache[object, Floats] = LRUCache(2)

    def points(self, weighting: Weighting) -> Floats:
        """For each of `docs`."""
        raise NotImplementedError

    def table(self, weighting: Weighting) -> Floats:
        """The last two are kept: a slider's, and its baseline's."""
        if (table := self._tables.get(weighting.key)) is None:
            table = self._tables[weighting.key] = self.points(weighting)
        return table

    def score(self, docs: Indices, weighting: Weighting, so_far: Floats) -> tuple[Mask, Floats]:
        return look_up(self.docs, self.table(weighting), docs)

    def add_to(self, least: Floats, gain: Floats, weighting: Weighting) -> None:
        np.add.at(least, self.docs, self.table(weighting))
