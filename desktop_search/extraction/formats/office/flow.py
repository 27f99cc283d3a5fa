"""The text of an office document's XML, streamed so that no tree is built."""

from typing import IO, ClassVar
from xml.parsers import expat

from desktop_search.common.documents import Role
from desktop_search.extraction import limits
from desktop_search.extraction.stretches import marked, marked_link
from desktop_search.extraction.text import TextBuilder

Attributes = dict[str, str]


def attribute(attributes: Attributes, name: str) -> str | None:
    """An attribute's value, whatever its prefix."""
    return next((attributes[key] for key in attributes if key.rpartition(":")[2] == name), None)


class Flow:
    """Joins runs into lines. A subclass names its format's elements, without their prefixes.

    Expat never fetches external entities, and limits the expansion of internal ones.
    """

    HOLDS_TEXT: ClassVar[frozenset[str]]
    ENDS_LINE: ClassVar[frozenset[str]] = frozenset()
    SKIPPED: ClassVar[frozenset[str]]
    ASIDES: ClassVar[frozenset[str]] = frozenset()
    """Notes and boxes anchored within a line. Their text goes after it, to keep phrases whole."""
    CHARACTERS: ClassVar[dict[str, str]] = {}

    def __init__(self, text: TextBuilder) -> None:
        self.text = text
        self.path: list[str] = []
        self.line: list[str] = []
        self.asides: list[str] = []
        self.addresses: list[str | None] = []
        """Where the links in the current line lead."""
        self.role: Role | None = None
        """Of the current line."""
        self.link_targets: dict[str, str] = {}
        """By id, the addresses that are kept outside the XML, and that no line has used yet."""
        self.muted = False
        self._interrupted: list[list[str]] = []
        self._skipping_from = 0
        self._holding = 0
        self._pending = 0

    def read(self, stream: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.ParseFile(stream)
        self.end_line()

    def opened(self, tag: str, attributes: Attributes) -> None:
        """An element that is not skipped has started."""

    def closed(self, tag: str) -> None:
        """An element that is not skipped is ending."""
        if tag in self.ENDS_LINE:
            self.end_line()

    def skip(self, levels_up: int = 0) -> None:
        """Leave out the rest of the current element, or of an ancestor."""
        self._skipping_from = len(self.path) - levels_up

    def relocate(self, label: str) -> None:
        """Start a new location here, or at the start of the word if this is within one."""
        if not self._interrupted:
            line = "".join(self.line)
            start = max(map(line.rfind, " \t\n")) + 1
            self.text.add(line[:start])
            self.line = [line[start:]]
        self.text.locate(label)

    def take_line(self) -> str:
        line = "".join(self.line)
        self.line = []
        self._pending = 0
        if self.addresses:
            self.asides += (
                marked_link(each, line).strip() for each in dict.fromkeys(self.addresses)
            )
            self.addresses = []
        return line

    def end_line(self) -> None:
        line = self.take_line()
        if self._interrupted:
            self.asides.append(line)
            return
        self.text.add(marked(self.role, line.strip()))
        self.role = None
        if self.asides:
            self.text.add("\n".join(filter(None, self.asides)))
            self.asides = []

    def _start(self, name: str, attributes: Attributes) -> None:
        tag = name.rpartition(":")[2]
        self.path.append(tag)
        if tag in self.HOLDS_TEXT:
            self._holding += 1
        elif tag in self.ASIDES:
            self._interrupted.append(self.line)
            self.line = []
        if self._skipping_from:
            return
        if tag in self.SKIPPED:
            self.skip()
            return
        if tag in self.CHARACTERS:
            self.line.append(self.CHARACTERS[tag])
        self.opened(tag, attributes)

    def _end(self, _name: str) -> None:
        tag = self.path[-1]
        if not self._skipping_from:
            self.closed(tag)
        elif self._skipping_from == len(self.path):
            self._skipping_from = 0
        if tag in self.HOLDS_TEXT:
            self._holding -= 1
        elif tag in self.ASIDES:
            self.end_line()
            self.line = self._interrupted.pop()
            if not self._interrupted and self.ENDS_LINE.isdisjoint(self.path):
                self.end_line()
        self.path.pop()

    def _characters(self, characters: str) -> None:
        if self._holding and not self._skipping_from and not self.muted:
            self.line.append(characters)
            self._pending += len(characters)
            if self._pending > limits.TEXT_CHARACTERS:
                self._interrupted.clear()
                self.end_line()
