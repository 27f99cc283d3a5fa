"""All that an index holds, in a form that does not depend on how it came to hold it."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from desktop_search.store.merging import scan_postings
from desktop_search.store.reader import Reader
from desktop_search.store.segments import read_deleted

Address = tuple[str, str | None]


def contents(index_file: Path) -> dict[Address, dict[str, Any]]:
    """For each document: its row, its text, and each of its keys with count and positions."""
    with closing(Reader(index_file)) as reader, reader.snapshot() as (snapshot, _):
        keys = defaultdict(dict)
        for segment in (segment for family in snapshot.segments.values() for segment in family):
            ids = segment.columns["id"].astype(np.int64)
            ids[np.isin(ids, read_deleted(segment.db, segment.id))] = -1
            for postings in scan_postings([(segment, ids)], positions=True):
                entries = zip(postings.slots.tolist(), postings.tf.tolist(), strict=True)
                gaps = iter(postings.gaps.tolist())
                for key, df in zip(postings.keys, postings.df.tolist(), strict=True):
                    for document, tf in (next(entries) for _ in range(df)):
                        keys[document].setdefault(key, []).append([next(gaps) for _ in range(tf)])
        rows = snapshot.live_docs.nonzero()[0].tolist()
        found = {}
        for row, place in zip(rows, snapshot.placements(rows), strict=True):
            chunk = snapshot.chunk(row, 0)
            assert (place.path, place.member) not in found, f"{place.path} is there twice"
            found[place.path, place.member] = {
                "row": snapshot.lookup.document(place.id),
                "text": chunk and chunk.text,
                "keys": keys[place.id],
            } | {c: snapshot.column(c)[row].item() for c in ("length", "digest", "date", "size")}
        return found


def differences(first: Path, second: Path) -> list[str]:
    """Neither index may be written to meanwhile."""
    one, other = contents(first), contents(second)
    found = [f"only in the first: {place}" for place in one.keys() - other.keys()]
    found += [f"only in the second: {place}" for place in other.keys() - one.keys()]
    for place in one.keys() & other.keys():
        if unequal := [name for name, value in one[place].items() if value != other[place][name]]:
            found.append(f"{place} differs in {', '.join(unequal)}")
    return sorted(found)


def leftovers(index_file: Path, words: re.Pattern[bytes], fresh: Path) -> list[str]:
    """The words that can be read from an index's bytes, and not from those of a fresh index."""
    left = set(words.findall(_readable(index_file))) - set(words.findall(_readable(fresh)))
    return sorted(word.decode() for word in left)


def _readable(index_file: Path) -> bytes:
    """The files' bytes, with all that unpacks from a row or from a stray copy of one."""
    pieces = [path.read_bytes() for path in index_file.parent.glob(f"{index_file.name}*")]
    with closing(sqlite3.connect(index_file)) as db:
        tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        rows = (row for (table,) in tables for row in db.execute(f"SELECT * FROM {table}"))
        values = [value for row in rows for value in row if isinstance(value, bytes)]
    unpacker = zstandard.ZstdDecompressor()
    for data in [*pieces, *values]:
        for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), data):
            with suppress(zstandard.ZstdError):
                pieces.append(
                    unpacker.decompressobj().decompress(memoryview(data)[frame.start() :])
                )
    return b"\0".join(pieces)
