"""Word documents before 2007."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import office_oxide
from olefile import OleFileIO

from desktop_search.common.documents import Kind
from desktop_search.extraction.formats.office.compound import properties, stream_bytes
from desktop_search.extraction.source import Item, Source, encrypted
from desktop_search.extraction.stretches import field_links
from desktop_search.extraction.text import TextBuilder

_FLAGS_HIGH_BYTE = 11
_ENCRYPTED = 0x01
_FORM_FIELD = re.compile(rb"\x44\0{63}\xff{4}")
_OBJECT_LABEL = re.compile(r"\[Embedded [^\]\n]*\]")
"""The library's placeholder for an embedded object, which is read as a member instead."""
_DROP_DOWN, _UNCHANGED = 2, 25
_MAX_FIELD = 16 * 1024


def read_compound(ole: OleFileIO, source: Source) -> Iterator[Item]:
    data = source.data()
    if ole.openstream("WordDocument").read(12)[_FLAGS_HIGH_BYTE] & _ENCRYPTED:
        raise encrypted()
    text = TextBuilder()
    with text, office_oxide.Document.from_bytes(data, "doc") as document:
        text.add(_OBJECT_LABEL.sub("", document.plain_text()))
        text.add("\n".join(_chosen(stream_bytes(ole, "Data"))))
        # A field's code is among the text, in one byte or two for each character.
        text.add_links(
            field_links(stream_bytes(ole, "WordDocument").replace(b"\0", b"").decode("latin-1"))
        )
    yield text.document(Kind.DOCUMENT, *properties(ole))


def _chosen(data: bytes) -> Iterator[str]:
    """The entry chosen in each drop-down list, which is not in the text. See FFData in [MS-DOC]."""
    for field in _FORM_FIELD.finditer(data):
        stream = io.BytesIO(data[field.end() : field.end() + _MAX_FIELD])
        flags = _number(stream)
        if flags & 3 != _DROP_DOWN:
            continue
        stream.seek(6)
        _string(stream, terminated=True)  # Its name.
        default = _number(stream)
        for _ in range(5):  # Its format, two hints and two macros.
            _string(stream, terminated=True)
        _, count, _ = (_number(stream) for _ in range(3))
        chosen = flags >> 2 & 31
        chosen = default if chosen == _UNCHANGED else chosen
        yield from islice((_string(stream) for _ in range(count)), chosen, chosen + 1)


def _number(stream: io.BytesIO) -> int:
    return int.from_bytes(stream.read(2), "little")


def _string(stream: io.BytesIO, *, terminated: bool = False) -> str:
    return stream.read(2 * (_number(stream) + terminated)).decode("utf-16-le", "replace")
