"""Keeps a file's old text where a new read fell short: its reader failed, or OCR has not run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from desktop_search.analysis.stems import Stems
from desktop_search.common.documents import THE_REST, Reason
from desktop_search.indexer.writing.batches import analyse
from desktop_search.store.records import DocumentRow
from desktop_search.store.writer import Writer

FAILURES = (Reason.NEEDS_OCR, Reason.DAMAGED, Reason.TIMEOUT, Reason.TOO_LARGE)
_PLACE_IN_MAILBOX = re.compile(r"message \d+@\d+")  # it shifts when an earlier message changes


@dataclass(slots=True)
class Salvage:
    texts: dict[str | None, tuple[DocumentRow, str]] = field(default_factory=dict)
    """The old row and text for each new document that failed, by the new one's member."""
    unreached: set[int] = field(default_factory=set)
    """The old documents that the new read did not get to. They stay as they are."""
    after_ocr: bool = False
    """OCR has just run, and has passed over the members that it had read before."""


def find_salvage(
    writer: Writer, file: int, last_rows: Sequence[DocumentRow], unchanged: bool
) -> Salvage:
    """Call it before the old documents go. The new ones are those staged and `last_rows`.

    In a file that has changed, only a scan with the same name, size and date keeps its text.
    """
    lookup, reasons = writer.lookup, FAILURES if unchanged else (Reason.NEEDS_OCR,)
    staged = lookup.documents_with(-file, reasons) if writer.has_staged(file) else []
    failed = [row for row in (*map(lookup.document, staged), *last_rows) if row.reason in reasons]
    salvage = Salvage()
    if not failed:
        return salvage
    old = {document: lookup.document(document) for document in lookup.documents_of(file)}
    identity = _member if unchanged else _member_stamp
    counts = Counter(map(identity, old.values()))
    by_identity = {identity(row): document for document, row in old.items()}
    for row in failed:
        if counts[identity(row)] == 1 and (unchanged or row.member):
            document = by_identity[identity(row)]
            salvage.texts[row.member] = old[document], writer.text_of(document)
    if cut_short := tuple(_prefix(row) for row in failed if row.reason != Reason.NEEDS_OCR):
        new_rows = (*map(lookup.document, lookup.documents_of(-file)), *last_rows)
        reached = {row.member for row in new_rows}
        for document, row in old.items():
            if row.member and row.member not in reached and row.member.startswith(cut_short):
                salvage.unreached.add(document)
    return salvage


def restore_texts(writer: Writer, file: int, salvage: Salvage, stems: Stems) -> None:
    """Call it once the new documents are in. They keep their reason, so they are still listed."""
    restored = {}
    for document in writer.lookup.documents_with(file, FAILURES) if salvage.texts else ():
        new = writer.lookup.document(document)
        old, text = salvage.texts.get(new.member, (new, ""))
        was_passed_over = new.reason == Reason.NEEDS_OCR != old.reason and new.member is not None
        if salvage.after_ocr and was_passed_over:
            restored[document] = file, old, text
        elif len(text) > len(writer.text_of(document)):
            if new.reason == Reason.NEEDS_OCR:
                row = new._replace(
                    locations=old.locations, boxes=old.boxes, stretches=old.stretches
                )
            else:
                row = old._replace(reason=new.reason, message=new.message)
            restored[document] = file, row, text
    if restored:
        writer.replace_documents(list(restored), *analyse(list(restored.values()), stems))


def _member(row: DocumentRow) -> object:
    return row.member


def _member_stamp(row: DocumentRow) -> object:
    return _PLACE_IN_MAILBOX.sub("", row.member or ""), row.size, row.date


def _prefix(failed: DocumentRow) -> str:
    """How the members begin that this failure may have left unread."""
    return f"{failed.member}/".removesuffix(f"{THE_REST}/") if failed.member else ""
