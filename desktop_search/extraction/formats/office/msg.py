"""Outlook messages, following the properties of [MS-OXMSG]."""

import struct
from collections.abc import Iterator
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate

import compressed_rtf
from olefile import OleFileIO

from desktop_search.common.documents import Document, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import code_page, decode
from desktop_search.extraction.formats import html
from desktop_search.extraction.formats.office import rtf
from desktop_search.extraction.formats.office.compound import stream_bytes
from desktop_search.extraction.source import Item, Member, RefusedError, Source, member_of
from desktop_search.extraction.text import mail_document, one_line

_SUBJECT, _BODY, _RTF_BODY, _HTML_BODY = 0x0037, 0x1000, 0x1009, 0x1013
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_NAME, _ADDRESSES, _SHOWN_RECIPIENTS = 0x3001, (0x39FE, 0x3003), (0x0E04, 0x0E03)
_SENT, _DELIVERED = 0x0039, 0x0E06
_MESSAGE_PAGE, _INTERNET_PAGE, _LOCALE = 0x3FFD, 0x3FDE, 0x3FF1
_ATTACHED, _FILE_NAMES = 0x3701, (0x3707, 0x3704, _NAME)
_ATTACHMENT_FLAGS, _PART_OF_BODY = 0x3714, 4
_TOP_HEADER, _EMBEDDED_HEADER, _ATTACHMENT_HEADER = 32, 24, 8
_TIME = 0x40
_SECONDS_FROM_1601 = 11_644_473_600
_WESTERN_IF_UNSURE = (65001, 20127, 28591)
# Windows' own code page for the languages that do not use 1252, by primary language id.
_LANGUAGE_PAGES = {
    **dict.fromkeys((0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x24), 1250),
    **dict.fromkeys((0x02, 0x19, 0x22, 0x23), 1251),
    **dict.fromkeys((0x25, 0x26, 0x27), 1257),
    0x08: 1253,
    0x1F: 1254,
    0x0D: 1255,
    0x01: 1256,
    0x1E: 874,
    0x11: 932,
    0x12: 949,
    0x04: 936,
    0x404: 950,
    0xC04: 950,
}


class _Message:
    def __init__(self, ole: OleFileIO, folder: str = "") -> None:
        self._ole = ole
        self._folder = folder
        self._numbers = self._numbers_in("", _EMBEDDED_HEADER if folder else _TOP_HEADER)
        self._encoding = code_page(self._page())

    def _numbers_in(self, storage: str, header_size: int) -> dict[int, int]:
        table = stream_bytes(self._ole, f"{self._folder}{storage}__properties_version1.0")
        rows = struct.iter_unpack("<HH4xQ", table[header_size:][: (len(table) - header_size) & ~15])
        return {key: value if kind == _TIME else value % 2**32 for kind, key, value in rows}

    def _page(self) -> int:
        locale = self._numbers.get(_LOCALE, 0)
        by_language = _LANGUAGE_PAGES.get(locale) or _LANGUAGE_PAGES.get(locale & 0x3FF)
        internet = self._numbers.get(_INTERNET_PAGE, 0)
        unsure = locale or internet in _WESTERN_IF_UNSURE
        return int(
            self._numbers.get(_MESSAGE_PAGE) or by_language or (1252 if unsure else internet)
        )

    def _bytes(self, key: int, kind: str, inside: str = "") -> bytes:
        return stream_bytes(self._ole, f"{self._folder}{inside}__substg1.0_{key:04X}{kind}")

    def _strings(self, *keys: int, inside: str = "") -> Iterator[str]:
        for key in keys:
            value = self._bytes(key, "001F", inside).decode("utf-16-le", "replace")
            value = value or self._bytes(key, "001E", inside).decode(self._encoding, "replace")
            if value := value.strip("\0 \r\n"):
                yield value

    def _string(self, *keys: int, inside: str = "") -> str:
        return next(self._strings(*keys, inside=inside), "")

    def _storages(self, prefix: str) -> list[str]:
        start = self._folder + prefix
        paths = ("/".join(path) for path in self._ole.listdir(streams=False, storages=True))
        inner = (path[len(self._folder) :] for path in paths if path.startswith(start))
        return sorted(f"{name}/" for name in inner if "/" not in name)

    def _person(self, names: tuple[int, ...], addresses: tuple[int, ...], inside: str = "") -> str:
        name = self._string(*names, inside=inside)
        # Exchange's own addresses are directory paths, which nobody searches for.
        address = next((a for a in self._strings(*addresses, inside=inside) if "@" in a), "")
        return f"{name} <{address}>" if address and address not in name else name

    def _body(self) -> str:
        if plain := self._string(_BODY):
            return plain
        if markup := self._bytes(_HTML_BODY, "0102"):
            page = self._numbers.get(_INTERNET_PAGE)
            return html.parse(decode(markup, code_page(page) if page else "")).text
        if packed := self._bytes(_RTF_BODY, "0102"):
            return rtf.parse(compressed_rtf.decompress(packed)).text
        return html.parse(self._string(_HTML_BODY)).text

    def document(self) -> Document:
        people = [self._person((_NAME,), _ADDRESSES, each) for each in self._storages("__recip")]
        ticks = self._numbers.get(_SENT) or self._numbers.get(_DELIVERED)
        return mail_document(
            subject=self._string(_SUBJECT),
            author=self._person(_SENDER_NAMES, _SENDER_ADDRESSES),
            recipients=", ".join([*filter(None, people)] or self._strings(*_SHOWN_RECIPIENTS)),
            date=ticks / 1e7 - _SECONDS_FROM_1601 if ticks else None,
            body=self._body(),
        )

    def attachments(self) -> Iterator[Member]:
        for storage in self._storages("__attach"):
            embedded = f"{self._folder}{storage}__substg1.0_{_ATTACHED:04X}000D/"
            if self._ole.exists(f"{embedded}__properties_version1.0"):
                if embedded.count("__attach") > limits.NESTING:
                    raise RefusedError(Reason.TOO_LARGE, "Its messages are nested too deeply.")
                inner = _Message(self._ole, embedded).as_eml()
                yield member_of("message.eml", inner, named_by_title=True)
            elif (
                self._numbers_in(storage, _ATTACHMENT_HEADER).get(_ATTACHMENT_FLAGS)
                == _PART_OF_BODY
            ):
                continue
            elif data := self._bytes(_ATTACHED, "0102", storage):
                yield member_of(self._string(*_FILE_NAMES, inside=storage), data)

    def as_eml(self) -> bytes:
        """An attached message as an .eml file. Outlook stores it as a folder, not as a file."""
        document, message = self.document(), EmailMessage()
        date = formatdate(document.date) if document.date else None
        fields = {"Subject": document.title, "From": document.author, "To": document.recipients}
        for name, value in (fields | {"Date": date}).items():
            if value:
                # As plain text: parsed as addresses, names without one would be lost.
                message.set_raw(name, Header(value, header_name=name).encode())
        message.set_content(document.text)
        for member in self.attachments():
            data = member.open().read()
            message.add_attachment(
                data, "application", "octet-stream", filename=one_line(member.name)
            )
        return message.as_bytes(policy=policy.default.clone(refold_source="none"))


def read_compound(ole: OleFileIO, source: Source) -> Iterator[Item]:
    message = _Message(ole)
    yield message.document()
    yield from message.attachments()
