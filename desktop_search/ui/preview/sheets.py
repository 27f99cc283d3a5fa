"""Splits the indexed text of a spreadsheet or a CSV file into cells."""

import csv
import io
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from desktop_search.common.documents import Kind, extension_of
from desktop_search.common.errors import UserError
from desktop_search.search.results import Outline
from desktop_search.ui.preview.passages import Match, Passages

REACH = 250_000
"""How many characters of a large sheet are loaded on each side of the match."""
_MARK = "\ufdd0"
"""A noncharacter that is put into each match, to see which cell the parser leaves it in."""

Cell = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Sheet:
    number: int
    """Its place among the document's locations."""
    heading: list[str]
    rows: list[list[str]]
    cells: dict[int, Cell]
    """The row and column of each match, by its number."""
    terms: dict[Cell, int]
    start: int
    end: int
    is_whole: bool


def has_columns(outline: Outline) -> bool:
    """Whether the indexed text keeps each cell in its column, which not every reader's does."""
    document = outline.document
    if document.kind is not Kind.SPREADSHEET or extension_of(document.name) == "numbers":
        return False
    return bool(outline.locations) or extension_of(document.name) in ("csv", "tsv")


def sheet_at(passages: Passages, outline: Outline, offset: int) -> Sheet:
    """The sheet that holds an offset. Its first row is the heading, unless that has a match."""
    edges = [start for start, _ in outline.locations[1:]]
    number = bisect_right(edges, offset)
    first, last = [0, *edges][number], [*edges, passages.length][number]
    top = passages.cut(first, min(first + REACH // 50, last)).text
    if outline.locations:  # The text of a sheet starts with its name.
        name, _, rest = top.partition("\n")
        if name and outline.locations[number][1].endswith(name):
            first, top = min(first + len(name) + 1, last), rest
    start = first if offset - first < REACH else passages.break_near(offset - REACH)
    end = last if last - offset < REACH else min(passages.break_near(offset + REACH), last)
    passage = passages.cut(start, end)

    is_csv = not outline.locations
    first_line = top.partition("\n")[0]
    delimiter = max("\t;,|", key=first_line.count) if is_csv else "\t"

    def parsed(text: str) -> list[list[str]]:
        try:
            lines = io.StringIO(text, newline="")
            return list(csv.reader(lines, delimiter=delimiter, quotechar='"' if is_csv else None))
        except csv.Error as cause:
            raise UserError("It cannot be split into rows and columns.") from cause

    cuts = [start, *(match.start + 1 for match in passage.matches), end]
    stretches = (passage.between(*span).replace(_MARK, " ") for span in pairwise(cuts))
    rows = parsed(_MARK.join(stretches))
    heading = parsed(first_line)[0] if first_line else []
    if start == first:
        heading = rows.pop(0) if len(rows) > 1 and _MARK not in "".join(rows[0]) else []
    cells = _take_marks(rows, passage.matches)
    terms = {cells[m.number]: m.term_index for m in passage.matches if m.number in cells}
    return Sheet(number, heading, rows, cells, terms, start, end, (start, end) == (first, last))


def _take_marks(rows: list[list[str]], matches: tuple[Match, ...]) -> dict[int, Cell]:
    marked: list[Cell] = []
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            if _MARK in text:
                marked += [(row, column)] * text.count(_MARK)
                texts[column] = text.replace(_MARK, "")
    return {match.number: cell for match, cell in zip(matches, marked, strict=False)}
