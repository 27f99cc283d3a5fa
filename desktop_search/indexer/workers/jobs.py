"""Reads a list of files into batches."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from desktop_search.analysis.stems import Stems
from desktop_search.common.documents import Document, Kind, Reason, kind_by_name
from desktop_search.extraction.reading import read
from desktop_search.extraction.source import Options, RefusedError
from desktop_search.indexer.backlog import SkippedMembers
from desktop_search.indexer.build.batches import Batch, FileReading, build_batch
from desktop_search.indexer.disk import stamp_of
from desktop_search.indexer.workers.messages import UNKNOWN, Position
from desktop_search.store.records import FileState

BATCH_CHARACTERS = 6_000_000
BATCH_DOCUMENTS = 10_000
_OUT_OF_REACH = (Reason.UNREADABLE, Reason.ONLINE_ONLY)


class FileToRead(NamedTuple):
    path: str
    read_images: bool
    resume: str | None
    state: FileState
    """The state to keep if the file has only grown since `resume`."""
    skipped_members: SkippedMembers


@dataclass(frozen=True, slots=True)
class Job:
    files: list[FileToRead]
    languages: tuple[str, ...]
    ocr: bool
    ocr_languages: tuple[str, ...]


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


def run_job(job: Job, report: Callable[[Position], None]) -> Iterator[Batch]:
    """Calls `report` as it makes progress. A file that is gone is left out."""
    stems, tracker = Stems(job.languages), _Tracker(job.files, report)
    held: list[tuple[FileReading, list[Document]]] = []
    characters = count = 0
    usual = Options(
        job.ocr, job.ocr_languages, on_progress=tracker.repeat, on_member=tracker.begin_member
    )
    with_images = replace(usual, read_images=True)

    for number, file in enumerate(job.files):
        tracker.begin_file(number)
        if (stamp := stamp_of(file.path)) is None:
            continue
        reading = read(Path(file.path), with_images if file.read_images else usual, file.resume)
        appends = reading.appended
        state = file.state if appends else FileState.DONE
        documents: list[Document] = []
        for document in reading:
            if characters >= BATCH_CHARACTERS or count >= BATCH_DOCUMENTS:
                if documents:
                    part = FileReading(file.path, stamp, FileState.PARTIAL, appends)
                    held.append((part, documents))
                    documents, appends = [], True
                tracker.send(UNKNOWN)
                yield build_batch(held, stems)
                held, characters, count = [], 0, 0
                tracker.repeat()
            documents.append(document)
            characters += len(document.text)
            count += 1
            if document.reason is Reason.NEEDS_OCR:
                state = FileState.NEEDS_OCR
            elif document.reason in _OUT_OF_REACH and document.member is None:
                state = FileState.OUT_OF_REACH
        held.append((FileReading(file.path, stamp, state, appends, reading.resume), documents))
    if held:
        tracker.send(UNKNOWN)
        yield build_batch(held, stems)
