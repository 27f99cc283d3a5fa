"""Reads a list of files into batches."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from desktop_search.analysis.stems import Stems
from desktop_search.common.documents import Document, Kind, Reason, kind_by_name
from desktop_search.extraction.reading import read
from desktop_search.extraction.source import Options, RefusedError
from desktop_search.indexer.backlog import SkippedMembers
from desktop_search.indexer.disk import content_crc, file_status, stamp_from
from desktop_search.indexer.workers.messages import UNKNOWN, Position
from desktop_search.indexer.workers.validation import validated
from desktop_search.indexer.writing.batches import Batch, FileReading, build_batch
from desktop_search.settings.exclusions import Exclusions
from desktop_search.store.records import FileState, Stamp

BATCH_CHARACTERS = 6_000_000
BATCH_DOCUMENTS = 10_000
_MAX_CRC_BYTES = 256 << 20
_MAX_APPENDED_CRC_BYTES = 16 << 20
_MEDIA = (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO)
_OUT_OF_REACH = (Reason.UNREADABLE, Reason.ONLINE_ONLY)


class FileToRead(NamedTuple):
    path: str
    read_images: bool
    resume: str | None
    state: FileState
    """The state to keep if the file has only grown since `resume`."""
    skipped_members: SkippedMembers
    indexed: Stamp | None
    """Its stamp in the index, unless its last read was left unfinished."""
    recognised: frozenset[str] = frozenset()
    """The members that need no OCR again, unless the file has changed since `indexed`."""


@dataclass(frozen=True, slots=True)
class Job:
    files: list[FileToRead]
    exclusions: Exclusions
    languages: tuple[str, ...]
    ocr: bool
    ocr_languages: tuple[str, ...]
    ocr_photos: bool


class _Tracker:
    """Reports the job's position, so that a crash can be traced to a file or a member."""

    def __init__(self, files: list[FileToRead], report: Callable[[Position], None]) -> None:
        self._files, self._report = files, report
        self._number = self._member = 0
        self._position, self._quiet_until = UNKNOWN, 0.0

    def begin_file(self, number: int) -> None:
        """Text files are not reported one by one: that would add a third to their cost."""
        self._number, self._member = number, 0
        if kind_by_name(self._files[number].path) is not Kind.TEXT:
            self.repeat()
        elif self._position != UNKNOWN or time.monotonic() > self._quiet_until:
            self.send(UNKNOWN)

    def begin_member(self) -> None:
        self._member += 1
        self.repeat()
        for member, reason, message in self._files[self._number].skipped_members:
            if member == self._member:
                raise RefusedError(reason, message)

    def repeat(self) -> None:
        self.send(Position(self._number, self._member))

    def send(self, position: Position) -> None:
        self._position, self._quiet_until = position, time.monotonic() + 1
        self._report(position)


class _Batcher:
    """Collects documents until they fill a batch."""

    def __init__(self, stems: Stems, tracker: _Tracker) -> None:
        self._stems, self._tracker = stems, tracker
        self.readings: list[tuple[FileReading, list[Document]]] = []
        self._characters = self._count = 0

    @property
    def full(self) -> bool:
        return self._characters >= BATCH_CHARACTERS or self._count >= BATCH_DOCUMENTS

    def count(self, document: Document) -> None:
        self._characters += len(document.text)
        self._count += 1

    def flush(self) -> Iterator[Batch]:
        if self.readings:
            report = partial(self._tracker.send, UNKNOWN)
            report()
            yield build_batch(self.readings, self._stems, report)
            self._tracker.repeat()
        self.readings, self._characters, self._count = [], 0, 0


def run_job(job: Job, report: Callable[[Position], None]) -> Iterator[Batch]:
    """Calls `report` as it makes progress. A file that is gone is left out."""
    tracker = _Tracker(job.files, report)
    batcher = _Batcher(Stems(job.languages), tracker)
    usual = Options(
        job.ocr,
        job.ocr_languages,
        job.ocr_photos,
        on_progress=tracker.repeat,
        on_member=tracker.begin_member,
    )
    with_images = replace(usual, read_images=True)
    for number, file in enumerate(job.files):
        tracker.begin_file(number)
        yield from _read_file(job, file, with_images if file.read_images else usual, batcher)
    yield from batcher.flush()


def _read_file(job: Job, file: FileToRead, options: Options, batcher: _Batcher) -> Iterator[Batch]:
    if (status := file_status(file.path)) is None:
        return
    path, stamp, ctime_ns = file.path, stamp_from(status), status.st_ctime_ns
    options = replace(
        options,
        recognised=file.recognised if stamp == file.indexed else frozenset(),
        is_excluded=lambda member: bool(job.exclusions.rule_in_archive(path, member)),
        is_let_in=partial(job.exclusions.lets_in, path),
    )
    reading = read(Path(path), options, file.resume)
    appends = has_text = reading.appended
    state = file.state if appends else FileState.DONE
    documents: list[Document] = []
    for document in map(validated, reading):
        if batcher.full:
            yield from batcher.flush()
            if documents:  # a part has a batch to itself, so that it can be staged
                part = FileReading(path, stamp, FileState.PARTIAL, appends)
                batcher.readings.append((part, documents))
                yield from batcher.flush()
                documents, appends = [], True
        documents.append(document)
        batcher.count(document)
        has_text |= bool(document.text)
        if document.reason is Reason.NEEDS_OCR:
            has_text = True  # the index may keep its earlier text
            state = state if job.ocr else FileState.NEEDS_OCR
        elif document.reason in _OUT_OF_REACH and document.member is None:
            state = FileState.OUT_OF_REACH

    done = FileReading(path, stamp, state, appends, reading.resume, ctime_ns)
    limit = _MAX_APPENDED_CRC_BYTES if reading.appended else _MAX_CRC_BYTES
    if stamp == file.indexed and not reading.appended and state is FileState.OUT_OF_REACH:
        done, documents = done._replace(resume=None, keeps_text=True), []
    elif stamp.size <= limit and (job.ocr or (has_text and kind_by_name(path) not in _MEDIA)):
        done = done._replace(content_crc=content_crc(path, stamp, ctime_ns, reading.crc))
    batcher.readings.append((done, documents))
