"""Zeroes the unused middle of each b-tree page of the index: `python -m` this, with its path.

`secure_delete` clears a deleted row, but not the copy that stayed behind when SQLite moved the row
to another page. Only VACUUM would, and it rewrites the whole file. The layout used here is that of
"Database File Format" in SQLite's documentation.

It needs a process of its own: on POSIX, closing a file ends all of a process's locks on it.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

from desktop_search.store import health

_MAP_ENTRY = 5  # bytes: a page's type, then its parent
_BTREE_TYPES = (1, 5)  # in the pointer map: a root, and any other b-tree page
_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}  # by a b-tree page's first byte
_LOCK_OFFSET = 1 << 30  # the page at this offset is never used


def wipe(path: Path) -> bool:
    """False, with nothing changed, unless the file holds every commit and has a pointer map."""
    with path.open("r+b", buffering=0) as file, closing(sqlite3.connect(path)) as db:
        db.execute("BEGIN IMMEDIATE")  # no page can change from here on
        size, count, has_map = (
            db.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_size", "page_count", "auto_vacuum")
        )
        if health.journal_size(path) or not has_map:
            return False
        for number in _btree_pages(file, size, count):
            page = _read(file, size, number)
            if (header := _HEADER_SIZES.get(page[0])) is None:
                continue
            start = header + 2 * int.from_bytes(page[3:5])  # past the pointers to the cells
            unused = page[start : int.from_bytes(page[5:7])]
            if unused != (zeros := bytes(len(unused))):
                file.seek((number - 1) * size + start)
                file.write(zeros)
        os.fsync(file.fileno())
    return True


def _btree_pages(file: IO[bytes], size: int, count: int) -> Iterator[int]:
    """Their numbers. Each page of the pointer map gives the types of the pages that follow it."""
    mapped = size // _MAP_ENTRY
    for place in range(2, count + 1, mapped + 1):
        first = place + (place == _LOCK_OFFSET // size + 1)
        types = _read(file, size, first)[::_MAP_ENTRY]
        numbers = range(first + 1, min(place + mapped, count) + 1)
        yield from (n for n, kind in zip(numbers, types, strict=False) if kind in _BTREE_TYPES)


def _read(file: IO[bytes], size: int, number: int) -> bytes:
    file.seek((number - 1) * size)
    return file.read(size)


if __name__ == "__main__":
    sys.exit(not wipe(Path(sys.argv[1])))
