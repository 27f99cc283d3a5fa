"""Reads the whole index as searches would, a step at a time, to find what is damaged."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from desktop_search.store.compression import decompress
from desktop_search.store.embeddings import EmbeddingReader
from desktop_search.store.errors import DamagedIndexError, decoding
from desktop_search.store.lookup import Lookup
from desktop_search.store.records import Family
from desktop_search.store.segment_reader import SegmentReader, ready_segments
from desktop_search.store.segments import Segments, read_lexicon
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.stem_rows import rows_of
from desktop_search.store.texts import read_text

_CATALOGUE = ("state", "folders", "files", "documents", "segments", "deleted", "unembedded")
_STEP = 100  # documents or blocks


@dataclass
class Damage:
    """What can be repaired without rebuilding the whole index."""

    documents: list[int] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    vectors: list[int] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.documents or self.segments or self.vectors)


def check(segments: Segments, damage: Damage) -> Iterator[bool]:
    """Fills in `damage`, and raises for damage of any other kind.

    Take the first step right after a commit. No merge may run until the last step.
    """
    db = segments.db
    with decoding("a segment"):
        readers = [SegmentReader(db, key) for key in ready_segments(db)]
        Snapshot(db, 0, readers)
    for table in _CATALOGUE:
        if db.execute(f"PRAGMA integrity_check({table})").fetchall() != [("ok",)]:
            raise DamagedIndexError(f"its table of {table} is malformed")
        yield True
    for reader in readers:
        try:
            yield from _check_postings(reader)
        except DamagedIndexError:
            damage.segments.append(reader.id)
        if reader.family is Family.TEXT:
            yield from _check_documents(segments, reader, damage)
    yield from EmbeddingReader(db).check(damage.vectors)


def _check_postings(reader: SegmentReader) -> Iterator[bool]:
    read_lexicon(reader.db, reader.id)
    for rows in rows_of(reader.db, reader.id):
        for *_, data in rows:
            decompress(data)
        yield True
    blocks = reader.directory[1]
    for start in range(0, len(blocks), _STEP):
        for column in ("keys", "postings", "positions"):
            for value in reader.read(blocks[start : start + _STEP], column):
                decompress(value)
        yield True


def _check_documents(segments: Segments, reader: SegmentReader, damage: Damage) -> Iterator[bool]:
    lookup = Lookup(reader.db)
    for start in range(0, len(reader.columns), _STEP):
        columns = reader.columns[start : start + _STEP]
        live = columns[segments.live(reader.id, columns)]
        for document, words in live[["id", "length"]].tolist():
            try:
                lookup.document(document)
                read_text(reader.db, document, words)
            except DamagedIndexError:
                damage.documents.append(document)
        yield True
