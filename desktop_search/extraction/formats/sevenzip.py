"""7z archives, read in one pass.

py7zr's public interface only writes whole entries out, so its decompressors are used directly
and its version is pinned.
"""

import io
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import IO, Any

from py7zr import PasswordRequired, SevenZipFile, UnsupportedCompressionMethodError

from desktop_search.common.documents import Document, Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.formats.tar import entries
from desktop_search.extraction.source import Item, Member, Source, encrypted, unknown_compression

_STEP = 16 * limits.MB


class _Block:
    """Entries that were compressed together, and so can only be unpacked in order."""

    def __init__(self, source: Source, folder: Any, start: int, packed_size: int) -> None:
        self._source, self._folder, self._packed_size = source, folder, packed_size
        self._packed_offset, self._offset = start, 0
        self._buffer = io.BytesIO()
        self.listed = 0
        """The unpacked size of the entries listed so far."""

    def open(self, offset: int, size: int, checksum: int | None) -> IO[bytes]:
        self._source.allowance.spend(offset - self._offset)
        while self._offset < offset:
            self.read(min(limits.MB, offset - self._offset))
        return io.BufferedReader(_Entry(self, size, checksum))

    def read(self, size: int) -> bytes:
        if not (data := self._buffer.read(size)):
            self._buffer = io.BytesIO(self._unpack())
            data = self._buffer.read(size)
        self._offset += len(data)
        return data

    def _unpack(self) -> bytes:
        # Each call takes in a megabyte of packed data, which piles up if little is asked for.
        size = min(_STEP, self._folder.get_unpack_size() - self._offset)
        try:
            decompressor = self._folder.get_decompressor(self._packed_size)
        except PasswordRequired:
            raise encrypted() from None
        except UnsupportedCompressionMethodError:
            raise unknown_compression() from None
        stream, data = self._source.stream(), b""
        while not data:
            start = stream.seek(self._packed_offset)
            data, self._packed_offset = decompressor.decompress(stream, size), stream.tell()
            if not data and self._packed_offset == start:
                raise EOFError
        return bytes(data)


class _Entry(io.RawIOBase):
    def __init__(self, block: _Block, size: int, checksum: int | None) -> None:
        self._block, self._left, self._expected, self._checksum = block, size, checksum, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._block.read(min(len(buffer), self._left)) if self._left else b""
        buffer[: len(data)] = data
        self._left -= len(data)
        self._checksum = zlib.crc32(data, self._checksum)
        if not self._left and self._expected not in (None, self._checksum):
            raise ValueError("an entry's checksum is wrong")
        return len(data)


def read(source: Source) -> Iterator[Item]:
    try:
        archive = SevenZipFile(source.stream())
    except PasswordRequired:
        raise encrypted() from None
    except UnsupportedCompressionMethodError:
        raise unknown_compression() from None
    with archive:
        if archive.needs_password():
            yield Document(Kind.ARCHIVE, reason=Reason.ENCRYPTED, message=str(encrypted()))
        else:
            yield Document(Kind.ARCHIVE)
        yield from entries(_members(archive, source))


def _members(archive: Any, source: Source) -> Iterator[Member]:
    blocks = {}
    if streams := archive.header.main_streams:
        folders, positions = streams.unpackinfo.folders, streams.packinfo.packpositions
        firsts = accumulate((len(folder.packed_indices) for folder in folders), initial=0)
        for folder, first in zip(folders, firsts, strict=False):
            start = archive.afterheader + streams.packinfo.packpos + positions[first]
            blocks[id(folder)] = _Block(source, folder, start, streams.packinfo.packsizes[first])
    for entry in archive.files:
        unpack: Callable[[], IO[bytes]] = io.BytesIO
        size = 0
        if not entry.emptystream:
            block, size = blocks[id(entry.folder)], entry.uncompressed
            unpack = partial(block.open, block.listed, size, entry.crc32)
            block.listed += size
        if not entry.is_directory and not entry.is_symlink:
            date = entry.lastwritetime.totimestamp() if entry.lastwritetime else None
            yield Member(entry.filename, entry.filename.rpartition("/")[2], unpack, size, date)
