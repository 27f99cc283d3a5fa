"""Word documents before 2007."""

from collections.abc import Iterator

import office_oxide
from olefile import OleFileIO

from desktop_search.extraction.document import Kind
from desktop_search.extraction.formats.compound import properties
from desktop_search.extraction.source import Item, Source, encrypted
from desktop_search.extraction.text import Text

_FLAGS_HIGH_BYTE = 11
_ENCRYPTED = 0x01


def read_compound(ole: OleFileIO, source: Source) -> Iterator[Item]:
    data = source.data()
    if ole.openstream("WordDocument").read(12)[_FLAGS_HIGH_BYTE] & _ENCRYPTED:
        raise encrypted()
    text = Text()
    with text, office_oxide.Document.from_bytes(data, "doc") as document:
        text.add(document.plain_text())
    yield text.document(Kind.DOCUMENT, *properties(ole))
