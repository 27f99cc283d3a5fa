"""The passages' vectors in memory, a byte for each dimension."""

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices
from desktop_search.embedding.encoder import Vector
from desktop_search.store.embeddings import (
    NUMBER_BITS,
    PLACE,
    REMOVED,
    Place,
    StoredModel,
    VectorRows,
)
from desktop_search.store.errors import decoding
from desktop_search.store.snapshot import Snapshot

_BLOCK_ROWS = 4096
_STEP_ROWS = 256  # as floats, they stay in the processor's cache
_QUERY_SCALE = 4096
"""With whole numbers this small, every sum is exact in float32. Equal passages then tie exactly."""
_NEVER = np.iinfo(np.int64).max
_ROW = np.dtype(
    [("id", "i8"), ("dead_from", "i8"), ("key", "i8"), ("norm", "f4"), ("place", PLACE)]
)


class VectorView:
    """The table as one snapshot sees it."""

    def __init__(
        self, blocks: list[NDArray[np.int8]], rows: NDArray[np.void], docs: Indices, max_doc: int
    ) -> None:
        self._blocks = blocks
        self._rows = rows
        self._norms: NDArray[np.float32] = rows["norm"].copy()
        self.docs = docs
        """By row. -1 for a vector that was replaced or removed, or is newer than the snapshot."""
        self.passages: Indices = np.bincount(docs[docs >= 0], minlength=max_doc)
        """By doc."""

    def cosines(self, vector: Vector) -> NDArray[np.float32]:
        """By row."""
        query = np.rint(vector * _QUERY_SCALE).astype(np.float32)
        products = np.empty(len(self._blocks) * _BLOCK_ROWS, np.float32)
        floats = np.empty((_STEP_ROWS, len(query)), np.float32)
        for start in range(0, len(self._rows), _STEP_ROWS):
            block, at = divmod(start, _BLOCK_ROWS)
            floats[...] = self._blocks[block][at : at + _STEP_ROWS]
            np.dot(floats, query, out=products[start : start + _STEP_ROWS])
        cosines: NDArray[np.float32] = products[: len(self._rows)] / self._norms
        cosines /= np.linalg.norm(query)
        return cosines

    def place(self, row: int) -> Place:
        return Place(*self._rows["place"][row].tolist())

    def centroids(self, docs: Indices) -> NDArray[np.float32]:
        """For each of these docs, which must have vectors: the direction of their mean."""
        sums: dict[int, NDArray[np.float32]] = {}
        for row in np.flatnonzero(np.isin(self.docs, docs)).tolist():
            vector = self._blocks[row // _BLOCK_ROWS][row % _BLOCK_ROWS] / self._norms[row]
            doc = int(self.docs[row])
            sums[doc] = sums[doc] + vector if doc in sums else vector
        stacked = np.array([sums[doc] for doc in docs.tolist()], np.float32)
        stacked /= np.linalg.norm(stacked, axis=1, keepdims=True)
        return stacked


class VectorTable:
    """One model's vectors. It only grows, so the view of an earlier snapshot stays right."""

    def __init__(self, model: StoredModel | None) -> None:
        self.model = model
        self._blocks: list[NDArray[np.int8]] = []
        self._rows = np.zeros(0, _ROW)
        self._last_id = 0

    @property
    def is_wasteful(self) -> bool:
        """So many rows are dead that it is better loaded afresh."""
        dead = int(np.count_nonzero(self._rows["dead_from"] != _NEVER))
        return dead > max(_BLOCK_ROWS, len(self._rows) // 5)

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
            docs[current] = snapshot.docs_of(rows["key"][current] >> NUMBER_BITS)
        return VectorView(list(self._blocks), rows, docs, snapshot.max_doc)

    def _load(self, snapshot: Snapshot) -> None:
        earlier, added, removed = self._rows, [np.zeros(0, _ROW)], []
        filled = len(earlier)
        for stored in snapshot.embeddings.rows_after(self._last_id):
            removed.append(stored.documents[stored.numbers == REMOVED])
            added.append(_describe(stored))
            self._append(stored.vectors, filled)
            filled += len(stored.vectors)
        rows = np.concatenate([earlier, *added])
        keys, dead_from = earlier["key"], rows["dead_from"][: len(earlier)]
        dead = np.isin(keys, rows["key"][len(earlier) :])
        dead |= np.isin(keys >> NUMBER_BITS, np.concatenate(removed))
        dead_from[dead & (dead_from == _NEVER)] = self._last_id + 1
        self._rows = rows

    def _append(self, vectors: NDArray[np.int8], filled: int) -> None:
        while len(vectors):
            block, at = divmod(filled, _BLOCK_ROWS)
            if block == len(self._blocks):
                self._blocks.append(np.zeros((_BLOCK_ROWS, vectors.shape[1]), np.int8))
            some, vectors = vectors[: _BLOCK_ROWS - at], vectors[_BLOCK_ROWS - at :]
            self._blocks[block][at : at + len(some)] = some
            filled += len(some)


def _describe(stored: VectorRows) -> NDArray[np.void]:
    has_vector = stored.numbers != REMOVED
    rows = np.zeros(len(stored.vectors), _ROW)
    rows["id"], rows["dead_from"], rows["place"] = stored.ids[has_vector], _NEVER, stored.places
    rows["key"] = (stored.documents << NUMBER_BITS | stored.numbers)[has_vector]
    rows["norm"] = np.sqrt(np.einsum("ij,ij->i", stored.vectors, stored.vectors, dtype=np.int32))
    return rows
