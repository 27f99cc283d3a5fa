"""How close in meaning each document is to a query: the best cosine among its passages."""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import NOTHING, Floats, Indices
from desktop_search.embedding import model
from desktop_search.embedding.encoder import Encoder, Vector
from desktop_search.embedding.model import MeaningError
from desktop_search.search.meaning.vector_table import VectorTable, VectorView
from desktop_search.store.embeddings import Place
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS

_CACHED_QUERIES = 64
_OTHER_MODEL = (
    "Search by meaning waits until the index is made with the chosen model. "
    "To do it now, run: desktop-search index"
)


class MeaningCache:
    """The model and the vectors in memory, which outlive snapshots. Threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[object, Encoder] | None = None
        self._table: VectorTable | None = None
        self.query_vector = lru_cache(_CACHED_QUERIES)(Encoder.query)

    def clear(self) -> None:
        """Frees the memory, for when meaning is turned off."""
        self._loaded = self._table = None
        self.query_vector.cache_clear()

    def encoder(self, folder: Path) -> Encoder:
        key = folder, model.stamp(folder)
        with self._lock:
            if (loaded := self._loaded) is None or loaded[0] != key:
                self.query_vector.cache_clear()
                loaded = self._loaded = key, Encoder(folder)
            return loaded[1]

    def vectors(self, snapshot: Snapshot) -> VectorView:
        stored = snapshot.embeddings.model()
        with self._lock:
            if (table := self._table) is None or table.model != stored or table.is_wasteful:
                table = self._table = VectorTable(stored)
            return table.view(snapshot)


@dataclass(frozen=True, slots=True)
class Closeness:
    """Arrays by doc."""

    similarity: Floats
    """The cosine of its closest passage. 0 if it has no vector, or is deleted."""
    passages: Indices
    """How many of its passages have a vector."""
    _vectors: VectorView
    _best_rows: Indices

    def place(self, doc: int) -> Place | None:
        """Of the closest passage. It has no words if the document has no text."""
        return self._vectors.place(self._best_rows[doc]) if self.passages[doc] else None


class MeaningIndex:
    """For one snapshot and one model. It loads nothing until it is asked."""

    def __init__(self, snapshot: Snapshot, cache: MeaningCache, model_folder: Path) -> None:
        self._snapshot = snapshot
        self._cache = cache
        self._folder = model_folder

    @property
    def encoder(self) -> Encoder:
        return self._cache.encoder(self._folder)

    @cached_property
    def vectors(self) -> VectorView:
        return self._cache.vectors(self._snapshot)

    def closeness(self, text: str) -> Closeness:
        """Raises `MeaningError` if the model cannot be used, or the vectors are another's."""
        encoder, stored = self.encoder, self._snapshot.embeddings.model()
        if stored and not stored.identity.startswith(encoder.identity):
            raise MeaningError(_OTHER_MODEL)
        vector = self._cache.query_vector(encoder, " ".join(text.split()))
        return self.closeness_to(vector, encoder.baseline)

    def closeness_to(self, vector: Vector, baseline: float = 0.0) -> Closeness:
        """Cosines are rescaled so that `baseline` becomes 0, and 1 stays 1."""
        vectors, max_doc = self.vectors, self._snapshot.max_doc
        cosines = vectors.cosines(vector)
        # Dead rows have doc -1, so they land on a spare entry at the end.
        best: NDArray[np.float32] = np.full(max_doc + 1, -np.inf, np.float32)
        np.maximum.at(best, vectors.docs, cosines)
        rows = np.flatnonzero(cosines == best[vectors.docs]) if len(cosines) else NOTHING
        best_rows = np.zeros(max_doc + 1, np.int64)
        best_rows[vectors.docs[rows[::-1]]] = rows[::-1]
        rescaled = (best[:-1].astype(np.float64) - baseline) / (1 - baseline)
        similarity = np.where(vectors.passages > 0, rescaled.clip(-1, 1), 0.0)
        return Closeness(similarity, vectors.passages, vectors, best_rows)

    def text(self, doc: int, place: Place) -> str:
        """A passage as the document has it."""
        first, stop = place.position // CHUNK_WORDS, -(-sum(place[:2]) // CHUNK_WORDS)
        chunks = [chunk for n in range(first, stop) if (chunk := self._snapshot.chunk(doc, n))]
        start = place.offset - chunks[0].offset if chunks else 0
        return "".join(chunk.text for chunk in chunks)[start : start + place.characters]
