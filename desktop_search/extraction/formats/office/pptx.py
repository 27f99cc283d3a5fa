"""PowerPoint presentations since 2007."""

import re
from collections.abc import Iterator

from desktop_search.common.documents import Kind
from desktop_search.extraction.formats.office.flow import Attributes
from desktop_search.extraction.formats.office.ooxml import Office, OfficeFlow
from desktop_search.extraction.source import Item
from desktop_search.extraction.text import TextBuilder

_PROMPT = re.compile("<[^<>]*>")
"""LibreOffice saves an empty footer as "<footer>", in the user's language."""


class _Slide(OfficeFlow):
    SKIPPED = OfficeFlow.SKIPPED - {"rPr"}  # A link is among the properties of its run.


class _Template(OfficeFlow):
    """A master or layout: its footers and text boxes, but not "Click to edit"."""

    def __init__(self, text: TextBuilder, seen_lines: set[str]) -> None:
        super().__init__(text)
        self._seen_lines = seen_lines

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "ph" and attributes.get("type") not in ("ftr", "hdr"):
            self.skip(levels_up=3)
        elif tag == "fld":
            self.skip()

    def end_line(self) -> None:
        line = self.take_line()
        if line not in self._seen_lines and not _PROMPT.fullmatch(line):
            self._seen_lines.add(line)
            self.text.add(line)


def read_office(office: Office) -> Iterator[Item]:
    templates: dict[str, None] = {}
    with office.text as text:
        slides = office.listed(office.package.tree(office.main), "sldId")
        for number, (_, slide) in enumerate(slides, 1):
            text.locate(f"slide {number}")
            office.add(slide, _Slide(text))
            office.add_attached(slide)
            templates |= dict.fromkeys(office.linked(slide or "", "slideLayout"))
        text.locate("slide master")
        for role in "slideMaster", "notesMaster", "handoutMaster":
            templates |= dict.fromkeys(office.linked(office.main, role))
        seen_lines = set(str(text).splitlines())
        for template in templates:
            office.add(template, _Template(text, seen_lines))
    yield office.document(Kind.PRESENTATION)
    yield from office.embedded()
