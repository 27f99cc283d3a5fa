"""Which doc each document id and each segment's slot has in one snapshot.

An edit leaves the old, large segments in place. Their numbers are taken over from the snapshot
before, so that seeing an edit costs little more in a large index than in a small one.
"""

from dataclasses import dataclass, field
from itertools import takewhile
from operator import is_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.records import COLUMNS, Family
from desktop_search.store.segment_reader import SegmentReader


class _Slots(NamedTuple):
    deleted_ids: Indices
    live: Mask
    docs: Indices
    """-1 for a deleted document."""


@dataclass
class _Inherited:
    """Columns of the snapshot before, and what must change in them."""

    columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    kept: int = 0
    """The docs below this have the same numbers."""
    died: Indices = field(default_factory=lambda: np.zeros(0, np.int64))
    same: set[SegmentReader] = field(default_factory=set)
    """The segments whose slots all have the same docs."""


class Numbering:
    def __init__(self, deleted: dict[SegmentReader, Indices], earlier: "Numbering | None") -> None:
        """`deleted` has every segment, in order, with the ids that are deleted from it."""
        self._texts = [s for s in deleted if s.family is Family.TEXT]
        self._names = [s for s in deleted if s.family is Family.NAMES]
        self.max_doc = sum(len(s.columns) for s in self._texts)
        self.slots: dict[SegmentReader, _Slots] = {}
        self._columns: dict[str, NDArray[Any]] = {}
        common = sum(takewhile(bool, map(is_, self._texts, earlier._texts))) if earlier else 0
        kept = sum(len(s.columns) for s in self._texts[:common])
        self._inherited = _Inherited(dict(earlier._columns) if earlier else {}, kept)
        unchanged = {
            segment: slots
            for segment, slots in (earlier.slots.items() if earlier else ())
            if segment in deleted and np.array_equal(slots.deleted_ids, deleted[segment])
        }

        first = 0
        for number, segment in enumerate(self._texts):
            if number < common and segment in unchanged:
                self.slots[segment] = unchanged[segment]
            else:
                self._number(segment, deleted[segment], first + np.arange(len(segment.columns)))
            first += len(segment.columns)
        masks = [self.slots[segment].live for segment in self._texts]
        self.live_docs: Mask = np.concatenate([np.zeros(0, np.bool_), *masks])
        self.doc_of_id = self._docs_by_id(earlier)

        # By earlier doc. The spare entry at the end is for deleted slots.
        stays = np.zeros((earlier.max_doc if earlier else 0) + 1, np.bool_)
        stays[:kept], stays[-1] = self.live_docs[:kept], True
        for segment in self._names:
            if segment in unchanged and stays.take(unchanged[segment].docs).all():
                self.slots[segment] = unchanged[segment]
                self._inherited.same.add(segment)
            else:
                docs = self.doc_of_id.take(segment.columns["id"], mode="clip")
                self._number(segment, deleted[segment], docs)
        self._check_deletions()

    def _number(self, segment: SegmentReader, deleted_ids: Indices, docs: Indices) -> None:
        live = ~np.isin(segment.columns["id"], deleted_ids)
        docs[~live] = -1
        self.slots[segment] = _Slots(deleted_ids, live, docs)

    def _docs_by_id(self, earlier: "Numbering | None") -> Indices:
        ids, kept = self.column("id"), self._inherited.kept
        is_added = self.live_docs.copy()
        doc_of_id = np.full(1, -1)
        if earlier:
            is_added[:kept] &= ~earlier.live_docs[:kept]
            doc_of_id = earlier.doc_of_id
        added = np.flatnonzero(is_added)
        missing = int(ids[added].max(initial=0)) + 1 - len(doc_of_id)
        doc_of_id = np.append(doc_of_id, np.full(max(missing, 0), -1))
        if earlier:
            was_live, old_ids = earlier.live_docs, earlier.column("id")
            died = self._inherited.died = np.flatnonzero(was_live[:kept] > self.live_docs[:kept])
            doc_of_id[old_ids[died]] = doc_of_id[old_ids[kept:][was_live[kept:]]] = -1
        doc_of_id[ids[added]] = added
        return doc_of_id

    def _check_deletions(self) -> None:
        """Each family records deletions separately, so damage makes the two disagree."""
        names = [self.slots[segment] for segment in self._names]
        named = sum(np.count_nonzero(slots.live) for slots in names)
        matched = sum(np.count_nonzero(slots.docs >= 0) for slots in names)
        if not named == matched == np.count_nonzero(self.live_docs):
            raise DamagedIndexError("its segments disagree on which documents exist")

    def column(self, name: str) -> NDArray[Any]:
        """One of `COLUMNS`, by doc. Or "segment", the id of the doc's names segment."""
        if name not in self._columns:
            old = self._inherited.columns.pop(name, None)
            is_text = name in (COLUMNS[Family.TEXT].names or ())
            self._columns[name] = (self._joined if is_text else self._scattered)(name, old)
        return self._columns[name]

    def _joined(self, name: str, old: NDArray[Any] | None) -> NDArray[Any]:
        kept = 0 if old is None else self._inherited.kept
        parts, first = [np.zeros(0, COLUMNS[Family.TEXT][name]) if old is None else old[:kept]], 0
        for segment in self._texts:
            if first >= kept:
                parts.append(segment.columns[name])
            first += len(segment.columns)
        return np.concatenate(parts)

    def _scattered(self, name: str, old: NDArray[Any] | None) -> NDArray[Any]:
        # Deleted slots have doc -1, so they land on a spare entry at the end.
        dtype = np.dtype(np.int32) if name == "segment" else COLUMNS[Family.NAMES][name]
        values, inherited = np.zeros(self.max_doc + 1, dtype), self._inherited
        if old is not None:
            values[: inherited.kept] = old[: inherited.kept]
            values[inherited.died] = 0
        for segment in self._names:
            if old is None or segment not in inherited.same:
                part = segment.id if name == "segment" else segment.columns[name]
                values[self.slots[segment].docs] = part
        return values[:-1]
