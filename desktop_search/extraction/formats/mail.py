"""One mail message: an .eml file, a Maildir entry, a message of an mbox, or a saved MHTML page."""

import codecs
import csv
import mimetypes
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial

from desktop_search.common.documents import Kind, Reason, extension_of
from desktop_search.extraction.charsets import codec_for, decode
from desktop_search.extraction.formats import cards, html
from desktop_search.extraction.formats.office import rtf
from desktop_search.extraction.formats.plain import without_base64
from desktop_search.extraction.messages import mail_document, pasted_picture
from desktop_search.extraction.source import Item, Member, RefusedError, Source, member_of
from desktop_search.extraction.text import clean, one_line

_SMIME = "smime.p7m"
_SIGNATURES = ("pgp-signature", "pkcs7-signature")
_DECORATION = re.compile(r"^image/|font|/css$|script$|^text/xml$|officetheme$")
_AUTOMATIC_LABEL = re.compile("|Opened|Unread|Category .*|IMAP_.*")
_LARGEST_LOGO = 100_000
_WORD = re.compile(r"\w+")
_ARMOUR = re.compile(r"-----BEGIN PGP (MESSAGE|SIGNATURE)-----[^\0]*?(?:-----END PGP \1-----|\Z)")
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n", re.MULTILINE)
_WORD_LABEL = re.compile(r"(?<==\?)[\w.:-]+(?=\?[bqBQ]\?)")
_ENCODED_WORD = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"((?:{_ENCODED_WORD}(?:\s+(?={_ENCODED_WORD}))?){{1,50}})")
_FOREIGN_START = re.compile(rb"\xff\xfe|\xfe\xff|[^\r\n]*\r(?!\n|\Z)")
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:(\d+) *\n)?")


@dataclass(slots=True)
class _Contents:
    is_page: bool
    """It is a saved web page, and no message."""
    passages: list[str] = field(default_factory=list)
    attachments: list[Member] = field(default_factory=list)
    encrypted: bool = False
    detached: bool = False
    """It has attachments that are stored elsewhere."""


def read(source: Source) -> Iterator[Item]:
    data = as_sent(source.data())
    # Apple Mail puts the message's length before it, and a property list after it.
    preamble = _PREAMBLE.match(data)
    assert preamble is not None
    end = preamble.end() + int(preamble[1]) if preamble[1] else None
    message = message_from_bytes(data[preamble.end() : end])
    del data
    contents = _Contents(is_page=extension_of(source.name) in ("mht", "mhtml", "doc", "xls"))
    _gather(message, contents)
    body = "\n\n".join(contents.passages)
    document = mail_document(partial(header, message), _date(message), body, _thread_index(message))
    document = replace(document, labels=_labels(message), has_attachments=contents.detached)
    if contents.is_page:
        document = replace(document, kind=Kind.WEB, author=None, date=None, stretches=())
    if contents.encrypted and not document.text:
        note = "It is encrypted, so only its subject and addresses are searched."
        document = replace(document, reason=Reason.ENCRYPTED, message=note)
    yield document
    yield from contents.attachments


def is_resaved(head: bytes) -> bool:
    """Whether a program has saved mail as UTF-16, or with line ends that mail does not have."""
    return bool(_FOREIGN_START.match(head))


