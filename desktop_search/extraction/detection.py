"""The table of formats, and the choice of one for a file: by its first bytes, then by its name.

To add a format, write a module in `formats` and add an entry to `FORMATS`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from desktop_search.common.documents import GOOGLE_DRIVE_STUBS, KINDS, Kind, Reason, extension_of
from desktop_search.extraction.charsets import encoding_of
from desktop_search.extraction.source import Item, RefusedError, unsupported


@dataclass(frozen=True, slots=True)
class Format:
    """How a format is recognised. Lists of names are separated by spaces."""

    module: str
    """Its module in `formats`, which has `read(source)` unless a field below says otherwise."""
    signature: bytes = b""
    """A pattern for the first bytes. It decides, whatever the file is called."""
    signed: str = ""
    """Extensions of files that are damaged if they are binary and have no signature."""
    binary: str = ""
    """Extensions that decide for a file with no signature, unless it is plainly text."""
    extensions: str = ""
    """Extensions of a text format."""
    often_misnamed: bool = False
    """Whether content that looks like mail or a web page overrules those extensions."""
    zip_parts: str = ""
    """The parts that mark a zip file (`a|b` is either). The module has `read_package`."""
    ole_streams: str = ""
    """Streams, separated by `|`, that each mark an OLE file. The module has `read_compound`."""
    saved_as: dict[Kind, str] = field(default_factory=dict)
    """The extension to give a member that has none when it is opened, by its kind."""


# A web site's download script may send a byte order mark or blank lines before the file.
_STRAY = rb"(?:\xef\xbb\xbf|\s)*+"
_OFFICE = {Kind.DOCUMENT: "doc", Kind.SPREADSHEET: "xls", Kind.PRESENTATION: "ppt"}
_MEDIA = " ".join(name for name, kind in KINDS.items() if kind in (Kind.AUDIO, Kind.VIDEO))

# Where several entries fit a file, the first wins.
FORMATS = (
    Format("pdf", _STRAY + rb"%PDF-", signed="pdf", saved_as={Kind.PDF: "pdf"}),
    Format("zipped", _STRAY + rb"PK\x03\x04|PK\x05\x06|PK\x07\x08",
           signed="zip docx xlsx xlsb pptx vsdx odt ods odp epub pages numbers",
           saved_as={Kind.ARCHIVE: "zip"} | {kind: f"{old}x" for kind, old in _OFFICE.items()}),
    Format("epub", zip_parts="META-INF/container.xml mimetype"),
    Format("office.odf", zip_parts="META-INF/manifest.xml content.xml|styles.xml"),
    Format("office.vsdx", zip_parts="visio/document.xml"),
    Format("iwork", zip_parts="Index/Document.iwa"),
    Format("iwork", zip_parts="Index.zip Metadata/DocumentIdentifier|Metadata/Properties.plist"),
    Format("office.iwork_xml",
           zip_parts="index.xml|index.apxl|index.xml.gz|index.apxl.gz buildVersionHistory.plist"),
    Format("office.compound", rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", signed="doc xls ppt",
           saved_as=_OFFICE),
    Format("office.doc", ole_streams="WordDocument"),
    Format("office.xls", rb"\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00..[\x05\x10]\x00",
           ole_streams="Workbook|Book"),
    Format("office.ppt", ole_streams="PowerPoint Document"),
    Format("office.msg", ole_streams="__properties_version1.0"),
    Format("office.pst", rb"!BDN....S[MO]", signed="pst ost"),
    Format("office.tnef", rb"\x78\x9f\x3e\x22"),
    Format("office.onenote", rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d"),
    Format("office.rtf", _STRAY + rb"\{\\rtf", saved_as={Kind.DOCUMENT: "rtf"}),
    Format("compressed", rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\x00|\x28\xb5\x2f\xfd|P\*M\x18"),
    Format("tar", rb".{257}ustar(?:\x00|  \x00)"),
    Format("sevenzip", rb"7z\xbc\xaf\x27\x1c", signed="7z"),
    Format("image",
           rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP|BM....\x00{4}"
           rb"|\x00...ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])"),
    Format("media",
           rb"ID3[\x02-\x04]\x00|fLaC[\x00\x80]|OggS\x00|RIFF....(?:WAVE|AVI )|FORM....AIF[FC]"
           rb"|\x00...ftyp(?!crx)|\x30\x26\xb2\x75\x8e\x66\xcf\x11|\x1a\x45\xdf\xa3",
           binary="mp3 mp2 mov"),
    Format("unread",
           rb"Rar!\x1a\x07|AT&TFORM|\xffWPC|ITSF\x03\x00|HWP Document File|.{60}BOOKMOBI",
           binary=f"rar pub vsd wpd hwp chm mobi azw azw3 djvu djv {_MEDIA}",
           zip_parts="FixedDocSeq.fdseq|FixedDocumentSequence.fdseq",
           ole_streams="Quill|VisioDocument|BodyText"),
    Format("signed",  # The object identifier of signed or enveloped data.
           rb"\x30.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07[\x02\x03]"),
    Format("safari", binary="webarchive webloc", extensions="webarchive webloc"),
    Format("html", extensions="html htm xhtml shtml", often_misnamed=True,
           saved_as={Kind.WEB: "html"}),
    Format("xml", extensions="xml svg fodt fods fodp", often_misnamed=True),
    Format("mail", extensions="eml emlx mht mhtml p7m", often_misnamed=True,
           saved_as={Kind.MAIL: "eml"}),
    Format("mbox"),
    Format("markdown", extensions="md markdown"),
    Format("json", extensions="json jsonl ndjson"),
    Format("cards", extensions="ics ical vcs vcf vcard"),
    Format("tex", extensions="tex ltx bib bbl"),
    Format("subtitles", extensions="srt vtt sbv"),
    Format("enex", extensions="enex"),
    Format("notebook", extensions="ipynb"),
    Format("plain", saved_as={Kind.TEXT: "txt"}),
)  # fmt: skip

_WITH_SIGNATURE = [entry for entry in FORMATS if entry.signature]
_SIGNATURE = re.compile(b"|".join(b"(%s)" % entry.signature for entry in _WITH_SIGNATURE), re.S)
_BY_EXTENSION = {extension: entry for entry in FORMATS for extension in entry.extensions.split()}
_BINARY = {extension: entry for entry in FORMATS[::-1] for extension in entry.binary.split()}
_SIGNED = {extension for entry in FORMATS for extension in entry.signed.split()}
_DRIVE_STUBS = frozenset(GOOGLE_DRIVE_STUBS.split())
_GENERIC_TEXT = frozenset({"txt", "text", "csv", "tsv"})
_ALSO_TEXT = frozenset({"csv", "tsv", "xls", "mbox", "mbx"})
# Where a colon cannot be in a name, Maildir programs write "!" or ";" before the flags.
_IGNORED = re.compile(r"^\d{9}.*[:!;]2,[A-Z]*T[A-Za-z]*$|.\.msf$")
_SAMPLE = 2048
_HEADERS = 16 * 1024
_CONTROLS = bytes({*range(1, 32)} - {*b"\a\b\t\n\v\f\r\x1a\x1b"})
_LEAD = b"\xef\xbb\xbf\xff\xfe \t\r\n"
_HTML = re.compile(
    rb"(?>(?:<\?xml[^>]*>|<!--.*?-->|\s+)*)<(?:!doctype\s+html|html|head|body|meta|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_FIRST_TAG = re.compile(rb"<(?:div|p|h\d|style|title|span|font|center|br?|img|link)\b", re.I)
"""Some web sites export an HTML fragment under an Office extension."""
_HEADER_BLOCK = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_HEADER_NAME = re.compile(rb"^[!-9;-~]+(?=:)", re.MULTILINE)
_TRANSPORT = {b"received", b"message-id", b"mime-version", b"return-path", b"delivered-to"}
_TYPED = {b"from", b"to", b"subject", b"date"}
_OF_MAIL = re.compile(rb"b?cc|sender|references|(?:in-)?reply-to|(?:x|content|list)-.*")
_JSON = re.compile(rb'[\[\s]*+(?:\{\s*+"[^"\n]*"\s*:|(?<=[\[\s])"[^"\n]*"\s*,\s*")')

MBOX_SEPARATOR = re.compile(
    rb"From (?:(?:[^\n]{0,300}\d:\d\d[^\n]{0,60}|-? ?\r?)\n(?=>?[!-9;-~]+:)"
    rb"|\S{1,300} +\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}\r?\n)"
)
"""A loose "From " line followed by a header, or a strict one followed by anything."""


def run_reader(module: str, function: str, *arguments: Any) -> Iterator[Item]:
    """Call a format's reader. Its module and libraries are imported on first use."""
    try:
        reader = getattr(import_module(f"desktop_search.extraction.formats.{module}"), function)
    except ImportError as error:
        message = f"The library that reads it, {error.name}, is not available on this system."
        raise RefusedError(Reason.UNSUPPORTED, message) from error
    items: Iterator[Item] = reader(*arguments)
    return items


