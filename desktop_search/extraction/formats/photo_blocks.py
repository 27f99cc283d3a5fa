"""Finds the EXIF, XMP and IPTC blocks in a picture's file, without decoding the picture.

Pillow is not used: it cannot open HEIC, decodes a PNG to reach its last chunks, and takes longer
to parse a camera's EXIF data than all the rest of indexing a photo does.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import IO

from desktop_search.extraction import limits
from desktop_search.extraction.binary import boxes
from desktop_search.extraction.source import Source

Block = tuple[str, bytes]
"""Its type is "exif", "xmp", "iptc", or the name of a text in lower case, such as "comment"."""

MAX_BLOCK = 4 * limits.MB
_XMP_HEADER = b"http://ns.adobe.com/xap/1.0/\0"
_EXTENDED_XMP_HEADER = b"http://ns.adobe.com/xmp/extension/\0"
_MAX_EXTENDED_XMP = limits.MB  # A longer packet holds a phone's depth map.
_APP1, _APP13, _COMMENT, _START_OF_SCAN = 0xE1, 0xED, 0xFE, 0xDA
_PNG_CHUNKS = (b"tEXt", b"zTXt", b"iTXt", b"eXIf")
_PNG_TAIL = 64 * 1024


def blocks(source: Source) -> Iterator[Block]:
    stream, head = source.stream(), source.head
    if head.startswith(b"\xff\xd8"):
        return _jpeg(stream)
    if head.startswith(b"\x89PNG"):
        return _png(stream)
    if head.startswith(b"RIFF"):
        return _webp(stream)
    return _heif(stream) if head[4:8] == b"ftyp" else iter(())


def _jpeg(stream: IO[bytes]) -> Iterator[Block]:
    offset, extended = stream.seek(2), []
    while len(header := stream.read(4)) == 4 and header[0] == 0xFF and header[1] != _START_OF_SCAN:
        marker, size = header[1], max(2, int.from_bytes(header[2:]))
        if marker in (_APP1, _APP13, _COMMENT):
            data = stream.read(size - 2)
            if marker != _APP1:
                yield "iptc" if marker == _APP13 else "comment", data
            elif data.startswith(b"Exif\0"):
                yield "exif", data
            elif data.startswith(_XMP_HEADER):
                yield "xmp", data[len(_XMP_HEADER) :]
            elif data.startswith(_EXTENDED_XMP_HEADER):
                # XMP over 64 KB is cut into pieces: a digest, the full length, an offset and data.
                piece = data[len(_EXTENDED_XMP_HEADER) :]
                extended += [piece] * (int.from_bytes(piece[32:36]) <= _MAX_EXTENDED_XMP)
        offset = stream.seek(offset + (1 if marker == 0xFF else size + 2))  # 0xFF is padding.
    for _, pieces in groupby(sorted(extended), key=lambda piece: piece[:32]):
        yield "xmp", b"".join(piece[40:] for piece in pieces)


def _webp(stream: IO[bytes]) -> Iterator[Block]:
    offset = stream.seek(12)
    while len(header := stream.read(8)) == 8:
        kind, size = struct.unpack("<4sI", header)
        if kind in (b"EXIF", b"XMP "):
            yield kind.decode().strip().lower(), stream.read(min(size, MAX_BLOCK))
        offset = stream.seek(offset + 8 + size + size % 2)


def _png(stream: IO[bytes]) -> Iterator[Block]:
    offset = stream.seek(8)
    while len(header := stream.read(8)) == 8 and header[4:] != b"IDAT":
        size, kind = struct.unpack(">I4s", header)
        if kind in _PNG_CHUNKS and size <= MAX_BLOCK:
            yield _png_block(kind, stream.read(size))
        offset = stream.seek(offset + 12 + size)
    # The pixels fill hundreds of chunks, so any text after them is searched for from the end.
    stream.seek(max(offset, stream.seek(0, io.SEEK_END) - _PNG_TAIL))
    tail = stream.read(_PNG_TAIL)
    for kind in _PNG_CHUNKS:
        start = 3
        while (start := tail.find(kind, start + 1)) > 0:
            end = start + 4 + int.from_bytes(tail[start - 4 : start])
            if zlib.crc32(tail[start:end]).to_bytes(4) == tail[end : end + 4]:
                yield _png_block(kind, tail[start + 4 : end])


def _png_block(kind: bytes, data: bytes) -> Block:
    if kind == b"eXIf":
        return "exif", data
    keyword, _, text = data.partition(b"\0")
    packed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    if kind != b"tEXt":
        text = text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[-1]
    text = zlib.decompressobj().decompress(text, MAX_BLOCK) if packed else text
    name = keyword.decode("latin-1").lower()
    if name.startswith("raw profile type "):  # ImageMagick and GIMP: a name, a size, and hex.
        profile = name.split()[-1].replace("app1", "exif").replace("8bim", "iptc")
        return profile, bytes.fromhex(b"".join(text.split()[2:]).decode())
    return "xmp" if name == "xml:com.adobe.xmp" else name, text


def _heif(stream: IO[bytes]) -> Iterator[Block]:
    """Metadata are items, which `iinf` names and `iloc` places."""
    _, start, end = next(box for box in boxes(stream) if box[0] == b"meta")
    parts = {kind: (first, last) for kind, first, last in boxes(stream, start + 4, end)}
    start, end = parts[b"iinf"]
    stream.seek(start)
    types = {}
    for _, first, last in boxes(stream, start + (8 if stream.read(1)[0] else 6), end):
        entry = stream.read(min(last - first, 256))
        key_end = 8 if entry[0] == 3 else 6
        if entry[key_end + 2 : key_end + 6] == b"Exif" or b"application/rdf+xml" in entry:
            types[int.from_bytes(entry[4:key_end])] = "xmp" if b"rdf+xml" in entry else "exif"
    start, end = parts[b"iloc"]
    stream.seek(start)
    for key, in_idat, extents in _locations(io.BytesIO(stream.read(min(end - start, MAX_BLOCK)))):
        if key in types:
            data = b""
            for offset, size in extents:
                stream.seek(offset + (parts[b"idat"][0] if in_idat else 0))
                data += stream.read(min(size, MAX_BLOCK - len(data)))
            # EXIF data starts with the distance to its TIFF header.
            yield types[key], data[4 + int.from_bytes(data[:4]) :] if types[key] == "exif" else data


def _locations(table: io.BytesIO) -> Iterator[tuple[int, bool, list[tuple[int, int]]]]:
    def number(size: int) -> int:
        if len(data := table.read(size)) < size:
            raise EOFError
        return int.from_bytes(data)

    version = number(4) >> 24
    (offset_size, length_size), (base_size, index_size) = (divmod(number(1), 16) for _ in range(2))
    key_size = 4 if version == 2 else 2
    for _ in range(number(key_size)):
        key, method, _, base = map(number, (key_size, 2 if version else 0, 2, base_size))
        sizes = index_size if version else 0, offset_size, length_size
        extents = [[*map(number, sizes)] for _ in range(number(2) if length_size else 0)]
        yield key, method == 1, [(base + offset, size) for _, offset, size in extents]
