"""The queue for OCR: the files stored as NEEDS_OCR, so it survives a restart."""

import time
from collections.abc import Callable

from desktop_search.common.process import Every
from desktop_search.extraction import ocr
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.disk import stamp_of
from desktop_search.store.lookup import Lookup
from desktop_search.store.records import FileRecord, FileState, Stamp

CHECK_SECONDS = 2.0
RETRY_SECONDS = 3600.0
"""For a scan that was tried and left unread, as when a language's data is not installed."""


class OcrQueue:
    def __init__(
        self, lookup: Lookup, backlog: Backlog, enabled: bool, recall: Callable[[], None]
    ) -> None:
        """`recall` ends the worker that is running OCR, and returns its files to the backlog."""
        self._recall = recall
        self._lookup = lookup
        self._backlog = backlog
        self._enabled = enabled
        self._files: list[FileRecord] = []
        self._tried: dict[tuple[str, Stamp], float] = {}
        self._current: Task | None = None
        self._check = Every(CHECK_SECONDS)

    def __len__(self) -> int:
        return len(self._files) + self.in_backlog

    @property
    def has_work(self) -> bool:
        return bool(len(self))

    @property
    def in_backlog(self) -> bool:
        task, backlog = self._current, self._backlog
        if task is None or task.priority is not Priority.OCR:
            return False
        return task in (backlog.waiting.get(task.path), backlog.reading.get(task.path))

    def forget_tries(self) -> None:
        self._tried.clear()

    def refill(self, at_once: bool = False) -> None:
        now = time.monotonic()
        if len(self) or not self._enabled or not (self._check.due() or at_once):
            return
        if self._lookup.files_in_state(FileState.NEEDS_OCR, limit=1) and ocr.available():
            self._tried = {key: at for key, at in self._tried.items() if now - at < RETRY_SECONDS}
            files = self._lookup.files_in_state(FileState.NEEDS_OCR)
            self._files = [
                file
                for file in sorted(files, key=lambda file: file.stamp.mtime_ns)
                if (file.path, file.stamp) not in self._tried and stamp_of(file.path)
            ]

    def stop(self) -> None:
        self._recall()

    def dispatch(self, awaited: bool) -> bool:
        """Puts the most recent scan in the backlog, unless one is there."""
        while self._files and not self.in_backlog:
            path = self._files.pop().path
            file = self._lookup.file(path)
            if file and file.state is FileState.NEEDS_OCR:
                self._tried[path, file.stamp] = time.monotonic()
                self._current = Task(path, file.stamp.size, file.stamp.mtime_ns, Priority.OCR, True)
                self._backlog.add(self._current)
        return False
