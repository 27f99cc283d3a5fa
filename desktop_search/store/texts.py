"""Document text, compressed in chunks, so that a snippet decodes one chunk of a long document."""

import json
import sqlite3
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_search.store.compression import compress, decompress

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


def encode_locations(locations: Sequence[tuple[int, str]]) -> bytes | None:
    return compress(json.dumps(locations).encode()) if locations else None


def decode_locations(blob: bytes | None) -> tuple[tuple[int, str], ...]:
    return tuple(map(tuple, json.loads(decompress(blob)))) if blob else ()


def insert_chunks(db: sqlite3.Connection, documents: Sequence[tuple[int, list[ChunkRow]]]) -> None:
    db.executemany(
        "INSERT INTO chunks VALUES (?, ?, ?, ?, ?)",
        (
            (document << _CHUNK_BITS | number, *row)
            for document, rows in documents
            for number, row in enumerate(rows)
        ),
    )


def delete_chunks(db: sqlite3.Connection, documents: Sequence[int]) -> None:
    db.executemany(
        "DELETE FROM chunks WHERE id >= ? AND id < ?",
        ((document << _CHUNK_BITS, document + 1 << _CHUNK_BITS) for document in documents),
    )


def read_chunk(db: sqlite3.Connection, document: int, number: int) -> Chunk | None:
    row = db.execute(
        "SELECT offset, line, landmarks, text FROM chunks WHERE id = ?",
        (document << _CHUNK_BITS | number,),
    ).fetchone()
    if row is None:
        return None
    offset, line, landmarks, text = row
    return Chunk(offset, line, np.frombuffer(landmarks, "<i4").tolist(), decompress(text).decode())
