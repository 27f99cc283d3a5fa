"""Puts matches in order without sorting them all. Ties break by path."""

from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices
from desktop_search.search.request import Sort
from desktop_search.store.snapshot import Snapshot


class Ordering:
    """`scores` are by row. Where nothing is scored, pass None, and the newest come first."""

    def __init__(
        self,
        snapshot: Snapshot,
        rows: Indices,
        scores: NDArray[np.float64] | None,
        sort: Sort = Sort.BEST,
        fold_copies: bool = False,
    ) -> None:
        self._snapshot = snapshot
        self._tie_order = attrgetter("name_order" if sort is Sort.NAME else "path_order")
        self._tie_column = "name_rank" if sort is Sort.NAME else "path_rank"
        if sort is Sort.BEST and scores is not None:
            self._values = scores
        elif sort is Sort.NAME:
            self._values = np.zeros(snapshot.size)
        else:
            self._values = snapshot.column("size" if sort is Sort.SIZE else "date")
        self._copies = rows[snapshot.has_copy[rows]] if fold_copies else rows[:0]
        self._rows = self._folded(rows) if len(self._copies) else rows
        self._keys = self._values[self._rows]
        self.total = len(self._rows)

    def _folded(self, rows: Indices) -> Indices:
        """Of identical documents, keeps the one that comes first."""
        snapshot, copies = self._snapshot, self._copies
        digests = snapshot.column("digest")[copies]
        ties = snapshot.column(self._tie_column)[copies], snapshot.names_segment[copies]
        order = np.lexsort((*ties, -self._values[copies], digests))
        later = order[1:][digests[order[1:]] == digests[order[:-1]]]
        return np.delete(rows, rows.searchsorted(copies[later]))

    def copies_of(self, row: int) -> Indices:
        """The matches that were folded into this one."""
        if not len(self._copies) or not self._snapshot.has_copy[row]:
            return self._copies[:0]
        digests = self._snapshot.column("digest")
        same: Indices = self._copies[
            (digests[self._copies] == digests[row]) & (self._copies != row)
        ]
        return same

    def _first_copy(self, row: int) -> int:
        """Folding cannot compare paths across segments, so that is done for the rows shown."""
        copies = np.append(self.copies_of(row), row)
        firsts = [
            own[0] for own in self._by_segment(copies[self._values[copies] == self._values[row]])
        ]
        return int(min(firsts, key=self._tie_key)) if len(firsts) > 1 else row

    def first(self, count: int) -> Indices:
        rows, keys = self._rows, self._keys
        if count <= 0:
            return rows[:0]
        if count < len(rows):
            last = np.partition(keys, -count)[-count]
            chosen = np.flatnonzero(keys >= last)
            rows, keys = rows[chosen], keys[chosen]
            tied = [own[:count] for own in self._by_segment(rows[keys == last])]
            rows = np.concatenate([rows[keys > last], *tied])
            keys = self._values[rows]
        order = np.argsort(-keys, kind="stable")
        rows, keys = rows[order], keys[order]
        if len(self._copies):
            for place in np.flatnonzero(self._snapshot.has_copy[rows]).tolist():
                rows[place] = self._first_copy(rows[place])
        same = keys[1:] == keys[:-1]
        if same.any():
            at = np.flatnonzero(np.append(same, False) | np.append(False, same))
            ties = map(self._tie_order, self._snapshot.placements(rows[at]))
            entries = zip((-keys[at]).tolist(), ties, rows[at].tolist(), strict=True)
            rows[at] = [row for *_, row in sorted(entries)]
        return rows[:count]

    def rank_of(self, row: int) -> int:
        """Where a match stands, counting from 1."""
        value = self._values[row]
        start, stop = self._sorted.searchsorted(value), self._sorted.searchsorted(value, "right")
        ahead = self.total - int(stop)
        if stop - start > 1:
            own = self._tie_key(row)
            for tied in self._by_segment(self._rows[self._keys == value]):
                ahead += bisect_left(tied, own, key=self._tie_key)
        return ahead + 1

    @cached_property
    def _sorted(self) -> NDArray[np.float64]:
        return np.sort(self._keys)

    def _tie_key(self, row: int) -> tuple[str, ...]:
        key: tuple[str, ...] = self._tie_order(self._snapshot.placements([row])[0])
        return key

    def _by_segment(self, rows: Indices) -> list[Indices]:
        """Lists that are each in the order of ties, which a segment knows without reading paths."""
        if len(rows) < 2:
            return [rows]
        segments = self._snapshot.names_segment[rows].astype(np.int64)
        order = np.argsort(segments << 32 | self._snapshot.column(self._tie_column)[rows])
        return np.split(rows[order], np.flatnonzero(np.diff(segments[order])) + 1)
