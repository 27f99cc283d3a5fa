"""Pages, Numbers and Keynote since 2013: Protocol Buffers messages in Snappy-packed .iwa parts.

Apple publishes no specification. The numbers are those of the messages' types and fields.
"""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from zipfile import ZipFile

from cramjam import snappy

from desktop_search.common.documents import Kind
from desktop_search.extraction import limits
from desktop_search.extraction.binary import varint
from desktop_search.extraction.package import Package
from desktop_search.extraction.source import Item, encrypted, require_size
from desktop_search.extraction.text import TextBuilder

_SHOW_OR_SHEET, _SLIDE_NODE, _PAGES_DOCUMENT = 2, 4, 10000
_TEXT, _COMMENT, _TABLE, _TILE, _CELL_STRINGS = (2001, 2005), 3056, 6001, 6002, (6005, 6011, 6201)
_NUMBER_CELLS, _DATE_CELL = (2, 10), 5
_NOT_CONTENT = ("masterslide", "templateslide", "stylesheet", "viewstate", "metadata")
_ANCHORS = str.maketrans("", "", "\ufffc\x0e") | dict.fromkeys((4, 5), 10)
"""The marks for an inline object and a footnote, and the breaks between sections."""


class _Message:
    """A Protocol Buffers message, read without its schema."""

    def __init__(self, data: bytes) -> None:
        self.numbers: dict[int, int] = {}
        self.strings: dict[int, list[bytes]] = defaultdict(list)
        stream = io.BytesIO(data)
        while stream.tell() < len(data):
            field, wire_type = divmod(varint(stream), 8)
            if wire_type == 0:
                self.numbers[field] = varint(stream)
            else:
                size = varint(stream) if wire_type == 2 else {1: 8, 5: 4}[wire_type]
                self.strings[field].append(stream.read(size))

    def text(self, field: int) -> str:
        return b"".join(self.strings[field]).decode(errors="replace")

    def messages(self, field: int) -> Iterator["_Message"]:
        return map(_Message, self.strings[field])

    def references(self, field: int) -> list[int]:
        return [reference.numbers.get(1, 0) for reference in self.messages(field)]


def read_package(package: Package) -> Iterator[Item]:
    if ".iwpv2" in package or ".iwph" in package:
        raise encrypted()
    if "Index.zip" in package:
        with ZipFile(io.BytesIO(package.data("Index.zip"))) as archive:
            yield from read_package(Package(archive, package.allowance))
        return
    parts = sorted(name for name in package if name.endswith(".iwa"))
    main = list(_objects(package, "index/document.iwa"))
    if any(kind == _PAGES_DOCUMENT for _, kind, _ in main):
        document_kind = Kind.DOCUMENT
    else:
        has_slides = any(kind == _SLIDE_NODE for _, kind, _ in main)
        document_kind = Kind.PRESENTATION if has_slides else Kind.SPREADSHEET
    slides = _slide_numbers(main) if document_kind is Kind.PRESENTATION else {}
    text = TextBuilder()
    # Passages by slide number. 0 is for the main part, and the last for tables and the rest.
    passages: dict[int, list[str]] = defaultdict(list)
    for part in parts:
        if not any(word in part for word in _NOT_CONTENT):
            with text.part():
                objects = main if part == "index/document.iwa" else list(_objects(package, part))
                rest = 0 if objects is main else len(slides) + 1
                place = next((slides[key] for key, _, _ in objects if key in slides), rest)
                for _, kind, data in objects:
                    passages[place] += _passages(kind, data, document_kind)
    with text:
        for place in sorted(passages):
            if slides and place:
                text.locate(f"slide {place}" if place <= len(slides) else "tables")
            # A note's text is also stored as a comment.
            text.add("\n".join(dict.fromkeys(filter(str.strip, passages[place]))))
    yield text.document(document_kind)


