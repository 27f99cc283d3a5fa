"""Reading one segment: where a key is, and the documents and positions that it lists."""

import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from desktop_search.common.arrays import Indices, Mask
from desktop_search.common.cancel import checkpoint
from desktop_search.store import stem_rows
from desktop_search.store.blocks import Block, BlockList, read_directory
from desktop_search.store.compression import Counts, decompress, verify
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


def open_segment(db: sqlite3.Connection, segment: int) -> "SegmentReader":
    return SegmentReader(db, next(key for key in ready_segments(db) if key.id == segment))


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

    @cached_property
    def _quick_directory(self) -> tuple[list[str], list[int]]:
        """From its copy among the stem rows, which is one row in place of thousands."""
        copy = self._stored(stem_rows.DIRECTORY)
        return self.directory if copy is None else stem_rows.decode_directory(copy)

    def blocks_between(self, low: str, high: str) -> list[int]:
        first_keys, blocks = self._quick_directory
        return blocks[max(bisect_right(first_keys, low) - 1, 0) : bisect_left(first_keys, high)]

    @cached_property
    def piece_count(self) -> int:
        row = self.db.execute("SELECT weight FROM segments WHERE id = ?", (self.id,)).fetchone()
        return stem_rows.piece_count(int(row[0]))

    def stem_piece(self, languages: Sequence[str], number: int) -> bytes | None:
        return self._stored(stem_rows.piece_name(languages, number, self.piece_count))

    def _stored(self, name: str) -> bytes | None:
        row = stem_rows.read_rows(self.db, [self.id], name).get(self.id)
        return None if row is None else decompress(row[2])

    def block(self, number: int) -> Block:
        return Block(lambda column: self.read([number], column)[0])

    def read(self, blocks: list[int], column: str) -> list[bytes]:
        # Not `blobopen`: a connection keeps a reference for each call, until it is closed.
        query = f"SELECT id, {column} FROM blocks WHERE id IN ({','.join('?' * len(blocks))})"
        values = list(map(dict(self.db.execute(query, blocks)).get, blocks))
        if not all(isinstance(value, bytes) for value in values):
            raise DamagedIndexError("a block of postings is missing")
        return cast(list[bytes], values)


class PostingList:
    """One key of one segment. It may be read for as long as the generation stays the same."""

    __slots__ = ("_all_live", "_block", "_doc_of_slot", "_listed", "_number", "key")

    def __init__(self, block: Block, number: int, doc_of_slot: Indices, all_live: bool) -> None:
        self.key = block.keys[number]
        self._block = block
        self._number = number
        self._doc_of_slot = doc_of_slot
        self._all_live = all_live
        self._listed: tuple[Indices, Counts] | None = None

    def listed(self) -> tuple[Indices, Counts]:
        """The docs that have the key, with -1 for a deleted one, and how often."""
        if self._listed is None:
            slots, tf = self._block.documents(self._number)
            self._listed = self._doc_of_slot.take(slots), tf
        return self._listed

    @property
    def documents(self) -> tuple[Indices, Counts]:
        """The live docs that have the key, and how often."""
        docs, tf = self.listed()
        return (docs, tf) if self._all_live else (docs[live := docs >= 0], tf[live])

    @property
    def df(self) -> int:
        return self._block.df(self._number) if self._all_live else len(self.documents[0])

    def has_doc(self, hidden: Mask | None) -> bool:
        """Whether it lists a live doc that is not hidden. No stored list is empty."""
        if hidden is None:
            return self._all_live or len(self.documents[0]) > 0
        return not hidden[self.documents[0]].all()

    def gaps(self, chosen: Indices | None) -> Counts:
        return self._block.gaps(range(self._number, self._number + 1), chosen)


class PositionReader:
    """Reads the positions of many posting lists with one pass of array operations."""

    def __init__(self, lists: Sequence[PostingList]) -> None:
        self._lists = lists
        docs, tf = zip(*(each.listed() for each in lists), strict=True)
        self._docs, self._tf = np.concatenate(docs), np.concatenate(tf)
        self._list_edges = bounds(np.fromiter(map(len, docs), np.int64, len(docs)))
        self._gap_edges = bounds(self._tf)

    def read(self, wanted: Mask) -> Indices:
        """doc << 32 | position, for each occurrence in the wanted docs, one list after another."""
        chosen = wanted.take(self._docs).nonzero()[0]
        if not len(chosen := chosen[self._docs[chosen] >= 0]):
            return chosen
        tf = self._tf[chosen]
        places = ranges(self._gap_edges[chosen], tf)
        cuts = bounds(tf)[chosen.searchsorted(self._list_edges)]
        firsts, gaps = self._gap_edges[self._list_edges].tolist(), []
        for number in np.flatnonzero(cuts[1:] > cuts[:-1]).tolist():
            checkpoint()
            in_list = places[cuts[number] : cuts[number + 1]]
            is_whole = len(in_list) == firsts[number + 1] - firsts[number]
            gaps.append(self._lists[number].gaps(None if is_whole else in_list - firsts[number]))
        return running_sums(np.concatenate(gaps), tf, self._docs[chosen] << 32)
