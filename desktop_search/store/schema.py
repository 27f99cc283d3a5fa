"""The tables, their version, and opening the file."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from desktop_search.store import health
from desktop_search.store.errors import DamagedIndexError, NewerIndexError, StoreError

VERSION = 1
# MIGRATIONS[n] takes an index from version n to n + 1, inside the writer's transaction.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {}

_BUSY_SECONDS = 30
_TABLES = """
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE folders (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, name BLOB NOT NULL,
    size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL, inode INTEGER NOT NULL,
    state INTEGER NOT NULL, resume TEXT);
CREATE UNIQUE INDEX files_by_path ON files (folder, name);
CREATE INDEX files_by_inode ON files (inode);
CREATE INDEX files_unfinished ON files (state) WHERE state != 0;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL, member TEXT, name TEXT, kind TEXT NOT NULL,
    title TEXT, author TEXT, recipients TEXT, date REAL, size INTEGER, reason TEXT, message TEXT,
    numbered_lines INTEGER NOT NULL, locations BLOB);
CREATE INDEX documents_by_file ON documents (file, member);
CREATE INDEX documents_unread ON documents (reason) WHERE reason != 'unsupported';
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, offset INTEGER NOT NULL, line INTEGER NOT NULL,
    landmarks BLOB NOT NULL, text BLOB NOT NULL);
CREATE TABLE segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, ready INTEGER NOT NULL,
    weight INTEGER NOT NULL, languages TEXT, columns BLOB, lexicon BLOB);
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, segment INTEGER NOT NULL, first_key BLOB NOT NULL,
    keys BLOB NOT NULL, postings BLOB NOT NULL, positions BLOB NOT NULL);
CREATE INDEX blocks_by_key ON blocks (segment, first_key);
CREATE TABLE deleted (
    segment INTEGER, document INTEGER, PRIMARY KEY (segment, document)) WITHOUT ROWID
"""


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Creates or upgrades the index. The caller holds the indexer's lock."""
    if not path.exists():
        health.delete_journals(path)
        path.touch(mode=0o600)
    db = _connect(path)
    try:
        version = _version(db)
        if version == 0:
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = OFF")  # `Writer.scrub` does it when it matters
        db.execute("PRAGMA wal_autocheckpoint = 8000")
        db.execute("PRAGMA journal_size_limit = 33554432")
        db.execute("PRAGMA cache_size = -16000")
        if version < VERSION:
            _upgrade(db, version)
        with closing(open_empty()) as model:
            if _columns(db) != _columns(model):
                raise DamagedIndexError("its tables are not as they should be")
    except BaseException:
        db.close()
        raise
    return db


class StillConnection(sqlite3.Connection):
    """Opened as immutable: it sees no later commit, so use it once."""


def open_for_reading(path: Path) -> sqlite3.Connection | None:
    """None while there is no index yet."""
    if not path.exists():
        return None
    try:
        return _for_reading(_connect(path))
    except sqlite3.OperationalError as error:
        # Even a reader makes a small file beside the index. On a full disk, do without it.
        if error.sqlite_errorcode != sqlite3.SQLITE_IOERR_SHMSIZE or health.journal_size(path):
            raise
        return _for_reading(_connect(path, "immutable=1", StillConnection))


def _for_reading(db: sqlite3.Connection) -> sqlite3.Connection | None:
    try:
        version = _version(db)
        db.execute("PRAGMA query_only = ON")
    except BaseException:
        db.close()
        raise
    if version == VERSION:
        return db
    db.close()
    if version:
        raise StoreError("The index needs an upgrade. Run `desktop-search index`.")
    return None


def open_empty() -> sqlite3.Connection:
    """An empty index in memory, for use until the file exists."""
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    _upgrade(db, 0)
    return db


def get_state(db: sqlite3.Connection, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    try:
        return json.loads(row[0]) if row else default
    except (ValueError, TypeError) as error:
        raise DamagedIndexError("its state cannot be read") from error


def set_state(db: sqlite3.Connection, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))


def _connect(
    path: Path, access: str = "mode=rw", kind: type[sqlite3.Connection] = sqlite3.Connection
) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?{access}",
        factory=kind,
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def _version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise NewerIndexError(
            f"The index was written by a newer version of Desktop Search (format {version}; this "
            f"one reads {VERSION}). It was left as it is. Upgrade Desktop Search to use it."
        )
    try:
        db.execute("SELECT 1 FROM sqlite_schema").fetchall()
    except UnicodeDecodeError as error:  # SQLite's error message quotes the damaged bytes
        raise DamagedIndexError("its list of tables cannot be read") from error
    return version


def _columns(db: sqlite3.Connection) -> set[tuple[object, ...]]:
    query = """SELECT t.name, c.name, c.type, c.pk FROM sqlite_schema t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"""
    return set(db.execute(query))


def _upgrade(db: sqlite3.Connection, version: int) -> None:
    db.execute("BEGIN IMMEDIATE")
    if version == 0:
        for statement in _TABLES.split(";"):
            db.execute(statement)
        # Generations start at a random number, so that a rebuilt index never repeats an old one.
        identity = db.execute("SELECT abs(random() >> 12)").fetchone()[0]
        set_state(db, "identity", identity)
        set_state(db, "generation", identity)
    else:
        for step in range(version, VERSION):
            MIGRATIONS[step](db)
    db.execute(f"PRAGMA user_version = {VERSION}")
    db.execute("COMMIT")
