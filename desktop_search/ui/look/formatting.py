"""Formats dates, sizes and paths for display."""

import os
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path

from desktop_search.common.documents import Address
from desktop_search.common.paths import split_at_root
from desktop_search.search.results import Highlight, Result
from desktop_search.store.status import Status
from desktop_search.ui.look.offsets import one_line

DOT = "  ·  "
"""Separates the items on one line."""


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


def folder_text(folder: Path, roots: Iterable[Path]) -> str:
    """The path from the added folder that holds it, such as "Documents › House"."""
    root, rest = split_at_root(folder, roots)
    return one_line(" › ".join((Path(root).parts[-1], *Path(rest).parts)) if root else str(folder))


def place_text(address: Address, roots: Iterable[Path]) -> str:
    """The folder of a file, or the file that holds a member."""
    return folder_text(address.path if address.member else address.path.parent, roots)


def place_marked(result: Result, roots: Iterable[Path]) -> tuple[str, tuple[Highlight, ...]]:
    """`place_text`, and where the matched words of its folders are in it."""
    address, folder = result.document.address, result.document.folder
    text, parent = place_text(address, roots), folder_text(address.path.parent, roots)

    def shown(path: str) -> str:
        return one_line(path.replace(os.sep, "/").replace("/", " › "))

    start = len(parent) - len(shown(folder))
    highlights = (
        Highlight(
            start + len(shown(folder[: m.start])), start + len(shown(folder[: m.end])), m.term_index
        )
        for m in result.folder_highlights
    )
    return text, tuple(highlights) if parent.endswith(shown(folder)) else ()


def address_text(address: Address) -> str:
    """The whole path, and the place inside the file."""
    return one_line(f"{address.path} › {address.member}" if address.member else str(address.path))


def is_indexing(status: Status | None) -> bool:
    if status is None:
        return True
    progress = status.index_state.progress
    return progress.scanning or progress.pending > 0


def person_text(person: str | None) -> str:
    """A person's name without the address, if there is a name."""
    return one_line((person or "").partition("<")[0].strip(' "') or person or "")
