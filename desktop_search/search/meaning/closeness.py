"""How close in meaning each document is to a query: the best cosine among its passages."""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Floats, Indices
from desktop_search.embedding import model
from desktop_search.embedding.encoder import Encoder, Vector
from desktop_search.embedding.model import MeaningError
from desktop_search.search.meaning.vector_table import VectorTable, VectorView
from desktop_search.store.embeddings import PassageSpan
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS

LEAST_DEVIATIONS = 2
"""How far above the mean a cosine must be to count."""
DEVIATIONS_PER_LOG_PASSAGE = 0.25
"""A long document has more chances of a close passage."""
NEAR_IDENTICAL = 0.9
"""The cosine of two passages that differ in little but a name, a date or an amount."""

_FEWEST_DOCUMENTS = 100
"""With fewer, the mean and deviation are those of the encoder's background passages."""
_LEVELLED = 300  # the closest documents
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
            if (table := self._table) is None or table.model != stored or table.is_stale:
                table = self._table = VectorTable(stored)
            return table.view(snapshot)


@dataclass(frozen=True, slots=True)
class Closeness:
    """Arrays by doc."""

    similarity: Floats
    """The cosine of its closest passage. 0 if none of its passages is on the shortlist."""
    strength: Floats
    """By how many deviations that cosine is more than chance would give. At least 0."""
    passages: Indices
    """How many of its passages have a vector."""
    _docs: Indices
    _places: NDArray[np.void]

    def place(self, doc: int) -> PassageSpan | None:
        """Of the closest passage. It has no words if the document has no text."""
        at = np.flatnonzero(self._docs == doc)
        return PassageSpan(*self._places[at[0]].tolist()) if len(at) else None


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
        has_enough = np.count_nonzero(self.vectors.passages) >= _FEWEST_DOCUMENTS
        others = self.vectors.first_passages if has_enough else encoder.background
        return self.closeness_to(vector, others)

    def closeness_to(self, vector: Vector, others: NDArray[np.float32]) -> Closeness:
        """`others` are the vectors whose cosines give the mean and the deviation."""
        view, (similarity, strength) = self.vectors, np.zeros((2, self._snapshot.max_doc))
        rows = view.shortlist(vector)
        places, vectors = view.read(rows)
        if not len(rows):
            return Closeness(similarity, strength, view.passages, rows, places)
        cosines = (vectors * vector).sum(axis=1)  # Unlike with `@`, equal passages tie exactly.
        closest_first = np.argsort(-cosines, kind="stable")
        docs, first = np.unique(view.docs[rows][closest_first], return_index=True)
        best, usual = closest_first[first], others @ vector
        deviations = (cosines[best] - usual.mean()) / max(usual.std(), 1e-3)
        by_chance = LEAST_DEVIATIONS + DEVIATIONS_PER_LOG_PASSAGE * np.log(view.passages[docs])
        similarity[docs] = cosines[best].clip(-1, 1)
        strength[docs] = _levelled(deviations - by_chance, vectors[best])
        return Closeness(similarity, strength, view.passages, docs, places[best])

    def text(self, doc: int, place: PassageSpan) -> str:
        """A passage as the document has it."""
        first, stop = place.position // CHUNK_WORDS, -(-sum(place[:2]) // CHUNK_WORDS)
        chunks = [chunk for n in range(first, stop) if (chunk := self._snapshot.chunk(doc, n))]
        start = place.offset - chunks[0].offset if chunks else 0
        return "".join(chunk.text for chunk in chunks)[start : start + place.characters]


def _levelled(strengths: Floats, vectors: NDArray[np.float32]) -> Floats:
    """Gives near-identical passages the strength of the strongest, since they differ by noise."""
    closest = np.argsort(-strengths, kind="stable")[:_LEVELLED]
    levelled, vectors = strengths.clip(0), vectors[closest]
    is_free = np.ones(len(closest), np.bool_)
    for at in range(np.count_nonzero(levelled[closest])):
        if is_free[at]:
            alike = is_free & (vectors @ vectors[at] >= NEAR_IDENTICAL)
            levelled[closest[alike]], is_free[alike] = levelled[closest[at]], False
    return levelled