def is_ignored(name: str) -> bool:
    """Whether a file is no result at all: deleted Maildir mail, or a Thunderbird summary."""
    return bool(_IGNORED.search(name))


def format_of(name: str, head: bytes) -> str:
    """The module that reads a file with this name and these first bytes."""
    if not head:
        raise RefusedError(Reason.EMPTY, "It is empty.")
    if (signature := _SIGNATURE.match(head)) and signature.lastindex:
        return _WITH_SIGNATURE[signature.lastindex - 1].module
    extension = extension_of(name)
    kind = KINDS.get(extension)
    sample = head[:_SAMPLE]
    if extension in _DRIVE_STUBS:
        message = "Its text is kept in Google Drive, so it is found by its name only."
        raise RefusedError(Reason.UNSUPPORTED, message)
    if kind is Kind.PDF and b"%PDF-" in sample:
        return "pdf"
    if extension in _BINARY and not _is_plainly_text(sample):
        return _BINARY[extension].module
    named = _BY_EXTENSION.get(extension)
    if not _is_text(sample, expected=kind is Kind.TEXT or bool(named) or extension in _ALSO_TEXT):
        if extension == "tar":
            return "tar"
        if extension in _SIGNED:
            raise RefusedError(Reason.DAMAGED, f"It does not begin as a .{extension} file does.")
        raise unsupported()
    if named and not named.often_misnamed:
        return named.module
    return _format_by_content(name, head)


