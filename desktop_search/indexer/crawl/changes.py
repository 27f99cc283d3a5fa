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
_CROWD = 12  # changed files
_CROWD_SECONDS = 2.0
_ONE_PACKED_FILE = ("gz", "bz2", "xz", "zst")  # its member takes its name


class ChangedFile(NamedTuple):
    path: str
    stamp: Stamp
    written: bool
    """An event said so, which counts even if the stamp is the same."""
    new: bool = False
    """The index is known to have nothing at this path."""


class ChangeClassifier:
    def __init__(self, updater: IndexUpdater, backlog: Backlog) -> None:
        self._updater = updater
        self._lookup = updater.writer.lookup
        self._backlog = backlog
        self._crowds: Counter[tuple[str, bool]] = Counter()
        self._arrivals: set[str] = set()
        self._counted_from = self._last_change = 0.0

    def note_arrival(self, folder: str) -> None:
        """All that turns up in a new folder is one crowd, whatever its subfolders."""
        self._age_crowds()
        self._arrivals.add(folder)

    def settle(self, findings: list[ChangedFile], required_reads: int) -> None:
        if not findings:
            return
        moves: dict[int, tuple[FileRecord, str]] = {}
        unread, places = [], PathChecker()
        for finding in findings:
            path, stamp, written, new = finding
            if task := self._backlog.reading.get(path):
                task.disturbed |= written
                unread.append((finding, True))
                continue
            file = None if new else self._lookup.file(path)
            if (not file or file.stamp != stamp) and (
                origin := self._origin(finding, moves, places)
            ):
                moves[origin.id] = origin, path
                file = origin
            if not file or written or file.stamp != stamp or self._is_unread(file, path):
                unread.append((finding, bool(file)))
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
        self, finding: ChangedFile, moves: Container[int], places: PathChecker
    ) -> FileRecord | None:
        """The same file under a name that it no longer has."""
        for file in self._lookup.files_with(finding.stamp):
            free = file.id not in moves and file.path not in self._backlog.reading
            if free and stamp_of(file.path) != finding.stamp:
                return file
            if free and not places.is_own_name(file.path, Path(file.path).anchor):
                return file
        return None

    def _is_unread(self, file: FileRecord, path: str) -> bool:
        if file.state is FileState.OUT_OF_REACH:
            return _is_in_reach(path)
        return file.state is FileState.PARTIAL or self._reads_otherwise(file, path)

    def _reads_otherwise(self, file: FileRecord, path: str) -> bool:
        """A name can choose the reader, and a name or a folder can make a picture worth OCR."""
        if file.path == path:
            return False
        old, new = os.path.basename(file.path), os.path.basename(path)
        if extension_of(old) != extension_of(new):
            return True
        if extension_of(new) in _ONE_PACKED_FILE:
            return old != new and ".tar." not in new.lower()
        return kind_by_name(new) is Kind.IMAGE and self._lookup.is_unsupported(file.id)

    def _priorities(self, unread: list[tuple[ChangedFile, bool]]) -> list[Priority]:
        """A save stands alone. A copy or a checkout changes many files of one folder."""
        self._age_crowds()
        crowd_of = cache(self._crowd_of)
        groups = [(crowd_of(os.path.dirname(finding.path)), known) for finding, known in unread]
        self._crowds.update(groups)
        return [
            Priority.SAVED if self._crowds[group] <= _CROWD else Priority.BULK for group in groups
        ]

    def _crowd_of(self, folder: str) -> str:
        return min(self._arrivals.intersection(parents(folder)), key=len, default=folder)

    def _age_crowds(self) -> None:
        now = time.monotonic()
        if now - self._last_change > _CROWD_SECONDS:
            self._arrivals.clear()
        if now - self._counted_from > _CROWD_SECONDS:
            self._crowds.clear()
            self._counted_from = now
        self._last_change = now


def _is_in_reach(path: str) -> bool:
    try:
        return os.access(path, os.R_OK) and not is_online_only(os.lstat(path))
    except OSError:
        return False
