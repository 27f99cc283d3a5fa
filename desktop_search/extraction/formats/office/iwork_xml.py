"""Pages, Numbers and Keynote before 2013, which kept a document in one XML file."""

import gzip
from collections.abc import Iterator
from typing import IO, ClassVar, cast

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction.formats.iwork import apple_date
from desktop_search.extraction.formats.office.cells import general
from desktop_search.extraction.formats.office.flow import Attributes, Flow, attribute
from desktop_search.extraction.package import Package
from desktop_search.extraction.source import Item, Source, encrypted
from desktop_search.extraction.text import TextBuilder

_MAIN_PARTS = ("index.xml", "index.apxl", "index.xml.gz", "index.apxl.gz")


class _Document(Flow):
    HOLDS_TEXT = frozenset({"p"})
    ENDS_LINE = frozenset({"p", "datasource"})
    # Templates, their sample text, and the choices that a cell's menu offers.
    SKIPPED = frozenset(
        """stylesheet theme-list master-slides section-prototypes tabular-prototypes ghost-text
        ghost-text-ref menu-choices""".split()  # noqa: SIM905
    )
    CHARACTERS: ClassVar = {"tab": "\t", "br": "\n", "lnbr": "\n", "crbr": "\n", "pgbr": "\n"}

    def __init__(self, text: TextBuilder) -> None:
        super().__init__(text)
        self.kind = Kind.DOCUMENT
        self.properties: dict[str, str] = {}
        self._slide = 0

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "slide":
            self.kind, self._slide = Kind.PRESENTATION, self._slide + 1
            self.text.locate(f"slide {self._slide}")
        elif tag == "workspace":
            self.kind = Kind.SPREADSHEET
            self.text.start_sheet(attribute(attributes, "workspace-name") or "")
        elif tag == "tabular-model" and self.kind is Kind.SPREADSHEET:
            self.text.add(attribute(attributes, "name"))
        elif tag == "string" and self.path[1:2] == ["metadata"]:
            self.properties[self.path[2]] = attribute(attributes, "string") or ""
        elif tag == "ct" and (value := attribute(attributes, "s")):
            self.line.append(f"{value}\t")
        elif tag in ("n", "rn") and (value := attribute(attributes, "v")):
            self.line.append(f"{general(float(value))}\t")
        elif tag in ("d", "rd") and (value := attribute(attributes, "cell-date")):
            self.line.append(f"{apple_date(float(value))}\t")


def read(source: Source) -> Iterator[Item]:
    """The XML file of a document that is a folder."""
    yield _document(source.stream())


def read_package(package: Package) -> Iterator[Item]:
    part = next(name for name in _MAIN_PARTS if name in package)
    try:
        stream = package.open(part)
    except NotImplementedError:  # A password shows as an unknown compression method.
        raise encrypted() from None
    with stream:
        yield _document(cast(IO[bytes], gzip.open(stream)) if part.endswith(".gz") else stream)  # noqa: SIM115


def _document(stream: IO[bytes]) -> Document:
    flow = _Document(TextBuilder())
    with flow.text as text, text.part():
        flow.read(stream)
    return text.document(flow.kind, flow.properties.get("title"), flow.properties.get("authors"))
