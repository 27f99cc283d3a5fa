"""A photo's title, caption, keywords, people, places and date taken, from EXIF, XMP and IPTC."""

import io
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import IO
from xml.etree import ElementTree

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.formats.photo_blocks import MAX_BLOCK, Block, blocks
from desktop_search.extraction.source import Source
from desktop_search.extraction.text import TextBuilder, one_line

Tag = tuple[str, str]
"""One of the roles below, and a value."""
_TITLE, _TEXT, _AUTHOR, _TAKEN, _DIGITISED = "title", "text", "author", "taken", "digitised"

_EXIF = {0x10E: _TEXT, 0x13B: _AUTHOR, 0x9003: _TAKEN, 0x9004: _DIGITISED}
_WINDOWS = {0x9C9B: _TITLE, 0x9C9C: _TEXT, 0x9C9D: _AUTHOR, 0x9C9E: _TEXT, 0x9C9F: _TEXT}
_EXIF_DIRECTORY, _USER_COMMENT = 0x8769, 0x9286
_TIFF_BLOCKS = {0x2BC: "xmp", 0x83BB: "iptc"}
_WANTED = frozenset({*_EXIF, *_WINDOWS, *_TIFF_BLOCKS, _EXIF_DIRECTORY, _USER_COMMENT})
_LONG = 4
_IPTC = {5: _TITLE, 80: _AUTHOR, 55: _TAKEN} | dict.fromkeys((25, 90, 92, 95, 101, 105, 120), _TEXT)
_IPTC_RESOURCE = b"8BIM\x04\x04"
_XMP = {
    f"{{http://{namespace}/}}{name}": role
    for namespace, role, names in (
        ("purl.org/dc/elements/1.1", _TITLE, "title"),
        ("purl.org/dc/elements/1.1", _AUTHOR, "creator"),
        ("purl.org/dc/elements/1.1", _TEXT, "description subject"),
        ("ns.adobe.com/photoshop/1.0", _TEXT, "Headline City State Country"),
        ("ns.adobe.com/photoshop/1.0", _TAKEN, "DateCreated"),
        ("ns.adobe.com/exif/1.0", _TAKEN, "DateTimeOriginal"),
        ("ns.adobe.com/exif/1.0", _TEXT, "UserComment"),
        ("ns.adobe.com/tiff/1.0", _TEXT, "ImageDescription"),
        ("ns.adobe.com/xap/1.0", _DIGITISED, "CreateDate"),
        ("iptc.org/std/Iptc4xmpCore/1.0/xmlns", _TEXT, "Location AltTextAccessibility"),
        ("iptc.org/std/Iptc4xmpExt/2008-02-29", _TEXT, "PersonInImage Event"),
        ("www.metadataworkinggroup.com/schemas/regions", _TEXT, "Name"),
    )
    for name in names.split()
} | {"{http://ns.microsoft.com/photo/1.2/t/Region#}PersonDisplayName": _TEXT}
_NAMED_TEXTS = {"title": _TITLE, "author": _AUTHOR, "creation time": _DIGITISED} | dict.fromkeys(
    ("description", "comment", "keywords", "subject"), _TEXT
)
# What cameras and programs write when nobody has typed a caption.
_DEFAULT_CAPTION = re.compile(
    r"""(?:[\w-]+\ ){0,3}(?-i:D)igital\ (?:still\ )?camera | sony\ dsc | <?samsung.{0,40}camera.*
    | dcim[\\/].* | default | binary\ comment | exif_jpeg.* | applemark | lav[cf]\d.*
    | dav | sdr | cof | r?hdr | mde | ptr | (?:oz)?nor | rpt | bmd | edf | fbt  # Huawei's modes
    | created\ with\ (?:the\ )?gimp.* | creator:\ gd-jpeg.* | lead\ tech.* | acd\ systems\ .*
    | file\ written\ by\ adobe.* | intel\(r\)\ .* | (?:processed|optimized|compressed)\ by\ .*
    | [\W_]* | \{.*\} | .*[\x00-\x08\x0e-\x1f].* | (?:[\w ]++[:=][^;]*+;\s*+){3}.*""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# Given every encoding to choose from, chardet misreads a few Western words.
_LEGACY_ENCODINGS = ("cp1252", "cp932", "gb18030", "cp949")
_MOMENT = re.compile(r"(\d{4})[-:]?(\d\d)[-:]?(\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


def tagged(source: Source) -> Document:
    """The picture's document, with whatever tags can be read. Malformed ones are common."""
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for role, value in _tags(source):
        if (value := value.strip("\0 \r\n")) and not _DEFAULT_CAPTION.fullmatch(value):
            values[role][one_line(value) or ""] = None
    with TextBuilder() as text:
        text.add("\n".join(values[_TITLE] | values[_TEXT]))
    document = text.document(
        Kind.IMAGE, next(iter(values[_TITLE]), None), ", ".join(values[_AUTHOR])
    )
    for value in values[_TAKEN] | values[_DIGITISED]:
        # The zone is ignored, so that a photo has the day that it was where it was taken.
        with suppress(ValueError, OverflowError, OSError):
            if moment := _MOMENT.match(value):
                year, month, day, hour, minute, second = map(int, moment.groups("0"))
                taken = datetime(year, month, day, hour, minute, second)
                return replace(document, date=taken.timestamp())
    return document


def _tags(source: Source) -> Iterator[Tag]:
    with suppress(Exception):
        if source.head.startswith((b"II", b"MM")):
            yield from _exif(source.stream())
        # XMP first: unlike the others, it is always Unicode and has no limits on length.
        listed: list[Block] = []
        with suppress(Exception):
            listed.extend(blocks(source))
        for kind, data in sorted(listed, key=lambda block: block[0] != "xmp"):
            yield from _block(kind, data)


def _block(kind: str, data: bytes) -> Iterator[Tag]:
    with suppress(Exception):
        if kind == "exif":
            yield from _exif(io.BytesIO(data[6:] if data.startswith(b"Exif") else data))
        elif kind == "xmp":
            yield from _xmp(data)
        elif kind == "iptc":
            yield from _iptc(data)
        elif kind in _NAMED_TEXTS:
            yield _NAMED_TEXTS[kind], _decoded(data)


def _decoded(data: bytes) -> str:
    data = data.rstrip(b"\0 ")
    return data.decode() if data.isascii() else decode(data, *_LEGACY_ENCODINGS)


def _exif(stream: IO[bytes]) -> Iterator[Tag]:
    head = stream.read(4)
    order = "<" if head.startswith(b"II") else ">"
    # BigTIFF has the same directories, with counts and offsets of 8 bytes.
    counter, pointer, width = ("Q", "Q", 8) if b"+" in head else ("H", "I", 4)
    stream.seek(width)
    directories = [*struct.unpack(order + pointer, stream.read(width))]
    entry = struct.Struct(f"{order}HH{pointer}{width}s")
    for directory in directories:
        stream.seek(directory)
        (count,) = struct.unpack(order + counter, stream.read(struct.calcsize(counter)))
        for tag, kind, length, inline in entry.iter_unpack(
            stream.read(entry.size * min(count, 0xFFFF))
        ):
            if tag not in _WANTED:
                continue
            (offset,) = struct.unpack(order + pointer, inline)
            size = min(length * (4 if kind == _LONG else 1), MAX_BLOCK)
            if size > width:
                stream.seek(offset)
            data = stream.read(size) if size > width else inline[:size]
            if tag == _EXIF_DIRECTORY:
                directories[1:] = directories[1:] or [offset]
            elif tag in _TIFF_BLOCKS:
                yield from _block(_TIFF_BLOCKS[tag], data)
            elif tag in _WINDOWS:
                yield _WINDOWS[tag], data.decode("utf-16-le", "replace")
            elif tag in _EXIF:
                yield _EXIF[tag], _decoded(data.partition(b"\0")[0])
            elif data.startswith(b"UNICODE"):
                yield _TEXT, _user_comment(data[8:], order)
            else:
                yield _TEXT, _decoded(data[8:])


def _user_comment(data: bytes, order: str) -> str:
    """UTF-16, which should be in the file's byte order. Where the zero bytes are shows if it is."""
    even, odd = data[::2].count(0), data[1::2].count(0)
    little = order == "<" if even == odd else odd > even
    return data.decode("utf-16-le" if little else "utf-16-be", "replace")


def _xmp(packet: bytes) -> Iterator[Tag]:
    """A property is an element, with text or a list, or else an attribute."""
    for element in ElementTree.fromstring(
        packet[packet.find(b"<") : packet.rfind(b">") + 1]
    ).iter():
        if role := _XMP.get(element.tag):
            yield from ((role, value) for value in element.itertext())
        yield from ((_XMP[name], value) for name, value in element.items() if name in _XMP)


def _iptc(data: bytes) -> Iterator[Tag]:
    offset = 0
    if (resource := data.find(_IPTC_RESOURCE)) >= 0:  # A name of even length and a size follow.
        offset = resource + 10 + (data[resource + 6] + 2 & ~1)
    while data[offset : offset + 1] == b"\x1c":
        record, dataset, size = struct.unpack_from(">BBH", data, offset + 1)
        offset += 5 + size
        if record == 2 and dataset in _IPTC:
            yield _IPTC[dataset], _decoded(data[offset - size : offset])
