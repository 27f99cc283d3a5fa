"""The one writer's connection. Nothing that it does is seen until `commit`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from desktop_search.store import checking, schema
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.health import delete_set_aside, journal_size
from desktop_search.store.lookup import Lookup, folder_key
from desktop_search.store.merging import Merge
from desktop_search.store.records import (
    DocumentRow,
    Family,
    FileState,
    NewSegment,
    Placement,
    Stamp,
)
from desktop_search.store.segments import SegmentInfo, Segments
from desktop_search.store.status import Progress
from desktop_search.store.texts import ChunkRow, delete_chunks, insert_chunks

_SPARE_SHARE = 0.05  # of the file's pages may be free before it is shrunk
_SPARE_PAGES = 64
_SPARE_JOURNAL = 1_000_000  # bytes
_SHRINK_STEP = 4096  # pages


class Writer:
    """Wrap its calls in `store_errors`. After an error, close it and open another."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db = schema.open_for_writing(path)
        try:
            self.segments = Segments(self._db)
            int(self.state("generation"))
        except BaseException as error:
            self._db.close()
            if isinstance(error, LookupError | ValueError | TypeError):
                raise DamagedIndexError("its state cannot be read") from error
            raise
        self.lookup = Lookup(self._db)
        self._folders: dict[str, int] = {}
        self._vacated: set[int] = set()
        self._unnamed: set[int] = set()
        self._changed = False

    def drop_unfinished(self) -> None:
        """Deletes the output of an interrupted merge."""
        for (segment,) in self._db.execute("SELECT id FROM segments WHERE NOT ready").fetchall():
            self.begin()
            self.segments.drop(segment)

    def close(self) -> None:
        """Drops whatever was not committed."""
        self._db.close()

    @property
    def changes(self) -> int:
        """Grows with every write."""
        return self._db.total_changes

    def release_memory(self) -> None:
        self._db.execute("PRAGMA shrink_memory")

    def put_file(self, path: str, stamp: Stamp, state: FileState, resume: str | None) -> int:
        """Adds a file or updates it, leaving its documents alone."""
        self.begin(changes=True)
        row = self._db.execute(
            """INSERT INTO files (folder, name, size, mtime_ns, inode, state, resume)
               VALUES (?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (folder, name) DO UPDATE SET size = excluded.size,
                   mtime_ns = excluded.mtime_ns, inode = excluded.inode, state = excluded.state,
                   resume = excluded.resume RETURNING id""",
            (*self._place(path), *stamp, int(state), resume),
        )
        return int(row.fetchall()[0][0])

    def move_file(self, file: int, path: str) -> None:
        """Nothing may be indexed at `path`."""
        self._vacate(file)
        query = "UPDATE files SET folder = ?, name = ? WHERE id = ?"
        self._db.execute(query, (*self._place(path), file))
        self.rename_documents(self.lookup.documents_of(file))

    def mark_unread(self, file: int) -> None:
        """It keeps its documents until it has been read again, from the start."""
        self.begin()
        query = "UPDATE files SET state = ?, resume = NULL WHERE id = ?"
        self._db.execute(query, (FileState.PARTIAL, file))

    def remove_file(self, file: int) -> None:
        self._vacate(file)
        self.remove_documents(file)
        self._db.execute("DELETE FROM files WHERE id = ?", (file,))

    def add_documents(
        self, documents: Sequence[tuple[int, DocumentRow, list[ChunkRow]]], segment: NewSegment
    ) -> None:
        """Takes each document's file id, row and text, in the order of the segment's slots."""
        self.begin(changes=True)
        ids = self.segments.free_ids(len(documents))
        numbered = list(zip(ids, documents, strict=True))
        self._db.executemany(
            f"INSERT INTO documents VALUES (?, ?{', ?' * len(DocumentRow._fields)})",
            ((document, file, *row) for document, (file, row, _) in numbered),
        )
        insert_chunks(self._db, [(document, chunks) for document, (_, _, chunks) in numbered])
        segment.columns["id"] = ids
        self.segments.add(segment)
        self._unnamed.update(ids)

    def remove_documents(self, file: int) -> None:
        if documents := self.lookup.documents_of(file):
            self.begin(changes=True)
            self._db.execute("DELETE FROM documents WHERE file = ?", (file,))
            delete_chunks(self._db, documents)
            for family in Family:
                self.segments.delete(family, documents)
            self._unnamed.difference_update(documents)

    def rename_documents(self, documents: list[int]) -> None:
        """Their path, date or size has changed, so they go into a new names segment."""
        self.begin(changes=True)
        self.segments.delete(Family.NAMES, documents)
        self._unnamed.update(documents)

    def take_unnamed(self, limit: int) -> list[Placement]:
        """Documents that are in no names segment. Each must be put in one before the commit."""
        ids = [self._unnamed.pop() for _ in range(min(limit, len(self._unnamed)))]
        return list(self.lookup.placements(ids).values()) if ids else []

    def start_merge(self, sources: list[SegmentInfo]) -> Merge:
        self.begin()
        return Merge(self._db, self.segments, sources)

    def state(self, key: str, default: Any = None) -> Any:
        return schema.get_state(self._db, key, default)

    def set_state(self, key: str, value: object) -> None:
        """Stores a JSON value. An unchanged one writes nothing."""
        if self.state(key) != value:
            self.begin()
            schema.set_state(self._db, key, value)

    def report(self, progress: Progress, offline: Iterable[str]) -> None:
        self.set_state("progress", asdict(progress) | {"warnings": list(progress.warnings)})
        self.set_state("offline", sorted(offline))

    def commit(self) -> None:
        if not self._db.in_transaction:
            return
        assert not self._unnamed
        if self._vacated:
            self._db.executemany(
                """DELETE FROM folders
                   WHERE id = :id AND NOT EXISTS (SELECT 1 FROM files WHERE folder = :id)""",
                ({"id": folder} for folder in self._vacated),
            )
            self._vacated.clear()
        if self._changed:
            schema.set_state(self._db, "generation", self.state("generation") + 1)
        self._db.execute("COMMIT")
        self._folders.clear()
        self._changed = False

    def shrink(self) -> bool:
        """Truncates some free pages, if there are many. Call it after a commit."""
        free, total = (self._pragma(name)[0] for name in ("freelist_count", "page_count"))
        if free <= max(_SPARE_PAGES, _SPARE_SHARE * total):
            if journal_size(self._path) > _SPARE_JOURNAL:
                self.checkpoint()
            return False
        self._db.executescript(f"PRAGMA incremental_vacuum({_SHRINK_STEP})")
        return True

    def checkpoint(self) -> bool:
        """Empties the write-ahead log. False if a reader is still using it."""
        timeout = self._pragma("busy_timeout")[0]
        self._pragma("busy_timeout = 100")
        try:
            return not self._pragma("wal_checkpoint(TRUNCATE)")[0]
        finally:
            self._pragma(f"busy_timeout = {timeout}")

    def check(self) -> Iterator[bool]:
        return checking.check(self._db)

    def scrub(self) -> None:
        """Rewrites the file, so that no deleted text stays in free pages. Checkpoint afterwards."""
        delete_set_aside(self._path)
        self._db.execute("VACUUM")

    def _pragma(self, text: str) -> tuple[int, ...]:
        row: tuple[int, ...] = self._db.execute(f"PRAGMA {text}").fetchone()
        return row

    def begin(self, changes: bool = False) -> None:
        """Opens a transaction if none is open. With `changes`, its commit starts a generation."""
        if not self._db.in_transaction:
            self._db.execute("BEGIN IMMEDIATE")
        self._changed |= changes

    def _vacate(self, file: int) -> None:
        self.begin(changes=True)
        self._vacated.update(*self._db.execute("SELECT folder FROM files WHERE id = ?", (file,)))

    def _place(self, path: str) -> tuple[int, bytes]:
        folder, name = os.path.split(path)
        if folder not in self._folders:
            query = """INSERT INTO folders (path) VALUES (?)
                       ON CONFLICT (path) DO UPDATE SET path = path RETURNING id"""
            self._folders[folder] = self._db.execute(query, (folder_key(folder),)).fetchall()[0][0]
        return self._folders[folder], os.fsencode(name)
