"""The queue for OCR: the files stored as NEEDS_OCR, so it survives a restart."""

from collections.abc import Callable

from desktop_search.analysis.stems import resolve_languages
from desktop_search.common.documents import extension_of
from desktop_search.common.process import Every
from desktop_search.extraction.ocr import tesseract
from desktop_search.extraction.ocr.recogniser import engines
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.disk import stamp_of
from desktop_search.settings.values import Settings
from desktop_search.store.records import FileRecord, FileState, Stamp
from desktop_search.store.writer import Writer

CHECK_SECONDS = 2.0
RETRY_SECONDS = 60.0
"""How soon it notices that an engine or a language was installed, or that a drive is back."""
_ENGINES = "ocr_engines"


def scan_languages(settings: Settings) -> tuple[str, ...]:
    """Tesseract's codes for `ocr_languages` and `languages`."""
    followed = tesseract.codes(resolve_languages(settings.languages))
    return tuple(dict.fromkeys((*settings.ocr_languages, *followed)))


class OcrQueue:
    def __init__(
        self, writer: Writer, backlog: Backlog, settings: Settings, recall: Callable[[], None]
    ) -> None:
        """`recall` ends the worker that is running OCR, and returns its files to the backlog."""
        self._recall = recall
        self._writer, self._lookup = writer, writer.lookup
        self._backlog = backlog
        self._settings = settings
        self._files: list[FileRecord] = []
        self._tried: set[tuple[str, Stamp]] = set()
        self._passed_over = 0
        """How many files wait that cannot be read now."""
        self._current: Task | None = None
        self._check, self._retry = Every(CHECK_SECONDS), Every(RETRY_SECONDS)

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
        """Also while it has work, so that a new screenshot does not wait behind old photos."""
        if not self._settings.ocr or not (self._check.due() or at_once):
            return
        is_retry = not self.has_work and self._retry.due()
        if is_retry:
            self.forget_tries()
        is_current = self._lookup.awaiting_ocr() == len(self) + self._passed_over
        if is_retry or not is_current or (at_once and not self.has_work):
            self._files = self._readable_files()
            self._passed_over = self._lookup.awaiting_ocr() - len(self)

    def _readable_files(self) -> list[FileRecord]:
        """The last is read first: documents and screenshots, then JPEGs, then dated photos."""
        is_dated = self._lookup.needing_ocr()
        if not is_dated or not (usable := engines(scan_languages(self._settings))):
            return []
        if usable != self._writer.state(_ENGINES):  # What was left unread may be readable now.
            self._writer.mark_for_ocr(is_dated)
            self._writer.set_state(_ENGINES, usable)

        def urgency(file: FileRecord) -> tuple[int, int]:
            is_jpeg = extension_of(file.path) in ("jpg", "jpeg")
            return -is_jpeg * (1 + is_dated.get(file.id, False)), file.stamp.mtime_ns

        return [
            file
            for file in sorted(self._lookup.files_in_state(FileState.NEEDS_OCR), key=urgency)
            if (file.path, file.stamp) not in self._tried and stamp_of(file.path)
        ]

    def stop(self) -> None:
        self._recall()

    def dispatch(self, awaited: bool) -> bool:
        """Puts the most urgent file in the backlog, unless one is there."""
        while self._files and not self.in_backlog:
            path = self._files.pop().path
            file = self._lookup.file(path)
            if file and file.state is FileState.NEEDS_OCR:
                self._tried.add((path, file.stamp))
                self._current = Task(path, file.stamp.size, file.stamp.mtime_ns, Priority.OCR, True)
                self._backlog.add(self._current)
        return False
