"""The writer's view of the segments: which exist, and which one holds each document."""

import sqlite3
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices, Mask
from desktop_search.store import stem_rows
from desktop_search.store.blocks import insert_blocks, read_directory
from desktop_search.store.compression import checksum, compress, decompress
from desktop_search.store.lookup import Lookup
from desktop_search.store.records import COLUMNS, Columns, Family, NewSegment, Placement

DAMAGED = 0
"""The analysis version of a segment that failed a check, so that it is built again."""


@dataclass(slots=True)
class SegmentInfo:
    id: int
    family: Family
    weight: int
    """Bytes of postings: what a merge costs."""
    languages: tuple[str, ...]
    documents: int
    deleted: int
    analysis: int = 1
    erased: int = 0
    """How many of the deleted documents are gone from its postings and lexicon."""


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
        self.db = db
        self.ready: dict[int, SegmentInfo] = {}
        # By document id: the segment in which it is live, or 0.
        self._owners = {family: np.zeros(0, np.int64) for family in Family}
        query = "SELECT id, family, weight, languages, analysis, erased FROM segments WHERE ready"
        for segment, family, weight, languages, analysis, erased in db.execute(query).fetchall():
            ids, deleted = read_columns(db, segment)["id"], read_deleted(db, segment)
            stemmed = tuple(languages.split())
            info = SegmentInfo(segment, Family(family), weight, stemmed, len(ids), len(deleted))
            info.analysis, info.erased = int(analysis), int(erased)
            self.ready[segment] = info
            self.assign(info.family, ids[~np.isin(ids, deleted)], segment)

    def free_ids(self, count: int) -> list[int]:
        """Ids are used again, so that arrays indexed by them stay as small as the index."""
        owners = self._owners[Family.TEXT]
        free: list[int] = np.flatnonzero(owners == 0)[:count].tolist()
        return free + list(range(len(owners), len(owners) + count - len(free)))

    def live(self, segment: int, columns: Columns) -> Mask:
        ids = columns["id"]
        owned: Mask = self._owners_up_to(self.ready[segment].family, ids)[ids] == segment
        return owned

    def live_ids(self, segment: int) -> list[int]:
        ids: list[int] = np.flatnonzero(
            self._owners[self.ready[segment].family] == segment
        ).tolist()
        return ids

    def add(self, new: NewSegment) -> None:
        self.publish(self.write(new), new.columns)

    def write(self, new: NewSegment) -> SegmentInfo:
        """Stores a segment without publishing it."""
        segment = self.reserve(new.family)
        insert_blocks(self.db, segment, new.blocks)
        return self.fill(segment, new)

    def reserve(self, family: Family) -> int:
        """A segment that no reader sees until it is published."""
        query = "INSERT INTO segments (family, ready, weight) VALUES (?, 0, 0)"
        return self.db.execute(query, (family,)).lastrowid or 0

    def fill(self, segment: int, new: NewSegment) -> SegmentInfo:
        """Completes a reserved segment whose blocks are in place."""
        if new.family is Family.NAMES:
            rank_names(new.columns, Lookup(self.db).placements(new.columns["id"].tolist()))
        query = "SELECT total(length(keys) + length(postings) + length(positions)) FROM blocks"
        weight = int(self.db.execute(f"{query} WHERE segment = ?", (segment,)).fetchone()[0])
        blobs = compress(new.columns.tobytes()), compress(new.lexicon)
        directory = checksum(*read_directory(self.db, segment))
        self.db.execute(
            """UPDATE segments SET weight = ?, columns = ?, lexicon = ?, languages = ?,
                   analysis = ?, checksum = ? WHERE id = ?""",
            (weight, *blobs, " ".join(new.languages), new.analysis, directory, segment),
        )
        size = len(new.columns)
        return SegmentInfo(segment, new.family, weight, new.languages, size, 0, new.analysis)

    def publish(self, info: SegmentInfo, columns: Columns, live: Mask | None = None) -> None:
        ids, live = columns["id"], np.ones(len(columns), np.bool_) if live is None else live
        self.db.execute("UPDATE segments SET ready = 1 WHERE id = ?", (info.id,))
        dead = ids[~live].tolist()
        self.db.executemany("INSERT INTO deleted VALUES (?, ?)", ((info.id, d) for d in dead))
        self.ready[info.id], info.deleted = info, len(dead)
        self.assign(info.family, ids[live], info.id)

    def replace_blocks(self, segment: int, old: list[int], source: int, erased: int) -> None:
        """Puts the blocks of the reserved segment `source` in place of the `old` ones."""
        self.db.executemany("DELETE FROM blocks WHERE id = ?", zip(old))
        self.db.execute("UPDATE blocks SET segment = ? WHERE segment = ?", (segment, source))
        self.drop(source)
        directory = read_directory(self.db, segment)
        query = "UPDATE segments SET erased = ?, checksum = ? WHERE id = ?"
        self.db.execute(query, (erased, checksum(*directory), segment))
        if stem_rows.are_complete(self.db, segment):
            stem_rows.insert_rows(self.db, segment, [stem_rows.directory_row(*directory)])
        self.ready[segment].erased = erased

    def mark_damaged(self, segment: int) -> None:
        self.db.execute("UPDATE segments SET analysis = ? WHERE id = ?", (DAMAGED, segment))
        self.ready[segment].analysis = DAMAGED

    def set_lexicon(self, segment: int, lexicon: bytes, languages: tuple[str, ...]) -> None:
        self.db.execute(
            "UPDATE segments SET lexicon = ?, languages = ? WHERE id = ?",
            (compress(lexicon), " ".join(languages), segment),
        )
        if languages != self.ready[segment].languages:
            stem_rows.delete_rows(self.db, segment)
        self.ready[segment].languages = languages

    def delete(self, family: Family, documents: list[int]) -> None:
        owners, rows = self._owners[family], []
        for document in documents:
            if document < len(owners) and (segment := int(owners[document])):
                owners[document] = 0
                self.ready[segment].deleted += 1
                rows.append((segment, document))
        self.db.executemany("INSERT INTO deleted VALUES (?, ?)", rows)

    def drop(self, segment: int) -> None:
        self.db.execute("DELETE FROM blocks WHERE segment = ?", (segment,))
        stem_rows.delete_rows(self.db, segment)
        self.db.execute("DELETE FROM deleted WHERE segment = ?", (segment,))
        self.db.execute("DELETE FROM segments WHERE id = ?", (segment,))
        self.ready.pop(segment, None)

    def assign(self, family: Family, ids: NDArray[np.integer], segment: int) -> None:
        """Records which segment holds these documents. 0 frees their ids."""
        self._owners_up_to(family, ids)[ids] = segment

    def _owners_up_to(self, family: Family, ids: NDArray[np.integer]) -> Indices:
        """Grown to hold these ids. A deleted document's may be above those of all live ones."""
        if (missing := int(ids.max(initial=-1)) + 1 - len(self._owners[family])) > 0:
            self._owners[family] = np.pad(self._owners[family], (0, missing))
        return self._owners[family]
