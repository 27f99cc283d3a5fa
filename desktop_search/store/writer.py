"""The one writer's connection. Nothing that it does is seen until `commit`."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Any

from desktop_search.common.process import start_module
from desktop_search.store import checking, health, schema, wiping
from desktop_search.store.compression import checksum
from desktop_search.store.embeddings import EmbeddingWriter
from desktop_search.store.errors import decoding
from desktop_search.store.lookup import Lookup, folder_key, insert_documents
from desktop_search.store.records import (
    Columns,
    DocumentRow,
    Family,
    FileRecord,
    FileState,
    NewSegment,
    Placement,
)
from desktop_search.store.segments import SegmentInfo, Segments, read_columns
from desktop_search.store.status import Progress
from desktop_search.store.texts import ChunkRow, delete_chunks, insert_chunks, read_text

_SPARE_SHARE = 0.05  # of the file's pages may be free before it is shrunk
_SPARE_PAGES = 64
_SPARE_JOURNAL = 1_000_000  # bytes
_SHRINK_STEP = 4096  # pages

NewDocument = tuple[int, DocumentRow, list[ChunkRow]]
"""Its file's id, its row and its text."""
SCRUB = "scrub"


class Scrub(StrEnum):
    """What is left to do to erase deleted text. It is stored, so it survives a restart."""

    ERASE = "erase"
    ERASE_AND_VACUUM = "merge"
    CHECKPOINT = "checkpoint"


