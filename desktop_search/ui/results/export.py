"""Writes results to a CSV file."""

import csv
from collections.abc import Iterable
from pathlib import Path

from desktop_search.search.results import Result
from desktop_search.ui.look.formatting import local_time
from desktop_search.ui.look.offsets import one_line

MAX_ROWS = 10_000
HEADER = (
    *("Rank", "Score", "Name", "Path", "Member", "Title", "Type"),
    *("Date", "Bytes", "Location", "Snippet", "Missing"),
)


def write_csv(path: Path, results: Iterable[Result]) -> None:
    # Excel reads a file as UTF-8 only if it starts with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        writer.writerows(map(_row, results))


def _row(result: Result) -> list[object]:
    document, snippet = result.document, result.snippet
    address = document.address
    names = (document.name, str(address.path), address.member, document.title, document.kind)
    notes = (snippet.location, snippet.text, ", ".join(result.missing))
    return [
        *(result.rank, result.score, *map(_text, names)),
        *(_time(document.date), document.size, *map(_text, notes)),
    ]


def _text(text: str | None) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = one_line(text or "")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _time(seconds: float) -> str:
    moment = local_time(seconds)
    return moment.isoformat(" ", "seconds") if moment else ""
