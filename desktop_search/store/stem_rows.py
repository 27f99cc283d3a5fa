"""Rows that spare a search the lexicon and the blocks of a large segment.

A stem list has the docs and tf of all the forms of a word together, in each field. A piece is a
part of the lexicon's table of stems. Both repeat what the segment holds, so a search does without
any that is missing. Each is right for as long as it exists.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from desktop_search.store.compression import Counts, decompress, pack, unpack
from desktop_search.store.errors import DamagedIndexError

_PIECE_WEIGHT = 32_768  # bytes of postings for each piece, which then has some hundred spellings

StemRow = tuple[str, str, bytes]
"""Its name, words that describe it, and its compressed data."""


class StemList(NamedTuple):
    spellings: list[str]
    """Every spelling of the segment that has the stem."""
    fields: dict[str, tuple[Counts, Counts]]
    """The steps from slot to slot, and each slot's tf."""


def piece_count(weight: int) -> int:
    return weight // _PIECE_WEIGHT + 1


def piece_name(languages: Sequence[str], number: int, count: int) -> str:
    return f"{' '.join(languages)} {number}/{count}"


def list_row(name: str, stem_list: StemList) -> StemRow:
    words = "\n".join(["".join(stem_list.fields), *stem_list.spellings])
    return name, words, pack(*(array for pair in stem_list.fields.values() for array in pair))


def read_list(db: sqlite3.Connection, segment: int, name: str) -> StemList | None:
    if (row := read_row(db, segment, name)) is None:
        return None
    (fields, *spellings), arrays = row[1].split("\n"), iter(unpack(row[2]))
    return StemList(spellings, {field: (next(arrays), next(arrays)) for field in fields})


def read_row(db: sqlite3.Connection, segment: int, name: str) -> StemRow | None:
    query = "SELECT name, words, data, checksum FROM stem_rows WHERE key = ?"
    if (row := db.execute(query, (key := _key(segment, name),)).fetchone()) is None:
        return None
    _verify(key, *row)
    return row[:3] if row[0] == name else None


def insert_rows(db: sqlite3.Connection, segment: int, rows: Sequence[StemRow]) -> None:
    """Of two names with one hash, the later row is kept."""
    keyed = [(_key(segment, row[0]), *row) for row in rows]
    db.executemany(
        "INSERT OR REPLACE INTO stem_rows VALUES (?, ?, ?, ?, ?)",
        ((*row, _checksum(*row)) for row in keyed),
    )


def delete_rows(db: sqlite3.Connection, segment: int) -> None:
    db.execute("DELETE FROM stem_rows WHERE key >= ? AND key < ?", _keys_of(segment))


def check_rows(db: sqlite3.Connection, segment: int) -> Iterator[bool]:
    """Raises for damage, a step at a time."""
    low, high = _keys_of(segment)
    query = "SELECT * FROM stem_rows WHERE key >= ? AND key < ? ORDER BY key LIMIT 1000"
    while rows := db.execute(query, (low, high)).fetchall():
        for row in rows:
            _verify(*row)
            decompress(row[3])
        low = rows[-1][0] + 1
        yield True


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
