"""Puts matches in order without sorting them all. Ties break by path."""

from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices
from desktop_search.search.request import Sort
from desktop_search.store.snapshot import Snapshot


class TopDocs:
    """`scores` are by doc. Where nothing is scored, pass None, and the newest come first."""

    def __init__(
        self,
        snapshot: Snapshot,
        docs: Indices,
        scores: NDArray[np.float64] | None,
        sort: Sort = Sort.BEST,
        collapse_duplicates: bool = False,
    ) -> None:
        self._snapshot = snapshot
        self._tie_order = attrgetter("name_order" if sort is Sort.NAME else "path_order")
        self._tie_column = "name_rank" if sort is Sort.NAME else "path_rank"
        if sort is Sort.BEST and scores is not None:
            self._values = scores
        elif sort is Sort.NAME:
            self._values = np.zeros(snapshot.max_doc)
        else:
            self._values = snapshot.column("size" if sort is Sort.SIZE else "date")
        self._copies = docs[snapshot.has_copy[docs]] if collapse_duplicates else docs[:0]
        self._docs = self._collapsed(docs) if len(self._copies) else docs
        self._keys = self._values[self._docs]
        self.total = len(self._docs)

    def _collapsed(self, docs: Indices) -> Indices:
        """Of identical documents, keeps the one that comes first."""
        snapshot, copies = self._snapshot, self._copies
        digests = snapshot.column("digest")[copies]
        ties = snapshot.column(self._tie_column)[copies], snapshot.names_segment[copies]
        order = np.lexsort((*ties, -self._values[copies], digests))
        later = order[1:][digests[order[1:]] == digests[order[:-1]]]
        return np.delete(docs, docs.searchsorted(copies[later]))

    def copies_of(self, doc: int) -> Indices:
        """The matches that were collapsed into this one."""
        if not len(self._copies) or not self._snapshot.has_copy[doc]:
            return self._copies[:0]
        digests = self._snapshot.column("digest")
        same: Indices = self._copies[
            (digests[self._copies] == digests[doc]) & (self._copies != doc)
        ]
        return same

    def _first_copy(self, doc: int) -> int:
        """Collapsing cannot compare paths across segments, so that is done for the docs shown."""
        copies = np.append(self.copies_of(doc), doc)
        firsts = [
            tied[0] for tied in self._by_segment(copies[self._values[copies] == self._values[doc]])
        ]
        return int(min(firsts, key=self._tie_key)) if len(firsts) > 1 else doc

    def first(self, count: int) -> Indices:
        docs, keys = self._docs, self._keys
        if count <= 0:
            return docs[:0]
        if count < len(docs):
            last = np.partition(keys, -count)[-count]
            chosen = np.flatnonzero(keys >= last)
            docs, keys = docs[chosen], keys[chosen]
            tied = [
                ties_of_segment[:count] for ties_of_segment in self._by_segment(docs[keys == last])
            ]
            docs = np.concatenate([docs[keys > last], *tied])
            keys = self._values[docs]
        order = np.argsort(-keys, kind="stable")
        docs, keys = docs[order], keys[order]
        if len(self._copies):
            for place in np.flatnonzero(self._snapshot.has_copy[docs]).tolist():
                docs[place] = self._first_copy(docs[place])
        same = keys[1:] == keys[:-1]
        if same.any():
            at = np.flatnonzero(np.append(same, False) | np.append(False, same))
            ties = map(self._tie_order, self._snapshot.placements(docs[at]))
            entries = zip((-keys[at]).tolist(), ties, docs[at].tolist(), strict=True)
            docs[at] = [doc for *_, doc in sorted(entries)]
        return docs[:count]

    def rank_of(self, doc: int) -> int:
        """A match's rank, counting from 1."""
        value = self._values[doc]
        start, stop = self._sorted.searchsorted(value), self._sorted.searchsorted(value, "right")
        ahead = self.total - int(stop)
        if stop - start > 1:
            key = self._tie_key(doc)
            for tied in self._by_segment(self._docs[self._keys == value]):
                ahead += bisect_left(tied, key, key=self._tie_key)
        return ahead + 1

    @cached_property
    def _sorted(self) -> NDArray[np.float64]:
        return np.sort(self._keys)

    def _tie_key(self, doc: int) -> tuple[str, ...]:
        key: tuple[str, ...] = self._tie_order(self._snapshot.placements([doc])[0])
        return key

    def _by_segment(self, docs: Indices) -> list[Indices]:
        """Splits docs by segment, each list in tie order. A segment stores that order."""
        if len(docs) < 2:
            return [docs]
        segments = self._snapshot.names_segment[docs].astype(np.int64)
        order = np.argsort(segments << 32 | self._snapshot.column(self._tie_column)[docs])
        return np.split(docs[order], np.flatnonzero(np.diff(segments[order])) + 1)