class Writer:
    """Wrap its calls in `store_errors`. After an error, close it and open another."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = schema.open_for_writing(path)
        try:
            with decoding("its state"):
                self.segments = Segments(self._db)
                int(self.state("generation"))
            self.embeddings = EmbeddingWriter(self._db, self.begin)
        except BaseException:
            self._db.close()
            raise
        self.lookup = Lookup(self._db)
        self._folders: dict[str, int] = {}
        self._vacated: set[int] = set()
        self._unnamed: set[int] = set()
        self._changed = False
        self._staged: dict[int, list[tuple[SegmentInfo, Columns]]] = {}
        self._has_deleted = False
        """Set when a text, a name or a path is deleted, whose bytes must then be erased."""

    def drop_unfinished(self) -> None:
        """Deletes the output of an interrupted merge, and staged documents."""
        staged = self._db.execute("SELECT DISTINCT -file FROM documents WHERE file < 0")
        for (file,) in staged.fetchall():
            self.discard_staged(file)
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

    def put_file(self, file: FileRecord) -> int:
        """Adds a file or updates it, leaving its documents alone. Returns its id."""
        self.begin(changes=True)
        values = *file.stamp, int(file.state), file.resume, file.ctime_ns, file.content_crc
        row = self._db.execute(
            """INSERT INTO files (folder, name, checksum, size, mtime_ns, inode, state, resume,
                                  ctime_ns, content_crc, revision)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (folder, name) DO UPDATE SET size = excluded.size,
                   mtime_ns = excluded.mtime_ns, inode = excluded.inode, state = excluded.state,
                   resume = excluded.resume, ctime_ns = excluded.ctime_ns,
                   content_crc = excluded.content_crc, revision = excluded.revision
               RETURNING id""",
            (*self._place(file.path), *values, file.revision),
        )
        return int(row.fetchall()[0][0])

    def update_files(self, files: Iterable[int], **columns: object) -> None:
        """For columns that no search reads, such as `revision`."""
        self.begin()
        query = f"UPDATE files SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?"
        self._db.executemany(query, ((*columns.values(), file) for file in files))

    def move_file(self, file: int, path: str) -> None:
        """Nothing may be indexed at `path`."""
        self._vacate(file)
        query = "UPDATE files SET folder = ?, name = ?, checksum = ? WHERE id = ?"
        self._db.execute(query, (*self._place(path), file))
        self.rename_documents(self.lookup.documents_of(file))

    def mark_unread(self, file: int) -> None:
        """It keeps its documents until it has been read again, from the start."""
        self.update_files([file], state=FileState.PARTIAL, resume=None)

    def mark_for_ocr(self, files: Iterable[int]) -> None:
        self.begin()
        query = "UPDATE files SET state = ? WHERE state = ? AND id = ?"
        self._db.executemany(query, ((FileState.NEEDS_OCR, FileState.DONE, file) for file in files))

    def remove_file(self, file: int) -> None:
        self._vacate(file)
        self.discard_staged(file)
        self.remove(self.lookup.documents_of(file))
        self._db.execute("DELETE FROM files WHERE id = ?", (file,))

    def add_documents(self, documents: Sequence[NewDocument], segment: NewSegment) -> None:
        """Takes the documents in the order of the segment's slots."""
        self._unnamed.update(self._insert(documents, segment))
        self.segments.add(segment)

    def replace_documents(
        self, ids: list[int], documents: Sequence[NewDocument], segment: NewSegment
    ) -> None:
        """Moves documents to a new segment. They keep their ids."""
        delete_chunks(self._db, ids)
        self._insert(documents, segment, ids)
        self.segments.delete(Family.TEXT, ids)
        self._has_deleted = True
        self.segments.add(segment)

    def stage_documents(self, documents: Sequence[NewDocument], segment: NewSegment) -> None:
        """Stores documents of one file where no reader sees them: under the negative file id."""
        self._insert([(-file, row, chunks) for file, row, chunks in documents], segment)
        info = self.segments.write(segment)
        self.segments.assign(Family.TEXT, segment.columns["id"], info.id)
        self._staged.setdefault(documents[0][0], []).append((info, segment.columns))

    def has_staged(self, file: int) -> bool:
        return file in self._staged

    def publish_staged(self, file: int) -> None:
        self.begin(changes=True)
        self._db.execute("UPDATE documents SET file = -file WHERE file = ?", (-file,))
        for info, columns in self._staged.pop(file):
            self.segments.publish(info, columns)
            self._unnamed.update(columns["id"].tolist())

    def discard_staged(self, file: int) -> None:
        for info, columns in self._staged.pop(file, ()):
            self.begin()
            self.segments.assign(Family.TEXT, columns["id"], 0)
            self.segments.drop(info.id)
        self.remove(self.lookup.documents_of(-file))

    def remove(self, documents: list[int], erase: bool = True) -> None:
        """Without `erase`, their bytes stay until something else is erased."""
        if not documents:
            return
        self.begin(changes=True)
        self._db.executemany("DELETE FROM documents WHERE id = ?", zip(documents))
        delete_chunks(self._db, documents)
        self.embeddings.remove(documents)
        for family in Family:
            self.segments.delete(family, documents)
        self._unnamed.difference_update(documents)
        self._has_deleted |= erase

    def text_of(self, document: int) -> str:
        return read_text(self._db, document, 0)

    def stored_documents(
        self, segment: int, max_words: int, max_documents: int
    ) -> dict[int, tuple[int, DocumentRow, str]]:
        """The first live documents of a text segment, by id: each one's file id, row and text."""
        columns, documents = read_columns(self._db, segment), {}
        columns = columns[self.segments.live(segment, columns)][:max_documents]
        for document, words in columns[["id", "length"]].tolist():
            row, file = self.lookup.document(document), self.lookup.file_of(document)
            documents[document] = file or 0, row, read_text(self._db, document, words)
            if (max_words := max_words - words) <= 0:
                break
        return documents

    def rename_documents(self, documents: list[int]) -> None:
        """Their path, date or size has changed, so they go into a new names segment."""
        self.begin(changes=True)
        self.segments.delete(Family.NAMES, documents)
        self._unnamed.update(documents)

    @property
    def has_unnamed(self) -> bool:
        return bool(self._unnamed)

    def take_unnamed(self, limit: int) -> list[Placement]:
        """Documents that are in no names segment. Each must be put in one before the commit."""
        ids = [self._unnamed.pop() for _ in range(min(limit, len(self._unnamed)))]
        self.embeddings.enqueue(ids)  # a first passage holds the folder and the name
        return list(self.lookup.placements(ids).values()) if ids else []

    def state(self, key: str, default: Any = None) -> Any:
        return schema.get_state(self._db, key, default)

    def set_state(self, key: str, value: object) -> None:
        """Stores a JSON value. An unchanged one writes nothing."""
        if self.state(key) != value:
            self.begin()
            schema.set_state(self._db, key, value)

    def report(self, progress: Progress, offline: Iterable[str]) -> None:
        as_json = {"paused": progress.paused and progress.paused.name}
        self.set_state("progress", asdict(progress) | as_json | {"warnings": [*progress.warnings]})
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
        if self._has_deleted and self.state(SCRUB) != Scrub.ERASE_AND_VACUUM:
            self.set_state(SCRUB, Scrub.ERASE)
        if self._changed:
            schema.set_state(self._db, "generation", self.state("generation") + 1)
        self._db.execute("COMMIT")
        self._folders.clear()
        self._changed = self._has_deleted = False

    def shrink(self) -> bool:
        """Truncates some free pages, if there are many. Call it after a commit."""
        free, total = (self._pragma(name)[0] for name in ("freelist_count", "page_count"))
        if free <= max(_SPARE_PAGES, _SPARE_SHARE * total):
            if health.journal_size(self.path) > _SPARE_JOURNAL:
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

    def repair(self, damage: checking.Damage) -> None:
        """Has damaged documents read again, and damaged segments built from the stored text."""
        self.begin(changes=True)
        for file in filter(None, map(self.lookup.file_of, damage.documents)):
            self.mark_unread(file)
        self.remove(damage.documents)
        self.embeddings.repair(damage.vectors)
        for segment in damage.segments:
            self.segments.mark_damaged(segment)

    def request_scrub(self) -> None:
        """Has removed documents erased without the usual wait, and the file rewritten."""
        self.set_state(SCRUB, Scrub.ERASE_AND_VACUUM)

    def vacuum(self) -> None:
        """Rewrites the whole file. Checkpoint afterwards."""
        self._db.execute("VACUUM")

    def wipe(self) -> bool:
        """Clears stray copies of deleted rows out of the file. Call it after a checkpoint."""
        self.release_memory()  # a cached page would bring its copies back
        with start_module(wiping.__name__, self.path, output=subprocess.DEVNULL) as process:
            return process.wait() == 0

    def _pragma(self, text: str) -> tuple[int, ...]:
        row: tuple[int, ...] = self._db.execute(f"PRAGMA {text}").fetchone()
        return row

    def begin(self, changes: bool = False) -> None:
        """Opens a transaction if none is open. With `changes`, its commit starts a generation."""
        if not self._db.in_transaction:
            self._db.execute("BEGIN IMMEDIATE")
        self._changed |= changes

    def _insert(
        self, documents: Sequence[NewDocument], segment: NewSegment, ids: list[int] | None = None
    ) -> list[int]:
        self.begin(changes=True)
        segment.columns["id"] = ids = ids or self.segments.free_ids(len(documents))
        numbered = list(zip(ids, documents, strict=True))
        insert_documents(self._db, ((each, file, row) for each, (file, row, _) in numbered))
        insert_chunks(self._db, [(each, chunks) for each, (_, _, chunks) in numbered])
        return ids

    def _vacate(self, file: int) -> None:
        self.begin(changes=True)
        self._has_deleted = True
        self._vacated.update(*self._db.execute("SELECT folder FROM files WHERE id = ?", (file,)))

    def _place(self, path: str) -> tuple[int, bytes, int]:
        """The id of the path's folder, its name, and their checksum."""
        folder, name = os.path.split(path)
        key, encoded = folder_key(folder), os.fsencode(name)
        if folder not in self._folders:
            query = """INSERT INTO folders (path) VALUES (?)
                       ON CONFLICT (path) DO UPDATE SET path = path RETURNING id"""
            self._folders[folder] = self._db.execute(query, (key,)).fetchall()[0][0]
        return self._folders[folder], encoded, checksum(key, encoded)
