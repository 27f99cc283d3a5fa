"""Rich Text Format, with its headers, notes, comments and text boxes."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import IO

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction.charsets import code_page
from desktop_search.extraction.source import Item, Member, Source
from desktop_search.extraction.stretches import field_links
from desktop_search.extraction.text import END_MISSING, TextBuilder

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_OBJECT = re.compile(rb"\\objdata\s([0-9a-fA-F\s]+)")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PROPERTY = "the name of a shape's property"
_WORDS_IN_SHAPES = ("gtextUNICODE", "wzDescription")
_BODY, _TITLE, _AUTHOR, _FONTS, _NOWHERE = "body", "title", "author", "font table", ""
_DESTINATIONS = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), "header"),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), "footer"),
    **dict.fromkeys(("shptxt", "dptxbxtext"), "text boxes"),
    "footnote": "footnotes",
    "annotation": "comments",
    "title": _TITLE,
    "author": _AUTHOR,
    "fonttbl": _FONTS,
    "sn": _PROPERTY,
    **dict.fromkeys(("info", "shp", "shpinst", "sp", "do", "upr"), _NOWHERE),
}
# Nothing inside these is read. Most other groups without text are marked with \*.
_SKIPPED = frozenset(
    """colortbl stylesheet pict fldinst listtext pntext pntxta pntxtb shprslt xe tc txe
    nonesttables ftnsep ftnsepc aftnsep aftnsepc listtable revtbl filetbl""".split()  # noqa: SIM905
)
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "row", "nestrow", "sect", "page", "column", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("emspace", "enspace", "qmspace", "~"), " "),
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "_": "-",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
# By \fcharset. The default (1) and symbols (2) are left to the document's code page.
_CHARSET_PAGES = {
    0: 1252, 77: 10000, 78: 932, 79: 949, 80: 936, 81: 950, 85: 10006, 86: 10081, 88: 10029,
    89: 10007, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
    177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
_DOCUMENT_PAGES = {"mac": 10000, "pc": 437, "pca": 850}


@dataclass(slots=True)
class _Group:
    place: str = _BODY
    skipped: bool = False
    deleted: bool = False
    font: int | None = None
    double_byte: bool = False
    substitutes: int = 1
    """How many plain characters follow each \\u, for programs that do not know it."""


class _Parser:
    def __init__(self) -> None:
        self.places: dict[str, list[str]] = {_BODY: []}
        self.groups = [_Group()]
        self._encoding = "cp1252"
        self._fonts: dict[int | None, str] = {}
        self._default_font: int | None = None
        self._bytes = bytearray()
        self._to_skip = 0
        self._optional = False

    def parse(self, data: bytes) -> None:
        position = data.find(b"{")
        while token := _TOKEN.search(data, position):
            position = token.end()
            word, number, hexed, symbol, brace, text = token.groups()
            if word == b"bin":
                position += max(0, int(number or 0))
            elif brace:
                self._brace(brace)
                if len(self.groups) == 1:
                    break
            elif self.groups[-1].skipped:
                continue
            elif text or hexed or symbol in (b"\\", b"{", b"}"):
                run = text or symbol or bytes([int(hexed, 16)])
                self._bytes += run[self._to_skip :]
                self._to_skip = max(0, self._to_skip - len(run))
            else:
                self._flush()
                self._control((word or symbol).decode("latin-1"), int(number) if number else None)
        self._flush()

    def _brace(self, brace: bytes) -> None:
        self._flush()
        self._to_skip, self._optional = 0, False
        if brace == b"{":
            self.groups.append(copy(self.groups[-1]))
        else:
            self.groups.pop()

    def _control(self, word: str, number: int | None) -> None:
        group = self.groups[-1]
        optional, self._optional = self._optional, word == "*"
        if word in _DESTINATIONS:
            group.place = _DESTINATIONS[word]
            if group.place in (_TITLE, _AUTHOR):
                self.places[group.place] = []  # A second one is the first again, in Unicode.
            self._write("\n")
        elif word == "sv":
            group.skipped = "".join(self.places.pop(_PROPERTY, ())).strip() not in _WORDS_IN_SHAPES
            group.place = "text boxes"
            if not group.skipped:
                self._write("\n")
        elif word == "ud":
            # The Unicode half of a pair whose other half, `upr`, was skipped.
            group.place = self.groups[max(0, len(self.groups) - 3)].place
        elif optional or word in _SKIPPED:
            group.skipped = True
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word == "u" and number is not None:
            self._write(chr(number % 0x10000))
            self._to_skip = group.substitutes
        else:
            self._set(word, number)

    def _set(self, word: str, number: int | None) -> None:
        """A control word that changes how the text after it is read."""
        group = self.groups[-1]
        if word == "uc":
            group.substitutes = max(0, number or 0)
        elif word == "f":
            group.font = number
        elif word == "plain":
            group.font, group.deleted, group.double_byte = None, False, False
        elif word in ("loch", "hich", "dbch"):
            group.double_byte = word == "dbch"
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _CHARSET_PAGES:
            self._fonts[group.font] = code_page(_CHARSET_PAGES[number])
        elif word == "cpg" and number and group.place == _FONTS:
            self._fonts[group.font] = code_page(number)
        elif word == "ansicpg" or word in _DOCUMENT_PAGES:
            self._encoding = code_page(_DOCUMENT_PAGES.get(word, number or 0))

    def _flush(self) -> None:
        if self._bytes:
            font = self.groups[-1].font
            encoding = self._fonts.get(self._default_font if font is None else font, self._encoding)
            if encoding == "cp1252" and self.groups[-1].double_byte:
                encoding = self._encoding  # The font is for the Latin letters in East Asian text.
            self._write(self._bytes.decode(encoding, "replace"))
            self._bytes.clear()

    def _write(self, characters: str) -> None:
        group = self.groups[-1]
        if group.place not in (_NOWHERE, _FONTS) and not group.deleted:
            self.places.setdefault(group.place, []).append(characters)


def read(source: Source) -> Iterator[Item]:
    data = source.data()
    yield parse(data, field_links(data.decode("latin-1")))
    for digits in _OBJECT.finditer(data):
        yield Member("object", "object", partial(_unpack, digits[1]), is_object=True)


def _unpack(digits: bytes) -> IO[bytes]:
    """An embedded document, which follows a header that names its program."""
    _, start, rest = bytes.fromhex("".join(digits.decode().split())).partition(_COMPOUND_FILE)
    return io.BytesIO(start + rest)


def parse(data: bytes, addresses: Iterable[str] = ()) -> Document:
    parser = _Parser()
    parser.parse(data)
    # A character beyond 16 bits comes as a surrogate pair, which this round trip joins.
    places = {
        place: codecs.encode("".join(pieces), "utf-16", "surrogatepass").decode("utf-16", "ignore")
        for place, pieces in parser.places.items()
    }
    places.pop(_PROPERTY, None)
    title, author = places.pop(_TITLE, None), places.pop(_AUTHOR, None)
    text = TextBuilder()
    if len(parser.groups) > 1:
        text.message = END_MISSING
    with text:
        for place, words in places.items():
            if place != _BODY:
                text.locate(place)
            text.add(words)
            if place == _BODY:
                text.add_links(addresses)
    return text.document(Kind.DOCUMENT, title, author)
