"""Loads a document's text and matches for the preview. All of it runs on a runner's thread."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from desktop_search.common.documents import Kind, Location
from desktop_search.common.errors import UserError
from desktop_search.search.request import Query
from desktop_search.search.results import DocumentInfo, Highlight, Outline, Piece
from desktop_search.settings.values import Settings
from desktop_search.store.boxes import decode_boxes
from desktop_search.ui.desktop.originals import Pdf
from desktop_search.ui.preview.find import with_text_found
from desktop_search.ui.preview.passages import Passage, Passages, piece_loader
from desktop_search.ui.preview.pdf_highlights import PdfHighlight, highlights_on
from desktop_search.ui.preview.sheets import Sheet, sheet_at

if TYPE_CHECKING:
    from desktop_search.search.index import Index

_EXCERPT = 60
_PASSAGE_COLOUR = -1
"""The last of the terms' colours, which is pale."""
MAX_LISTED = 300
"""The most entries in the list of passages."""


@dataclass(frozen=True, slots=True)
class Request:
    document: DocumentInfo
    query: Query
    settings: Settings
    generation: int
    find: str = ""
    """Text to highlight in place of the query's words."""
    passage: tuple[int, int] | None = None
    """The start and end of the passage that is closest in meaning, to open at."""

    @property
    def subject(self) -> object:
        """All that the text and its matches depend on, which excludes filters and ranking."""
        query, settings = self.query, self.settings
        words = (query.text, query.plain, query.typing, query.literal, self.find, self.passage)
        return (self.document.address, words, settings.languages, settings.synonyms)


@dataclass(frozen=True, slots=True)
class LocatedMatch:
    """Where a match is."""

    match: int
    location: str | None
    page: int | None
    passage: Passage
    """The text around it."""
    offset: int

    @property
    def excerpt(self) -> str:
        """The line that it is on, or as much of that as a notice can hold."""
        before = self.passage.between(self.offset - _EXCERPT, self.offset).rpartition("\n")[2]
        after = self.passage.between(self.offset, self.offset + _EXCERPT).partition("\n")[0]
        if len(before) == _EXCERPT:
            before = f"…{before.partition(' ')[2]}"
        if len(after) == _EXCERPT:
            after = f"{after.rsplit(' ', 1)[0]}…"
        return " ".join(f"{before}{after}".split())


@dataclass(frozen=True, slots=True)
class Entry:
    """One passage in the list: the match that it opens at, and the text around that."""

    match: int
    matches: frozenset[int]
    """Those that it shows, and no better entry does."""
    location: str | None
    text: str
    highlights: tuple[Highlight, ...]


def _with_closest_passage(
    outline: Outline, load: Callable[[int], Piece], start: int, end: int
) -> tuple[Outline, Callable[[int], Piece]]:
    """Make the passage that was found by meaning one match, and the first to be shown."""
    counts = list(outline.matches_by_piece)
    at = max(bisect_right(range(len(counts)), start, key=lambda n: load(n).offset) - 1, 0)
    piece = load(at)
    passage = Highlight(start - piece.offset, end - piece.offset, _PASSAGE_COLOUR)
    before = [each for each in piece.highlights if each.end <= passage.start]
    after = [each for each in piece.highlights if each.start >= passage.end]
    covered = len(piece.highlights) - len(before) - len(after)
    piece = replace(piece, highlights=(*before, passage, *after))
    counts[at] = len(piece.highlights)
    first = sum(counts[:at]) + len(before)
    others = (
        n if n < first else n + 1 - covered
        for n in outline.best_first
        if not 0 <= n - first < covered
    )
    outline = replace(outline, matches_by_piece=tuple(counts), best_first=(first, *others))
    return outline, lambda number: piece if number == at else load(number)


