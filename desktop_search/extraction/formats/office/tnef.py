"""winmail.dat, in which Outlook wraps a message's body and attachments, following [MS-OXTNEF]."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from desktop_search.extraction.formats.office import mapi
from desktop_search.extraction.source import Item, Member, Source
from desktop_search.extraction.text import END_MISSING

_NEW_ATTACHMENT, _CODE_PAGE, _RECIPIENTS, _PROPERTY_LISTS = 0x9002, 0x9007, 0x9004, (0x9003, 0x9005)
_ATTACHMENT_LEVEL = 2
# Attributes from before MAPI, with the properties that replaced them.
_OLD_ATTRIBUTES = {
    0x8004: mapi.SUBJECT,
    0x800C: mapi.BODY,
    0x800F: mapi.ATTACHED,
    0x8010: mapi.SHORT_FILE_NAME,
}
_OBJECT, _MANY_VALUES, _NAMED = 0x0D, 0x1000, 0x8000
_VARIABLE_SIZE = (_OBJECT, 0x1E, 0x1F, 0x102)
_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}  # The others take 4 bytes.
_SIGNATURE = b"\x78\x9f\x3e\x22"


def read(source: Source) -> Iterator[Item]:
    message, complete = _message(source.data())
    for item in message.items():
        yield item if complete or isinstance(item, Member) else replace(item, message=END_MISSING)


def _message(data: bytes) -> tuple[mapi.Message, bool]:
    """The message, and whether its last attribute is whole."""
    stream = io.BytesIO(data)
    stream.seek(6)
    properties: mapi.Properties = {}
    recipients: list[mapi.Properties] = []
    attachments: list[mapi.Properties] = []
    complete = True
    while len(header := stream.read(9)) == 9:
        name, size = int.from_bytes(header[1:3], "little"), int.from_bytes(header[5:], "little")
        body = stream.read(size)
        if not (complete := len(stream.read(2)) == 2):  # Its checksum.
            break
        if name == _NEW_ATTACHMENT:
            attachments.append({})
        target = attachments[-1] if header[0] == _ATTACHMENT_LEVEL and attachments else properties
        if name in _OLD_ATTRIBUTES:
            target.setdefault(_OLD_ATTRIBUTES[name], body)
        elif name == _CODE_PAGE:
            target[mapi.MESSAGE_PAGE] = int.from_bytes(body[:4], "little")
        elif name in _PROPERTY_LISTS:
            with suppress(EOFError):  # The properties before a malformed one are kept.
                target.update(_properties(io.BytesIO(body)))
        elif name == _RECIPIENTS:
            rows = io.BytesIO(body)
            with suppress(EOFError):
                recipients += (dict(_properties(rows)) for _ in range(_number(rows)))

    def with_messages() -> Iterator[tuple[mapi.Properties, mapi.Message | None]]:
        for attachment in attachments:
            content = attachment.get(mapi.ATTACHED)
            if isinstance(content, bytes) and content.startswith(_SIGNATURE):
                yield attachment, _message(content)[0]
            else:
                yield attachment, None

    return mapi.Message(properties, recipients, with_messages), complete


def _number(stream: io.BytesIO) -> int:
    if len(data := stream.read(4)) < 4:
        raise EOFError
    return int.from_bytes(data, "little")


def _padded(stream: io.BytesIO, size: int) -> bytes:
    if len(data := stream.read(size + -size % 4)) < size:
        raise EOFError
    return data[:size]


def _properties(stream: io.BytesIO) -> Iterator[tuple[int, int | str | bytes]]:
    for _ in range(_number(stream)):
        key, kind = divmod(_number(stream), 0x10000)
        if key >= _NAMED:  # A GUID follows, and then a number or a name.
            stream.read(16)
            _padded(stream, _number(stream) if _number(stream) else 4)
        many, kind = kind & _MANY_VALUES, kind & ~_MANY_VALUES
        variable = kind in _VARIABLE_SIZE
        for _ in range(_number(stream) if many or variable else 1):
            data = _padded(stream, _number(stream) if variable else _SIZES.get(kind, 4))
            # An object starts with the GUID of its interface.
            yield key, mapi.property_value(kind, data[16:] if kind == _OBJECT else data)
