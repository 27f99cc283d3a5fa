"""Word documents in XML."""

import re
from collections.abc import Iterator

from desktop_search.common.documents import Kind, Role
from desktop_search.extraction.formats.office.flow import Attributes, attribute
from desktop_search.extraction.formats.office.ooxml import Office, OfficeFlow
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import TextBuilder, without_doubtful_pages

# A style's id is its name in the author's language, without the letters beyond ASCII.
_HEADING_STYLE = re.compile(r"(?:Heading|berschrift|Titre|Ttulo|Titolo|Kop|Rubrik|Title|Titel)\d?")
_PLACES = ("header", "footer", "footnotes", "endnotes", "comments")


class _Body(OfficeFlow):
    """Counts pages from manual breaks, and from those that Word recorded at its last layout."""

    SKIPPED = OfficeFlow.SKIPPED - {"pPr"} | {"tabs", "pPrChange"}

    def __init__(self, text: TextBuilder) -> None:
        super().__init__(text)
        self._page = 1
        self._page_is_blank = True
        self._break_in_row = False
        self._choice = 0
        text.locate("page 1")

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "t":
            self._page_is_blank = False
        elif tag == "br" and attribute(attributes, "type") == "page":
            self.end_line()
            self._next_page()
        elif tag == "lastRenderedPageBreak":
            # Word records a manual break twice, and repeats a break in every cell of a table row.
            if not self._page_is_blank and not (self._break_in_row and "tr" in self.path):
                self._next_page()
        elif tag == "pStyle" and _HEADING_STYLE.fullmatch(attribute(attributes, "val") or ""):
            self.role = None if "txbxContent" in self.path else Role.HEADING
        elif tag == "tr":
            self._break_in_row = False
        elif tag == "ddList":
            self._choice = 0
        elif tag == "result":
            self._choice = int(attribute(attributes, "val") or 0)
        elif tag == "listEntry":
            if self._choice == 0:
                self.line.append(attribute(attributes, "val") or "")
            self._choice -= 1
        else:
            super().opened(tag, attributes)

    def _next_page(self) -> None:
        self._page += 1
        self._page_is_blank = self._break_in_row = True
        self.relocate(f"page {self._page}")


def read(source: Source) -> Iterator[Item]:
    """A document saved as one XML file."""
    with TextBuilder() as text:
        OfficeFlow(text).read(source.stream())
    yield text.document(Kind.DOCUMENT)


def read_office(office: Office) -> Iterator[Item]:
    with office.text as text:
        office.add(office.main, _Body(text))
        office.add_pictures(office.main)
        text.locate("drawings")
        office.add_attached(office.main, without="comments")
        for place in _PLACES:
            text.locate(place)
            for part in office.linked(office.main, place):
                office.add(part)
                office.add_attached(part)
    yield without_doubtful_pages(office.document(Kind.DOCUMENT))
    yield from office.embedded()
