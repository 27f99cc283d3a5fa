"""The rows of the catalogue, and the columns that a segment keeps for each document."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_search.store.blocks import BlockRow

Columns = NDArray[np.void]


class Family(StrEnum):
    """Each document is in one segment of each family, so a move rewrites no text postings."""

    TEXT = "text"
    NAMES = "names"


COLUMNS = {
    Family.TEXT: np.dtype(
        [
            ("id", "<i4"),
            ("length", "<i4"),
            ("title_length", "<i4"),
            ("digest", "<u8"),
            ("quoted_length", "<i4"),
            ("is_bulk", "?"),
            ("message_id", "<u8"),
            ("thread", "<u8"),
            ("language", "u1"),
            ("sketch_1", "<u8"),
            ("sketch_2", "<u8"),
        ]
    ),
    Family.NAMES: np.dtype(
        [
            ("id", "<i4"),
            ("name_length", "<i4"),
            ("kind", "u1"),
            ("folder", "<i4"),
            ("date", "<f8"),
            ("size", "<i8"),
            ("path_rank", "<i4"),
            ("name_rank", "<i4"),
        ]
    ),
}


@dataclass(frozen=True, slots=True)
class NewSegment:
    family: Family
    columns: Columns
    blocks: list[BlockRow]
    lexicon: bytes
    languages: tuple[str, ...]
    analysis: int
    """The `ANALYSIS_VERSION` that made its keys."""


class FileState(IntEnum):
    DONE = 0
    PARTIAL = 1
    """Its read did not finish, so it must be read again."""
    NEEDS_OCR = 2
    OUT_OF_REACH = 3
    """It could not be opened, which can change while its stamp stays the same."""


class Stamp(NamedTuple):
    """If it differs, the file has changed. If it is equal, see `ctime_ns` and `content_crc`."""

    size: int
    mtime_ns: int
    inode: int


class FileRecord(NamedTuple):
    id: int
    path: str
    stamp: Stamp
    state: FileState
    resume: str | None
    ctime_ns: int
    """0 if unknown. Unlike the stamp, no program can restore it."""
    content_crc: int | None
    """Of the file's bytes. None where reading the file again costs no more than checking them."""
    revision: int
    """The readers' `REVISION` that it was last read or checked under."""


class DocumentRow(NamedTuple):
    """`name` and `size` are None for a file, and so is `date` unless its content gives one."""

    member: str | None
    name: str | None
    kind: str
    title: str | None
    author: str | None
    recipients: str | None
    date: float | None
    size: int | None
    reason: str | None
    message: str | None
    numbered_lines: bool
    locations: bytes | None
    labels: tuple[str, ...] = ()
    has_attachments: bool = False
    cc: str | None = None
    bcc: str | None = None
    is_bulk: bool = False
    message_id: str | None = None
    thread: str | None = None
    stretches: bytes | None = None
    boxes: bytes | None = None


class Placement(NamedTuple):
    """A document's path, name, kind, date and size: what a names segment indexes."""

    id: int
    folder: int
    path: str
    member: str | None
    name: str
    kind: str
    date: float
    size: int

    @property
    def path_order(self) -> tuple[str, str]:
        return self.path, self.member or ""

    @property
    def name_order(self) -> tuple[str, str, str]:
        return self.name.casefold(), self.path, self.member or ""
