"""Finds the passages closest to a vector.

Memory holds one bit for each dimension: whether the passage is above the mean there. The bits give
a shortlist, whose vectors are then read from the index and compared exactly.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices
from desktop_search.embedding.encoder import Vector
from desktop_search.store.embeddings import REMOVED, Passages, StoredModel, VectorRows
from desktop_search.store.errors import decoding
from desktop_search.store.snapshot import Snapshot

SHORTLIST = 2000
_SHORTLIST_PER_DOC = 64
"""So that one long book does not fill the shortlist."""
_SAMPLE = 1000
"""So many passages give a steady mean and deviation."""
_CENTROID_PASSAGES = 4
_NUMBER_BITS = 16
_STEP_ROWS = 32_768  # their bits stay in the processor's cache
_NEVER = np.iinfo(np.int64).max
_ROW = np.dtype([("id", "i8"), ("dead_from", "i8"), ("key", "i8")])

Bits = NDArray[np.uint64]
"""A column for each vector."""


class VectorView:
    """The table as one snapshot sees it."""

    def __init__(
        self, snapshot: Snapshot, bits: Bits, rows: NDArray[np.void], docs: Indices
    ) -> None:
        self._snapshot, self._bits, self._rows = snapshot, bits, rows
        self.docs = docs
        """By row. -1 for a vector that was replaced or removed, or is newer than the snapshot."""
        self.passages: Indices = np.bincount(docs[docs >= 0], minlength=snapshot.max_doc)
        """By doc."""

    def shortlist(self, vector: Vector) -> Indices:
        """The rows that are likely to be closest, in order of row. In a small table, all."""
        if self.passages.sum() <= SHORTLIST:
            return np.flatnonzero(self.docs >= 0)
        distances = _distances(self._bits, vector)
        farthest = np.bincount(distances).cumsum().searchsorted(10 * SHORTLIST)
        rows = np.flatnonzero((distances <= farthest) & (self.docs >= 0))
        rows = rows[np.argsort(self.docs[rows] << 16 | distances[rows], kind="stable")]
        docs = self.docs[rows]
        rows = rows[np.arange(len(rows)) - docs.searchsorted(docs) < _SHORTLIST_PER_DOC]
        return np.sort(rows[np.argsort(distances[rows], kind="stable")[:SHORTLIST]])

    def read(self, rows: Indices) -> Passages:
        """`rows` must be in order."""
        return self._snapshot.embeddings.passages(self._rows["id"][rows])

    @cached_property
    def first_passages(self) -> NDArray[np.float32]:
        """The vectors of an even sample of the documents' first passages."""
        rows = np.flatnonzero((self.docs >= 0) & (self._numbers() == 0))
        return self.read(rows[:: len(rows) // _SAMPLE + 1]).vectors

    def centroids(self, docs: Indices) -> NDArray[np.float32]:
        """For each of these docs, which must have vectors: the mean direction of its first few."""
        rows = np.flatnonzero(np.isin(self.docs, docs) & (self._numbers() < _CENTROID_PASSAGES))
        sums: NDArray[np.float32] = (docs[:, None] == self.docs[rows]) @ self.read(rows).vectors
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums

    def _numbers(self) -> Indices:
        numbers: Indices = self._rows["key"] & (1 << _NUMBER_BITS) - 1
        return numbers


class VectorTable:
    """One model's vectors. It only grows, so the view of an earlier snapshot stays right."""

    def __init__(self, model: StoredModel | None) -> None:
        self.model = model
        self._bits: Bits = np.zeros((0, 0), np.uint64)
        self._rows = np.zeros(0, _ROW)
        self._last_id = 0
        self._mean = np.zeros(0, np.float32)
        self._mean_of = 0
        """How many vectors the mean is of."""

    @property
    def is_stale(self) -> bool:
        """It is better loaded afresh: many rows are dead, or its mean is of too few."""
        dead = int(np.count_nonzero(self._rows["dead_from"] != _NEVER))
        is_outgrown = self._mean_of < _SAMPLE and len(self._rows) > SHORTLIST
        return is_outgrown or dead > max(SHORTLIST, len(self._rows) // 5)

    def view(self, snapshot: Snapshot) -> VectorView:
        """Loads the rows that are new since the last view."""
        last_id = snapshot.embeddings.last_id() if self.model else 0
        if last_id > self._last_id:
            self._load(snapshot)
            self._last_id = last_id
        rows = self._rows
        current = np.flatnonzero((rows["id"] <= last_id) & (last_id < rows["dead_from"]))
        docs = np.full(len(rows), -1)
        with decoding("a vector"):
            docs[current] = snapshot.docs_of(rows["key"][current] >> _NUMBER_BITS)
        return VectorView(snapshot, self._bits, rows, docs)

    def _load(self, snapshot: Snapshot) -> None:
        earlier, added, removed = self._rows, [], []
        bits = [self._bits] if len(earlier) else []
        for stored in snapshot.embeddings.rows_after(self._last_id):
            removed.append(stored.documents[stored.numbers == REMOVED])
            if len(vectors := stored.passages.vectors):
                if not self._mean_of:
                    self._mean, self._mean_of = vectors.mean(axis=0), len(vectors)
                added.append(_describe(stored))
                bits.append(_packed(vectors > self._mean))
        rows = np.concatenate([earlier, *added])
        keys, dead_from = earlier["key"], rows["dead_from"][: len(earlier)]
        dead = np.isin(keys, rows["key"][len(earlier) :])
        dead |= np.isin(keys >> _NUMBER_BITS, np.concatenate(removed))
        dead_from[dead & (dead_from == _NEVER)] = self._last_id + 1
        self._rows, self._bits = rows, np.concatenate(bits, axis=1) if bits else self._bits


def _describe(stored: VectorRows) -> NDArray[np.void]:
    has_vector = stored.numbers != REMOVED
    rows = np.zeros(len(stored.passages.vectors), _ROW)
    rows["id"], rows["dead_from"] = stored.ids[has_vector], _NEVER
    rows["key"] = (stored.documents << _NUMBER_BITS | stored.numbers)[has_vector]
    return rows


def _packed(flags: NDArray[np.bool_]) -> Bits:
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1).view(np.uint64).T)


def _distances(bits: Bits, vector: Vector) -> NDArray[np.uint16]:
    """Counts the dimensions whose sign is not the vector's: each 0 to 3 times, by its size."""
    sizes = np.rint(np.abs(vector) * 1.5 / vector.std()).clip(0, 3).astype(np.int8)
    signs, ones, twos = np.hsplit(_packed(np.array([vector > 0, sizes & 1, sizes & 2], bool)), 3)
    distances = np.empty(bits.shape[1], np.uint16)
    for start in range(0, len(distances), _STEP_ROWS):
        differing = bits[:, start : start + _STEP_ROWS] ^ signs
        counts = np.bitwise_count(differing & ones) + 2 * np.bitwise_count(differing & twos)
        counts.sum(axis=0, dtype=np.uint16, out=distances[start : start + _STEP_ROWS])
    return distances
