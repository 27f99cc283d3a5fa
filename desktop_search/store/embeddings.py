"""The vectors of passages, and the queue of documents that still lack some.

Each vector is a row with an ever higher id. A removed document leaves a row numbered `REMOVED`, so
a reader learns of every change by reading on from the last id that it saw.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store import schema
from desktop_search.store.errors import DamagedIndexError, decoding
from desktop_search.store.texts import (
    CHUNK_WORDS,
    LANDMARK_WORDS,
    Chunk,
    landmark_count,
    read_chunk,
)

PASSAGE_WORDS = LANDMARK_WORDS
MAX_PASSAGES = 4
REMOVED = -1
NUMBER_BITS = 8
PLACE = np.dtype([(name, "<i4") for name in ("position", "words", "offset", "characters")])
"""Where a passage is. A row's `record` is this, then a signed byte for each dimension."""

_MODEL = "embedding_model"
_ROWS_AT_ONCE = 4096
_MAX_RECENT = 100_000  # vectors, of about 500 bytes each


class Place(NamedTuple):
    """A passage's first word and its length in words, and the same in characters."""

    position: int
    words: int
    offset: int
    characters: int


class StoredModel(NamedTuple):
    identity: str
    since: int
    """The generation at which it was set. A reader drops what it loaded under another."""


class Wanted(NamedTuple):
    """A document's next passage."""

    ticket: int
    """Void once the document is removed or renamed."""
    document: int
    number: int
    blocks: int
    """The document's length in runs of `PASSAGE_WORDS`, rounded up."""


class VectorRows(NamedTuple):
    ids: Indices
    documents: Indices
    numbers: Indices
    places: NDArray[np.void]
    vectors: NDArray[np.int8]
    """`places` and `vectors` have no entries for the rows numbered `REMOVED`."""


def quantise(vector: NDArray[np.float32]) -> bytes:
    """Keeps only the direction, which is all that a cosine needs."""
    return bytes(np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes())


class EmbeddingReader:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def model(self) -> StoredModel | None:
        """The model that made every vector. None while there are none."""
        with decoding("its state"):
            stored = schema.get_state(self._db, _MODEL)
            return StoredModel(*stored) if stored else None

    def last_id(self) -> int:
        return int(self._db.execute("SELECT max(id) FROM vectors").fetchone()[0] or 0)

    def rows_after(self, last: int) -> Iterator[VectorRows]:
        while rows := self._rows(last):
            with decoding("a vector"):
                if not _intact(rows).all():
                    raise DamagedIndexError("a checksum does not match")
                ids, documents, numbers, records, _ = zip(*rows, strict=True)
                width = max(PLACE.itemsize, *map(len, records))
                data = np.frombuffer(b"".join(records), np.int8).reshape(-1, width)
            places, vectors = data[:, : PLACE.itemsize].copy(), data[:, PLACE.itemsize :]
            yield VectorRows(
                np.array(ids),
                np.array(documents),
                np.array(numbers),
                places.view(PLACE)[:, 0],
                vectors,
            )
            last = ids[-1]

    def check(self, damaged: list[int]) -> Iterator[bool]:
        """Adds the ids of damaged rows to the list, a step at a time."""
        last = 0
        while rows := self._rows(last):
            damaged += [row[0] for row, good in zip(rows, _intact(rows), strict=True) if not good]
            last = rows[-1][0]
            yield True

    def _rows(self, last: int) -> list[tuple[int, int, int, bytes, int]]:
        query = """SELECT id, CAST(document AS INT), CAST(number AS INT),
                          CAST(ifnull(record, '') AS BLOB), checksum
                   FROM vectors WHERE id > ? ORDER BY id LIMIT ?"""
        return self._db.execute(query, (last, _ROWS_AT_ONCE)).fetchall()


