"""Reads the whole index, a step at a time, to find damage before a search does."""

import sqlite3
from collections.abc import Iterator

from desktop_search.store.compression import decompress
from desktop_search.store.errors import DamagedIndexError

_CATALOGUE = ("state", "folders", "files", "documents", "deleted")
# zstd keeps a checksum in each of these.
_PACKED = {
    "segments": "columns, lexicon",
    "documents": "locations",
    "chunks": "text",
    "blocks": "keys, postings, positions",
}
_ROWS = 200


def check(db: sqlite3.Connection) -> Iterator[bool]:
    """Raises an error that `store_errors` reports as damage, if there is any."""
    for table in _CATALOGUE:
        if db.execute(f"PRAGMA quick_check({table})").fetchall() != [("ok",)]:
            raise DamagedIndexError(f"its table of {table} is malformed")
        yield True
    db.execute("SELECT count(*) FROM blocks INDEXED BY blocks_by_key WHERE segment > 0").fetchall()
    for table, columns in _PACKED.items():
        query, last = f"SELECT id, {columns} FROM {table} WHERE id > ? ORDER BY id LIMIT ?", -1
        while rows := db.execute(query, (last, _ROWS)).fetchall():
            for blob in (blob for row in rows for blob in row[1:] if blob is not None):
                if not isinstance(blob, bytes):
                    raise DamagedIndexError(f"its table of {table} is malformed")
                decompress(blob)
            last = rows[-1][0]
            yield True
