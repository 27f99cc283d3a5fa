"""Decides what a file that differs from the index needs: a new name, a reading, or nothing."""

import os
import re
import time
from collections import Counter
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import NamedTuple

from desktop_search.common.documents import extension_of
from desktop_search.common.process import Steps
from desktop_search.extraction.detection import is_ignored
from desktop_search.extraction.revisions import REVISION
from desktop_search.extraction.secrets import is_telling
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.crawl.roots import parents
from desktop_search.indexer.disk import PathChecker, content_crc, is_readable, stamp_of
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings.exclusions import Exclusions
from desktop_search.store.records import FileRecord, FileState, Stamp

_FEW = 32  # files; a scan that finds no more starts no worker for plain text
_MAX_SAVES = 12  # changed files
_GROUP_SECONDS = 2.0
_MAILDIR_FLAGS = re.compile(r"[:;!]2,[A-Za-z]*$")
_COMPRESSED = ("gz", "bz2", "xz", "zst")  # the member is named after the file


class ChangedFile(NamedTuple):
    path: str
    stamp: Stamp
    ctime_ns: int
    """0 on a drive that keeps none."""
    written: bool
    """An event reported a write, so the file is read even if its stamp is the same."""
    new: bool = False
    """The index is known to have nothing at this path."""


class _Read(NamedTuple):
    change: ChangedFile
    known: bool
    outdated: bool = False
    """The file is unchanged, but a newer reader gets more from it."""


class ChangeClassifier:
    def __init__(self, updater: IndexUpdater, backlog: Backlog, exclusions: Exclusions) -> None:
        self._lets_in = exclusions.lets_in
        self._updater = updater
        self._lookup = updater.writer.lookup
        self._backlog = backlog
        self._group_sizes: Counter[tuple[str, bool]] = Counter()
        self._arrivals: set[str] = set()
        self._counted_from = self._last_change = 0.0

    def note_arrival(self, folder: str) -> None:
        """Counts the changes anywhere below a new folder as one group."""
        self._expire_groups()
        self._arrivals.add(folder)

    def classify(self, changes: list[ChangedFile], required_reads: int) -> Steps:
        crcs: dict[str, int | None] = {}  # for each path whose stamp the index has
        indexed = self._lookup.known_inodes([each.stamp.inode for each in changes])
        for change in (each for each in changes if each.stamp.inode in indexed):
            if files := self._lookup.files_with(change.stamp):
                crcs[change.path] = None
                unproved = (file for file in files if not _is_same(file, change, None))
                if any(f.content_crc is not None for f in unproved) and is_readable(change.path):
                    crcs[change.path] = content_crc(change.path, change.stamp, change.ctime_ns)
                    yield True
        if changes:
            self._enqueue(self._apply_moves(changes, crcs), required_reads)

    def _apply_moves(self, changes: list[ChangedFile], crcs: dict[str, int | None]) -> list[_Read]:
        """Returns the files to read."""
        moves: dict[int, tuple[FileRecord, str]] = {}
        reads, checker, writer = [], PathChecker(), self._updater.writer
        for change in changes:
            path, crc = change.path, crcs.get(change.path)
            if task := self._backlog.reading.get(path):
                task.disturbed |= change.written
                reads.append(_Read(change, True))
                continue
            file = None if change.new and path not in crcs else self._lookup.file(path)
            same = file if file and _is_same(file, change, crc) else None
            if not same and path in crcs and (same := self._origin(change, crc, moves, checker)):
                moves[same.id] = same, path
            if not same or change.written or self._is_unread(same, path):
                reads.append(_Read(change, bool(file or same)))
            elif same.revision < REVISION:
                reads.append(_Read(change, True, outdated=True))
            if same and change.ctime_ns not in (0, same.ctime_ns):
                writer.update_files([same.id], ctime_ns=change.ctime_ns)
        self._updater.move(list(moves.values()))
        for file, path in moves.values():
            if self._is_unread(file, path):
                writer.mark_unread(file.id)
        return reads

    def _enqueue(self, reads: list[_Read], required_reads: int) -> None:
        if required_reads:
            few = len(self._backlog) + len(reads) <= _FEW
            priorities = [Priority.SAVED if few else Priority.BULK] * len(reads)
        else:
            priorities = self._priorities(reads)
        for (change, known, outdated), priority in zip(reads, priorities, strict=True):
            size, modified, _ = change.stamp
            priority = Priority.BULK if outdated else priority
            self._backlog.add(Task(change.path, size, modified, priority, known, required_reads))

    def _origin(
        self, change: ChangedFile, crc: int | None, moves: Container[int], checker: PathChecker
    ) -> FileRecord | None:
        """The indexed file that was moved to this path, if any."""
        for file in self._lookup.files_with(change.stamp):
            if file.id in moves or file.path in self._backlog.reading:
                continue
            if _is_same(file, change, crc) and (
                stamp_of(file.path) != change.stamp
                or not checker.is_canonical(file.path, Path(file.path).anchor)
            ):
                return file
        return None

    def _is_unread(self, file: FileRecord, path: str) -> bool:
        if file.state is FileState.OUT_OF_REACH:
            return is_readable(path)
        return file.state is FileState.PARTIAL or self._move_needs_read(file, path)

    def _move_needs_read(self, file: FileRecord, path: str) -> bool:
        """Whether a move calls for a new read: a name sets the reader and mail flags."""
        if file.path == path:
            return False
        if self._lets_in(file.path) != self._lets_in(path):
            return True
        old, new = os.path.basename(file.path), os.path.basename(path)
        if any(
            of(old) != of(new)
            for of in (extension_of, _MAILDIR_FLAGS.findall, is_ignored, is_telling)
        ):
            return True
        return extension_of(new) in _COMPRESSED and old != new and ".tar." not in new.lower()

    def _priorities(self, reads: list[_Read]) -> list[Priority]:
        """Up to 12 changes to a folder within 2 s count as saves. More count as a bulk change."""
        self._expire_groups()
        group_of = cache(self._group_of)
        groups = [(group_of(os.path.dirname(change.path)), known) for change, known, _ in reads]
        self._group_sizes.update(groups)
        return [
            Priority.SAVED if self._group_sizes[group] <= _MAX_SAVES else Priority.BULK
            for group in groups
        ]

    def _group_of(self, folder: str) -> str:
        return min(self._arrivals.intersection(parents(folder)), key=len, default=folder)

    def _expire_groups(self) -> None:
        now = time.monotonic()
        if now - self._last_change > _GROUP_SECONDS:
            self._arrivals.clear()
        if now - self._counted_from > _GROUP_SECONDS:
            self._group_sizes.clear()
            self._counted_from = now
        self._last_change = now


def _is_same(file: FileRecord, change: ChangedFile, crc: int | None) -> bool:
    """Whether the indexed text is proved to be that of the file on disk.

    An equal stamp is not enough: restored files get their old times, and each other's inodes.
    The ctime survives the move of a folder. After a rename, the bytes are compared.
    """
    if file.stamp != change.stamp:
        return False
    if not (file.ctime_ns and change.ctime_ns):
        proved = file.path == change.path
    else:
        same_name = os.path.basename(file.path) == os.path.basename(change.path)
        proved = same_name and file.ctime_ns == change.ctime_ns
    return proved or (crc is not None and crc == file.content_crc)
