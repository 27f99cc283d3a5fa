"""Document text, compressed in chunks, so that a snippet decodes one chunk of a long document."""

import json
import sqlite3
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.documents import Location, Role, Stretch
from desktop_search.store.compression import checksum, compress, decompress, verify
from desktop_search.store.errors import DamagedIndexError

CHUNK_WORDS = 4096
LANDMARK_WORDS = 128
_CHUNK_BITS = 20  # of a chunk's id; the rest are the document's

ChunkRow = tuple[int, int, bytes, bytes]
"""The offset and line number of its start, its landmarks, and the compressed text."""


class Chunk(NamedTuple):
    offset: int
    line: int
    landmarks: list[int]
    """The offset within `text` of every 128th word, starting with its first."""
    text: str


def encode_chunks(text: str, word_offsets: NDArray[np.int32]) -> list[ChunkRow]:
    """Chunk n starts with word n * CHUNK_WORDS, so a position needs no look-up."""
    if not text:
        return []
    cuts = [0, *word_offsets[CHUNK_WORDS::CHUNK_WORDS].tolist(), len(text)]
    rows, line = [], 1
    for number, (start, end) in enumerate(pairwise(cuts)):
        landmarks = word_offsets[number * CHUNK_WORDS : (number + 1) * CHUNK_WORDS : LANDMARK_WORDS]
        data = text[start:end].encode(errors="replace")
        rows.append((start, line, (landmarks - start).astype("<i4").tobytes(), compress(data)))
        if end < len(text):
            line += data.count(b"\n")
    return rows


def encode_list(entries: Sequence[object]) -> bytes | None:
    """For a document's locations and stretches."""
    return compress(json.dumps(entries).encode()) if entries else None


def _decode_list(blob: bytes | None) -> Any:
    return json.loads(decompress(blob)) if blob else ()


def decode_stretches(blob: bytes | None) -> tuple[Stretch, ...]:
    return tuple(Stretch(start, end, Role(role)) for start, end, role in _decode_list(blob))


def decode_locations(blob: bytes | None) -> tuple[tuple[int, Location], ...]:
    return tuple((offset, Location(label)) for offset, label in _decode_list(blob))


def location_at(blob: bytes | None, offset: int) -> Location | None:
    """Of the text at this offset."""
    stored = _decode_list(blob)
    at = bisect_right(stored, offset, key=itemgetter(0))
    return Location(stored[at - 1][1]) if at and stored[at - 1][1] else None


def insert_chunks(db: sqlite3.Connection, documents: Sequence[tuple[int, list[ChunkRow]]]) -> None:
    rows = (
        (document << _CHUNK_BITS | number, *row)
        for document, chunks in documents
        for number, row in enumerate(chunks)
    )
    checked = ((*row, checksum(*row[:-1])) for row in rows)  # zstd checks the text
    db.executemany("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?)", checked)


def delete_chunks(db: sqlite3.Connection, documents: Sequence[int]) -> None:
    db.executemany(
        "DELETE FROM chunks WHERE id >= ? AND id < ?",
        ((document << _CHUNK_BITS, document + 1 << _CHUNK_BITS) for document in documents),
    )


def read_chunk(db: sqlite3.Connection, document: int, number: int, words: int) -> Chunk | None:
    """None past the end of the document, which has this many words."""
    key = document << _CHUNK_BITS | number
    query = "SELECT offset, line, landmarks, text, checksum FROM chunks WHERE id = ?"
    if (row := db.execute(query, (key,)).fetchone()) is None:
        if 0 <= number * CHUNK_WORDS < words:
            raise DamagedIndexError("a text is missing")
        return None
    offset, line, landmarks, text, stored = row
    verify(stored, key, offset, line, landmarks)
    return Chunk(offset, line, np.frombuffer(landmarks, "<i4").tolist(), decompress(text).decode())


def read_text(db: sqlite3.Connection, document: int, words: int) -> str:
    """Raises if the text is too short for this many words."""
    texts: list[str] = []
    while chunk := read_chunk(db, document, len(texts), words):
        texts.append(chunk.text)
    return "".join(texts)


def landmark_count(document: str) -> str:
    """SQL for how many landmarks a document has, given SQL for its id. It decodes no text."""
    first = f"({document} << {_CHUNK_BITS})"
    return f"""ifnull((
        SELECT (id - {first}) * {CHUNK_WORDS // LANDMARK_WORDS} + length(landmarks) / 4 FROM chunks
        WHERE id >= {first} AND id < {first} + {1 << _CHUNK_BITS} ORDER BY id DESC LIMIT 1), 0)"""
