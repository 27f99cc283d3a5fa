"""gzip, bzip2, xz and Zstandard: a tar archive, or a single file."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import IO

from desktop_search.common.documents import Document, Kind, kind_by_name
from desktop_search.extraction.formats import tar
from desktop_search.extraction.source import Item, Member, Source

_LIBRARY_BY_FIRST_BYTE = {0x1F: "gzip", ord("B"): "bz2", 0xFD: "lzma"}


def _unpacked(source: Source) -> IO[bytes]:
    if name := _LIBRARY_BY_FIRST_BYTE.get(source.head[0]):
        stream: IO[bytes] = import_module(name).open(source.stream(), "rb")
        return stream
    from zstandard import ZstdDecompressor

    return ZstdDecompressor().stream_reader(source.stream(), read_across_frames=True, closefd=False)


def read(source: Source) -> Iterator[Item]:
    with _unpacked(source) as stream:
        is_tar = stream.read(512)[257:262] == b"ustar"
    if is_tar:
        with _unpacked(source) as stream:
            yield from tar.read_stream(stream, source.allowance, packed=True)
    else:
        yield Document(Kind.ARCHIVE)
        name = source.name
        if kind_by_name(name) is Kind.ARCHIVE:
            name = name.rpartition(".")[0]
        # The file may be renamed without being read again, and its member must still be found.
        key = source.wanted.partition("/")[0] if source.wanted else name
        yield Member(key, name, partial(_unpacked, source))
