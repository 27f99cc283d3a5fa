"""Reads what is still intact in an index that was set aside, a row at a time."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from desktop_search.common.documents import STORED_KINDS
from desktop_search.store import schema
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.lookup import Lookup
from desktop_search.store.records import DocumentRow, FileRecord
from desktop_search.store.texts import read_text

_UNREADABLE = (sqlite3.DatabaseError, DamagedIndexError, LookupError, ValueError, TypeError)
_HEADER = b"SQLite format 3\0\x10\0\2\2\0\x40\x20\x20"
"""How every index starts: pages of 4,096 bytes, a write-ahead log, and SQLite's constants."""
_MAX_UNREADABLE = 100_000  # ids in a row, after which the rest of the table counts as lost
_MAX_ID = 1 << 24  # a higher one is taken as damaged


class Remains:
    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            file.write(_HEADER)
        self._db = sqlite3.connect(path, isolation_level=None)
        self._lookup = Lookup(self._db)
        with suppress(*_UNREADABLE):
            self._restore_schema()

    def close(self) -> None:
        self._db.close()

    def _restore_schema(self) -> None:
        """Puts today's definitions over any damaged ones, and hides the indexes.

        Each format only added columns at the end, so the rows of all formats can then be read.
        """
        self._db.execute("PRAGMA writable_schema = ON")
        with closing(schema.open_empty()) as model:
            tables = model.execute("SELECT sql, name FROM sqlite_schema WHERE type = 'table'")
            self._db.executemany("UPDATE sqlite_schema SET sql = ? WHERE name = ?", tables)
        self._db.execute("DELETE FROM sqlite_schema WHERE type != 'table' AND sql NOT NULL")
        version = self._db.execute("PRAGMA schema_version").fetchone()[0]
        self._db.execute(f"PRAGMA schema_version = {version + 1}")  # has the schema read again

    def state(self, key: str) -> dict[str, Any]:
        """A stored mapping. Empty if it is damaged."""
        with suppress(*_UNREADABLE):
            return dict(schema.get_state(self._db, key, {}))
        return {}

    def files(self) -> Iterator[tuple[FileRecord, list[int]]]:
        """Each file whose path is intact, with the ids of its documents."""
        by_file = defaultdict(list)
        for document, file in self._documents():
            by_file[file].append(document)
        for file, documents in by_file.items():
            with suppress(*_UNREADABLE):
                self._lookup.placements(documents[:1])  # checks the path
                yield self._lookup.file_numbered(file), documents

    def _documents(self) -> Iterator[tuple[int, int]]:
        """The id and file id of each. It asks for one id at a time, to pass a damaged page."""
        query = "SELECT id, file FROM documents WHERE id >= ? ORDER BY id LIMIT 1"
        wanted = failures = 0
        while failures < _MAX_UNREADABLE:
            try:
                if (row := self._db.execute(query, (wanted,)).fetchone()) is None:
                    return
                if row[0] == wanted:  # A deleted document leaves a gap.
                    yield row
                failures = 0 if row[0] < _MAX_ID else failures + 1
            except _UNREADABLE:
                failures += 1
            wanted += 1

    def document(self, document: int) -> tuple[DocumentRow, str] | None:
        """Its row and text. None if either is damaged."""
        with suppress(*_UNREADABLE):
            if (row := self._lookup.document(document)).kind in STORED_KINDS:
                return row, read_text(self._db, document, 0)
        return None
