"""Reading one segment: where a key is, and the documents and positions that it lists."""

import sqlite3
from bisect import bisect_left, bisect_right
from functools import cached_property

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store.blocks import Block
from desktop_search.store.compression import Counts
from desktop_search.store.postings import bounds, ranges, running_sums
from desktop_search.store.records import Family
from desktop_search.store.segments import read_columns


class SegmentReader:
    """A segment's immutable parts, which snapshots share."""

    def __init__(self, db: sqlite3.Connection, segment: int, family: Family) -> None:
        self.db = db
        self.id = segment
        self.family = family
        self.columns = read_columns(db, segment)

    @cached_property
    def directory(self) -> tuple[list[str], list[int]]:
        query = (
            "SELECT CAST(first_key AS TEXT), id FROM blocks WHERE segment = ? ORDER BY first_key"
        )
        rows = self.db.execute(query, (self.id,)).fetchall()
        return [key for key, _ in rows], [block for _, block in rows]

    def blocks_between(self, low: str, high: str) -> list[int]:
        first_keys, blocks = self.directory
        return blocks[max(bisect_right(first_keys, low) - 1, 0) : bisect_left(first_keys, high)]


class PostingList:
    """One key of one segment. It may be read for as long as the generation stays the same."""

    def __init__(self, block: Block, number: int, doc_of_slot: Indices, all_live: bool) -> None:
        self.key = block.keys[number]
        self._block = block
        self._number = number
        self._doc_of_slot = doc_of_slot
        self._all_live = all_live

    @cached_property
    def _listed(self) -> tuple[Indices, Counts]:
        slots, tf = self._block.documents(self._number)
        return self._doc_of_slot[slots], tf

    @cached_property
    def documents(self) -> tuple[Indices, Counts]:
        """The live docs that have the key, and how often."""
        docs, tf = self._listed
        return (docs, tf) if self._all_live else (docs[docs >= 0], tf[docs >= 0])

    def positions(self, wanted: Mask) -> Indices:
        """doc << 32 | position, for each occurrence in the wanted docs."""
        docs, tf = self._listed
        chosen = (wanted[docs] if self._all_live else wanted[docs] & (docs >= 0)).nonzero()[0]
        if not len(chosen):
            return chosen
        gaps = self._block.gaps(range(self._number, self._number + 1))
        if len(chosen) < len(docs):
            starts = bounds(tf)[chosen]
            docs, tf = docs[chosen], tf[chosen]
            gaps = gaps[ranges(starts, tf)]
        return running_sums(gaps, tf, docs << 32)
