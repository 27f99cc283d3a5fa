"""Picks a reader from the first bytes. The name only settles what they leave open."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from desktop_search.common.documents import KINDS, Kind, Reason, extension_of
from desktop_search.extraction.charsets import encoding_of
from desktop_search.extraction.source import Item, RefusedError, Source

Reader = Callable[[Source], Iterator[Item]]

# A web site's download script may send a byte order mark or blank lines before the file.
_STRAY = rb"(?:\xef\xbb\xbf|\s)*+"
# Each name is a module in `formats`.
_SIGNATURES = {
    "pdf": _STRAY + rb"%PDF-",
    "zipped": _STRAY + rb"PK\x03\x04|PK\x05\x06|PK\x07\x08",
    "compound": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "xls": rb"\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00..[\x05\x10]\x00",
    "rtf": _STRAY + rb"\{\\rtf",
    "compressed": rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\x00|\x28\xb5\x2f\xfd|P\*M\x18",
    "tar": rb".{257}ustar(?:\x00|  \x00)",
    "image": rb"\x89PNG\r\n|\xff\xd8\xff|II\*\x00|MM\x00\*|GIF8[79]a|RIFF....WEBP|BM....\x00{4}",
}
_TEXT_BY_EXTENSION = {
    "html": "html htm xhtml shtml",
    "markdown": "md markdown",
    "json": "json jsonl ndjson",
    "cards": "ics vcf",
    "notebook": "ipynb",
    "xml": "xml svg fodt fods fodp",
    "mail": "eml emlx mht mhtml p7m",
}

_SIGNATURE = re.compile(
    b"|".join(b"(?P<%s>%s)" % (name.encode(), start) for name, start in _SIGNATURES.items()),
    re.DOTALL,
)
_BY_EXTENSION = {end: name for name, ends in _TEXT_BY_EXTENSION.items() for end in ends.split()}
_SAYS_LITTLE = frozenset({"txt", "text", "csv", "tsv"})
_ALSO_TEXT = frozenset({"csv", "tsv", "xls", "mbox", "mbx"})
_HAS_SIGNATURE = re.compile("pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip")
_SAMPLE = 2048
_HEADERS = 16 * 1024
_CONTROLS = bytes({*range(1, 32)} - {*b"\a\b\t\n\v\f\r\x1a\x1b"})
_LEAD = b"\xef\xbb\xbf\xff\xfe \t\r\n"
_HTML = re.compile(
    rb"(?>(?:<\?xml[^>]*>|<!--.*?-->|\s+)*)<(?:!doctype\s+html|html|head|body|meta|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_FIRST_TAG = re.compile(rb"<(?:div|p|h\d|style|title|span|font|center|br?|img|link)\b", re.I)
"""Sites export a mere piece of a page under an Office name."""
_HEADER_BLOCK = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_HEADER_NAME = re.compile(rb"^[!-9;-~]+(?=:)", re.MULTILINE)
_TRANSPORT = {b"received", b"message-id", b"mime-version", b"return-path", b"delivered-to"}
_TYPED = {b"from", b"to", b"subject", b"date"}

MBOX_SEPARATOR = re.compile(
    rb"From (?:(?:[^\n]{0,300}\d:\d\d[^\n]{0,60}|-? ?\r?)\n(?=>?[!-9;-~]+:)"
    rb"|\S{1,300} +\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}\r?\n)"
)
"""A line like this before a header, or the line in its strict form before anything."""


@cache
def reader(name: str) -> Reader:
    """A format's reader. Its libraries are imported when the format is first met."""
    module = f"office.{name}" if name in ("compound", "xls", "rtf") else name
    read: Reader = import_module(f"desktop_search.extraction.formats.{module}").read
    return read


def unsupported() -> RefusedError:
    return RefusedError(Reason.UNSUPPORTED, "This type of file is found by its name only.")


def format_of(name: str, head: bytes) -> str:
    if not head:
        raise RefusedError(Reason.EMPTY, "It is empty.")
    if signature := _SIGNATURE.match(head):
        return str(signature.lastgroup)
    extension = extension_of(name)
    kind = KINDS.get(extension)
    sample = head[:_SAMPLE]
    if kind is Kind.PDF and b"%PDF-" in sample:
        return "pdf"
    named = _BY_EXTENSION.get(extension)
    if not _is_text(sample, expected=kind is Kind.TEXT or bool(named) or extension in _ALSO_TEXT):
        if extension == "tar":
            return "tar"
        if _HAS_SIGNATURE.fullmatch(extension):
            raise RefusedError(Reason.DAMAGED, f"It does not begin as a .{extension} file does.")
        raise unsupported()
    # A Maildir name starts with a time and ends with a host, such as example.org.
    if kind is Kind.TEXT and not named and extension not in _SAYS_LITTLE and not name[:9].isdigit():
        return "plain"
    if named and named not in ("xml", "mail", "html"):
        return named
    if extension in ("doc", "xls") and _FIRST_TAG.match(sample.lstrip(_LEAD)):
        return "html"
    return _text_format(head, named, strict=kind is Kind.TEXT)


def _is_text(sample: bytes, *, expected: bool) -> bool:
    """Text has few control characters, unless two or four bytes make each character."""
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if (controls <= 2 or controls * 25 < len(sample)) and (expected or b"\0" not in sample):
        return True
    return encoding_of(sample).startswith(("utf-16", "utf-32"))


def _text_format(head: bytes, named: str | None, *, strict: bool) -> str:
    start = head[:_HEADERS].replace(b"\0", b"").lstrip(_LEAD)
    start = start.replace(b"\r", b"" if b"\n" in start else b"\n")
    # A note may begin "From home at 10:30", so a text file must have the headers of mail too.
    if (separator := MBOX_SEPARATOR.match(start)) and (
        not strict or _has_mail_headers(start[separator.end() :], strict=False)
    ):
        return "mbox"
    if _HTML.match(start, 0, _SAMPLE):
        return "html"
    if _has_mail_headers(start, strict=strict):
        return "mail"
    return named or ("xml" if start.startswith(b"<?xml") else "plain")


def _has_mail_headers(start: bytes, *, strict: bool) -> bool:
    """If `strict`, the headers that a person might type in a memo are not enough."""
    block = _HEADER_BLOCK.match(start)
    names = set(_HEADER_NAME.findall(block[0].lower())) if block else set()
    typed, carried = len(names & _TYPED), bool(names & _TRANSPORT)
    return (carried and typed > 0) if strict else (carried or typed >= 2)
