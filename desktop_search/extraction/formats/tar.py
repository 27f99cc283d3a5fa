"""Tar archives, read in one pass."""

import tarfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from desktop_search.common.documents import Document, Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.source import Allowance, Item, Member, RefusedError, Source


def read(source: Source) -> Iterator[Item]:
    yield from read_stream(source.stream(), source.allowance, packed=False)


def read_stream(stream: IO[bytes], allowance: Allowance, *, packed: bool) -> Iterator[Item]:
    with tarfile.open(fileobj=stream, mode="r|" if packed else "r:", encoding="utf-8") as archive:
        yield Document(Kind.ARCHIVE)
        yield from entries(_members(archive, allowance if packed else None))
        if not packed:
            # The library takes a damaged header for the end. Packed data has its own checksum.
            stream.seek(archive.offset)
            if stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
                raise tarfile.ReadError("a header is damaged")


def entries(members: Iterable[Member]) -> Iterator[Member]:
    """An archive's entries up to the limit, without the metadata files that macOS adds."""
    for count, member in enumerate(members):
        if count >= limits.MEMBERS:
            raise RefusedError(
                Reason.TOO_LARGE, f"Only the first {limits.MEMBERS:,} entries are read."
            )
        if not member.name.startswith("._") and member.name != ".DS_Store":
            yield member


def _members(archive: tarfile.TarFile, allowance: Allowance | None) -> Iterator[Member]:
    while entry := archive.next():
        archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
        if entry.isfile():
            path = entry.name
            if not path.isascii():
                path = decode(path.encode(errors="surrogateescape"))
            name = path.rpartition("/")[2]
            yield Member(path, name, partial(_open, archive, entry), entry.size, entry.mtime)
        if allowance:
            # Even an entry that nobody reads has to be unpacked to reach the next.
            allowance.spend(entry.size)


def _open(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    stream = archive.extractfile(entry)
    assert stream is not None
    return stream
