"""What docx, xlsx and pptx share: linked parts, and the markup of text, drawings and charts."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import ClassVar, NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction.formats.office.flow import Attributes, Flow, attribute
from desktop_search.extraction.package import Package, resolve
from desktop_search.extraction.source import Member
from desktop_search.extraction.stretches import field_links
from desktop_search.extraction.text import TextBuilder, typed_description

_CARRY_TEXT = frozenset(
    """chart chartEx chartUserShapes comments diagramData drawing notesSlide
    threadedComment vmlDrawing""".split()  # noqa: SIM905
)
_EMBEDDED = frozenset({"package", "oleObject", "aFChunk"})


class Link(NamedTuple):
    role: str
    part: str


class OfficeFlow(Flow):
    HOLDS_TEXT = frozenset({"t", "v", "text", "font", "instrText"})
    ENDS_LINE = frozenset({"p", "v", "text", "div"})
    # A Fallback repeats its Choice for older programs.
    SKIPPED = frozenset(
        {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rPh", "rt", "numCache"}
    )
    ASIDES = frozenset({"txbxContent"})
    CHARACTERS: ClassVar = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
    _field_start = 0

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag in ("docPr", "cNvPr"):
            for name in "title", "descr":
                self._aside(typed_description(attributes.get(name)))
        elif tag in ("hyperlink", "hlinkClick"):
            self.addresses.append(self.link_targets.pop(attribute(attributes, "id") or "", None))
        elif tag == "fldSimple":
            self.addresses += field_links(attribute(attributes, "instr") or "")
        elif tag == "instrText":
            self._field_start = len(self.line)
        elif tag == "textpath":
            self._aside(attributes.get("string", ""))
        elif tag == "fld" and attribute(attributes, "type") == "slidenum":
            self.skip()

    def closed(self, tag: str) -> None:
        if tag == "instrText":
            self.addresses += field_links("".join(self.line[self._field_start :]))
            del self.line[self._field_start :]
        super().closed(tag)

    def _aside(self, words: str) -> None:
        if words and words not in self.asides:
            self.asides.append(words)


class Office:
    """One document's parts, each read once into `text`."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.text = TextBuilder()
        self._seen: set[str] = set()
        self._embedded: dict[str, None] = {}
        self.main = next(iter(self.linked("", "officeDocument")), "")

    def tree(self, part: str) -> Element:
        """A small part, or an empty element if it is damaged."""
        with self.text.part():
            return self.package.tree(part)
        return Element("damaged")

    def _relationships(self, part: str) -> Element:
        folder, name = posixpath.split(part)
        return self.tree(posixpath.join(folder, "_rels", f"{name}.rels"))

    def links(self, part: str) -> dict[str, Link]:
        links = {}
        for link in self._relationships(part):
            target = resolve(part, link.get("Target", ""))
            if link.get("TargetMode") != "External" and target in self.package:
                links[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return links

    def linked(self, part: str, role: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.role == role]

    def listed(self, tree: Element, tag: str) -> Iterator[tuple[Element, str | None]]:
        """The slides or sheets that the main part lists, in order, each with its part."""
        links = self.links(self.main)
        for element in tree.iterfind(f"./*/{{*}}{tag}"):
            key = next((value for name, value in element.items() if name.endswith("}id")), "")
            yield element, links[key].part if key in links else None

    def add(self, part: str | None, flow: Flow | None = None) -> None:
        """Add a part's text, unless it is damaged."""
        with self.text.part():
            if part is None:
                raise KeyError("a listed part is missing")
            if part not in self._seen:
                self._seen.add(part)
                # Excel's old drawing markup is often not well-formed, even in an undamaged file.
                harmless = (ExpatError,) if part.endswith(".vml") else ()
                flow = flow or OfficeFlow(self.text)
                flow.link_targets = {
                    link.get("Id", ""): link.get("Target", "")
                    for link in self._relationships(part)
                    if link.get("Type", "").endswith("/hyperlink")
                }
                with suppress(*harmless), self.package.open(part) as stream:
                    flow.read(stream)
                if not isinstance(flow, OfficeFlow):  # A sheet lists its links after its cells.
                    self.text.add_links(flow.link_targets.values())

    def add_attached(self, part: str | None, *, without: str = "") -> None:
        """Add the charts, diagrams, notes and comments that a part links to."""
        links = list(self.links(part).values()) if part else []
        threaded = any(link.role == "threadedComment" for link in links)
        for link in links:
            # Excel repeats each threaded comment as a plain one. `_NotesOnly` leaves those out.
            if link.role in _CARRY_TEXT and link.role != without and link.part not in self._seen:
                copies = threaded and link.role == "comments"
                self.add(link.part, _NotesOnly(self.text) if copies else None)
                self.add_attached(link.part)
            elif link.role in _EMBEDDED and "/charts/" not in str(part):
                self._embedded[link.part] = None

    def add_pictures(self, part: str) -> None:
        """Make members of a part's pictures, any of which may be a pasted scan."""
        self._embedded |= dict.fromkeys(self.linked(part, "image"))

    def document(self, kind: Kind) -> Document:
        core = next(iter(self.linked("", "core-properties")), "docProps/core.xml")
        return self.text.document(kind, *self.package.properties(core))

    def embedded(self) -> Iterator[Member]:
        for part in self._embedded:
            name = posixpath.basename(part)
            yield Member(name, name, partial(self.package.open, part), is_object=True)


class _NotesOnly(OfficeFlow):
    def end_line(self) -> None:
        if "".join(self.line).startswith("[Threaded comment]"):
            self.line.clear()
        super().end_line()
