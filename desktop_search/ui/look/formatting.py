"""Formats dates, sizes and paths for display."""

import os
import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

from desktop_search.common.documents import Address, Kind
from desktop_search.common.paths import split_at_root
from desktop_search.search.results import DocumentInfo, Highlight, Result
from desktop_search.store.status import Status
from desktop_search.ui.look.offsets import one_line

DOT = "  ·  "
"""Separates the items on one line."""
_EMPTY_WORDS = re.compile(
    r"(attachment|copy|doc(ument)?|download|dscn?|file|image|img|index|message|msg|page|photo"
    r"|print|pxl|scan(ned)?|temp|tmp|untitled)s?|.",
    re.IGNORECASE,
)
"""Words that say nothing of a file: what programs call files, and single letters."""
_MAILDIR = ("cur", "new", "tmp")


def local_time(seconds: float) -> datetime | None:
    """None for a timestamp that is out of range."""
    try:
        return datetime.fromtimestamp(seconds)
    except (OverflowError, OSError, ValueError):
        return None


def day_text(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"


def date_text(seconds: float) -> str:
    if not (moment := local_time(seconds)):
        return ""
    age = (date.today() - moment.date()).days
    return {0: "today", 1: "yesterday"}.get(age) or day_text(moment)


def size_text(size: int) -> str:
    if size < 1000:
        return "1 byte" if size == 1 else f"{size} bytes"
    value, units = size / 1000, ["kB", "MB", "GB", "TB"]
    while value >= 999.5 and len(units) > 1:
        value, units = value / 1000, units[1:]
    return f"{value:.{1 if value < 9.95 else 0}f} {units[0]}"


def leading_title(document: DocumentInfo) -> str | None:
    """Its title, if its name says nothing, as 9555784.pdf does."""
    title = document.title
    return title if title and _says_nothing(document.name) and not _says_nothing(title) else None


def display_name(document: DocumentInfo) -> str:
    return one_line(leading_title(document) or document.name)


@lru_cache(maxsize=512)
def _says_nothing(name: str) -> bool:
    stem = os.path.splitext(name)[0]
    if re.match(r"\d{9,}\.\w*\d", name):  # A message in a Maildir: the time, an id, the host.
        return True
    stem = re.sub(r"(?i)(?<![a-z])(?=[a-f]*\d)[\da-f]{4,}(?![a-z])", "", stem)  # A hash or an id.
    return all(w.isascii() and _EMPTY_WORDS.fullmatch(w) for w in re.findall(r"[^\W\d_]+", stem))


def folder_text(folder: Path, roots: Iterable[Path]) -> str:
    """The path from the added folder that holds it, such as "Documents › House"."""
    return _folder_text(folder, tuple(roots))


@lru_cache(maxsize=512)
def _folder_text(folder: Path, roots: tuple[Path, ...]) -> str:
    root, rest = split_at_root(folder, roots)
    return one_line(" › ".join((Path(root).parts[-1], *Path(rest).parts)) if root else str(folder))


def place_text(document: DocumentInfo, roots: Iterable[Path]) -> str:
    """The folder of a file, the file that holds a member, or the mailbox of a message."""
    path = document.address.path
    if mailbox := _mailbox(document.parent or document):
        return one_line(mailbox)
    return folder_text(path if document.address.member else path.parent, roots)


def _mailbox(message: DocumentInfo) -> str | None:
    """Its name alone: the path to it inside a mail program's store means nothing to its user."""
    if message.kind is not Kind.MAIL:
        return None
    path = message.address.path
    if path.parent.name in _MAILDIR and path.suffix != ".eml":
        return path.parent.parent.name.lstrip(".")
    boxes = (part.removesuffix(".mbox") for part in reversed(path.parts) if part.endswith(".mbox"))
    return next(boxes, path.name if message.address.member else None)


def place_marked(result: Result, roots: Iterable[Path]) -> tuple[str, tuple[Highlight, ...]]:
    """`place_text`, and where the matched words of its folders are in it."""
    document, folder = result.document, result.document.folder
    text = place_text(document, roots)
    if not result.folder_highlights:
        return text, ()
    parent = folder_text(document.address.path.parent, roots)

    def shown(path: str) -> str:
        return one_line(path.replace(os.sep, "/").replace("/", " › "))

    if not (text.startswith(parent) and parent.endswith(shown(folder))):
        return text, ()

    def offset(in_folder: int) -> int:
        return len(parent) - len(shown(folder)) + len(shown(folder[:in_folder]))

    marks = result.folder_highlights
    return text, tuple(Highlight(offset(start), offset(end), term) for start, end, term in marks)


def address_text(address: Address) -> str:
    """The whole path, and the place inside the file."""
    return one_line(f"{address.path} › {address.member}" if address.member else str(address.path))


def is_indexing(status: Status | None) -> bool:
    progress = status and status.index_state.progress
    return not progress or progress.scanning or progress.pending > 0


def person_text(person: str | None) -> str:
    """A person's name without the address, if there is a name."""
    return one_line((person or "").partition("<")[0].strip(' "') or person or "")
