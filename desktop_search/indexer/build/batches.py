"""A worker's output: rows, text and a segment, ready for the writer to insert."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import tokenize
from desktop_search.common.documents import Document
from desktop_search.indexer.build.segment_builder import build_segment
from desktop_search.store.records import COLUMNS, DocumentRow, Family, FileState, NewSegment, Stamp
from desktop_search.store.texts import ChunkRow, encode_chunks, encode_locations


class FileReading(NamedTuple):
    """One read of a file, or a part of it: a large mailbox spreads over several batches."""

    path: str
    stamp: Stamp
    state: FileState = FileState.DONE
    """PARTIAL for every part but the last."""
    appends: bool = False
    """The documents are added to those that the file has, instead of replacing them."""
    resume: str | None = None


@dataclass(frozen=True, slots=True)
class Batch:
    files: list[FileReading]
    documents: list[tuple[int, DocumentRow, list[ChunkRow]]]
    """Each with the index of its file in `files`."""
    segment: NewSegment


def build_batch(readings: Sequence[tuple[FileReading, Sequence[Document]]], stems: Stems) -> Batch:
    """A file may appear only once in a batch."""
    numbered = [(file, d) for file, (_, documents) in enumerate(readings) for d in documents]
    documents = [document for _, document in numbered]
    content, offsets = tokenize([d.text for d in documents], Field.CONTENT)
    edges = content.bounds.tolist()
    stored = [
        (file, _row(d), encode_chunks(d.text, offsets[edges[slot] : edges[slot + 1]]))
        for slot, (file, d) in enumerate(numbered)
    ]
    del offsets

    fields = [content]
    columns = np.zeros(len(documents), COLUMNS[Family.TEXT])
    columns["length"] = content.lengths
    columns["digest"] = [_digest(row, chunks) for _, row, chunks in stored]
    for field, values in (
        (Field.TITLE, [d.title or "" for d in documents]),
        (Field.AUTHOR, [d.author or "" for d in documents]),
        (Field.RECIPIENTS, [d.recipients or "" for d in documents]),
    ):
        if any(values):
            fields.append(tokenize(values, field)[0])
            if field is Field.TITLE:
                columns["title_length"] = fields[-1].lengths
    segment = build_segment(Family.TEXT, columns, fields, stems)
    return Batch([file for file, _ in readings], stored, segment)


def _row(document: Document) -> DocumentRow:
    return DocumentRow(
        document.member,
        document.name,
        document.kind.value,
        document.title,
        document.author,
        document.recipients,
        document.date,
        document.size,
        document.reason.value if document.reason else None,
        document.message,
        document.numbered_lines,
        encode_locations(document.locations),
    )


def _digest(row: DocumentRow, chunks: list[ChunkRow]) -> int:
    """Equal for identical copies. 0 for a document without text, which never counts as a copy."""
    if not chunks:
        return 0
    digest = hashlib.sha256(repr((row.kind, row.title, row.author, row.recipients)).encode())
    for *_, text in chunks:
        digest.update(text)
    return int.from_bytes(digest.digest()[:8])
