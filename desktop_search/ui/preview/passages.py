"""Cutting any stretch out of a document's indexed text, with its matches numbered."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from desktop_search.common.documents import Stretch
from desktop_search.common.errors import UserError
from desktop_search.search.request import Query
from desktop_search.search.results import Outline, Piece
from desktop_search.settings.values import Settings

if TYPE_CHECKING:
    from desktop_search.search.index import Index

STEP = 4000
"""Characters shown at a time. Laying them out takes Qt a few milliseconds."""


@dataclass(frozen=True, slots=True)
class Match:
    number: int
    """Its place among all of the document's matches."""
    start: int
    end: int
    term_index: int


@dataclass(frozen=True, slots=True)
class Passage:
    """Every offset counts from the start of the document."""

    start: int
    text: str
    matches: tuple[Match, ...]
    locations: tuple[tuple[int, str], ...]
    is_last: bool
    stretches: tuple[Stretch, ...] = ()
    """The headings, quotes and the like that reach into it."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def between(self, start: int, end: int) -> str:
        return self.text[max(start - self.start, 0) : end - self.start]


def piece_loader(
    index: "Index", query: Query, settings: Settings, outline: Outline
) -> Callable[[int], Piece]:
    @lru_cache(maxsize=64)
    def piece(number: int) -> Piece:
        loaded = index.piece(query, settings, outline.document.address, number)
        if loaded is None or len(loaded.highlights) != outline.matches_by_piece[number]:
            raise UserError("The file has just changed.")
        return loaded

    return piece


class Passages:
    """One document under one query. Use it on the runner's thread only."""

    def __init__(self, piece: Callable[[int], Piece], outline: Outline) -> None:
        self._piece = piece
        self._count = len(outline.matches_by_piece)
        self._first_matches = list(accumulate(outline.matches_by_piece, initial=0))
        self._stretches = outline.stretches
        is_one_page = [each.page for _, each in outline.locations[:2]] == [1]
        self.locations = () if is_one_page else outline.locations
        """Those that are worth naming."""
        last = piece(self._count - 1) if self._count else Piece(0, "", ())
        self.length = last.offset + len(last.text)

    def find(self, match: int) -> tuple[int, int]:
        """A match's offset, and its line."""
        number = bisect_right(self._first_matches, match) - 1
        piece = self._piece(number)
        start = piece.highlights[match - self._first_matches[number]].start
        return piece.offset + start, piece.line + piece.text.count("\n", 0, start)

    def around(self, offset: int) -> Passage:
        return self.cut(self.break_near(offset - STEP // 2), self.break_near(offset + STEP))

    def before(self, end: int) -> Passage:
        return self.cut(self.break_near(end - STEP), end)

    def after(self, start: int) -> Passage:
        return self.cut(start, self.break_near(start + STEP))

    def cut(self, start: int, end: int) -> Passage:
        texts, matches = [], []
        pieces = range(self._count)
        first = bisect_right(pieces, start, key=lambda number: self._piece(number).offset) - 1
        for number in pieces[max(first, 0) :]:
            piece = self._piece(number)
            at = piece.offset
            texts.append(piece.text[max(start - at, 0) : end - at])
            matches += [
                Match(count, max(at + each.start, start), min(at + each.end, end), each.term_index)
                for count, each in enumerate(piece.highlights, self._first_matches[number])
                if at + each.start < end and at + each.end > start
            ]
            if at + len(piece.text) >= end:
                break
        low, high = (bisect_left(self.locations, (edge,)) for edge in (start, end))
        places = self.locations[low:high]
        stretches = tuple(s for s in self._stretches if s.start < end and s.end > start)
        return Passage(start, "".join(texts), tuple(matches), places, end >= self.length, stretches)

    def break_near(self, offset: int) -> int:
        """A place to cut near an offset: after a line if there is one, or else after a word."""
        if not 0 < offset < self.length:
            return min(max(offset, 0), self.length)
        near = self.cut(offset, offset + STEP // 4)
        if near.is_last:
            return self.length
        return offset + (near.text.find("\n") + 1 or near.text.find(" ") + 1)
