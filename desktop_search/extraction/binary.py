"""Structures that several binary formats share."""

import io
from collections.abc import Iterator
from typing import IO


def boxes(
    stream: IO[bytes], start: int = 0, end: int | None = None
) -> Iterator[tuple[bytes, int, int]]:
    """The boxes of an MP4, QuickTime or HEIC file (ISO 14496-12).

    Gives each one's type, and where its content starts and ends. The stream is left at that start.
    """
    end = stream.seek(0, io.SEEK_END) if end is None else end
    while start + 8 <= end:
        stream.seek(start)
        size, kind = int.from_bytes(stream.read(4)), stream.read(4)
        size = int.from_bytes(stream.read(8)) if size == 1 else size or end - start
        if size < 8:
            return
        yield kind, stream.tell(), min(start + size, end)
        start += size


def varint(stream: io.BufferedIOBase) -> int:
    """A number of up to 70 bits, stored 7 to a byte, the lowest first."""
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
