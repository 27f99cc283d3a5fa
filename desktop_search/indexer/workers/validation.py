"""Checks what a reader hands over, once, so that no value of a bad file can reach the index."""

from dataclasses import replace
from typing import Any

from desktop_search.common.documents import Document
from desktop_search.extraction.limits import TEXT_CHARACTERS

_MIN_DATE, _MAX_DATE = -62_135_510_400, 253_402_128_000  # the years 1 to 9999, in any time zone
_MAX_SIZE = 2**53  # the largest integer that every reader of JSON holds exactly
_MAX_FIELD = 100_000  # characters
_MAX_LABELS = 1000
_FIELDS = ("member", "name", "title", "author", "recipients", "message")
_MAIL_FIELDS = ("cc", "bcc", "message_id", "thread")


def validated(document: Document) -> Document:
    """Drops the numbers that are impossible, and makes each text short enough and valid UTF-8."""
    fixes: dict[str, Any] = {}
    for field in _FIELDS + _MAIL_FIELDS:
        if (value := getattr(document, field)) is not None:
            fixes[field] = _text(value)
    if len(document.text) > TEXT_CHARACTERS:
        fixes["text"] = document.text[:TEXT_CHARACTERS]
        fixes["message"] = f"Only its first {TEXT_CHARACTERS:,} characters were read."
    if (date := document.date) is not None:
        fixes["date"] = float(date) if _MIN_DATE <= date <= _MAX_DATE else None
    if (size := document.size) is not None:
        fixes["size"] = int(size) if 0 <= size <= _MAX_SIZE else None
    if document.locations:
        fixes["locations"] = _locations(document)
    if document.labels:
        fixes["labels"] = tuple(map(_text, document.labels[:_MAX_LABELS]))
    return replace(document, **fixes) if fixes else document


def _text(value: object) -> str:
    return str(value)[:_MAX_FIELD].encode(errors="replace").decode()


def _locations(document: Document) -> tuple[tuple[int, str], ...]:
    """Those that rise, and lie within the text."""
    kept, last, end = [], 0, min(len(document.text), TEXT_CHARACTERS)
    for offset, label in document.locations:
        if last <= offset <= end:
            kept.append((last := int(offset), _text(label)))
    return tuple(kept)
