"""The tables, their version, and opening the file."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

from desktop_search.store import health
from desktop_search.store.compression import checksum
from desktop_search.store.errors import DamagedIndexError, NewerIndexError, StoreError, decoding
from desktop_search.store.migrations import MIGRATIONS, widened

VERSION = 3
MIN_SQLITE = (3, 35)  # for RETURNING

_BUSY_SECONDS = 30
_INDEXER_SECONDS = 5.0
_TABLES = """
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE folders (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, name BLOB NOT NULL,
    size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL, inode INTEGER NOT NULL,
    state INTEGER NOT NULL, resume TEXT,
    ctime_ns INTEGER NOT NULL DEFAULT 0, content_crc INTEGER,
    revision INTEGER NOT NULL DEFAULT 0, checksum INTEGER);
CREATE UNIQUE INDEX files_by_path ON files (folder, name);
CREATE INDEX files_by_inode ON files (inode);
CREATE INDEX files_unfinished ON files (state) WHERE state != 0;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL, member TEXT, name TEXT, kind TEXT NOT NULL,
    title TEXT, author TEXT, recipients TEXT, date REAL, size INTEGER, reason TEXT, message TEXT,
    numbered_lines INTEGER NOT NULL, locations BLOB,
    labels TEXT, has_attachments INTEGER NOT NULL DEFAULT 0, checksum INTEGER,
    cc TEXT, bcc TEXT, is_bulk INTEGER, message_id TEXT, thread TEXT, stretches BLOB,
    boxes BLOB);
CREATE INDEX documents_by_file ON documents (file, member);
CREATE INDEX documents_unread ON documents (reason) WHERE reason != 'unsupported';
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, offset INTEGER NOT NULL, line INTEGER NOT NULL,
    landmarks BLOB NOT NULL, text BLOB NOT NULL, checksum INTEGER);
CREATE TABLE segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, ready INTEGER NOT NULL,
    weight INTEGER NOT NULL, languages TEXT, columns BLOB, lexicon BLOB,
    analysis INTEGER NOT NULL DEFAULT 1, erased INTEGER NOT NULL DEFAULT 0, checksum INTEGER);
CREATE INDEX segments_ready ON segments (ready, id, family, analysis, erased, checksum);
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, segment INTEGER NOT NULL, first_key BLOB NOT NULL,
    keys BLOB NOT NULL, postings BLOB NOT NULL, positions BLOB NOT NULL);
CREATE INDEX blocks_by_key ON blocks (segment, first_key);
CREATE TABLE stem_rows (
    key INTEGER NOT NULL UNIQUE, name TEXT NOT NULL, words TEXT NOT NULL, data BLOB NOT NULL,
    checksum INTEGER NOT NULL);
CREATE TABLE deleted (
    segment INTEGER, document INTEGER, PRIMARY KEY (segment, document)) WITHOUT ROWID;
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL, number INTEGER NOT NULL,
    digest INTEGER NOT NULL, record BLOB NOT NULL, checksum INTEGER NOT NULL,
    UNIQUE (document, number));
CREATE INDEX vectors_by_digest ON vectors (digest);
CREATE TABLE unembedded (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE,
    number INTEGER NOT NULL, date REAL NOT NULL, blocks INTEGER NOT NULL,
    turn INTEGER NOT NULL DEFAULT 0);
CREATE INDEX unembedded_in_order ON unembedded (turn, date DESC)
"""


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Creates or upgrades the index. The caller holds the indexer's lock."""
    _require_sqlite()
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
        db.execute("PRAGMA wal_autocheckpoint = 8000")
        db.execute("PRAGMA journal_size_limit = 33554432")
        db.execute("PRAGMA cache_size = -16000")
        if version < VERSION:
            _upgrade(db)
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
    """None while there is no index yet. An index of an earlier format is migrated first."""
    _require_sqlite()
    if not path.exists():
        return None
    try:
        return _for_reading(path, _connect(path))
    except sqlite3.OperationalError as error:
        # Even a reader makes a small file beside the index. On a full disk, do without it.
        if error.sqlite_errorcode != sqlite3.SQLITE_IOERR_SHMSIZE or health.journal_size(path):
            raise
        return _for_reading(path, _connect(path, "immutable=1", StillConnection))


