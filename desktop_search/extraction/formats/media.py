"""The tags of music and video. tinytag reads most; the few containers that it lacks are below."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, BinaryIO, cast

from tinytag import TinyTag

from desktop_search.common.documents import Document, Kind, Reason, kind_by_name
from desktop_search.extraction import limits
from desktop_search.extraction.binary import boxes
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import TextBuilder

Tag = tuple[str, str]

# Named by what is left out, since a comment with a description has that description as its name.
_TECHNICAL_NAME = re.compile(
    r"""file(name|size)|mime_type|year|.*date|.*time|(track|disc|total|movement)(?!.*(title|name)).*
    |.*(encod|gain|brainz|musicip|acoustid|sort|peak|version|_brand|statistics|cuesheet|cddb).*
    |itun.*|.*id|.*url.*|www.*|asin|isrc|barcode|catalog.*|media|language|script
    |xmp|handler_name|duration|bps.*|number_of.*|vendor.*|tool.*|software|release.*|copyright
    |license|initial_key|(?!tags|tit3)t[a-z0-9]{3}|pcst|priv|com\.android\..*|wm/.*|is_?vbr|device.*""",
    re.IGNORECASE | re.VERBOSE,
)
_TECHNICAL_VALUE = re.compile(r"[\W\d_]*|(?=.*\d)[\da-fA-F -]{16,}|.*[\0-\x08].*", re.DOTALL)
_QUICKTIME = {b"nam": "title", b"ART": "artist", b"aut": "artist", b"alb": "album"} | dict.fromkeys(
    (b"cmt", b"des", b"inf", b"key"), "comment"
)
_QUICKTIME_KEYS = ("title", "artist", "album", "author", "comment", "description", "keywords")
_AVI = {
    b"INAM": "title",
    b"IART": "artist",
    b"IPRD": "album",
    b"ICMT": "comment",
    b"ISBJ": "subject",
}
_SIGNATURE = re.compile(rb"ID3|fLaC|OggS|RIFF|FORM|....ftyp", re.DOTALL)
_MATROSKA = b"\x1a\x45\xdf\xa3"
# Segment, Info, Tags, Tag and SimpleTag.
_CONTAINERS = (0x18538067, 0x1549A966, 0x1254C367, 0x7373, 0x67C8)
_SEGMENT_TITLE, _TAG_NAME, _TAG_STRING = 0x7BA9, 0x45A3, 0x4487
_MAX_ELEMENTS = 100_000


def read(source: Source) -> Iterator[Item]:
    if source.member_size > limits.WHOLE_FILE_BYTES:  # Not worth unpacking for its tags.
        source = replace(source, whole=None)
    values: dict[str, dict[str, None]] = defaultdict(dict, title={}, artist={}, album={})
    # A song whose tags are malformed still plays, so it is not reported as damaged.
    for reader in _library_tags, _other_tags:
        with suppress(Exception):
            for name, value in reader(source):
                technical = _TECHNICAL_NAME.fullmatch(name) or _TECHNICAL_VALUE.fullmatch(value)
                if name in ("title", "artist", "album") or not technical:
                    values[name][value] = None
    with TextBuilder() as text:
        text.add("\n".join({value: None for named in values.values() for value in named}))
    kind = kind_by_name(source.name)
    if kind not in (Kind.AUDIO, Kind.VIDEO):
        is_film = re.match(rb"....ftyp(?!M4[ABP])|RIFF....AVI |" + _MATROSKA, source.head, re.S)
        kind = Kind.VIDEO if is_film else Kind.AUDIO
    if str(text):
        yield text.document(kind, next(iter(values["title"]), None), ", ".join(values["artist"]))
    else:
        yield Document(kind, reason=Reason.UNSUPPORTED, message="No tags were found in it.")


def _library_tags(source: Source) -> Iterator[Tag]:
    # tinytag trusts a name over the first bytes, and a download is often named .mp3 wrongly.
    name = None if _SIGNATURE.match(source.head) else source.name
    tags = TinyTag.get(name, cast(BinaryIO, source.stream()), duration=False)
    for key, values in tags.as_dict().items():
        if isinstance(values, list):
            yield from ((key, value) for value in values)


def _other_tags(source: Source) -> Iterator[Tag]:
    head = source.head
    if head.startswith(_MATROSKA):
        yield from _matroska(source.stream())
    elif head[8:12] == b"AVI ":
        for match in re.finditer(b"(%s)(..)\0\0" % b"|".join(_AVI), head, re.S):
            value = head[match.end() : match.end() + int.from_bytes(match[2], "little")]
            yield _AVI[match[1]], decode(value.rstrip(b"\0"))
    elif head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
        yield from _quicktime(source.stream(), 0, None)


def _quicktime(stream: IO[bytes], start: int, end: int | None) -> Iterator[Tag]:
    """QuickTime's two forms: texts in `udta`, and a list of `keys` with a list of their values."""
    keys: list[str] = []
    for kind, first, last in boxes(stream, start, end):
        if kind in (b"moov", b"udta", b"meta"):
            has_version = kind == b"meta" and stream.read(4) == bytes(4)
            yield from _quicktime(stream, first + 4 * has_version, last)
        elif kind[0] == 0xA9 and kind[1:] in _QUICKTIME:
            size = int.from_bytes(stream.read(4)[:2])
            yield _QUICKTIME[kind[1:]], decode(stream.read(size))
        elif kind == b"keys":
            keys = [_text(stream, b - a) for _, a, b in boxes(stream, first + 8, last)]
        elif kind == b"ilst" and keys:
            for number, a, b in boxes(stream, first, last):
                name = keys[int.from_bytes(number) - 1].rpartition(".")[2]
                if name in _QUICKTIME_KEYS:
                    stream.seek(a + 16)
                    yield name, _text(stream, b - a - 16)


def _text(stream: IO[bytes], size: int) -> str:
    return stream.read(max(0, min(size, limits.MB))).rstrip(b"\0").decode(errors="replace")


def _matroska(stream: IO[bytes]) -> Iterator[Tag]:
    """Step into the elements that hold tags, and over all others."""

    def number() -> tuple[int, int]:
        """A number with the bit that marks its length, and that bit."""
        first = stream.read(1)
        length = 9 - first[0].bit_length()
        return int.from_bytes(first + stream.read(length - 1)), 1 << 7 * length

    name, end = "", stream.seek(0, io.SEEK_END)
    stream.seek(0)
    for _ in range(_MAX_ELEMENTS):
        if stream.tell() >= end:
            return
        (element, _), (marked, mark) = number(), number()
        size, start = marked - mark, stream.tell()
        if element == _TAG_NAME:
            name = _text(stream, size).lower()
        elif element in (_SEGMENT_TITLE, _TAG_STRING):
            yield "title" if element == _SEGMENT_TITLE else name, _text(stream, size)
        stream.seek(start if element in _CONTAINERS else min(start + size, end))
