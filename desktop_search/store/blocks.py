"""Postings on disk: a row holds a block of consecutive keys."""

import sqlite3
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise

import numpy as np

from desktop_search.common.arrays import Indices
from desktop_search.store.compression import Counts, compress, decompress, pack, unpack
from desktop_search.store.postings import Postings, bounds, running_sums, steps_between

BlockRow = tuple[bytes, bytes, bytes, bytes]
"""The first key, then the packed keys, postings and positions."""

# A block is full at 256 keys, 4,096 postings or 32,768 positions, or a mixture. Larger blocks
# compress better; smaller ones make a look-up decode less.
_BLOCK_COST = 32_768
_KEY_COST = 128
_POSTING_COST = 8


def encode_blocks(postings: Postings) -> list[BlockRow]:
    if not postings.keys:
        return []
    occurrences = postings.occurrences()
    cost = _KEY_COST + _POSTING_COST * postings.df + occurrences
    is_first = (np.diff(bounds(cost)[:-1] // _BLOCK_COST, prepend=-1) > 0) | (cost >= _BLOCK_COST)
    cuts = np.append(np.flatnonzero(is_first), len(cost))

    slot_bounds = bounds(postings.df)
    steps = steps_between(postings.slots, slot_bounds[:-1])
    df = postings.df.astype(np.uint32)
    edges = (cuts.tolist(), slot_bounds[cuts].tolist(), bounds(occurrences)[cuts].tolist())
    return [
        (
            postings.keys[key].encode(),
            compress("\n".join(postings.keys[key:end_key]).encode()),
            pack(df[key:end_key], steps[slot:end_slot], postings.tf[slot:end_slot]),
            pack(postings.gaps[gap:end_gap]),
        )
        for (key, slot, gap), (end_key, end_slot, end_gap) in pairwise(zip(*edges, strict=True))
    ]


def insert_blocks(db: sqlite3.Connection, segment: int, rows: list[BlockRow]) -> None:
    db.executemany(
        "INSERT INTO blocks (segment, first_key, keys, postings, positions) VALUES (?, ?, ?, ?, ?)",
        ((segment, *row) for row in rows),
    )


class Block:
    """Reads and decodes each column when it is first needed."""

    def __init__(self, db: sqlite3.Connection, block: int) -> None:
        self._db = db
        self._id = block
        self.keys = decompress(self._read("keys")).decode().split("\n")

    def _read(self, column: str) -> bytes:
        # Not `blobopen`: a connection keeps a reference for each call, until it is closed.
        rows = self._db.execute(f"SELECT {column} FROM blocks WHERE id = ?", (self._id,))
        return bytes(rows.fetchone()[0])

    @cached_property
    def _postings(self) -> tuple[Indices, Counts, Counts]:
        df, steps, tf = unpack(self._read("postings"))
        return bounds(df), steps, tf

    @cached_property
    def _positions(self) -> tuple[Indices, Counts]:
        edges, _, tf = self._postings
        occurrences = np.add.reduceat(tf, edges[:-1], dtype=np.int64)
        return bounds(occurrences), unpack(self._read("positions"))[0]

    def find(self, low: str, high: str) -> range:
        return range(bisect_left(self.keys, low), bisect_left(self.keys, high))

    def documents(self, key: int) -> tuple[Indices, Counts]:
        """The slots that have the key with this number, and how often."""
        edges, steps, tf = self._postings
        span = slice(edges[key], edges[key + 1])
        return steps[span].astype(np.int64).cumsum(), tf[span]

    def gaps(self, keys: range) -> Counts:
        edges, gaps = self._positions
        return gaps[edges[keys.start] : edges[keys.stop]]

    def postings(self, keys: range, positions: bool = True) -> Postings:
        edges, steps, tf = self._postings
        span = slice(edges[keys.start], edges[keys.stop])
        df = np.diff(edges[keys.start : keys.stop + 1])
        slots = running_sums(steps[span], df).astype(np.uint32)
        gaps = self.gaps(keys) if positions else tf[:0]
        return Postings(self.keys[keys.start : keys.stop], df, slots, tf[span], gaps)
