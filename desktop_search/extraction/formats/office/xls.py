"""Excel workbooks before 2007. xlrd reads the cells; what it skips is read here."""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import xlrd
from olefile import OleFileIO

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction.formats.office import cells
from desktop_search.extraction.formats.office.compound import properties, stream_bytes
from desktop_search.extraction.source import Item, Source, encrypted
from desktop_search.extraction.text import TextBuilder

_BOF, _SHEET, _CONTINUE, _PASSWORD = 0x809, 0x85, 0x3C, 0x2F
_HEADER, _FOOTER, _TEXT_OBJECT, _CHART_TEXT, _OLD_NOTE = 0x14, 0x15, 0x1B6, 0x100D, 0x1C
_INPUT_RULE, _OTHER_HEADERS = 0x1BE, 0x89C
# Drawings, notes, links, names and conditional formats. xlrd gives up on a workbook in which one
# of these is not as it expects, and the cells need none of them.
_HIDDEN_FROM_XLRD = frozenset(
    {0xEC, 0x5D, _TEXT_OBJECT, _OLD_NOTE, 0x1B8, 0x800, 0x18, 0x17, 0x23, 0x1AE, 0x1B0, 0x1B1}
)
_EXCEL_97 = 80


def read(source: Source) -> Iterator[Item]:
    """Before Excel 5, a file was the bare records."""
    yield _workbook(source.data(), None, None)


def read_compound(ole: OleFileIO, source: Source) -> Iterator[Item]:
    yield _workbook(stream_bytes(ole, "Workbook") or stream_bytes(ole, "Book"), *properties(ole))


def _workbook(data: bytes, title: str | None, author: str | None) -> Document:
    if any(kind == _PASSWORD for kind, _, _ in islice(_records(data), 8)):
        raise encrypted()
    book = xlrd.open_workbook(
        file_contents=_cells_only(data),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    styles = [_style(book, style.format_key) for style in book.xf_list]
    extras = _outside_cells(data, book)
    with TextBuilder() as text:
        for index, name in enumerate(book.sheet_names()):
            text.start_sheet(name)
            with text.part():
                for row in book.sheet_by_index(index).get_rows():
                    text.add_row(enumerate(_shown(cell, styles) for cell in row))
            for passage in extras.pop(name, ()):
                text.add(passage)
            book.unload_sheet(index)
        for name, passages in extras.items():
            text.start_sheet(name)
            text.add("\n".join(passages))
    return text.document(Kind.SPREADSHEET, title, author)


def _cells_only(data: bytes) -> bytes:
    copy = bytearray(data)
    for kind, offset, _ in _records(data):
        if kind in _HIDDEN_FROM_XLRD:
            copy[offset : offset + 2] = b"\xff\xff"
    return bytes(copy)


def _style(book: Any, key: int) -> cells.Show:
    code = getattr(book.format_map.get(key), "format_str", None)
    if book.biff_version >= 50 and (not code or key in (14, 22)):
        code = cells.BUILT_IN_FORMATS.get(key)
    return cells.formatter(code or "", bool(book.datemode))


def _shown(cell: Any, styles: list[cells.Show]) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        show = styles[cell.xf_index] if 0 <= cell.xf_index < len(styles) else cells.general
        return show(float(cell.value))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    return str(cell.value) if cell.ctype == xlrd.XL_CELL_TEXT else ""


def _records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each record's type, offset and body."""
    offset = 0
    while offset + 4 <= len(data):
        kind, size = struct.unpack_from("<HH", data, offset)
        yield kind, offset, data[offset + 4 : offset + 4 + size]
        offset += 4 + size


def _string(book: Any, body: bytes) -> str:
    if book.biff_version < _EXCEL_97:
        return body.decode(book.encoding or "cp1252", "replace")
    return body[1:].decode("utf-16-le" if body[:1] == b"\1" else "latin-1", "replace")


def _strings(book: Any, body: bytes) -> Iterator[str]:
    while body:
        end = 3 + int.from_bytes(body[:2], "little") * (1 + (body[2:3] == b"\1"))
        yield _string(book, body[2:end])
        body = body[end:]


def _outside_cells(data: bytes, book: Any) -> dict[str, list[str]]:
    """By sheet: headers, footers, comments, text boxes and the labels of charts."""
    modern = book.biff_version >= _EXCEL_97
    string, strings = partial(_string, book), partial(_strings, book)
    names: dict[int, str] = {}
    passages: dict[str, list[str]] = defaultdict(list)
    sheet = next(iter(book.sheet_names()), "")
    characters_left = 0
    for kind, offset, body in _records(data):
        if kind == _SHEET:
            names[int.from_bytes(body[:4], "little")] = string(body[7:])
        elif kind == _BOF:
            sheet = names.get(offset, sheet)
        elif kind in (_HEADER, _FOOTER) and body:
            passages[sheet].append(cells.header_text(string(body[1 + modern :])))
        elif kind == _CHART_TEXT:
            passages[sheet].append(string(body[3:]))
        elif kind == _INPUT_RULE:
            # Four strings: the titles of a prompt and of an error, then their texts.
            passages[sheet] += islice(strings(body[4:]), 4)
        elif kind == _OTHER_HEADERS:  # Those of even pages and of the first page.
            passages[sheet] += map(cells.header_text, strings(body[38:]))
        elif kind == _OLD_NOTE and not modern:
            passages[sheet].append(string(body[6:]))
        elif kind == _TEXT_OBJECT:
            characters_left = int.from_bytes(body[10:12], "little")
            passages[sheet].append("")
        elif kind == _CONTINUE and characters_left > 0:
            piece = string(body)
            passages[sheet][-1] += piece
            characters_left -= len(piece.encode("utf-16-le")) // 2
    return passages