def _format_by_content(name: str, head: bytes) -> str:
    """For a text whose extension may not tell its format."""
    extension = extension_of(name)
    kind, named = KINDS.get(extension), _BY_EXTENSION.get(extension)
    if _JSON.match(start := head[:_SAMPLE].lstrip(_LEAD)) and start[:1] in b"[{":
        return "json"
    # A Maildir name starts with a time and ends with a host, such as example.org.
    in_maildir = name[:9].isdigit()
    if kind is Kind.TEXT and not named and extension not in _GENERIC_TEXT and not in_maildir:
        return "plain"
    if extension in ("doc", "xls") and _FIRST_TAG.match(start):
        return "html"
    return _text_format(head, named.module if named else None, kind)


def _is_plainly_text(sample: bytes) -> bool:
    """Whether it is UTF-8 without control bytes. The sample may end inside a character."""
    is_utf8 = "\ufffd" not in sample.decode(errors="replace")[:-1]
    return is_utf8 and sample == sample.translate(None, b"\0" + _CONTROLS)


def _is_text(sample: bytes, *, expected: bool) -> bool:
    """Text has few control bytes, unless it is UTF-16 or UTF-32."""
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if (controls <= 2 or controls * 25 < len(sample)) and (expected or b"\0" not in sample):
        return True
    return encoding_of(sample).startswith(("utf-16", "utf-32"))


def _text_format(head: bytes, named: str | None, kind: Kind | None) -> str:
    start = head[:_HEADERS].replace(b"\0", b"").lstrip(_LEAD)
    start = start.replace(b"\r", b"" if b"\n" in start else b"\n")
    # A note may begin "From home at 10:30", so a header of mail must follow.
    if (separator := MBOX_SEPARATOR.match(start)) and (
        kind is Kind.MAIL or _header_names(start[separator.end() :]) & (_TYPED | _TRANSPORT)
    ):
        return "mbox"
    if _HTML.match(start, 0, _SAMPLE):
        return "html"
    if _is_mail(start, kind):
        return "mail"
    return named or ("xml" if start.startswith(b"<?xml") else "plain")


def _header_names(start: bytes) -> set[bytes]:
    block = _HEADER_BLOCK.match(start)
    return set(_HEADER_NAME.findall(block[0].lower())) if block else set()


def _is_mail(start: bytes, kind: Kind | None) -> bool:
    """The mail reader drops the headers that it does not know, so a memo must not pass for mail."""
    names = _header_names(start)
    if names & _TRANSPORT:
        return bool(names & _TYPED) or kind is not Kind.TEXT
    return (
        kind is not Kind.TEXT
        and len(names & _TYPED) > 1
        and all(map(_OF_MAIL.fullmatch, names - _TYPED))
        and b"@" in start.partition(b"\n\n")[0]
    )
