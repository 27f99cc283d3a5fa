"""Outlook messages, following [MS-OXMSG]."""

import re
import struct
from collections.abc import Iterator
from typing import Any

from olefile import STGTY_STREAM, OleFileIO

from desktop_search.extraction.formats.office.compound import stream_bytes
from desktop_search.extraction.formats.office.mapi import Message, Properties, property_value
from desktop_search.extraction.source import Item, Source

_TABLE = "__properties_version1.0"
_VALUE_STREAM = re.compile("__substg1.0_([0-9A-F]{4})(001E|001F|0102)", re.IGNORECASE)
_ATTACHED_MESSAGE = "__substg1.0_3701000d"
_TOP_HEADER, _EMBEDDED_HEADER, _OTHER_HEADER = 32, 24, 8
_NUMBER_TYPES = (0x03, 0x40)


def read_compound(ole: OleFileIO, source: Source) -> Iterator[Item]:
    yield from _message(ole, ole.root, "").items()


def _message(ole: OleFileIO, storage: Any, path: str) -> Message:
    def children(prefix: str) -> Iterator[tuple[Any, str]]:
        names = sorted(name for name in storage.kids_dict if name.startswith(prefix))
        return ((storage.kids_dict[name], f"{path}{name}/") for name in names)

    def attachments() -> Iterator[tuple[Properties, Message | None]]:
        for child, inside in children("__attach"):
            inner = child.kids_dict.get(_ATTACHED_MESSAGE)
            if inner and _TABLE in inner.kids_dict:
                yield {}, _message(ole, inner, f"{inside}{_ATTACHED_MESSAGE}/")
            else:
                yield _properties(ole, child, inside, _OTHER_HEADER), None

    return Message(
        _properties(ole, storage, path, _EMBEDDED_HEADER if path else _TOP_HEADER),
        [_properties(ole, child, inside, _OTHER_HEADER) for child, inside in children("__recip")],
        attachments,
    )


def _properties(ole: OleFileIO, storage: Any, path: str, header_size: int) -> Properties:
    """Numbers are in one table. Every other value has a stream."""
    table = stream_bytes(ole, path + _TABLE)[header_size:]
    rows = struct.iter_unpack("<HH4x8s", table[: len(table) & ~15])
    properties = {
        key: property_value(kind, data) for kind, key, data in rows if kind in _NUMBER_TYPES
    }
    for child in storage.kids:
        tag = _VALUE_STREAM.fullmatch(child.name)
        if tag and child.size and child.entry_type == STGTY_STREAM:
            data = stream_bytes(ole, path + child.name)
            properties[int(tag[1], 16)] = property_value(int(tag[2], 16), data)
    return properties
