"""A reader's connection, which follows the index through commits and rebuilds."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from desktop_search.common.system.current import system
from desktop_search.store import health, schema
from desktop_search.store.errors import DamagedIndexError, decoding, store_errors
from desktop_search.store.segment_reader import SegmentKey, SegmentReader, ready_segments
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.status import IndexState, PauseReason, Progress

_NOTE_SECONDS = 0.25


class Reader:
    """Holds no transaction between calls, so it never keeps the write-ahead log from emptying."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None
        self._file: tuple[int, int] | None = None
        """The device and inode that are open. None while there is no index file."""
        self._segments: dict[SegmentKey, SegmentReader] = {}
        self._snapshot: Snapshot | None = None
        self._stored: tuple[int, IndexState, dict[str, str]] | None = None
        """SQLite's count of commits, with the state and the vaults that were stored then."""
        self._lock = threading.RLock()
        self._closed = threading.Event()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if self._db:
                self._db.close()
            self._db = self._file = self._snapshot = self._stored = None
            self._segments = {}

    def _make_way(self) -> None:
        """Closes the index if the indexer is waiting to replace it. The next call opens it."""
        if system.locks_open_files and health.has(self._path, health.Note.REPLACING):
            self.close()

    def _make_way_when_idle(self, closed: threading.Event) -> None:
        while not closed.wait(_NOTE_SECONDS):
            self._make_way()

    def index_state(self) -> IndexState:
        with self._transaction() as db:
            return self._index_state(db)

    @contextmanager
    def snapshot(self) -> Iterator[tuple[Snapshot, IndexState]]:
        """The newest commit. It is the same object for as long as no document changes."""
        with self._transaction() as db:
            state = self._index_state(db)
            if self._snapshot is None or self._snapshot.generation != state.generation:
                with decoding("a segment"):
                    self._segments = {
                        key: self._segments.get(key) or SegmentReader(db, key)
                        for key in ready_segments(db)
                    }
                    segments = list(self._segments.values())
                    self._snapshot = Snapshot(db, state.generation, segments, self._snapshot)
            yield self._snapshot, state

    def _index_state(self, db: sqlite3.Connection) -> IndexState:
        commits = db.execute("PRAGMA data_version").fetchone()[0]
        if self._stored is None or self._stored[0] != commits:
            schema.supported_version(db)
            self._stored = commits, _stored_state(db), schema.get_state(db, "vaults", {})
        _, state, vaults = self._stored
        if health.has(self._path, health.Note.FULL):
            state = replace(state, progress=replace(state.progress, paused=PauseReason.DISK_FULL))
        # A vault may have been locked since an indexer last ran.
        locked = frozenset(Path(root) for root, at in vaults.items() if not os.path.ismount(at))
        return replace(state, offline=state.offline | locked, locked=locked) if locked else state

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, store_errors():
                db = self._connection()
                db.execute("BEGIN")
                try:
                    yield db
                finally:
                    db.rollback()
                    self._make_way()
        except DamagedIndexError:
            health.leave(self._path, health.Note.DOUBTED)
            raise

    def _connection(self) -> sqlite3.Connection:
        file = None
        with suppress(FileNotFoundError):
            status = self._path.stat()
            file = status.st_dev, status.st_ino
        if self._db is None or file != self._file:
            self.close()
            db = schema.open_for_reading(self._path)
            if db and not isinstance(db, schema.StillConnection):
                self._file = file
            if db and system.locks_open_files:
                self._closed = closed = threading.Event()
                threading.Thread(
                    target=self._make_way_when_idle, args=[closed], daemon=True
                ).start()
            self._db = db or schema.open_empty()
        return self._db


@decoding("its state")
def _stored_state(db: sqlite3.Connection) -> IndexState:
    progress = schema.get_state(db, "progress", {})
    progress["paused"] = PauseReason.__members__.get(progress.get("paused"))
    return IndexState(
        schema.get_state(db, "generation"),
        Progress(**progress | {"warnings": tuple(progress.get("warnings", ()))}),
        frozenset(map(Path, schema.get_state(db, "offline", ()))),
    )
