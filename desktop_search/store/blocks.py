"""Postings on disk: a row holds a block of consecutive keys."""

import sqlite3
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices
from desktop_search.store.compression import (
    Counts,
    compress,
    decompress,
    join_planes,
    pack,
    unpack,
    unpack_planes,
)
from desktop_search.store.postings import Postings, bounds, running_sums, steps_between

BlockRow = tuple[bytes, bytes, bytes, bytes]
"""The first key, then the packed keys, postings and positions."""

# A block is full at 256 keys, 4,096 postings or 32,768 positions, or a mixture. Larger blocks
# compress better; smaller ones make a look-up decode less.
_BLOCK_COST = 32_768
_KEY_COST = 128
_POSTING_COST = 8


def encode_blocks(postings: Postings, scale: int = 1) -> list[BlockRow]:
    """With a `scale`, the blocks are that many times as large."""
    if not postings.keys:
        return []
    occurrences = postings.occurrences()
    cost = _KEY_COST + _POSTING_COST * postings.df + occurrences
    full = _BLOCK_COST * scale
    is_first = (np.diff(bounds(cost)[:-1] // full, prepend=-1) > 0) | (cost >= full)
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


def read_directory(db: sqlite3.Connection, segment: int) -> tuple[list[str], list[int]]:
    """The first key and the id of each of a segment's blocks, in order."""
    query = "SELECT CAST(first_key AS TEXT), id FROM blocks WHERE segment = ? ORDER BY first_key"
    rows = db.execute(query, (segment,)).fetchall()
    return [key for key, _ in rows], [block for _, block in rows]


class Block:
    """Reads and decodes each column when it is first needed."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self.keys = decompress(read("keys")).decode().split("\n")

    @cached_property
    def _postings(self) -> tuple[list[int], Counts, Counts]:
        df, steps, tf = unpack(self._read("postings"))
        return bounds(df).tolist(), steps, tf

    @cached_property
    def _positions(self) -> tuple[list[int], NDArray[np.uint8]]:
        edges, _, tf = self._postings
        occurrences = np.add.reduceat(tf, edges[:-1], dtype=np.int64)
        return bounds(occurrences).tolist(), unpack_planes(self._read("positions"))[0]

    def find(self, low: str, high: str) -> range:
        return range(bisect_left(self.keys, low), bisect_left(self.keys, high))

    def df(self, key: int) -> int:
        edges = self._postings[0]
        return edges[key + 1] - edges[key]

    def documents(self, key: int) -> tuple[Indices, Counts]:
        """The slots that have the key with this number, and how often."""
        edges, steps, tf = self._postings
        span = slice(edges[key], edges[key + 1])
        return np.add.accumulate(steps[span], dtype=np.int64), tf[span]

    def gaps(self, keys: range, chosen: Indices | None = None) -> Counts:
        """All gaps of these keys, or the `chosen` ones."""
        edges, planes = self._positions
        planes = planes[:, edges[keys.start] : edges[keys.stop]]
        return join_planes(planes if chosen is None else planes.take(chosen, axis=1))


class BlockList(ABC):
    """Blocks in the order of their keys."""

    @property
    @abstractmethod
    def directory(self) -> tuple[list[str], list[int]]:
        """Each block's first key, and its number."""

    @abstractmethod
    def read(self, blocks: list[int], column: str) -> list[bytes]: ...

    def decode(self, blocks: list[int], positions: bool) -> Postings:
        """All postings of some blocks."""
        arrays = map(unpack, self.read(blocks, "postings"))
        df, steps, tf = map(np.concatenate, zip(*arrays, strict=True))
        gaps = [unpack(each)[0] for each in self.read(blocks, "positions")] if positions else []
        slots = running_sums(steps, df).astype(np.uint32)
        all_gaps = np.concatenate([tf[:0], *gaps])
        return Postings(self._keys(blocks), df.astype(np.int64), slots, tf, all_gaps)

    def key_counts(self, blocks: list[int]) -> tuple[list[str], Indices]:
        """The keys of some blocks, and how many documents have each."""
        df = [join_planes(unpack_planes(each)[0]) for each in self.read(blocks, "postings")]
        return self._keys(blocks), np.concatenate(df, dtype=np.int64)

    def _keys(self, blocks: list[int]) -> list[str]:
        return b"\n".join(map(decompress, self.read(blocks, "keys"))).decode().split("\n")


class BlocksInMemory(BlockList):
    def __init__(self, postings: Postings) -> None:
        self._rows = encode_blocks(postings, scale=4)  # they are only ever read through

    @cached_property
    def directory(self) -> tuple[list[str], list[int]]:
        return [row[0].decode() for row in self._rows], list(range(len(self._rows)))

    def read(self, blocks: list[int], column: str) -> list[bytes]:
        at = ("first_key", "keys", "postings", "positions").index(column)
        return [self._rows[block][at] for block in blocks]
