"""gzip, bzip2, xz and Zstandard: a tar archive, or a single file."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import IO

from desktop_search.extraction.document import Document, Kind
from desktop_search.extraction.formats import tar
from desktop_search.extraction.kinds import extension_of, kind_by_name
from desktop_search.extraction.source import Item, Member, Source

_LIBRARY_BY_FIRST_BYTE = {0x1F: "gzip", ord("B"): "bz2", 0xFD: "lzma", 0x28: "zstandard"}


def _unpacked(source: Source) -> IO[bytes]:
    name = _LIBRARY_BY_FIRST_BYTE[source.head[0]]
    settings = {"closefd": False} if name == "zstandard" else {}
    stream: IO[bytes] = import_module(name).open(source.stream(), "rb", **settings)
    return stream


def read(source: Source) -> Iterator[Item]:
    with _unpacked(source) as stream:
        is_tar = stream.read(512)[257:262] == b"ustar"
    name = source.name
    if kind_by_name(name) is Kind.ARCHIVE:
        name = name.rpartition(".")[0]
    if is_tar or extension_of(name) == "tar":
        with _unpacked(source) as stream:
            yield from tar.read_stream(stream, source.allowance, packed=True)
    else:
        yield Document(Kind.ARCHIVE)
        # The file may be renamed without being read again, and its member must still be found.
        key = source.wanted.partition("/")[0] if source.wanted else name
        yield Member(key, name, partial(_unpacked, source))