def load_content(index: "Index", request: Request) -> "Content":
    address = request.document.address
    if request.document.kind is Kind.FOLDER:
        raise UserError("It is a folder. Open it, or search in it from its menu.")
    if (outline := index.outline(request.query, request.settings, address)) is None:
        raise UserError("It is no longer in the index.")
    if not request.find:
        load = piece_loader(index, request.query, request.settings, outline)
        if request.passage and outline.matches_by_piece:
            outline, load = _with_closest_passage(outline, load, *request.passage)
        return Content(request, outline, load)
    unmarked = replace(outline, matches_by_piece=(0,) * len(outline.matches_by_piece))
    load = piece_loader(index, Query(""), request.settings, unmarked)
    pieces = with_text_found(list(map(load, range(len(outline.matches_by_piece)))), request.find)
    counts = tuple(len(piece.highlights) for piece in pieces)
    outline = replace(outline, matches_by_piece=counts, best_first=tuple(range(sum(counts))))
    return Content(request, outline, pieces.__getitem__)


class Content:
    """A document as the index has it, under one query."""

    def __init__(self, request: Request, outline: Outline, piece: Callable[[int], Piece]) -> None:
        self.request = request
        self.outline = outline
        self.matches = sum(outline.matches_by_piece)
        self.best = next(iter(outline.best_first), None)
        self.closest = self.best if request.passage and not request.find else None
        """The number of the match that is the passage closest in meaning."""
        self.passages = Passages(piece, outline)
        ends = [*(start for start, _ in outline.locations[1:]), self.passages.length]
        self._page_spans = {
            page: (start, end)
            for (start, label), end in zip(outline.locations, ends, strict=False)
            if (page := _page(label)) is not None
        }

    def place(self, match: int) -> LocatedMatch:
        """With no matches, this is the start of the text."""
        offset, label = self._locate(match)
        return LocatedMatch(match, label, _page(label), self.passages.around(offset), offset)

    def entries(self) -> list[Entry]:
        """The matching passages, best first. Matches that are close together share one."""
        entries: list[Entry] = []
        listed: set[int] = set()
        for match in self.outline.best_first:
            if match not in listed and len(entries) < MAX_LISTED:
                entries.append(self._entry(match, listed))
                listed.update(entries[-1].matches)
        return entries

    def _entry(self, match: int, listed: set[int]) -> Entry:
        offset, label = self._locate(match)
        near = self.passages.cut(max(offset - _EXCERPT // 2, 0), offset + 2 * _EXCERPT)
        lead = near.between(near.start, offset)
        start = near.start + (lead.rfind("\n") + 1 or (near.start and lead.find(" ") + 1))
        text = near.between(start, near.end)
        end = start + len(text)
        if (line_end := text.find("\n", offset - start + 1)) > 0:
            end = start + line_end
        shown = [each for each in near.matches if start <= each.start < end]
        highlights = (
            Highlight(m.start - start, min(m.end, end) - start, m.term_index) for m in shown
        )
        own = frozenset({match, *(each.number for each in shown)} - listed)
        return Entry(match, own, label, text[: end - start], tuple(highlights))

    def sheet(self, offset: int) -> Sheet:
        return sheet_at(self.passages, self.outline, offset)

    def _locate(self, match: int) -> tuple[int, Location | None]:
        offset, line = self.passages.find(match) if self.matches else (0, 1)
        if self.outline.numbered_lines:
            return offset, Location(f"line {line}")
        locations = self.outline.locations
        count = bisect_right(locations, offset, key=lambda location: location[0])
        return offset, locations[count - 1][1] if count else None

    def highlights(self, pdf: Pdf | None, pages: list[int]) -> dict[int, tuple[PdfHighlight, ...]]:
        """Without a PDF, these are for a picture."""
        spans, boxes = self._page_spans or {0: (0, self.passages.length)}, self.outline.boxes
        return {
            page: highlights_on(
                pdf, page, self.passages.cut(*spans.get(page, (0, 0))), decode_boxes(boxes, page)
            )
            for page in pages
        }


def _page(location: Location | None) -> int | None:
    """Counted from 0."""
    return location.page - 1 if location and location.page else None