def _objects(package: Package, part: str) -> Iterator[tuple[int, int, bytes]]:
    """The identifier, type and bytes of each message in a part."""
    packed, stream = io.BytesIO(package.data(part)), io.BytesIO()
    while header := packed.read(4):
        chunk = packed.read(int.from_bytes(header[1:], "little"))
        size = varint(io.BytesIO(chunk))
        require_size(stream.tell() + size, limits.WHOLE_FILE_BYTES)
        package.allowance.spend(size)
        stream.write(bytes(snappy.decompress_raw(chunk)))
    end = stream.tell()
    stream.seek(0)
    while stream.tell() < end:
        archive = _Message(stream.read(varint(stream)))
        for message in archive.messages(2):
            data = stream.read(message.numbers.get(3, 0))
            yield archive.numbers.get(1, 0), message.numbers.get(1, 0), data


def _slide_numbers(main: list[tuple[int, int, bytes]]) -> dict[int, int]:
    """Each slide's number by its identifier. The show lists nodes, which can have children."""
    nodes = {key: _Message(data) for key, kind, data in main if kind == _SLIDE_NODE}
    shows = (_Message(data) for _, kind, data in main if kind == _SHOW_OR_SHEET)
    trees = [tree for show in shows for tree in show.messages(3)]
    waiting = [key for tree in trees for key in tree.references(1) + tree.references(2)]
    slides: list[int] = []
    while waiting:
        if node := nodes.pop(waiting.pop(0), None):
            slides += node.references(2)
            waiting[:0] = node.references(1)
    return {slide: number for number, slide in enumerate(slides, 1)}


def _passages(kind: int, data: bytes, document_kind: Kind) -> Iterator[str]:
    if kind in _TEXT:
        yield _Message(data).text(3).translate(_ANCHORS)
    elif kind == _COMMENT or (kind == _SHOW_OR_SHEET and document_kind is Kind.SPREADSHEET):
        yield _Message(data).text(1)
    elif kind == _TABLE and document_kind is Kind.SPREADSHEET:
        yield _Message(data).text(8)
    elif kind in _CELL_STRINGS:
        cells = sorted(_Message(data).messages(3), key=lambda cell: cell.numbers.get(1, 0))
        yield from (cell.text(3) for cell in cells)
    elif kind == _TILE:
        for row in _Message(data).messages(5):
            # Files since 2019 have the cells in fields 6 and 7.
            first = 6 if row.strings[6] else 3
            cells_data, offsets = (b"".join(row.strings[field]) for field in (first, first + 1))
            unit = 4 if row.numbers.get(8) else 1
            starts = (at * unit for (at,) in struct.iter_unpack("<H", offsets) if at != 0xFFFF)
            yield "\t".join(filter(None, (_value(cells_data[at : at + 96]) for at in starts)))


def _value(cell: bytes) -> str:
    """A cell's number or date, without its format. Flags say which values the cell has."""
    if len(cell) < 12:
        return ""
    version, kind = cell[0], cell[1 if cell[0] >= 4 else 2]
    if version >= 5:
        flags, offset = cell[8], 12 + 16 * (cell[8] & 1)
        if kind in _NUMBER_CELLS and flags & 1:  # A 128-bit decimal.
            bits = int.from_bytes(cell[12:28], "little")
            number = Decimal(bits % 2**113).scaleb((bits >> 113) % 2**14 - 6176)
            return f"{float(-number if bits >> 127 else number):.15g}"
        has_number, has_date = flags & 2, flags & 4
    else:
        flags = int.from_bytes(cell[4:8], "little")
        offset = 12 + 4 * (flags & 0x3F9E).bit_count()
        has_number, has_date = flags & 0x20, flags & 0x40
    if kind in _NUMBER_CELLS and has_number:
        return f"{struct.unpack_from('<d', cell, offset)[0]:.15g}"
    if kind == _DATE_CELL and has_date:
        return apple_date(struct.unpack_from("<d", cell, offset + 8 * bool(has_number))[0])
    return ""


def apple_date(seconds: float) -> str:
    moment = datetime(2001, 1, 1) + timedelta(seconds=seconds)
    return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
