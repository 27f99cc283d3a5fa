"""Visio drawings since 2013: the text and data of each page's shapes, and comments."""

from collections.abc import Iterator

from desktop_search.common.documents import Kind
from desktop_search.extraction.formats.office.flow import Attributes, Flow
from desktop_search.extraction.formats.office.ooxml import Office
from desktop_search.extraction.package import Package
from desktop_search.extraction.source import Item

_MAIN = "visio/document.xml"


class _Shapes(Flow):
    HOLDS_TEXT = ENDS_LINE = frozenset({"Text", "CommentEntry"})
    SKIPPED = frozenset({"ForeignData"})

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "Section" and attributes.get("N") != "Property":
            self.skip()
        elif tag == "Cell" and attributes.get("N") == "Value" and attributes.get("U") == "STR":
            self.text.add(attributes.get("V"))


def read_package(package: Package) -> Iterator[Item]:
    office = Office(package)
    with office.text as text:
        for listing in office.linked(_MAIN, "pages"):
            links = office.links(listing)
            for number, page in enumerate(package.tree(listing).iterfind("{*}Page"), 1):
                text.locate(f"page {number}")
                text.add(page.get("Name") if page.get("IsCustomName") == "1" else None)
                keys = [key for link in page.iterfind("{*}Rel") for key in link.attrib.values()]
                part = next((links[key].part for key in keys if key in links), None)
                office.add(part, _Shapes(text))
                office.add_attached(part)
        text.locate("comments")
        for part in office.linked(_MAIN, "comments"):
            office.add(part, _Shapes(text))
    yield office.document(Kind.DOCUMENT)
    yield from office.embedded()
