"""The index as one commit left it.

A doc is a document's number across the text segments, in order. Deleted documents keep a doc
until a merge, but are never listed.
"""

import sqlite3
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store.blocks import Block
from desktop_search.store.compression import Counts
from desktop_search.store.conversations import Hashes, conversations_of
from desktop_search.store.embeddings import EmbeddingReader
from desktop_search.store.errors import decoding
from desktop_search.store.lookup import Lookup
from desktop_search.store.merging import scan_postings
from desktop_search.store.numbering import Numbering
from desktop_search.store.postings import Postings
from desktop_search.store.records import Family, Placement
from desktop_search.store.segment_reader import PostingList, SegmentReader
from desktop_search.store.segments import read_deleted, read_lexicon
from desktop_search.store.stem_rows import StemList, read_rows
from desktop_search.store.texts import Chunk, read_chunk

BlockCache = MutableMapping[int, Block]


class Snapshot:
    def __init__(
        self,
        db: sqlite3.Connection,
        generation: int,
        segments: Sequence[SegmentReader],
        earlier: "Snapshot | None" = None,
    ) -> None:
        """What has not changed since the `earlier` snapshot is taken from it."""
        self._db = db
        self.generation = generation
        self.lookup = Lookup(db)
        self.recent_blocks: BlockCache = LRUCache(200)
        """The completions of the next key lie in the blocks that this one decoded."""
        self._read_chunk = lru_cache(64)(partial(read_chunk, db))  # for the next key's snippets
        self.embeddings = EmbeddingReader(db)
        self.segments = {f: tuple(s for s in segments if s.family is f) for f in Family}
        self._by_id = {segment.id: segment for segment in segments}
        deleted = {segment: read_deleted(db, segment.id) for segment in segments}
        self._numbering: Numbering = Numbering(deleted, earlier._numbering if earlier else None)
        self.max_doc = self._numbering.max_doc
        self.live_docs = self._numbering.live_docs
        self.ids = self.column("id")
        self._doc_of_id = self._numbering.doc_of_id
        self._doc_of_slot = {s.id: slots.docs for s, slots in self._numbering.slots.items()}
        self._all_live = {
            s.id: bool(slots.live.all()) for s, slots in self._numbering.slots.items()
        }
        self._deleted_docs = np.flatnonzero(~self.live_docs)
        self._averages: dict[str, float] = {}
        self.doc_count = self._count("length")
        """N: the live documents that have at least one word."""

    def column(self, name: str) -> NDArray[Any]:
        """One of `COLUMNS`, by doc."""
        return self._numbering.column(name)

    def _count(self, name: str) -> int:
        """Of the live documents where a column is not 0."""
        values = self.column(name)
        return int(np.count_nonzero(values) - np.count_nonzero(values[self._deleted_docs]))

    @property
    def names_segment(self) -> NDArray[np.int32]:
        """By doc. Ranks by path or name can be compared only within one such segment."""
        return self.column("segment")

    def average(self, name: str) -> float:
        """The mean of a column of lengths, over the live documents where it is not 0."""
        if name not in self._averages:
            lengths, count = self.column(name), self._count(name)
            deleted = lengths[self._deleted_docs].sum(dtype=np.int64)
            total = int(lengths.sum(dtype=np.int64) - deleted)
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
    def conversations(self) -> Hashes:
        """By doc: a number that the messages of one thread share. 0 for other documents."""
        return conversations_of(self.column("message_id"), self.column("thread"), self.live_docs)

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
        return self._read_chunk(self.ids.item(doc), number, self.column("length").item(doc))

    def lexicon(self, segment: SegmentReader) -> bytes:
        return read_lexicon(self._db, segment.id)

    def stem_lists(self, name: str) -> dict[SegmentReader, StemList]:
        """Of the segments that store one."""
        rows = read_rows(self._db, self._by_id, name)
        return {self._by_id[segment]: StemList(*row[1:]) for segment, row in rows.items()}

    def documents(
        self, segment: SegmentReader, steps: Counts, tf: Counts
    ) -> tuple[Indices, Counts]:
        """The live docs and their tf, for one field of a stem list."""
        docs = self._doc_of_slot[segment.id].take(np.add.accumulate(steps, dtype=np.int64))
        return (docs, tf) if self._all_live[segment.id] else (docs[live := docs >= 0], tf[live])

    def posting_lists(
        self, segments: Iterable[SegmentReader], low: str, high: str, cache: BlockCache
    ) -> list[PostingList]:
        """Every key from `low` up to `high`. Consecutive keys share a block, hence the cache."""
        lists = []
        for segment in segments:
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
