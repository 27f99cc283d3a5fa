"""Puts the lines of a page in the order of reading: prose by column, and tables by row."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

_PROSE_WORDS = 4
_COLUMN_LINES = 3


class Placed(NamedTuple):
    """A line on a page that has been turned level."""

    number: int
    left: float
    right: float
    middle: float
    height: float
    words: int


def rows(lines: list[Placed]) -> list[list[Placed]]:
    """The lines that stand side by side in one column form a row."""
    if (gutter := _gutter(lines)) is None:
        return _level_rows(lines)
    # Lines that cross the gutter, such as headings, divide the page into bands.
    crossing = sorted(line.middle for line in lines if line.left < gutter < line.right)
    regions = defaultdict(list)
    for line in lines:
        side = 0 if line.left < gutter < line.right else 1 if line.right <= gutter else 2
        regions[bisect_right(crossing, line.middle), side].append(line)
    return [row for key in sorted(regions) for row in rows(regions[key])]


def _gutter(lines: list[Placed]) -> float | None:
    """Where two columns of prose meet, if there are such."""
    prose = [line for line in lines if line.words >= _PROSE_WORDS]

    def merit(x: float) -> tuple[bool, int]:
        left, right = sum(line.right <= x for line in prose), sum(line.left >= x for line in prose)
        crossing = sum(line.left < x < line.right for line in lines)
        return min(left, right) >= _COLUMN_LINES, min(left, right) - crossing

    best = max((line.left for line in prose), key=merit, default=None)
    return best if best is not None and merit(best)[0] else None


def _level_rows(lines: list[Placed]) -> list[list[Placed]]:
    found: list[list[Placed]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        first = found[-1][0] if found else None
        if first and line.middle - first.middle < min(line.height, first.height) / 2:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]
