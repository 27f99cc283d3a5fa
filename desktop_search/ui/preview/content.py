"""Loads a document's text and matches for the preview. All of it runs on a runner's thread."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING

from desktop_search.search.request import Query
from desktop_search.search.results import DocumentInfo, Outline
from desktop_search.settings.values import Settings
from desktop_search.ui.preview.originals import Pdf
from desktop_search.ui.preview.passages import Passage, Passages
from desktop_search.ui.preview.pdf_highlights import PdfHighlight, highlights_on

if TYPE_CHECKING:
    from desktop_search.search.index import Index

_EXCERPT = 60


@dataclass(frozen=True, slots=True)
class Request:
    document: DocumentInfo
    query: Query
    settings: Settings
    generation: int

    @property
    def subject(self) -> object:
        """All that the text and its matches depend on, which excludes filters and ranking."""
        query, settings = self.query, self.settings
        words = (query.text, query.plain, query.typing, query.literal)
        return (self.document.address, words, settings.languages, settings.synonyms)


@dataclass(frozen=True, slots=True)
class Place:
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


class Content:
    """A document as the index has it, under one query."""

    def __init__(self, index: "Index", request: Request, outline: Outline) -> None:
        self.request = request
        self.outline = outline
        self.matches = sum(outline.matches_by_piece)
        self.passages = Passages(index, request.query, request.settings, outline)
        ends = [*(start for start, _ in outline.locations[1:]), self.passages.length]
        self._page_spans = {
            page: (start, end)
            for (start, label), end in zip(outline.locations, ends, strict=False)
            if (page := _page(label)) is not None
        }

    def place(self, match: int) -> Place:
        """With no matches, this is the start of the text."""
        offset, line = self.passages.find(match) if self.matches else (0, 1)
        locations = self.outline.locations
        count = bisect_right(locations, offset, key=lambda location: location[0])
        label = locations[count - 1][1] if count else None
        if self.outline.numbered_lines:
            label = f"line {line}"
        return Place(match, label, _page(label or ""), self.passages.around(offset), offset)

    def highlights(self, pdf: Pdf, pages: list[int]) -> dict[int, tuple[PdfHighlight, ...]]:
        return {
            page: highlights_on(pdf, page, self.passages.cut(*self._page_spans.get(page, (0, 0))))
            for page in pages
        }


def _page(label: str) -> int | None:
    match = re.fullmatch(r"page (\d+)", label)
    return int(match[1]) - 1 if match else None
