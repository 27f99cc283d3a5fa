"""PowerPoint presentations before 2007, following the records of [MS-PPT]."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO

from olefile import OleFileIO

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.formats.office.compound import properties, stream_bytes
from desktop_search.extraction.source import Item, Member, RefusedError, Source, encrypted
from desktop_search.extraction.text import TextBuilder, typed_description

_SLIDE_ATOM, _SLIDE_ENTRY, _SLIDE_LIST, _USER_EDIT = 1007, 1011, 4080, 4085
_TEXT_HEADER, _WIDE_TEXT, _NARROW_TEXT, _STRING = 3999, 4000, 4008, 4026
_HEADERS_FOOTERS, _TAG_DATA, _COMMENT, _SHAPE_PROPERTIES = 4057, 5003, 12000, 0xF00B
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
_EMBEDDED_OBJECT = 4113
_FREE_TEXT = 4
_WORD_ART, _DESCRIPTION = 0xC0, 0x381
_ENCRYPTED_TOKEN = b"\xdf\xc4\xd1\xf3"


@dataclass(frozen=True, slots=True)
class _Record:
    kind: int
    instance: int
    is_container: bool
    body: memoryview

    def number(self, offset: int = 0) -> int:
        return int.from_bytes(self.body[offset : offset + 4], "little")


def _records(data: memoryview) -> Iterator[_Record]:
    offset = 0
    while offset + 8 <= len(data):
        flags, kind, size = struct.unpack_from("<HHI", data, offset)
        offset += 8 + size
        is_container = flags & 0xF == 0xF or kind == _TAG_DATA
        yield _Record(kind, flags >> 4, is_container, data[offset - size : offset])


def _record_at(data: memoryview, offset: int) -> _Record:
    for record in _records(data[offset:]):
        return record
    raise ValueError("a record lies past the end")


def _current_objects(data: memoryview, user: bytes) -> tuple[_Record, dict[int, int]]:
    """The document and each object's offset. A fast save leaves older versions in the file."""
    offsets: dict[int, int] = {}
    edit = newest = _record_at(data, int.from_bytes(user[16:20], "little"))
    if newest.kind != _USER_EDIT:
        raise RefusedError(Reason.DAMAGED, "It is damaged, or older than PowerPoint 97.")
    if user[12:16] == _ENCRYPTED_TOKEN or newest.number(28):
        raise encrypted()
    visited = {0}
    while True:
        directory = _record_at(data, edit.number(12))
        position = 0
        while position < len(directory.body):
            count, first = divmod(directory.number(position), 1 << 20)
            for index in range(count):
                offsets.setdefault(first + index, directory.number(position + 4 + 4 * index))
            position += 4 + 4 * count
        if edit.number(8) in visited:
            return _record_at(data, offsets[newest.number(16)]), offsets
        visited.add(edit.number(8))
        edit = _record_at(data, edit.number(8))


def _texts(records: list[_Record], parent: int = 0, *, template: bool = False) -> Iterator[str]:
    """The text in these records. In a template only text boxes count, not "Click to edit"."""
    wanted = True
    for record in records:
        if record.is_container:
            yield from _texts(list(_records(record.body)), record.kind, template=template)
        elif record.kind == _TEXT_HEADER:
            wanted = not template or record.number() == _FREE_TEXT
        elif record.kind in (_WIDE_TEXT, _NARROW_TEXT) and wanted:
            words = str(
                record.body, "utf-16-le" if record.kind == _WIDE_TEXT else "latin-1", "ignore"
            )
            if words != "*":  # The placeholder for a date or a slide number.
                yield words
        elif record.kind == _STRING and (
            parent == _HEADERS_FOOTERS or (parent == _COMMENT and record.instance == 1)
        ):
            yield str(record.body, "utf-16-le", "ignore")
        elif record.kind == _SHAPE_PROPERTIES:
            yield from _shape_words(record)


def _shape_words(properties: _Record) -> Iterator[str]:
    position = 6 * properties.instance
    for key, value in struct.iter_unpack("<HI", properties.body[:position]):
        if key & 0x8000:  # Its value is the size of data that follows the table.
            if (kind := key & 0x3FFF) in (_WORD_ART, _DESCRIPTION):
                words = str(properties.body[position : position + value], "utf-16-le", "ignore")
                yield words if kind == _WORD_ART else typed_description(words)
            position += value


def _pages(
    data: memoryview, document: _Record, offsets: dict[int, int]
) -> dict[int, dict[int, list[_Record]]]:
    """Each slide, master and page of notes by its id: its outline text, then its own records."""
    lists: dict[int, dict[int, list[_Record]]] = {_SLIDES: {}, _MASTERS: {}, _NOTES: {}}
    for record in _records(document.body):
        if record.kind == _SLIDE_LIST and record.instance in lists:
            page: list[_Record] = []
            for entry in _records(record.body):
                if entry.kind == _SLIDE_ENTRY and entry.number() in offsets:
                    page = [_record_at(data, offsets[entry.number()])]
                    lists[record.instance][entry.number(12)] = page
                else:
                    page.insert(-1, entry)
    return lists


def read_compound(ole: OleFileIO, source: Source) -> Iterator[Item]:
    data = memoryview(stream_bytes(ole, "PowerPoint Document"))
    document, offsets = _current_objects(data, stream_bytes(ole, "Current User"))
    lists = _pages(data, document, offsets)
    footers = [record for record in _records(document.body) if record.kind == _HEADERS_FOOTERS]
    with TextBuilder() as text:
        for number, slide in enumerate(lists[_SLIDES].values(), 1):
            text.locate(f"slide {number}")
            atoms = (atom for atom in _records(slide[-1].body) if atom.kind == _SLIDE_ATOM)
            notes = [page for atom in atoms for page in lists[_NOTES].get(atom.number(16), ())]
            with text.part():
                for words in _texts(slide + notes):
                    text.add(words)
        text.locate("slide master")
        masters = [record for master in lists[_MASTERS].values() for record in master]
        slide_text = str(text)
        for words in dict.fromkeys(_texts(footers + masters, template=True)):
            if f"\n{words}\n" not in f"\n{slide_text}\n":
                text.add(words)
    yield text.document(Kind.PRESENTATION, *properties(ole))
    for offset in sorted(offsets.values()):
        for record in islice(_records(data[offset:]), 1):
            if record.kind == _EMBEDDED_OBJECT:
                yield Member("object", "object", partial(_unpack, record), is_object=True)


def _unpack(embedded: _Record) -> IO[bytes]:
    if embedded.instance == 0:
        return io.BytesIO(embedded.body)
    return io.BytesIO(zlib.decompressobj().decompress(embedded.body[4:], limits.WHOLE_FILE_BYTES))
