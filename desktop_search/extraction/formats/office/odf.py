"""OpenDocument text, spreadsheets, presentations and drawings, zipped or flat."""

import re
from collections.abc import Iterator
from functools import partial
from typing import ClassVar
from xml.etree import ElementTree

from desktop_search.common.documents import Kind, Role
from desktop_search.extraction.formats.office.flow import Attributes, Flow, attribute
from desktop_search.extraction.package import Package, resolve
from desktop_search.extraction.source import Item, Member, Source, encrypted
from desktop_search.extraction.text import TextBuilder, without_doubtful_pages

_KINDS = {"spreadsheet": Kind.SPREADSHEET, "presentation": Kind.PRESENTATION}
_FORM_FIELDS = frozenset({"text", "textarea", "combobox", "formatted-text", "checkbox", "radio"})
_PAGE_LABEL = re.compile(r"\W*(Page)?\W*")
"""What is left of a default footer once its fields are gone."""
_CELLS = ("table-cell", "covered-table-cell")
_VALUES = ("value", "date-value", "string-value")
_FIELDS = frozenset({"sheet-name", "title", "date", "time"})


class _OpenDocument(Flow):
    HOLDS_TEXT = frozenset({"p", "h", "desc", "title", "footer-decl", "header-decl"})
    ENDS_LINE = frozenset({"p", "h", "desc", "footer-decl", "header-decl", "table-row"})
    SKIPPED = frozenset(
        """change-info previous page-number page-count note-citation creator creator-initials
        sender-initials date-string meta binary-data scripts script ruby-text number
        settings""".split()  # noqa: SIM905
    )
    ASIDES = frozenset({"note", "annotation", "frame", "custom-shape", "rect", "ellipse"})
    CHARACTERS: ClassVar = {"s": " ", "tab": "\t", "line-break": "\n"}

    def __init__(self, text: TextBuilder) -> None:
        super().__init__(text)
        self.kind = Kind.DOCUMENT
        self.objects: dict[str, str | None] = {}
        """The part that holds each chart or other object, and where that is shown."""
        self.files: list[str] = []
        """The parts that hold objects from other programs."""
        self._page = 0
        self._style = ""
        self._breaking_styles: set[str] = set()
        self._cell: Attributes = {}
        self._row: list[tuple[int, str]] = []
        self._column = 0
        self._change = ""
        self._deletions: set[str | None] = set()

    def opened(self, tag: str, attributes: Attributes) -> None:
        parent = self.path[-2] if len(self.path) > 1 else ""
        if tag in _CELLS and "frame" not in self.path:
            self._cell = attributes
        elif tag == "object" and (link := attribute(attributes, "href")):
            self.objects[resolve("", f"{link}/content.xml")] = self.text.label
        elif tag == "object-ole" and (link := attribute(attributes, "href")):
            self.files.append(resolve("", link))
        elif tag == "a":
            self.addresses.append(attribute(attributes, "href"))
        elif tag == "g" and parent == "table-cell" and "chart" in self.path:
            self.skip()  # The range that a chart's data came from.
        elif tag == "changed-region":
            self._change = attribute(attributes, "id") or ""
        elif tag == "deletion":
            self._deletions.add(self._change)
            self.skip()
        elif tag in ("change-start", "change-end"):
            # Deleted text is usually stored elsewhere, but may be left between these marks.
            if attribute(attributes, "change-id") in self._deletions:
                self.muted = tag == "change-start"
        elif tag == "date" and parent == "annotation":
            self.skip()
        else:
            self._follow_layout(tag, parent, attributes)

    def _follow_layout(self, tag: str, parent: str, attributes: Attributes) -> None:
        if tag == "master-styles":
            self.text.locate("headers and footers")
        elif "master-styles" in self.path:
            self._open_in_master(tag, attributes)
        elif tag == "style":
            self._style = attribute(attributes, "name") or ""
        elif tag == "paragraph-properties" and attribute(attributes, "break-before") == "page":
            self._breaking_styles.add(self._style)
        elif parent == "form" and tag in _FORM_FIELDS:
            self.asides.append(
                attribute(attributes, "current-value") or attribute(attributes, "label") or ""
            )
        elif "object" not in self.path:
            self._follow_location(tag, parent, attributes)

    def _open_in_master(self, tag: str, attributes: Attributes) -> None:
        prompt = attributes.get("presentation:class") not in (None, "header", "footer")
        if prompt or tag in _FIELDS or attributes.get("style:display") == "false":
            self.skip()

    def _follow_location(self, tag: str, parent: str, attributes: Attributes) -> None:
        if tag == "h" and parent in ("text", "section"):
            self.role = Role.HEADING
        if parent == "body":
            self.kind = _KINDS.get(tag, self.kind)
            if tag == "text":
                self._next_page("page")
        elif tag == "page":
            self._next_page("slide" if self.kind is Kind.PRESENTATION else "page")
        elif parent == "spreadsheet" and tag == "table":
            self.text.start_sheet(attribute(attributes, "name") or "")
        elif tag == "soft-page-break" or (
            parent == "text" and attribute(attributes, "style-name") in self._breaking_styles
        ):
            self._next_page("page")

    def _next_page(self, unit: str) -> None:
        self._page += 1
        self.relocate(f"{unit} {self._page}")

    def closed(self, tag: str) -> None:
        in_sheet = self.kind is Kind.SPREADSHEET and "frame" not in self.path
        if in_sheet and tag == "p" and self.path[-2] in _CELLS:
            self.line.append(" ")
        elif in_sheet and tag in _CELLS:
            # Programs that write sheets may give a value without the text that shows it.
            stored = (self._cell.get(f"office:{name}") for name in _VALUES)
            self._row.append((self._column, self.take_line() or next(filter(None, stored), "")))
            self._column += int(self._cell.get("table:number-columns-repeated") or 1)
        elif in_sheet and tag == "table-row":
            self.text.add_row(self._row)
            self._row, self._column = [], 0
            self.end_line()
        elif tag == "title" and self.path[-2] not in ("p", "h", "span"):
            self.end_line()
        elif "master-styles" in self.path and _PAGE_LABEL.fullmatch("".join(self.line)):
            if tag == "p":
                self.take_line()
        else:
            super().closed(tag)


