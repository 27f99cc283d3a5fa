"""Puts matches in order without sorting them all."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Floats, Indices
from desktop_search.store.snapshot import Snapshot

_TieKey = tuple[float, tuple[str, ...]]


def sample_of(values: NDArray[Any], count: int) -> NDArray[Any]:
    """Evenly spread. Its best `count` set a bar that few of the other values pass."""
    return values[:: max(math.isqrt(len(values) // (4 * count)), 1)]


def kth_best(values: NDArray[Any], k: int) -> Any:
    """0 if there are fewer."""
    return np.partition(values, -k)[-k] if len(values) >= k else 0


class TopDocs:
    """The highest `values` first. Ties go to the latest of `tie_dates`, then by path or name.

    Both arrays are by doc.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        docs: Indices,
        values: NDArray[Any],
        tie_dates: Floats | None = None,
        *,
        by_name: bool = False,
        reverse: bool = False,
    ) -> None:
        self._snapshot, self._values, self._tie_dates = snapshot, values, tie_dates
        self._by_name, self._step = by_name, -1 if reverse else 1
        self._docs, self._keys, self.total = docs, values.take(docs), len(docs)

    def first(self, count: int) -> Indices:
        docs, keys, step = self._docs, self._keys, self._step
        if count <= 0:
            return docs[:0]
        if count < len(docs):
            keys = keys if step > 0 else -keys
            chosen = (keys >= kth_best(sample_of(keys, count), count)).nonzero()[0]
            docs, keys = docs[chosen], keys[chosen]
            last = kth_best(keys, count)
            tied = [each[::step][:count] for each in self._by_segment(docs[keys == last])]
            docs = np.concatenate([docs[keys > last], *tied])
            keys = self._values[docs]
        order = np.argsort(-keys, kind="stable")
        docs, keys = docs[order], keys[order]
        same = keys[1:] == keys[:-1]
        if same.any():
            at = np.flatnonzero(np.append(same, False) | np.append(False, same))
            ties = self._tie_keys(docs[at])
            entries = zip((-keys[at]).tolist(), ties, docs[at].tolist(), strict=True)
            docs[at] = [doc for *_, doc in sorted(entries)]
        return docs[::step][:count]

    def rank_of(self, doc: int) -> int:
        """A match's rank, counting from 1."""
        value = self._values[doc]
        start, stop = self._sorted.searchsorted(value), self._sorted.searchsorted(value, "right")
        ahead = self.total - int(stop)
        if stop - start > 1:
            (key,) = self._tie_keys([doc])
            for tied in self._by_segment(self._docs[self._keys == value]):
                ahead += bisect_left(tied, key, key=lambda other: self._tie_keys([other])[0])
        return ahead + 1 if self._step > 0 else self.total - ahead

    @cached_property
    def _sorted(self) -> NDArray[Any]:
        return np.sort(self._keys)

    def _tie_keys(self, docs: Sequence[int] | Indices) -> list[_TieKey]:
        places = self._snapshot.placements(docs)
        orders = (place.name_order if self._by_name else place.path_order for place in places)
        return list(zip(self._earliness(np.asarray(docs)).tolist(), orders, strict=True))

    def _earliness(self, docs: Indices) -> Floats:
        return np.zeros(len(docs)) if self._tie_dates is None else -self._tie_dates[docs]

    def _tie_columns(self, docs: Indices) -> tuple[NDArray[Any], ...]:
        """For `lexsort`. A segment stores the order of its own paths and names."""
        rank = self._snapshot.column("name_rank" if self._by_name else "path_rank")[docs]
        return rank, self._earliness(docs), self._snapshot.names_segment[docs]

    def _by_segment(self, docs: Indices) -> list[Indices]:
        """Splits docs by segment, each list in tie order."""
        if len(docs) < 2:
            return [docs]
        rank, date, segments = self._tie_columns(docs)
        if date.any():
            order = np.lexsort((rank, date, segments))
        else:
            order = np.argsort(segments.astype(np.int64) << 32 | rank)
        return np.split(docs[order], np.flatnonzero(np.diff(segments[order])) + 1)