class EmbeddingWriter(EmbeddingReader):
    """A part of `Writer`. While no model is set, it stores nothing."""

    def __init__(self, db: sqlite3.Connection, begin: Callable[[bool], None]) -> None:
        super().__init__(db)
        self._begin = begin
        self.identity = stored.identity if (stored := self.model()) else None
        self._recent: dict[int, bytes] = {}
        """By digest, the vectors of removed documents: most of an edited file comes back."""

    def set_model(self, identity: str | None) -> None:
        """Deletes every vector. With a model, queues every document."""
        self._begin(True)
        self._db.execute("DELETE FROM vectors")
        self._db.execute("DELETE FROM unembedded")
        self.identity = identity
        self._recent.clear()
        self._start_over()

    def enqueue(self, documents: Iterable[int]) -> None:
        """Has all their passages looked at again. Their vectors stay until then."""
        if self.identity:
            self._db.executemany(
                f"""INSERT OR REPLACE INTO unembedded (document, number, date, blocks)
                    SELECT d.id, 0, coalesce(d.date, f.mtime_ns / 1e9), {landmark_count("d.id")}
                    FROM documents d JOIN files f ON f.id = d.file WHERE d.id = ?""",
                zip(documents),
            )

    def remove(self, documents: Sequence[int]) -> None:
        if not self.identity:
            return
        self._db.executemany("DELETE FROM unembedded WHERE document = ?", zip(documents))
        for document in documents:
            query = """DELETE FROM vectors WHERE document = ? AND number >= 0
                       RETURNING digest, document, number, record, checksum"""
            if rows := self._db.execute(query, (document,)).fetchall():
                self._put(document, REMOVED, 0, b"")
                if len(self._recent) < _MAX_RECENT:
                    self._recent.update(_vectors_by_digest(rows))

    def repair(self, damaged: list[int]) -> None:
        """Deletes these rows, and queues every document, so that what is missing is made again."""
        if damaged:
            self._db.executemany("DELETE FROM vectors WHERE id = ?", zip(damaged))
            self._start_over()

    def _start_over(self) -> None:
        """Queues every document, and has readers load the vectors afresh."""
        generation = schema.get_state(self._db, "generation")
        schema.set_state(self._db, _MODEL, self.identity and [self.identity, generation])
        self.enqueue(each for (each,) in self._db.execute("SELECT id FROM documents"))

    def wanted(self, limit: int) -> list[Wanted]:
        """Every first passage comes before any second, and so on. Within that, the newest first."""
        query = """SELECT id, document, number, blocks FROM unembedded
                   ORDER BY number, date DESC LIMIT ?"""
        rows = self._db.execute(query, (limit,)).fetchall()
        if not rows and not self._db.in_transaction:  # new documents are queued at the commit
            self._recent.clear()
        return [Wanted(*row) for row in rows if row[2] == rows[0][2]]

    def pending(self) -> int:
        """How many passages wait, at most."""
        query = "SELECT total(max(1, min(blocks, ?) - number)) FROM unembedded"
        return int(self._db.execute(query, (MAX_PASSAGES,)).fetchone()[0])

    def chunk(self, document: int, number: int) -> Chunk:
        """Raises if it is missing, so ask only for a chunk that the document has."""
        chunk = read_chunk(self._db, document, number, number * CHUNK_WORDS + 1)
        assert chunk
        return chunk

    def known(self, digest: int) -> bytes | None:
        """The vector of a passage with the same text, if one is at hand."""
        query = """SELECT digest, document, number, record, checksum FROM vectors
                   WHERE digest = ? LIMIT 1"""
        rows = self._db.execute(query, (digest,)).fetchall()
        return _vectors_by_digest(rows).get(digest) or self._recent.get(digest)

    def store(self, wanted: Wanted, place: Place, digest: int, vector: bytes, last: bool) -> None:
        """Does nothing if the document was removed or renamed meanwhile."""
        self._begin(False)
        advance = "DELETE FROM unembedded" if last else "UPDATE unembedded SET number = number + 1"
        if self._db.execute(f"{advance} WHERE id = ?", (wanted.ticket,)).rowcount:
            record = np.array(place, "<i4").tobytes() + vector
            self._put(wanted.document, wanted.number, digest, record)

    def _put(self, document: int, number: int, digest: int, record: bytes) -> None:
        self._db.execute(
            """INSERT OR REPLACE INTO vectors (document, number, digest, record, checksum)
               VALUES (?, ?, ?, ?, ?)""",
            (document, number, digest, record, _checksum(document, number, record)),
        )


def _checksum(document: int, number: int, record: bytes) -> int:
    """`compression.checksum` would take seconds over all the vectors that a search loads."""
    return zlib.crc32(record, (document << NUMBER_BITS) + number & 0xFFFFFFFF)


def _intact(rows: Sequence[tuple[int, int, int, bytes, int]]) -> Mask:
    return np.array([_checksum(row[1], row[2], row[3]) == row[4] for row in rows], np.bool_)


def _vectors_by_digest(rows: Sequence[tuple[int, int, int, bytes, int]]) -> dict[int, bytes]:
    with decoding("a vector"):
        pairs = zip(rows, _intact(rows), strict=True)
        return {row[0]: row[3][PLACE.itemsize :] for row, intact in pairs if intact}
