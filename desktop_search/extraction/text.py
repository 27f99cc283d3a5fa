"""Clean text, and the builder that gathers it with its locations."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from desktop_search.common.documents import Document, Kind, Stretch
from desktop_search.extraction import limits
from desktop_search.extraction.source import RefusedError
from desktop_search.extraction.stretches import marked_link, unmarked

CUT_SHORT = "It is very long, so only its first part is searched."
END_MISSING = "The end of the file is missing, so some text may be too."
_PARTLY_DAMAGED = "Part of it is damaged, so some text may be missing."

TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
"""An ANSI colour code in a log. Left in, it would become part of the next word."""

_UNWANTED = re.compile("[\x00-\x08\x0e-\x1f\xad\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_ENTITY = re.compile(r"&#?\w{1,32};")
_JUNK_TITLE = re.compile(
    r"""microsoft\ (office\ )?(word|excel|powerpoint|outlook)\ -\ .*
    | (untitled|unknown|unnamed|no\ title|sans\ titre|ohne\ titel|unbenannt|sin\ título)
      [-\ ]?(document|presentation|spreadsheet|page)?[-\ ]?\d*
    | (new\ |word\ |powerpoint[-\ ])?
      (do[ck]ument|presentation|präsentation|book|workbook|sheet|slide|folie|page|title)\ ?\d*
    | présentation\ powerpoint | презентация\ powerpoint | \(?(anonymous|none|null|unspecified)\)?
    | .*\.(docx?|xlsx?|pptx?|od[tsp]|rtf|pdf|txt|tex|dvi|e?ps|indd|qx[dp]|cdr|tmp|html?|jpe?g|tiff?)
    | [a-z]:\\.* | about:blank | [\W_]*""",
    re.IGNORECASE | re.VERBOSE,
)
_JUNK_AUTHORS = frozenset({"anonymous", "(anonymous)", "unknown", "none"})
_MAX_TABS = 100
_MAX_TITLE = 500
_MAX_FIELD = 100_000
_MAX_PAGE_CHARACTERS = 7000


def clean(text: str) -> str:
    """Text with plain line ends, and without controls, soft hyphens or lone surrogates."""
    if "\x1b" in text:
        text = TERMINAL_CODE.sub("", text)
    return _LINE_END.sub("\n", _UNWANTED.sub("", text))


def without_entities(text: str) -> str:
    """Text with HTML's entities as characters. It gains no line."""
    return _ENTITY.sub(lambda name: clean(html.unescape(name[0])).replace("\n", " "), text)


def one_line(value: str | None) -> str | None:
    """A header, name or property as one clean line, or None if it is blank."""
    return " ".join(clean(value[:_MAX_FIELD]).split()) or None if value else None


def real_title(value: str | None) -> str | None:
    """The title, unless it is a default such as "Untitled"."""
    title = (one_line(value) or "")[:_MAX_TITLE]
    return None if _JUNK_TITLE.fullmatch(title) else title


def typed_description(description: str | None) -> str:
    """A picture's description. Programs put its file name there when nobody typed one."""
    return "" if not description or re.search(r"\.\w{3,4}\0*$", description) else description


class TextFullError(Exception):
    """The text has reached its limit. `TextBuilder`, as a context manager, suppresses this."""


class TextBuilder:
    """Gathers a document's text. Reading inside `with TextBuilder()` stops at the text limit."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = self._links_from = 0
        self._locations: list[tuple[int, str]] = []
        self._stretches: list[Stretch] = []
        self._damage: Exception | None = None
        self.label: str | None = None
        self.message: str | None = None

    def __enter__(self) -> "TextBuilder":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        return isinstance(error, TextFullError)

    @contextmanager
    def part(self) -> Iterator[None]:
        """Read one part of a document. An error in it is recorded, and reading goes on."""
        try:
            yield
        except (TextFullError, RefusedError, MemoryError):
            raise
        except Exception as error:
            self._damage = error

    def locate(self, label: str | None) -> None:
        """Set the location, such as "page 3", of the passages that follow."""
        self.label = one_line(label)

    def start_sheet(self, name: str) -> None:
        """A sheet's name is both its location and its first line."""
        self.locate(name if name.lower().startswith("sheet") else f"sheet {name}")
        self.add(name)

    def add(self, passage: str | None) -> None:
        """Add a passage on lines of its own."""
        self._append(clean(passage or "").strip())

    def add_links(self, addresses: Iterable[str]) -> None:
        """Add the addresses of links, except those that the text shows."""
        if addresses := dict.fromkeys(addresses):
            shown = "\n".join(self._pieces[self._links_from :])[-_MAX_FIELD:]
            self.add("".join(marked_link(address, shown) for address in addresses))
            self._links_from = len(self._pieces)

    def add_row(self, cells: Iterable[tuple[int, str]]) -> None:
        """Add a sheet's row as one line, with a tab between columns. They are numbered from 0."""
        pieces: list[str] = []
        column = 0
        for number, cell in cells:
            if not cell.isprintable():
                cell = " ".join(clean(cell).split())
            if cell := cell.strip():
                tabs = max(number - column, bool(pieces))
                pieces.append("\t" * min(tabs, _MAX_TABS) + cell)
                column = number
        self._append("".join(pieces))

    def _append(self, passage: str) -> None:
        passage, stretches = unmarked(passage, self._length)
        if not passage:
            return
        self._stretches += stretches
        if self.label and (not self._locations or self._locations[-1][1] != self.label):
            self._locations.append((self._length, self.label))
        room = limits.TEXT_CHARACTERS - self._length
        self._pieces.append(passage[:room])
        self._length += len(passage) + 1
        if self._length >= limits.TEXT_CHARACTERS:
            self.message = CUT_SHORT
            raise TextFullError

    def __str__(self) -> str:
        return "\n".join(self._pieces)

    def document(self, kind: Kind, title: str | None = None, author: str | None = None) -> Document:
        if self._damage and not self._pieces:
            raise self._damage
        author = one_line(author)
        return Document(
            kind,
            str(self),
            title=real_title(title),
            author=None if author and author.lower() in _JUNK_AUTHORS else author,
            locations=tuple(self._locations),
            stretches=tuple(self._stretches),
            message=self.message or (_PARTLY_DAMAGED if self._damage else None),
        )


def without_doubtful_pages(document: Document) -> Document:
    """Drop page numbers counted from breaks, if a page is so long that breaks must be missing."""
    ends = [offset for offset, _ in document.locations[1:]] + [len(document.text)]
    if all(
        end - offset <= _MAX_PAGE_CHARACTERS
        for (offset, label), end in zip(document.locations, ends, strict=False)
        if label.startswith("page ")
    ):
        return document
    kept = tuple(place for place in document.locations if not place[1].startswith("page "))
    return replace(document, locations=kept)
