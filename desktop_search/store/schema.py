"""The tables, their version, and opening the file."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

from desktop_search.store import health
from desktop_search.store.compression import checksum
from desktop_search.store.errors import DamagedIndexError, NewerIndexError, StoreError, decoding

VERSION = 2
MIN_SQLITE = (3, 35)  # for RETURNING

_Column = tuple[str, str, str | None]

_BUSY_SECONDS = 30
# Format 2 added tables, indexes and last columns with defaults, which `_to_format_2` finds itself.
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
    labels TEXT, has_attachments INTEGER NOT NULL DEFAULT 0, checksum INTEGER);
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
CREATE TABLE deleted (
    segment INTEGER, document INTEGER, PRIMARY KEY (segment, document)) WITHOUT ROWID;
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL, number INTEGER NOT NULL,
    digest INTEGER NOT NULL, record BLOB NOT NULL, checksum INTEGER NOT NULL,
    UNIQUE (document, number));
CREATE INDEX vectors_by_digest ON vectors (digest);
CREATE TABLE unembedded (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE,
    number INTEGER NOT NULL, date REAL NOT NULL, blocks INTEGER NOT NULL);
CREATE INDEX unembedded_in_order ON unembedded (number, date DESC)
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
        db.execute("PRAGMA secure_delete = ON")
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


def open_for_reading(path: Path) -> tuple[sqlite3.Connection | None, int]:
    """The connection, or None while there is no index yet, and the format that it reads."""
    _require_sqlite()
    if not path.exists():
        return None, VERSION
    try:
        return _for_reading(_connect(path))
    except sqlite3.OperationalError as error:
        # Even a reader makes a small file beside the index. On a full disk, do without it.
        if error.sqlite_errorcode != sqlite3.SQLITE_IOERR_SHMSIZE or health.journal_size(path):
            raise
        return _for_reading(_connect(path, "immutable=1", StillConnection))


def _for_reading(db: sqlite3.Connection) -> tuple[sqlite3.Connection | None, int]:
    try:
        if (version := _version(db)) == 1:
            _show_as_format_2(db)
        db.execute("PRAGMA query_only = ON")
    except BaseException:
        db.close()
        raise
    if version:
        return db, version
    db.close()
    return None, VERSION


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def open_empty() -> sqlite3.Connection:
    """An empty index in memory, for use until the file exists."""
    _require_sqlite()
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    _upgrade(db, 0)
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
    return sqlite3.connect(
        # `as_uri` would make a host of a Windows share's server, which SQLite refuses.
        f"file:{quote(bytes(path.absolute()), safe='')}?{access}",
        factory=kind,
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def _version(db: sqlite3.Connection) -> int:
    if (version := version_of(db)) > VERSION:
        raise NewerIndexError(
            f"The index was written by a newer version of Desktop Search (format {version}; this "
            f"one reads {VERSION}). It was left as it is. Upgrade Desktop Search to use it."
        )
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


def _missing(db: sqlite3.Connection) -> tuple[dict[str, list[_Column]], list[str]]:
    """What today's format has and `db` lacks.

    By table, the columns with their types and defaults; and the SQL for tables and indexes.
    """
    columns, present = defaultdict(list), _columns(db)
    names = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
    with closing(open_empty()) as model:
        for (table, name), (kind, required, default) in _columns(model).items():
            if table in names and (table, name) not in present:
                columns[table].append((name, kind + " NOT NULL" * required, default))
        objects = model.execute("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL")
        return columns, [sql for name, sql in objects if name not in names]


def _show_as_format_2(db: sqlite3.Connection) -> None:
    """Temporary views and tables hide the real ones, for this connection only."""
    db.execute("PRAGMA temp_store = MEMORY")
    columns, statements = _missing(db)
    for table, added in columns.items():
        defaults = ", ".join(f"{default or 'NULL'} AS {name}" for name, _, default in added)
        db.execute(f"CREATE TEMP VIEW {table} AS SELECT *, {defaults} FROM main.{table}")
    for statement in statements:
        if statement.startswith("CREATE TABLE"):
            db.execute(statement.replace("TABLE", "TEMP TABLE", 1))


def _to_format_2(db: sqlite3.Connection) -> None:
    columns, statements = _missing(db)
    for table, added in columns.items():
        for name, kind, default in added:
            clause = f"DEFAULT {default}" if default else ""
            db.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind} {clause}")
    for statement in statements:
        db.execute(statement)
    db.create_function("checksum", 2, checksum)
    db.execute(
        "UPDATE files SET checksum = checksum((SELECT path FROM folders WHERE id = folder), name)"
    )
    set_state(db, "scrub", "merge")  # format 1 left deleted text in free pages


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _to_format_2}
"""MIGRATIONS[n] takes an index from version n to n + 1, inside the writer's transaction."""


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
