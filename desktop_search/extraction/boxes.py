"""The nested boxes of MP4, QuickTime and HEIC files (ISO 14496-12)."""

import io
from collections.abc import Iterator
from typing import IO


def boxes(
    stream: IO[bytes], start: int = 0, end: int | None = None
) -> Iterator[tuple[bytes, int, int]]:
    """Each box's type, and where its content starts and ends. The stream is left at that start."""
    end = stream.seek(0, io.SEEK_END) if end is None else end
    while start + 8 <= end:
        stream.seek(start)
        size, kind = int.from_bytes(stream.read(4)), stream.read(4)
        size = int.from_bytes(stream.read(8)) if size == 1 else size or end - start
        if size < 8:
            return
        yield kind, stream.tell(), min(start + size, end)
        start += size