def as_sent(data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    return re.sub(rb"\r\r?\n|\r", b"\n", data) if is_resaved(data) else data


def _labels(message: Message) -> tuple[str, ...]:
    """The labels in an export from Gmail. One with a comma is in quotes."""
    names = next(csv.reader([one_line(header(message, "x-gmail-labels")) or ""]))
    return tuple(name for name in map(str.strip, names) if not _AUTOMATIC_LABEL.fullmatch(name))


def header(message: Message, name: str) -> str:
    """The decoded values of the headers with this name, which is in lower case."""
    values = (value for key, value in message.raw_items() if key.lower() == name)
    return ", ".join(_decoded(_unfolded(value, message)) for value in values)


def _thread_index(message: Message) -> bytes:
    with suppress(ValueError):
        return b64decode(header(message, "thread-index"))
    return b""


def _unfolded(value: str, message: Message) -> str:
    """A header as one line. Raw bytes in it are in the character set of the message's text."""
    if not value.isascii():
        charsets = filter(None, message.get_charsets())
        value = decode(value.encode("utf-8", "surrogateescape"), *charsets)
    value = _WORD_LABEL.sub(lambda label: codec_for(label[0]) or label[0], value)
    return re.sub(r"\r?\n", "", value)


def _decoded(value: str) -> str:
    """The library's cost grows with the square of its input, so it gets a few words at a time."""
    if "=?" not in value:
        return value
    return _ENCODED_WORDS.sub(
        lambda words: str(policy.default.header_factory("subject", words[1].rstrip())), value
    )


def _date(message: Message) -> float | None:
    for value in message.get("date"), str(message.get("received", "")).rpartition(";")[2]:
        with suppress(ValueError, OverflowError):
            moment = parsedate_to_datetime(str(value))
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def _file_name(part: Message) -> str | None:
    headers = policy.default.header_factory
    for header, key in ("content-disposition", "filename"), ("content-type", "name"):
        for name, value in part.raw_items():
            mentioned = name.lower() == header and key in value.lower()
            if mentioned and (file_name := headers(header, _unfolded(value, part)).params.get(key)):
                return str(file_name)
    return None


def _gather(part: Message, contents: _Contents, *, decoration: bool = False) -> None:
    main, _, sub = part.get_content_type().partition("/")
    children = (
        [child for child in part.get_payload() if isinstance(child, Message)]
        if part.is_multipart()
        else []
    )
    if sub == "encrypted":
        contents.encrypted = True
    elif sub.endswith("pkcs7-mime") and (_file_name(part) or _SMIME).lower() == _SMIME:
        _gather_signed(part, contents)
    elif main == "message" and sub in ("rfc822", "global") and children:
        contents.attachments.append(
            member_of("message.eml", _as_bytes(part, children[0]), named_by_title=True)
        )
    elif sub == "alternative" and children:
        _gather_alternatives(children, contents)
    elif children:
        for index, child in enumerate(children):
            _gather(child, contents, decoration=sub == "related" and index > 0)
    elif not sub.endswith(_SIGNATURES):
        _gather_leaf(part, contents, decoration)


def _gather_signed(part: Message, contents: _Contents) -> None:
    from desktop_search.extraction.formats.signed import signed_content  # Slow to import.

    try:
        inner = message_from_bytes(signed_content(_payload(part)))
    except (RefusedError, ValueError):
        if "signed" in str(part["content-type"]):  # As an attachment, it is listed as damaged.
            contents.attachments.append(member_of(_SMIME, _payload(part)))
        else:
            contents.encrypted = True
    else:
        _gather(inner, contents)


def _as_bytes(part: Message, inner: Message) -> bytes:
    data = inner.as_bytes(policy=policy.compat32.clone(max_line_length=None))
    # The standard forbids this, but some programs encode a forwarded message all the same.
    if str(part.get("content-transfer-encoding", "")).strip().lower() == "base64":
        return codecs.decode(data, "base64")
    return data


def _gather_alternatives(versions: list[Message], contents: _Contents) -> None:
    """The first version, and of the others only the lines that add a word."""
    seen: set[str] = set()
    for version in versions:
        start = len(contents.passages)
        _gather(version, contents)
        passage = "\n".join(contents.passages[start:]).strip()
        if seen:
            lines = passage.splitlines()
            passage = "\n".join(line for line in lines if set(_WORD.findall(line.lower())) - seen)
        seen.update(_WORD.findall(passage.lower()))
        contents.passages[start:] = [passage] if passage else []


def _gather_leaf(part: Message, contents: _Contents, decoration: bool) -> None:
    kind, name = part.get_content_type(), _file_name(part)
    attached = part.get_content_disposition() == "attachment"
    # `decoration` marks an HTML body's pictures, fonts, styles and scripts. Some programs put an
    # attached photo among them, so a large named part counts as attached.
    attached |= bool(name) and len(part.get_payload()) > _LARGEST_LOGO
    if decoration and not attached and _DECORATION.search(kind):
        if kind.startswith("image/") and not contents.is_page:
            contents.attachments += pasted_picture(name or _unnamed(kind), _payload(part))
        return
    # In a .partial.emlx, Apple Mail leaves a part empty, and keeps it as a file of its own.
    if "x-apple-content-length" in part and not str(part.get_payload()).strip():
        contents.passages.append(name or "")
        contents.detached |= bool(name)
    # A multipart whose boundaries are lost is left as one text.
    elif name or attached or not kind.startswith(("text/", "multipart/")):
        contents.attachments.append(member_of(name or _unnamed(kind), _payload(part)))
    else:
        contents.passages.append(_text(part, contents))


def _unnamed(mime_type: str) -> str:
    return f"attachment{mimetypes.guess_extension(mime_type) or ''}"


def _payload(part: Message) -> bytes:
    if transfer := part["content-transfer-encoding"]:
        part.replace_header("content-transfer-encoding", str(transfer).strip())
        if "quoted" in str(transfer).lower() and (raw := str(part.get_payload())).isascii():
            # A mail server may pad lines, which hides the "=" of a soft line break.
            part.set_payload(re.sub(r"= +(?=\r?\n)", "=", raw))
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _text(part: Message, contents: _Contents) -> str:
    kind = part.get_content_type()
    if kind == "text/rtf":
        return rtf.parse(_payload(part)).text
    words = decode(_payload(part), part.get_content_charset(""))
    if kind in ("text/calendar", "text/vcard", "text/x-vcard"):
        return "\n".join(filter(None, cards.values(clean(words)).splitlines()))
    if kind == "text/html":
        return html.parse(words, is_mail=not contents.is_page).text
    if str(part.get_param("delsp")).lower() == "yes":
        words = _SOFT_BREAK.sub("", words)
    contents.encrypted |= "-----BEGIN PGP MESSAGE-----" in words
    return without_base64(_ARMOUR.sub("", words))
