"""The vectors of passages, and the queue of documents that still lack some.

Each vector is a row with an ever higher id. A removed document leaves a row numbered `REMOVED`, so
a reader learns of every change by reading on from the last id that it saw.
"""

import json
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
MAX_PASSAGES = 10_000
"""Of one document."""
BUDGET = 500_000
"""Passages in the index. Past it, a document gets only those of its first turns."""
REMOVED = -1
PLACE = np.dtype([(name, "<i4") for name in ("position", "words", "offset", "characters")])
"""Where a passage is. A row's `record` is this, then a signed byte for each dimension."""

_SPARE_WORDS = 16  # so few are not worth another passage
_MODEL = "embedding_model"
_TURNS_PAST_BUDGET = 4
_TURNS_FOR_OTHER_TEXT = 50
"""After a passage of code or figures, a document waits so many turns. After prose it waits one."""
_NEVER = 2**62
_ROWS_AT_ONCE = 4096
_MAX_RECENT = 100_000  # vectors, of about 500 bytes each
_SELECT = """SELECT id, CAST(document AS INT), CAST(number AS INT),
                    CAST(ifnull(record, '') AS BLOB), checksum FROM vectors"""

_Row = tuple[int, int, int, bytes, int]


class PassageSpan(NamedTuple):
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


class Passages(NamedTuple):
    places: NDArray[np.void]
    vectors: NDArray[np.float32]
    """In rows, each of length 1."""


class VectorRows(NamedTuple):
    ids: Indices
    documents: Indices
    numbers: Indices
    passages: Passages
    """Of the rows that are not numbered `REMOVED`."""


class Cut(NamedTuple):
    """What is stored of a passage besides its vector."""

    place: PassageSpan
    digest: int
    is_prose: bool
    is_last: bool


