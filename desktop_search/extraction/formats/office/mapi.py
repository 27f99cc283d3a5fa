"""A message as Outlook stores it in msg, pst and winmail.dat: numbered properties, [MS-OXPROPS]."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import formatdate
from functools import cached_property
from typing import IO

import compressed_rtf

from desktop_search.common.documents import Document
from desktop_search.extraction.charsets import code_page, decode
from desktop_search.extraction.formats import html
from desktop_search.extraction.formats.office import rtf
from desktop_search.extraction.messages import mail_document, pasted_picture
from desktop_search.extraction.source import Item, Member, RefusedError, member_of
from desktop_search.extraction.text import one_line

Properties = dict[int, int | str | bytes]
"""Values by property id. A string in a legacy code page stays as bytes."""

CLASS, SUBJECT, BODY, SENT, SIZE, MESSAGE_PAGE = 0x001A, 0x0037, 0x1000, 0x0039, 0x0E08, 0x3FFD
NAME, SHORT_FILE_NAME, ATTACHED = 0x3001, 0x3704, 0x3701
_RTF_BODY, _HTML_BODY, _DELIVERED = 0x1009, 0x1013, 0x0E06
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_ADDRESSES, _RECIPIENT_TYPE, _COPIES = (0x39FE, 0x3003), 0x0C15, {2: "cc", 3: "bcc"}
_HEADERS, _CONVERSATION_INDEX = 0x007D, 0x0071
_HEADER_PROPERTIES = {
    "to": 0x0E04, "cc": 0x0E03, "bcc": 0x0E02, "message-id": 0x1035, "references": 0x1039,
    "in-reply-to": 0x1042, "list-unsubscribe": 0x1045,
}  # fmt: skip
_INTERNET_PAGE, _LOCALE = 0x3FDE, 0x3FF1
_FILE_NAMES = (0x3707, SHORT_FILE_NAME, NAME)
_ATTACHMENT_FLAGS, _PART_OF_BODY, _SERIES_FLAGS, _CHANGED_OCCURRENCE = 0x3714, 4, 0x7FFD, 2
_CONTACT_DETAILS = (0x3A08, 0x3A09, *range(0x3A15, 0x3A20), 0x3A51, *range(0x3A59, 0x3A5F))
"""Telephone numbers, company, job, web page and postal addresses."""
_FIRST_NAMED_PROPERTY = 0x8000
_INTEGER_TYPES, _UNICODE_TYPE = {0x02: 2, 0x03: 4, 0x0B: 1, 0x14: 8, 0x40: 8}, 0x1F
_SUBJECT_PREFIX_LENGTH = re.compile("^\x01.", re.DOTALL)
_SECONDS_FROM_1601 = 11_644_473_600
_WESTERN_IF_UNSURE = (65001, 20127, 28591)
# Windows' code page for the languages that do not use 1252, by primary language id.
_LANGUAGE_PAGES = {
    **dict.fromkeys((0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x24), 1250),
    **dict.fromkeys((0x02, 0x19, 0x22, 0x23), 1251),
    **dict.fromkeys((0x25, 0x26, 0x27), 1257),
    0x08: 1253, 0x1F: 1254, 0x0D: 1255, 0x01: 1256, 0x1E: 874, 0x11: 932, 0x12: 949, 0x04: 936,
    0x404: 950, 0xC04: 950,
}  # fmt: skip


def property_value(kind: int, data: bytes) -> int | str | bytes:
    if kind in _INTEGER_TYPES:
        return int.from_bytes(data[: _INTEGER_TYPES[kind]], "little")
    return data.decode("utf-16-le", "replace") if kind == _UNICODE_TYPE else data


def number(properties: Properties, key: int) -> int:
    value = properties.get(key)
    return value if isinstance(value, int) else 0


@dataclass
class Message:
    properties: Properties
    recipients: list[Properties]
    attachments: Callable[[], Iterator[tuple[Properties, "Message | RefusedError | None"]]]
    """Each one's properties, and the message that it is, or why it cannot be read."""

    def items(self) -> Iterator[Item]:
        yield self._document()
        for properties, inner in self.attachments():
            name, data = self.string(properties, *_FILE_NAMES), properties.get(ATTACHED)
            if number(properties, _SERIES_FLAGS) & _CHANGED_OCCURRENCE:
                continue
            if isinstance(inner, Message):
                yield inner.as_member("message.eml")
            elif inner:
                yield unreadable_member(name.replace("/", " ") or "attachment", inner)
            elif not (data and isinstance(data, bytes)):
                continue
            elif number(properties, _ATTACHMENT_FLAGS) == _PART_OF_BODY:
                yield from pasted_picture(name, data)
            else:
                yield member_of(name, data)

    def as_member(self, key: str) -> Member:
        size = number(self.properties, SIZE) or len(self.string(self.properties, BODY))
        return Member(key, "message.eml", self._as_eml, size, named_by_title=True, items=self.items)

    def string(self, properties: Properties, *keys: int) -> str:
        return next(self._strings(properties, *keys), "")

    def _strings(self, properties: Properties, *keys: int) -> Iterator[str]:
        for value in map(properties.get, keys):
            if isinstance(value, bytes):
                value = value.decode(self._encoding, "replace")
            if isinstance(value, str) and (value := value.strip("\0 \r\n")):
                yield value

    @cached_property
    def _encoding(self) -> str:
        locale, internet = (number(self.properties, key) for key in (_LOCALE, _INTERNET_PAGE))
        by_language = _LANGUAGE_PAGES.get(locale) or _LANGUAGE_PAGES.get(locale & 0x3FF)
        guess = by_language or (1252 if locale or internet in _WESTERN_IF_UNSURE else internet)
        return code_page(number(self.properties, MESSAGE_PAGE) or guess)

    def _person(self, person: Properties, names: tuple[int, ...], keys: tuple[int, ...]) -> str:
        name = self.string(person, *names)
        # Exchange's internal addresses are directory paths, which nobody searches for.
        address = next((value for value in self._strings(person, *keys) if "@" in value), "")
        return f"{name} <{address}>" if address and address not in name else name

    def _body(self) -> str:
        if plain := self.string(self.properties, BODY):
            return plain
        markup, packed = self.properties.get(_HTML_BODY), self.properties.get(_RTF_BODY)
        if markup and isinstance(markup, bytes):
            page = number(self.properties, _INTERNET_PAGE)
            markup = decode(markup.rstrip(b"\0"), code_page(page) if page else "")
        elif packed and isinstance(packed, bytes):
            return rtf.parse(compressed_rtf.decompress(packed)).text
        return html.parse(markup if isinstance(markup, str) else "", is_mail=True).text

    def _contact_details(self) -> Iterator[str]:
        if self.string(self.properties, CLASS).startswith("IPM.Contact"):
            yield from self._strings(self.properties, *_CONTACT_DETAILS)
            # Mail addresses are named properties, whose ids differ from file to file.
            for key, value in self.properties.items():
                if key >= _FIRST_NAMED_PROPERTY and isinstance(value, str) and "@" in value:
                    yield value

    def _document(self) -> Document:
        properties = self.properties
        # Only a message that came from the internet has its headers.
        sent = HeaderParser().parsestr(self.string(properties, _HEADERS))
        known = {name: self.string(properties, key) for name, key in _HEADER_PROPERTIES.items()}
        known["subject"] = _SUBJECT_PREFIX_LENGTH.sub("", self.string(properties, SUBJECT))
        known["from"] = self._person(properties, _SENDER_NAMES, _SENDER_ADDRESSES)
        known |= self._recipients()
        ticks = number(properties, SENT) or number(properties, _DELIVERED)
        thread = properties.get(_CONVERSATION_INDEX)
        return mail_document(
            lambda name: known.get(name) or str(sent.get(name, "")),
            ticks / 1e7 - _SECONDS_FROM_1601 if ticks else None,
            "\n".join([*dict.fromkeys(self._contact_details()), self._body()]),
            thread if isinstance(thread, bytes) else b"",
        )

    def _recipients(self) -> dict[str, str]:
        people: dict[str, list[str]] = {}
        for person in self.recipients:
            if name := self._person(person, (NAME,), _ADDRESSES):
                header = _COPIES.get(number(person, _RECIPIENT_TYPE) & 0xF, "to")
                people.setdefault(header, []).append(name)
        return {header: ", ".join(names) for header, names in people.items()}

    def _as_eml(self) -> IO[bytes]:
        """The message as a file that any mail program opens."""
        message = EmailMessage()
        for item in self.items():
            if isinstance(item, Document):
                date = formatdate(item.date) if item.date else None
                copies = ", ".join(filter(None, (item.cc, item.bcc)))
                to = (item.recipients or "").removesuffix(copies).rstrip(", ")
                people = {"From": item.author, "To": to, "Cc": item.cc, "Bcc": item.bcc}
                for name, value in {"Subject": item.title, **people, "Date": date}.items():
                    if value:
                        # As plain text: parsed as addresses, names without one would be lost.
                        message.set_raw(name, Header(value, header_name=name).encode())
                message.set_content(item.text)
            elif item.size is not None:
                data, name = item.open().read(), one_line(item.name) or ""
                message.add_attachment(data, "application", "octet-stream", filename=name)
        return io.BytesIO(message.as_bytes(policy=policy.default.clone(refold_source="none")))


def unreadable_member(key: str, error: Exception) -> Member:
    """A member that is known to be there and cannot be read."""

    def fail() -> IO[bytes]:
        raise error

    return Member(key, key.rpartition("/")[2], fail)
