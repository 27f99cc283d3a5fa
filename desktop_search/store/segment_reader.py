"""Reading one segment: where a key is, and the documents and positions that it lists."""

import sqlite3
from functools import cached_property, partial
from typing import NamedTuple

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store.blocks import Block, BlockList, read_directory
from desktop_search.store.compression import Counts, verify
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.postings import bounds, ranges, running_sums
from desktop_search.store.records import Family
from desktop_search.store.segments import read_columns


class SegmentKey(NamedTuple):
    """Differs whenever the segment's blocks or lexicon do."""

    id: int
    family: str
    analysis: int
    erased: int
    checksum: int | None


def ready_segments(db: sqlite3.Connection) -> list[SegmentKey]:
    query = (
        "SELECT id, family, analysis, erased, checksum FROM segments WHERE ready = 1 ORDER BY id"
    )
    return list(map(SegmentKey._make, db.execute(query)))


class SegmentReader(BlockList):
    """The parts of a segment that snapshots share."""

    def __init__(self, db: sqlite3.Connection, key: SegmentKey) -> None:
        self.db = db
        self.id = key.id
        self.family = Family(key.family)
        self.analysis = key.analysis
        """The `ANALYSIS_VERSION` that made its keys."""
        self.columns = read_columns(db, key.id)
        self._checksum = key.checksum

    @cached_property
    def directory(self) -> tuple[list[str], list[int]]:
        directory = read_directory(self.db, self.id)
        verify(self._checksum, *directory)
        return directory

    def block(self, number: int) -> Block:
        return Block(partial(self.read, number))

    def read(self, block: int, column: str) -> bytes:
        # Not `blobopen`: a connection keeps a reference for each call, until it is closed.
        row = self.db.execute(f"SELECT {column} FROM blocks WHERE id = ?", (block,)).fetchone()
        if row is None or not isinstance(row[0], bytes):
            raise DamagedIndexError("a block of postings is missing")
        return row[0]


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