def read(source: Source) -> Iterator[Item]:
    """A flat file, which is one XML document."""
    flow = _OpenDocument(TextBuilder())
    with flow.text, flow.text.part():
        flow.read(source.stream())
    properties: dict[str, str | None] = {}
    for _, element in ElementTree.iterparse(source.stream()):
        tag = element.tag.rpartition("}")[2]
        if tag in ("meta", "p"):
            break
        properties[tag] = element.text
    author = properties.get("initial-creator") or properties.get("creator")
    yield without_doubtful_pages(flow.text.document(flow.kind, properties.get("title"), author))


def read_package(package: Package) -> Iterator[Item]:
    # Not parsed: an old manifest declares its prefixes only in a DTD, which is never loaded.
    if b"encryption-data" in package.data("META-INF/manifest.xml"):
        raise encrypted()
    flow = _OpenDocument(TextBuilder())
    with flow.text as text:
        for part, reader in ("content.xml", flow), ("styles.xml", _OpenDocument(text)):
            if part in package:
                with text.part(), package.open(part) as stream:
                    reader.read(stream)
        for part, label in flow.objects.items():
            if part in package:
                embedded = _OpenDocument(TextBuilder())
                with text.part(), embedded.text, package.open(part) as stream:
                    embedded.read(stream)
                text.locate(label)
                text.add("\n".join(dict.fromkeys(str(embedded.text).splitlines())))
    yield without_doubtful_pages(text.document(flow.kind, *package.properties("meta.xml")))
    for part in flow.files:
        if part in package:
            yield Member(part, part, partial(package.open, part), is_object=True)
