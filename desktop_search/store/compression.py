"""zstd, for bytes and for arrays of small numbers, and checksums for what is not compressed."""

import struct
import threading
import zlib

import numpy as np
import zstandard
from numpy.typing import NDArray

from desktop_search.store.errors import DamagedIndexError

Counts = NDArray[np.uint32]

_ARRAY = struct.Struct("<IB")
_OWN_TABLE = 256  # bytes; a shorter plane gains nothing from its own entropy table


class _Contexts(threading.local):
    """zstd's contexts are slow to make, and may not be shared between threads."""

    def __init__(self) -> None:
        self.text = zstandard.ZstdCompressor(level=3, write_checksum=True)
        self.numbers = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self.reader = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes) -> bytes:
    return _contexts.text.compress(data)


def decompress(data: bytes) -> bytes:
    try:
        content = _contexts.reader.decompress(data)
    except (zstandard.ZstdError, TypeError, MemoryError, OverflowError) as error:
        raise DamagedIndexError(error) from error
    if not content and data != compress(b""):  # zstd checks no frame that claims to be empty
        raise DamagedIndexError("a value is empty")
    return content


def checksum(*values: object) -> int:
    """Of values as SQLite returns them: None, int, float, str and bytes, and lists of those."""
    return zlib.crc32(ascii(values).encode())


def verify(stored: int | None, *values: object) -> None:
    """What format 1 wrote has no checksum, until it is analysed again."""
    if stored is not None and stored != checksum(*values):
        raise DamagedIndexError("a checksum does not match")


def pack(*arrays: Counts) -> bytes:
    """Stores all low bytes, then all second bytes, and so on: each plane codes well by itself."""
    pieces = []
    for array in arrays:
        width = (int(array.max(initial=1)).bit_length() + 7) // 8
        planes = array.astype("<u4", copy=False).view(np.uint8)
        pieces.append(_ARRAY.pack(len(array), width))
        pieces += [planes[plane::4].tobytes() for plane in range(width)]
    return compress_numbers(pieces)


def compress_numbers(pieces: list[bytes]) -> bytes:
    """Each long piece is coded by its own frequencies."""
    stream = _contexts.numbers.compressobj(size=sum(map(len, pieces)))
    output = []
    for piece in pieces:
        output.append(stream.compress(piece))
        if len(piece) >= _OWN_TABLE:
            output.append(stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK))
    output.append(stream.flush())
    return b"".join(output)


def unpack(blob: bytes) -> list[Counts]:
    return list(map(join_planes, unpack_planes(blob)))


def unpack_planes(blob: bytes) -> list[NDArray[np.uint8]]:
    """Each array as one row per byte, so that a caller can join just the columns that it needs."""
    data = decompress(blob)
    arrays, at = [], 0
    while at < len(data):
        size, width = _ARRAY.unpack_from(data, at)
        at += _ARRAY.size
        arrays.append(np.ndarray((width, size), np.uint8, data, at))
        at += size * width
    return arrays


def join_planes(planes: NDArray[np.uint8]) -> Counts:
    array: Counts = planes[-1].astype(np.uint32)
    for plane in range(len(planes) - 2, -1, -1):
        array <<= 8
        array |= planes[plane]
    return array