def passage_count(words: int) -> int:
    return min(MAX_PASSAGES, max(1, -(-(words - _SPARE_WORDS) // PASSAGE_WORDS)))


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
            yield _decoded(rows)
            last = rows[-1][0]

    def passages(self, ids: Indices) -> Passages:
        """`ids` must be in order."""
        query = f"{_SELECT} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        rows = self._db.execute(query, (json.dumps(ids.tolist()),)).fetchall()
        if len(rows) != len(ids):
            raise DamagedIndexError("a vector is missing")
        return _decoded(rows).passages

    def check(self, damaged: list[int]) -> Iterator[bool]:
        """Adds the ids of damaged rows to the list, a step at a time."""
        last = 0
        while rows := self._rows(last):
            damaged += [row[0] for row, good in zip(rows, _intact(rows), strict=True) if not good]
            last = rows[-1][0]
            yield True

    def _rows(self, last: int) -> list[_Row]:
        query = f"{_SELECT} WHERE id > ? ORDER BY id LIMIT ?"
        return self._db.execute(query, (last, _ROWS_AT_ONCE)).fetchall()


class EmbeddingWriter(EmbeddingReader):
    """A part of `Writer`. While no model is set, it stores nothing."""

    def __init__(self, db: sqlite3.Connection, begin: Callable[[bool], None]) -> None:
        super().__init__(db)
        self._begin = begin
        self.identity = stored.identity if (stored := self.model()) else None
        self._recent: dict[int, bytes] = {}
        """By digest, the vectors of removed documents: most of an edited file comes back."""
        self._room = 0
        """For how many more passages the budget has room, at least."""
        self._is_full = False

    def set_model(self, identity: str | None) -> None:
        """With a model, queues every document. An identity is MODEL/PASSAGE_VERSION.

        Another model's vectors are deleted. This model's serve until they are replaced.
        """
        self._begin(True)
        if (identity or "").split("/")[0] != (self.identity or "").split("/")[0]:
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
                self._is_full = False
                if len(self._recent) < _MAX_RECENT:
                    self._recent.update(_vectors_by_digest(rows))

    def repair(self, damaged: list[int]) -> None:
        """Deletes these rows, and queues every document, so that what is missing is made again."""
        if damaged:
            self._db.executemany("DELETE FROM vectors WHERE id = ?", zip(damaged))
            self._start_over()

    def _start_over(self) -> None:
        """Queues every document, and has readers load the vectors afresh."""
        self._is_full = False
        generation = schema.get_state(self._db, "generation")
        schema.set_state(self._db, _MODEL, self.identity and [self.identity, generation])
        self.enqueue(each for (each,) in self._db.execute("SELECT id FROM documents"))

    def wanted(self, limit: int) -> list[Wanted]:
        """Documents take turns, so that every first passage comes before any second.

        Within a turn, the newest document comes first.
        """
        query = """SELECT id, document, number, blocks FROM unembedded WHERE turn < ?
                   ORDER BY turn, date DESC LIMIT ?"""
        rows = self._db.execute(query, (self._turns(), limit)).fetchall()
        if not rows and not self._db.in_transaction:  # new documents are queued at the commit
            self._recent.clear()
        return [Wanted(*row) for row in rows]

    def pending(self) -> int:
        """How many passages wait, at most."""
        query = """SELECT total(max(1, min(blocks, ?) - number)),
                          total(turn < ?) FROM unembedded WHERE turn < ?"""
        values = MAX_PASSAGES, _TURNS_PAST_BUDGET, self._turns()
        waiting, assured = self._db.execute(query, values).fetchone()
        return int(min(waiting, max(self._room, assured * _TURNS_PAST_BUDGET)))

    def _turns(self) -> int:
        """The first turn that the budget has no room for. Counting is slow, so it is rare."""
        if self._room <= 0 and not self._is_full:
            query = "SELECT count(*) FROM vectors WHERE number >= 0"
            self._room = BUDGET - self._db.execute(query).fetchone()[0]
            self._is_full = self._room <= 0
        return _TURNS_PAST_BUDGET if self._is_full else _NEVER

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

    def store(self, wanted: Wanted, cut: Cut, vector: bytes) -> None:
        """Does nothing if the document was removed or renamed meanwhile."""
        self._begin(False)
        wait = 1 if cut.is_prose else _TURNS_FOR_OTHER_TEXT
        advance = f"UPDATE unembedded SET number = number + 1, turn = turn + {wait}"
        statement = "DELETE FROM unembedded" if cut.is_last else advance
        if self._db.execute(f"{statement} WHERE id = ?", (wanted.ticket,)).rowcount:
            record = np.array(cut.place, "<i4").tobytes() + vector
            self._put(wanted.document, wanted.number, cut.digest, record)
            self._room -= 1

    def _put(self, document: int, number: int, digest: int, record: bytes) -> None:
        self._db.execute(
            """INSERT OR REPLACE INTO vectors (document, number, digest, record, checksum)
               VALUES (?, ?, ?, ?, ?)""",
            (document, number, digest, record, _checksum(document, number, record)),
        )


def _checksum(document: int, number: int, record: bytes) -> int:
    """`compression.checksum` would take seconds over all the vectors that a search loads."""
    return zlib.crc32(record, (document << 8) + number & 0xFFFFFFFF)


def _intact(rows: Sequence[_Row]) -> Mask:
    return np.array([_checksum(row[1], row[2], row[3]) == row[4] for row in rows], np.bool_)


def _decoded(rows: Sequence[_Row]) -> VectorRows:
    with decoding("a vector"):
        if not _intact(rows).all():
            raise DamagedIndexError("a checksum does not match")
        ids, documents, numbers = (np.array([row[at] for row in rows], np.int64) for at in range(3))
        records = [row[3] for row in rows]
        width = max([PLACE.itemsize, *map(len, records)])
        data = np.frombuffer(b"".join(records), np.int8).reshape(-1, width)
    places = data[:, : PLACE.itemsize].copy().view(PLACE)[:, 0]
    vectors = data[:, PLACE.itemsize :].astype(np.float32)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return VectorRows(ids, documents, numbers, Passages(places, vectors))


def _vectors_by_digest(rows: Sequence[_Row]) -> dict[int, bytes]:
    with decoding("a vector"):
        pairs = zip(rows, _intact(rows), strict=True)
        return {row[0]: row[3][PLACE.itemsize :] for row, intact in pairs if intact}
