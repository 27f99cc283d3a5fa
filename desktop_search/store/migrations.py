"""The SQL that takes an index from each format to the next.

It is literal, and frozen once released, so that no later change to `schema` alters what it does.
A change to the tables goes both here and in `schema`: opening an index compares the two.
"""

import numpy as np

from desktop_search.store.compression import compress, decompress
from desktop_search.store.errors import DamagedIndexError

_TO_FORMAT_2 = """
ALTER TABLE files ADD COLUMN ctime_ns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN content_crc INTEGER;
ALTER TABLE files ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN checksum INTEGER;
ALTER TABLE documents ADD COLUMN labels TEXT;
ALTER TABLE documents ADD COLUMN has_attachments INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN checksum INTEGER;
ALTER TABLE chunks ADD COLUMN checksum INTEGER;
ALTER TABLE segments ADD COLUMN analysis INTEGER NOT NULL DEFAULT 1;
ALTER TABLE segments ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;
ALTER TABLE segments ADD COLUMN checksum INTEGER;
CREATE INDEX segments_ready ON segments (ready, id, family, analysis, erased, checksum);
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL, number INTEGER NOT NULL,
    digest INTEGER NOT NULL, record BLOB NOT NULL, checksum INTEGER NOT NULL,
    UNIQUE (document, number));
CREATE INDEX vectors_by_digest ON vectors (digest);
CREATE TABLE unembedded (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE,
    number INTEGER NOT NULL, date REAL NOT NULL, blocks INTEGER NOT NULL);
CREATE INDEX unembedded_in_order ON unembedded (number, date DESC);
UPDATE files SET checksum = checksum((SELECT path FROM folders WHERE id = folder), name);
-- Format 1 left deleted text in free pages, so the file is rewritten.
INSERT OR REPLACE INTO state VALUES ('scrub', '"merge"')
"""

_TO_FORMAT_3 = """
ALTER TABLE documents ADD COLUMN cc TEXT;
ALTER TABLE documents ADD COLUMN bcc TEXT;
ALTER TABLE documents ADD COLUMN is_bulk INTEGER;
ALTER TABLE documents ADD COLUMN message_id TEXT;
ALTER TABLE documents ADD COLUMN thread TEXT;
ALTER TABLE documents ADD COLUMN stretches BLOB;
ALTER TABLE documents ADD COLUMN boxes BLOB;
UPDATE segments SET columns = widened(columns, 20, 58) WHERE family = 'text' AND columns NOT NULL;
CREATE TABLE stem_rows (
    key INTEGER NOT NULL UNIQUE, name TEXT NOT NULL, words TEXT NOT NULL, data BLOB NOT NULL,
    checksum INTEGER NOT NULL);
ALTER TABLE unembedded ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
DROP INDEX unembedded_in_order;
CREATE INDEX unembedded_in_order ON unembedded (turn, date DESC);
-- Earlier formats kept edited-out words and stray copies of deleted rows. Have them erased.
DELETE FROM state WHERE key = 'removed' OR (key = 'scrub' AND value != '"merge"');
INSERT OR IGNORE INTO state VALUES ('scrub', '"erase"')
"""

MIGRATIONS = {1: _TO_FORMAT_2, 2: _TO_FORMAT_3}
"""MIGRATIONS[n] takes format n to n + 1. Semicolons separate its statements, so a comment has none.

A search may be the first to open an old index, and waits for these. Leave slow work to the indexer.
"""


def widened(columns: bytes, old_size: int, new_size: int) -> bytes:
    """A segment's columns, with zeros after each document's bytes. Damage is left for repair."""
    try:
        rows = np.frombuffer(decompress(columns), np.uint8).reshape(-1, old_size)
    except DamagedIndexError:
        return columns
    return compress(np.pad(rows, ((0, 0), (0, new_size - old_size))).tobytes())
