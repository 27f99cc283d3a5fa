"""The writer's view of the segments: which exist, and which one holds each document."""

import sqlite3
from dataclasses import dataclass

import numpy as np

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store.blocks import insert_blocks
from desktop_search.store.compression import compress, decompress
from desktop_search.store.lookup import Lookup
from desktop_search.store.records import COLUMNS, Columns, Family, NewSegment, Placement


@dataclass(slots=True)
class SegmentInfo:
    id: int
    family: Family
    weight: int
    """Bytes of postings: what a merge costs."""
    languages: tuple[str, ...]
    documents: int
    deleted: int


def read_columns(db: sqlite3.Connection, segment: int) -> Columns:
    query = "SELECT family, columns FROM segments WHERE id = ?"
    family, blob = db.execute(query, (segment,)).fetchone()
    return np.frombuffer(decompress(blob), COLUMNS[family])


def read_lexicon(db: sqlite3.Connection, segment: int) -> bytes:
    query = "SELECT lexicon FROM segments WHERE id = ?"
    return decompress(db.execute(query, (segment,)).fetchone()[0])


def read_deleted(db: sqlite3.Connection, segment: int) -> Indices:
    query = "SELECT group_concat(document) FROM deleted WHERE segment = ?"
    return np.fromstring(db.execute(query, (segment,)).fetchone()[0] or "", np.int64, sep=",")


def rank_names(columns: Columns, placements: dict[int, Placement]) -> None:
    """Records the order by path and by name, so that ties are broken without reading paths."""
    slots = [
        (slot, placements[d]) for slot, d in enumerate(columns["id"].tolist()) if d in placements
    ]
    ranks = np.arange(len(slots))
    slots.sort(key=lambda entry: entry[1].path_order)
    columns["path_rank"][[slot for slot, _ in slots]] = ranks
    slots.sort(key=lambda entry: entry[1].name.casefold())
    columns["name_rank"][[slot for slot, _ in slots]] = ranks


class Segments:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.ready: dict[int, SegmentInfo] = {}
        # By document id: the segment in which it is live, or 0.
        self._owners = {family: np.zeros(0, np.int64) for family in Family}
        query = "SELECT id, family, weight, languages FROM segments WHERE ready"
        for segment, family, weight, languages in db.execute(query).fetchall():
            ids, deleted = read_columns(db, segment)["id"], read_deleted(db, segment)
            stemmed = tuple(languages.split())
            info = SegmentInfo(segment, Family(family), weight, stemmed, len(ids), len(deleted))
            self._register(info, ids.astype(np.int64), ~np.isin(ids, deleted))

    def free_ids(self, count: int) -> list[int]:
        """Ids are used again, so that arrays indexed by them stay as small as the index."""
        owners = self._owners[Family.TEXT]
        free: list[int] = np.flatnonzero(owners == 0)[:count].tolist()
        return free + list(range(len(owners), len(owners) + count - len(free)))

    def live(self, segment: int, columns: Columns) -> Mask:
        owners = self._owners[self.ready[segment].family]
        owned: Mask = owners[columns["id"]] == segment
        return owned

    def add(self, new: NewSegment) -> None:
        segment = self.reserve(new.family)
        insert_blocks(self._db, segment, new.blocks)
        self.publish(segment, new, np.ones(len(new.columns), np.bool_))

    def reserve(self, family: Family) -> int:
        """A segment that no reader sees until it is published."""
        query = "INSERT INTO segments (family, ready, weight) VALUES (?, 0, 0)"
        return self._db.execute(query, (family,)).lastrowid or 0

    def publish(self, segment: int, new: NewSegment, live: Mask) -> None:
        ids = new.columns["id"].astype(np.int64)
        if new.family is Family.NAMES:
            rank_names(new.columns, Lookup(self._db).placements(ids[live].tolist()))
        query = "SELECT total(length(keys) + length(postings) + length(positions)) FROM blocks"
        weight = int(self._db.execute(f"{query} WHERE segment = ?", (segment,)).fetchone()[0])
        self._db.execute(
            "UPDATE segments SET ready = 1, weight = ?, columns = ? WHERE id = ?",
            (weight, compress(new.columns.tobytes()), segment),
        )
        dead = ids[~live].tolist()
        self._db.executemany("INSERT INTO deleted VALUES (?, ?)", ((segment, d) for d in dead))
        self._register(SegmentInfo(segment, new.family, weight, (), len(ids), len(dead)), ids, live)
        self.set_lexicon(segment, new.lexicon, new.languages)

    def lexicon(self, segment: int) -> bytes:
        return read_lexicon(self._db, segment)

    def set_lexicon(self, segment: int, lexicon: bytes, languages: tuple[str, ...]) -> None:
        self._db.execute(
            "UPDATE segments SET lexicon = ?, languages = ? WHERE id = ?",
            (compress(lexicon), " ".join(languages), segment),
        )
        self.ready[segment].languages = languages

    def delete(self, family: Family, documents: list[int]) -> None:
        owners, rows = self._owners[family], []
        for document in documents:
            if document < len(owners) and (segment := int(owners[document])):
                owners[document] = 0
                self.ready[segment].deleted += 1
                rows.append((segment, document))
        self._db.executemany("INSERT INTO deleted VALUES (?, ?)", rows)

    def drop(self, segment: int) -> None:
        self._db.execute("DELETE FROM blocks WHERE segment = ?", (segment,))
        self._db.execute("DELETE FROM deleted WHERE segment = ?", (segment,))
        self._db.execute("DELETE FROM segments WHERE id = ?", (segment,))
        self.ready.pop(segment, None)

    def _register(self, info: SegmentInfo, ids: Indices, live: Mask) -> None:
        self.ready[info.id] = info
        owners = self._owners[info.family]
        if (missing := int(ids.max(initial=-1)) + 1 - len(owners)) > 0:
            owners = self._owners[info.family] = np.pad(owners, (0, missing))
        owners[ids[live]] = info.id
