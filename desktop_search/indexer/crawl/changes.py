"""Decides what a file that differs from the index needs: a new name, a reading, or nothing."""

import os
import time
from collections import Counter
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import NamedTuple

from desktop_search.common.documents import Kind, extension_of, kind_by_name
from desktop_search.extraction.reading import is_online_only
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.build.updater import IndexUpdater
from desktop_search.indexer.crawl.roots import parents
from desktop_search.indexer.disk import PathChecker, stamp_of
from desktop_search.store.records import FileRecord, FileState, Stamp

_FEW = 32  # files; a scan that finds no more starts no worker for plain text
_MAX_SAVES = 12  # changed files
_GROUP_SECONDS = 2.0
_COMPRESSED = ("gz", "bz2", "xz", "zst")  # the member is named after the file


class ChangedFile(NamedTuple):
    path: str
    stamp: Stamp
    written: bool
    """An event reported a write, so the file is read even if its stamp is the same."""
    new: bool = False
    """The index is known to have nothing at this path."""


class ChangeClassifier:
    def __init__(self, updater: IndexUpdater, backlog: Backlog) -> None:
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

    def classify(self, changes: list[ChangedFile], required_reads: int) -> None:
        if not changes:
            return
        moves: dict[int, tuple[FileRecord, str]] = {}
        unread, checker = [], PathChecker()
        for change in changes:
            path, stamp, written, new = change
            if task := self._backlog.reading.get(path):
                task.disturbed |= written
                unread.append((change, True))
                continue
            file = None if new else self._lookup.file(path)
            if (not file or file.stamp != stamp) and (
                origin := self._origin(change, moves, checker)
            ):
                moves[origin.id] = origin, path
                file = origin
            if not file or written or file.stamp != stamp or self._is_unread(file, path):
                unread.append((change, bool(file)))
        self._updater.move(list(moves.values()))
        for file, path in moves.values():
            if self._is_unread(file, path):
                self._updater.writer.mark_unread(file.id)
        if required_reads:
            few = len(self._backlog) + len(unread) <= _FEW
            priorities = [Priority.SAVED if few else Priority.BULK] * len(unread)
        else:
            priorities = self._priorities(unread)
        for ((path, stamp, _, _), known), priority in zip(unread, priorities, strict=True):
            self._backlog.add(
                Task(path, stamp.size, stamp.mtime_ns, priority, known, required_reads)
            )

    def _origin(
        self, change: ChangedFile, moves: Container[int], checker: PathChecker
    ) -> FileRecord | None:
        """The indexed file that was moved to this path, if any."""
        for file in self._lookup.files_with(change.stamp):
            free = file.id not in moves and file.path not in self._backlog.reading
            if free and stamp_of(file.path) != change.stamp:
                return file
            if free and not checker.is_canonical(file.path, Path(file.path).anchor):
                return file
        return None

    def _is_unread(self, file: FileRecord, path: str) -> bool:
        if file.state is FileState.OUT_OF_REACH:
            return _is_readable(path)
        return file.state is FileState.PARTIAL or self._move_needs_read(file, path)

    def _move_needs_read(self, file: FileRecord, path: str) -> bool:
        """Whether a move calls for a new read: it can change the reader, or turn on OCR."""
        if file.path == path:
            return False
        old, new = os.path.basename(file.path), os.path.basename(path)
        if extension_of(old) != extension_of(new):
            return True
        if extension_of(new) in _COMPRESSED:
            return old != new and ".tar." not in new.lower()
        return kind_by_name(new) is Kind.IMAGE and self._lookup.is_unsupported(file.id)

    def _priorities(self, unread: list[tuple[ChangedFile, bool]]) -> list[Priority]:
        """Up to 12 changes to a folder within 2 s count as saves. More count as a bulk change."""
        self._expire_groups()
        group_of = cache(self._group_of)
        groups = [(group_of(os.path.dirname(change.path)), known) for change, known in unread]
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


def _is_readable(path: str) -> bool:
    try:
        return os.access(path, os.R_OK) and not is_online_only(os.lstat(path))
    except OSError:
        return False
