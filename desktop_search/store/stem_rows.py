"""Rows that let a search find a word in a large segment without loading its lexicon or blocks.

A stem list has the docs and tf of all the forms of a word together, in each field. A piece is a
part of the lexicon's table of stems. One row is a copy of the directory of blocks. All repeat what
the segment holds, so a search does without any that is missing.
"""

import json
import sqlite3
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from desktop_search.store.compression import Counts, compress, compress_numbers, decompress
from desktop_search.store.errors import DamagedIndexError

DIRECTORY = "directory"
_PIECE_WEIGHT = 32_768  # bytes of postings for each piece, which then has some hundred spellings
_FIELD = struct.Struct("<BIBB")  # its letter, its df, and the bytes of a step and of a tf
_TYPES = [np.dtype(name) for name in ("u1", "u1", "<u2", "<u4", "<u4")]

StemRow = tuple[str, str, bytes]
"""Its name, the spellings of a stem list (else empty), and its compressed data."""


class StemList:
    """Its postings are unpacked when they are first needed."""

    def __init__(self, words: str, data: bytes) -> None:
        self.listed, self.unlisted = (s.split("\n")[1:] for s in words.split("\1"))
        """The segment's spellings with the stem: those that its lexicon has, and the others."""
        self._data = data

    def fields(self) -> Iterator[tuple[str, Counts, Counts]]:
        """Each with the steps from slot to slot, and each slot's tf."""
        data, at = decompress(self._data), 0
        while at < len(data):
            field, size, step_width, tf_width = _FIELD.unpack_from(data, at)
            steps = np.frombuffer(data, _TYPES[step_width], size, at := at + _FIELD.size)
            tf = np.frombuffer(data, _TYPES[tf_width], size, at := at + steps.nbytes)
            yield chr(field), steps, tf
            at += tf.nbytes


def piece_count(weight: int) -> int:
    return weight // _PIECE_WEIGHT + 1


def piece_name(languages: Sequence[str], number: int, count: int) -> str:
    return f"{' '.join(languages)} {number}/{count}"


def directory_row(first_keys: list[str], blocks: list[int]) -> StemRow:
    return DIRECTORY, "", compress("\n".join([json.dumps(blocks), *first_keys]).encode())


def decode_directory(data: bytes) -> tuple[list[str], list[int]]:
    blocks, *first_keys = data.decode().split("\n")
    return first_keys, json.loads(blocks)


def list_row(
    name: str, listed: set[str], unlisted: set[str], fields: dict[str, tuple[Counts, Counts]]
) -> StemRow:
    """Byte planes would be a little smaller than these plain arrays, and slower to read."""
    pieces = []
    for field, (steps, tf) in fields.items():
        step_width, tf_width = ((int(a.max()).bit_length() + 7) // 8 for a in (steps, tf))
        pieces.append(_FIELD.pack(ord(field), len(tf), step_width, tf_width))
        pieces.append(steps.astype(_TYPES[step_width]).tobytes())
        pieces.append(tf.astype(_TYPES[tf_width]).tobytes())
    words = "\1".join("\n".join(["", *sorted(each)]) for each in (listed, unlisted))
    return name, words, compress_numbers(pieces)


def read_rows(db: sqlite3.Connection, segments: Iterable[int], name: str) -> dict[int, StemRow]:
    """The row of this name, by each segment that has one."""
    keys = [_key(segment, name) for segment in segments]
    query = f"SELECT * FROM stem_rows WHERE key IN ({','.join('?' * len(keys))})"
    rows = db.execute(query, keys).fetchall()
    for row in rows:
        _verify(*row)
    return {row[0] >> 32: row[1:4] for row in rows if row[1] == name}


def are_complete(db: sqlite3.Connection, segment: int) -> bool:
    """The directory is written last."""
    return bool(read_rows(db, [segment], DIRECTORY))


def insert_rows(db: sqlite3.Connection, segment: int, rows: Sequence[StemRow]) -> None:
    """Of two names with one hash, the later row is kept."""
    keyed = [(_key(segment, row[0]), *row) for row in rows]
    db.executemany(
        "INSERT OR REPLACE INTO stem_rows VALUES (?, ?, ?, ?, ?)",
        ((*row, _checksum(*row)) for row in keyed),
    )


def delete_rows(db: sqlite3.Connection, segment: int) -> None:
    db.execute("DELETE FROM stem_rows WHERE key >= ? AND key < ?", _keys_of(segment))


def delete_row(db: sqlite3.Connection, segment: int, name: str) -> None:
    db.execute("DELETE FROM stem_rows WHERE key = ?", (_key(segment, name),))


def rows_of(db: sqlite3.Connection, segment: int) -> Iterator[list[StemRow]]:
    """All of a segment's rows, some at a time."""
    low, high = _keys_of(segment)
    query = "SELECT * FROM stem_rows WHERE key >= ? AND key < ? ORDER BY key LIMIT 500"
    while rows := db.execute(query, (low, high)).fetchall():
        for row in rows:
            _verify(*row)
        low = rows[-1][0] + 1
        yield [row[1:4] for row in rows]


def _key(segment: int, name: str) -> int:
    return segment << 32 | zlib.crc32(name.encode())


def _keys_of(segment: int) -> tuple[int, int]:
    return segment << 32, segment + 1 << 32


def _checksum(key: int, name: str, words: str, data: bytes) -> int:
    """The data ends in zstd's own checksum."""
    return zlib.crc32(data[-4:], zlib.crc32(f"{key} {name} {words}".encode()))


def _verify(key: int, name: str, words: str, data: bytes, stored: int) -> None:
    if not isinstance(data, bytes) or stored != _checksum(key, name, words, data):
        raise DamagedIndexError("a checksum does not match")
