"""Reads a list of files into batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from desktop_search.analysis.stems import Stems
from desktop_search.extraction.document import Document, Reason
from desktop_search.extraction.reading import read
from desktop_search.extraction.source import Options
from desktop_search.indexer.batches import (
    BATCH_CHARACTERS,
    BATCH_DOCUMENTS,
    Batch,
    FileReading,
    build_batch,
)
from desktop_search.indexer.stamps import stamp_of
from desktop_search.store.records import FileState

ANALYSING = -1
"""Announced in place of a file's number while a batch is built."""

_OUT_OF_REACH = (Reason.UNREADABLE, Reason.ONLINE_ONLY)


class Order(NamedTuple):
    path: str
    read_images: bool
    resume: str | None
    state: FileState
    """What the file's state stays if it has only grown since `resume`."""


@dataclass(frozen=True, slots=True)
class Job:
    orders: list[Order]
    languages: tuple[str, ...]
    ocr: bool
    ocr_languages: tuple[str, ...]


def run_job(job: Job, announce: Callable[[int], None]) -> Iterator[Batch]:
    """Announces a file's number at each sign of progress. A file that is gone is left out."""
    stems = Stems(job.languages)
    held: list[tuple[FileReading, list[Document]]] = []
    characters = count = number = 0
    usual = Options(job.ocr, job.ocr_languages, on_progress=lambda: announce(number))
    with_images = replace(usual, read_images=True)

    for number, order in enumerate(job.orders):
        announce(number)
        if (stamp := stamp_of(order.path)) is None:
            continue
        reading = read(Path(order.path), with_images if order.read_images else usual, order.resume)
        appends = reading.appended
        state = order.state if appends else FileState.DONE
        documents: list[Document] = []
        for document in reading:
            if characters >= BATCH_CHARACTERS or count >= BATCH_DOCUMENTS:
                if documents:
                    held.append(
                        (FileReading(order.path, stamp, FileState.PARTIAL, appends), documents)
                    )
                    documents, appends = [], True
                announce(ANALYSING)
                yield build_batch(held, stems)
                held, characters, count = [], 0, 0
                announce(number)
            documents.append(document)
            characters += len(document.text)
            count += 1
            if document.member is not None:
                announce(number)
            if document.reason is Reason.NEEDS_OCR:
                state = FileState.NEEDS_OCR
            elif document.reason in _OUT_OF_REACH and document.member is None:
                state = FileState.OUT_OF_REACH
        held.append((FileReading(order.path, stamp, state, appends, reading.resume), documents))
    if held:
        announce(ANALYSING)
        yield build_batch(held, stems)