def _for_reading(path: Path, db: sqlite3.Connection) -> sqlite3.Connection | None:
    try:
        if 0 < (version := _version(db)) < VERSION:
            _upgrade_as_reader(path, db)
        db.execute("PRAGMA query_only = ON")
    except BaseException:
        db.close()
        raise
    if version:
        return db
    db.close()
    return None


def _upgrade_as_reader(path: Path, db: sqlite3.Connection) -> None:
    """An indexer of this release migrates as it starts. An earlier one would write on as before."""
    deadline = time.monotonic() + _INDEXER_SECONDS
    while health.has_indexer(path):
        if supported_version(db) == VERSION:
            return
        if time.monotonic() > deadline:
            raise StoreError(
                "The index must be upgraded, but another Desktop Search is using it. If that is "
                "an earlier version, quit it. Then try again."
            )
    _upgrade(db)


def open_empty() -> sqlite3.Connection:
    """An empty index in memory, for use until the file exists."""
    _require_sqlite()
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    _upgrade(db)
    return db


def get_state(db: sqlite3.Connection, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    with decoding("its state"):
        return json.loads(row[0]) if row else default


def set_state(db: sqlite3.Connection, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))


def _require_sqlite() -> None:
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise StoreError(
            f"Desktop Search needs SQLite {'.'.join(map(str, MIN_SQLITE))} or later, and this "
            f"Python has {sqlite3.sqlite_version}. Use a newer Python."
        )


def _connect(
    path: Path, access: str = "mode=rw", kind: type[sqlite3.Connection] = sqlite3.Connection
) -> sqlite3.Connection:
    db = sqlite3.connect(
        # `as_uri` would make a host of a Windows share's server, which SQLite refuses.
        f"file:{quote(bytes(path.absolute()), safe='')}?{access}",
        factory=kind,
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    db.execute("PRAGMA secure_delete = ON")
    return db


def supported_version(db: sqlite3.Connection) -> int:
    """The index's format. Raises if a later release has migrated it."""
    if (version := int(db.execute("PRAGMA user_version").fetchone()[0])) > VERSION:
        raise NewerIndexError(
            f"The index was written by a newer version of Desktop Search (format {version}; this "
            f"one reads {VERSION}). It was left as it is. Upgrade Desktop Search to use it."
        )
    if version < 0:
        raise DamagedIndexError("its format has no valid number")
    return version


def _version(db: sqlite3.Connection) -> int:
    version = supported_version(db)
    try:
        db.execute("SELECT 1 FROM sqlite_schema").fetchall()
    except UnicodeDecodeError as error:  # SQLite's error message quotes the damaged bytes
        raise DamagedIndexError("its list of tables cannot be read") from error
    return version


def _columns(db: sqlite3.Connection) -> dict[tuple[str, str], tuple[str, int, str | None]]:
    """By table and name: each column's type, whether it is NOT NULL, and its default."""
    query = """SELECT t.name, c.name, c.type, c."notnull", c.dflt_value
               FROM sqlite_schema t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid"""
    return {row[:2]: row[2:] for row in db.execute(query)}


def _upgrade(db: sqlite3.Connection) -> None:
    """Creates or migrates the tables in one transaction, unless another process got there first."""
    db.create_function("checksum", 2, checksum)
    db.create_function("widened", 3, widened)
    db.execute("BEGIN IMMEDIATE")
    version = supported_version(db)
    for script in [MIGRATIONS[n] for n in range(version, VERSION)] if version else [_TABLES]:
        for statement in script.split(";"):  # `executescript` would commit first
            db.execute(statement)
    if not version:
        # Generations start at a random number, so that a rebuilt index never repeats an old one.
        identity = db.execute("SELECT abs(random() >> 12)").fetchone()[0]
        set_state(db, "identity", identity)
        set_state(db, "generation", identity)
    db.execute(f"PRAGMA user_version = {VERSION}")
    db.execute("COMMIT")
