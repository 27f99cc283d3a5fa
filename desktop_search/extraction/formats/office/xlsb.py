"""Excel's binary workbooks, streamed record by record, following [MS-XLSB]."""

import io
import struct
from collections.abc import Iterator

from desktop_search.common.documents import Kind
from desktop_search.extraction import limits
from desktop_search.extraction.binary import varint
from desktop_search.extraction.formats.office import cells
from desktop_search.extraction.formats.office.ooxml import Office
from desktop_search.extraction.source import Item, require_size
from desktop_search.extraction.text import TextBuilder

_ROW, _SHARED_STRING, _FORMAT, _STYLE, _CELL_STYLES = 0, 19, 44, 47, 617
_SETTINGS, _SHEET, _END_OF_ROWS, _HEADERS, _COMMENT_TEXT = 153, 156, 146, 479, 637
# Cells. Where there are two, the second is the result of a formula.
_SHORT_NUMBER, _BOOLEAN, _NUMBER, _STRING, _STRING_INDEX = 2, (4, 10), (5, 9), (6, 8), 7
_RICH_STRING = 62


def read_office(office: Office) -> Iterator[Item]:
    workbook, links = list(_records(office, office.main)), office.links(office.main)
    from_1904 = any(kind == _SETTINGS and body[0] & 1 for kind, body in workbook)
    strings: list[str] = []
    styles: list[cells.Show] = []
    with office.text as text:
        with text.part():
            styles += _styles(office, from_1904)
        with text.part():
            records = _records(office, *office.linked(office.main, "sharedStrings"))
            strings += (_strings(body, 1)[0] for kind, body in records if kind == _SHARED_STRING)
        for key, name in (_strings(body, 8, 2) for kind, body in workbook if kind == _SHEET):
            text.start_sheet(name)
            with text.part():
                part = links[key].part
                records = _records(office, part, *office.linked(part, "comments"))
                _add_sheet(text, records, strings, styles)
                office.add_attached(part, without="comments")
    yield office.document(Kind.SPREADSHEET)
    yield from office.embedded()


def _records(office: Office, *parts: str) -> Iterator[tuple[int, bytes]]:
    for part in parts:
        with io.BufferedReader(office.package.open(part)) as stream:  # type: ignore[type-var]
            while stream.peek(1):
                kind, size = varint(stream), varint(stream)
                require_size(size, limits.MARKUP_BYTES)
                yield kind, stream.read(size)


def _strings(body: bytes, offset: int, count: int = 1) -> list[str]:
    """Strings that follow one another. One that is absent has the length -1."""
    strings = []
    for _ in range(count):
        start = offset + 4
        offset = start + 2 * max(0, struct.unpack_from("<i", body, offset)[0])
        strings.append(body[start:offset].decode("utf-16-le", "replace"))
    return strings


def _styles(office: Office, from_1904: bool) -> Iterator[cells.Show]:
    codes, in_cell_styles = dict(cells.BUILT_IN_FORMATS), False
    for kind, body in _records(office, *office.linked(office.main, "styles")):
        in_cell_styles |= kind == _CELL_STYLES
        if kind == _FORMAT:
            codes[int.from_bytes(body[:2], "little")] = _strings(body, 2)[0]
        elif kind == _STYLE and in_cell_styles:
            yield cells.formatter(codes.get(int.from_bytes(body[2:4], "little"), ""), from_1904)


def _add_sheet(
    text: TextBuilder,
    records: Iterator[tuple[int, bytes]],
    strings: list[str],
    styles: list[cells.Show],
) -> None:
    row: dict[int, str] = {}
    for kind, body in records:
        column = int.from_bytes(body[:4], "little")
        if kind in (_ROW, _END_OF_ROWS):
            text.add_row(row.items())
            row.clear()
        elif kind == _STRING_INDEX:
            row[column] = strings[int.from_bytes(body[8:12], "little")]
        elif kind in _STRING or kind == _RICH_STRING:
            row[column] = _strings(body, 8 + (kind == _RICH_STRING))[0]
        elif kind in _BOOLEAN:
            row[column] = "TRUE" if body[8] else "FALSE"
        elif kind in _NUMBER or kind == _SHORT_NUMBER:
            style = int.from_bytes(body[4:7], "little")
            show = styles[style] if style < len(styles) else cells.general
            row[column] = show(
                struct.unpack_from("<d", body, 8)[0] if kind in _NUMBER else _rk(body)
            )
        elif kind == _HEADERS:
            for code in _strings(body, 2, 6):
                text.add(cells.header_text(code))
        elif kind == _COMMENT_TEXT:
            text.add(_strings(body, 1)[0])


def _rk(cell: bytes) -> float:
    """A number in 30 bits: an integer or the top of a double, perhaps times 100."""
    (bits,) = struct.unpack_from("<i", cell, 8)
    value = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
    return float(value / 100 if bits & 1 else value)
