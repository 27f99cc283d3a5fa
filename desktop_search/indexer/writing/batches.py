"""A worker's output: rows, text and a segment, ready for the writer to insert."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.languages import language_number
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import tokenize, verbatim
from desktop_search.common.documents import QUOTED_ROLES, Document, Kind
from desktop_search.indexer.writing.segment_builder import build_segment, invert_texts
from desktop_search.store.boxes import encode_boxes
from desktop_search.store.conversations import hash_of
from desktop_search.store.postings import bounds
from desktop_search.store.records import COLUMNS, DocumentRow, Family, FileState, NewSegment, Stamp
from desktop_search.store.sketches import sketching
from desktop_search.store.texts import ChunkRow, decode_stretches, encode_chunks, encode_list

_LENGTH_COLUMNS = {Field.TITLE: "title_length", Field.QUOTED: "quoted_length"}


class FileReading(NamedTuple):
    """One read of a file, or a part of it: a large mailbox spreads over several batches."""

    path: str
    stamp: Stamp
    state: FileState = FileState.DONE
    """PARTIAL for every part but the last."""
    appends: bool = False
    """The documents are added to those that the file has, instead of replacing them."""
    resume: str | None = None
    ctime_ns: int = 0
    content_crc: int | None = None
    keeps_text: bool = False
    """The file is unchanged but could not be opened, so its documents stay as they are."""


@dataclass(frozen=True, slots=True)
class Batch:
    files: list[FileReading]
    documents: list[tuple[int, DocumentRow, list[ChunkRow]]]
    """Each with the index of its file in `files`."""
    segment: NewSegment


def build_batch(
    readings: Sequence[tuple[FileReading, Sequence[Document]]],
    stems: Stems,
    on_progress: Callable[[], None] = lambda: None,
) -> Batch:
    """A file may appear only once in a batch."""
    documents = [(file, _row(d), d.text) for file, (_, ds) in enumerate(readings) for d in ds]
    return Batch([file for file, _ in readings], *analyse(documents, stems, on_progress))


def analyse(
    documents: Sequence[tuple[int, DocumentRow, str]],
    stems: Stems,
    on_progress: Callable[[], None] = lambda: None,
) -> tuple[list[tuple[int, DocumentRow, list[ChunkRow]]], NewSegment]:
    """Compresses each text, and builds their segment. It needs only what the index stores."""
    rows, fields = [row for _, row, _ in documents], []
    columns = np.zeros(len(rows), COLUMNS[Family.TEXT])
    for field, values in (
        (Field.TITLE, [row.title or "" for row in rows]),
        (Field.AUTHOR, [row.author or "" for row in rows]),
        (Field.RECIPIENTS, [row.recipients or "" for row in rows]),
        (Field.CC, [row.cc or "" for row in rows]),
        (Field.BCC, [row.bcc or "" for row in rows]),
        (Field.QUOTED, [_quoted(row, text) for _, row, text in documents]),
        (Field.LABEL, ["\n".join(row.labels) for row in rows]),
    ):
        if any(values):
            fields.append(tokenize(values, field)[0])
            if field in _LENGTH_COLUMNS:
                columns[_LENGTH_COLUMNS[field]] = fields[-1].lengths
    if any(row.has_attachments for row in rows):
        fields.append(verbatim([["attachment"] * row.has_attachments for row in rows], Field.HAS))
    postings, offsets, lengths = invert_texts([text for *_, text in documents], fields, on_progress)
    edges = bounds(lengths).tolist()
    stored = [
        (file, row, encode_chunks(text, offsets[edges[slot] : edges[slot + 1]]))
        for slot, (file, row, text) in enumerate(documents)
    ]
    del offsets
    columns["length"] = lengths
    columns["language"] = [language_number(text) for *_, text in documents]
    columns["is_bulk"] = [row.is_bulk for row in rows]
    columns["message_id"] = [hash_of(row.message_id) for row in rows]
    columns["thread"] = [hash_of(row.thread) for row in rows]
    columns["digest"] = [_digest(row, chunks) for _, row, chunks in stored]
    return stored, build_segment(Family.TEXT, columns, sketching(postings, columns), stems)


def _quoted(row: DocumentRow, text: str) -> str:
    stretches = decode_stretches(row.stretches) if row.kind == Kind.MAIL else ()
    return "\n".join(text[start:end] for start, end, role in stretches if role in QUOTED_ROLES)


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
        encode_list(document.locations),
        document.labels,
        document.has_attachments,
        document.cc,
        document.bcc,
        document.is_bulk,
        document.message_id,
        document.thread,
        encode_list(document.stretches),
        encode_boxes(document.boxes),
    )


def _digest(row: DocumentRow, chunks: list[ChunkRow]) -> int:
    """Equal for identical copies. 0 for a document without text, which never counts as a copy."""
    if not chunks:
        return 0
    # An attachment has its message's people, and is still a copy of the saved file.
    people = (row.author, row.recipients) if row.kind == Kind.MAIL else (None, None)
    digest = hashlib.sha256(repr((row.kind, row.title, *people)).encode())
    for *_, text in chunks:
        digest.update(text)
    return int.from_bytes(digest.digest()[:8])
