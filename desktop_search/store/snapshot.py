"""The index as one commit left it.

A doc is a document's number across the text segments, in order. Deleted documents keep a doc
until a merge, but are never listed.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store.blocks import Block
from desktop_search.store.embeddings import EmbeddingReader
from desktop_search.store.errors import DamagedIndexError, decoding
from desktop_search.store.lookup import Lookup
from desktop_search.store.merging import scan_postings
from desktop_search.store.postings import Postings, bounds
from desktop_search.store.records import COLUMNS, Family, Placement
from desktop_search.store.segment_reader import PostingList, SegmentReader
from desktop_search.store.segments import read_deleted, read_lexicon
from desktop_search.store.texts import Chunk, read_chunk

BlockCache = dict[int, Block]


class Snapshot:
    def __init__(self, db: sqlite3.Connection, generation: int, segments: Sequence[SegmentReader]):
        self._db = db
        self.generation = generation
        self.lookup = Lookup(db)
        self.embeddings = EmbeddingReader(db)
        self.segments = {f: [s for s in segments if s.family is f] for f in Family}
        self._columns: dict[str, NDArray[Any]] = {}
        texts = self.segments[Family.TEXT]
        edges = bounds(np.array([len(s.columns) for s in texts], np.int64))
        self.max_doc = int(edges[-1])
        self.ids = self.column("id")

        alive = {s.id: ~np.isin(s.columns["id"], read_deleted(db, s.id)) for s in segments}
        self._all_live = {segment: bool(live.all()) for segment, live in alive.items()}
        self.live_docs: Mask = np.concatenate(
            [np.zeros(0, np.bool_), *(alive[s.id] for s in texts)]
        )
        docs = np.where(self.live_docs, np.arange(self.max_doc), -1)
        self._doc_of_id = np.full(int(self.ids.max(initial=0)) + 1, -1)
        self._doc_of_id[self.ids[self.live_docs]] = docs[self.live_docs]
        self._doc_of_slot = {s.id: docs[edges[n] : edges[n + 1]] for n, s in enumerate(texts)}
        for segment in self.segments[Family.NAMES]:
            docs = self._doc_of_id.take(segment.columns["id"], mode="clip")
            self._doc_of_slot[segment.id] = np.where(alive[segment.id], docs, -1)

        self._check_deletions(sum(int(alive[s.id].sum()) for s in self.segments[Family.NAMES]))

        self._averages: dict[str, float] = {}
        self.doc_count = int(np.count_nonzero(self.column("length")[self.live_docs]))
        """N: the live documents that have at least one word."""

    def _check_deletions(self, named: int) -> None:
        """Each family records deletions separately, so damage makes the two disagree."""
        slots = [self._doc_of_slot[segment.id] for segment in self.segments[Family.NAMES]]
        matched = sum(np.count_nonzero(docs >= 0) for docs in slots)
        if not named == matched == np.count_nonzero(self.live_docs):
            raise DamagedIndexError("its segments disagree on which documents exist")

    def column(self, name: str) -> NDArray[Any]:
        """One of `COLUMNS`, by doc."""
        if name not in self._columns:
            if name in (COLUMNS[Family.TEXT].names or ()):
                parts = [s.columns[name] for s in self.segments[Family.TEXT]]
                values = np.concatenate([np.zeros(0, COLUMNS[Family.TEXT][name]), *parts])
            else:
                values = self._scattered([s.columns[name] for s in self.segments[Family.NAMES]])
            self._columns[name] = values
        return self._columns[name]

    def _scattered(self, by_segment: list[NDArray[Any]]) -> NDArray[Any]:
        # Deleted slots have doc -1, so they land on a spare entry at the end.
        values = np.zeros(self.max_doc + 1, by_segment[0].dtype if by_segment else np.int32)
        for segment, part in zip(self.segments[Family.NAMES], by_segment, strict=True):
            values[self._doc_of_slot[segment.id]] = part
        return values[:-1]

    def has_analysis_before(self, version: int) -> bool:
        """Whether some documents still lack the keys that this `ANALYSIS_VERSION` added."""
        older = (s for family in self.segments.values() for s in family if s.analysis < version)
        return any((self._doc_of_slot[segment.id] >= 0).any() for segment in older)

    @cached_property
    def names_segment(self) -> NDArray[np.int32]:
        """By doc. Ranks by path or name can be compared only within one such segment."""
        names = self.segments[Family.NAMES]
        return self._scattered([np.full(len(s.columns), n, np.int32) for n, s in enumerate(names)])

    def average(self, name: str) -> float:
        """The mean of a column of lengths, over the live documents where it is not 0."""
        if name not in self._averages:
            lengths = self.column(name)[self.live_docs]
            total, count = int(lengths.sum(dtype=np.int64)), int(np.count_nonzero(lengths))
            self._averages[name] = total / count if count else 0.0
        return self._averages[name]

    @cached_property
    def has_copy(self) -> Mask:
        """By doc: whether another live document is identical."""
        digests = self.column("digest")
        docs = np.flatnonzero(self.live_docs & (digests != 0))
        docs = docs[np.argsort(digests[docs])]
        same = np.flatnonzero(digests[docs[1:]] == digests[docs[:-1]])
        copied = np.zeros(self.max_doc, np.bool_)
        copied[docs[same]] = copied[docs[same + 1]] = True
        return copied

    @cached_property
    def folders(self) -> dict[int, str]:
        return self.lookup.folders()

    def doc_at(self, path: str, member: str | None) -> int | None:
        document = self.lookup.document_at(path, member)
        return None if document is None else int(self._doc_of_id[document])

    def docs_of(self, documents: Sequence[int] | Indices) -> Indices:
        return self._doc_of_id[np.asarray(documents, np.int64)]

    def placements(self, docs: Sequence[int] | Indices) -> list[Placement]:
        ids = self.ids[np.asarray(docs, np.int64)].tolist()
        with decoding("a document"):
            return list(map(self.lookup.placements(ids).__getitem__, ids))

    def chunk(self, doc: int, number: int) -> Chunk | None:
        return read_chunk(self._db, int(self.ids[doc]), number, int(self.column("length")[doc]))

    def lexicon(self, segment: SegmentReader) -> bytes:
        return read_lexicon(self._db, segment.id)

    def runs(self, family: Family, low: str, high: str, cache: BlockCache) -> list[PostingList]:
        """Every key from `low` up to `high`. Consecutive keys share a block, hence the cache."""
        lists = []
        for segment in self.segments[family]:
            docs, all_live = self._doc_of_slot[segment.id], self._all_live[segment.id]
            for number in segment.blocks_between(low, high):
                if (block := cache.get(number)) is None:
                    block = cache[number] = segment.block(number)
                lists += [PostingList(block, key, docs, all_live) for key in block.find(low, high)]
        return lists

    def all_postings(self) -> Iterator[Postings]:
        """The live text postings, a range of keys at a time, with docs for slots and no gaps."""
        texts = self.segments[Family.TEXT]
        return scan_postings([(s, self._doc_of_slot[s.id]) for s in texts], positions=False)
