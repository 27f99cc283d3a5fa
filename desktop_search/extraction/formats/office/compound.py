"""OLE compound files: Office before 2007, Outlook messages, and encrypted Office of any age."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from olefile import MAXREGSECT, OleFileIO

from desktop_search.common.documents import Document, Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import code_page
from desktop_search.extraction.detection import FORMATS, run_reader
from desktop_search.extraction.source import (
    Item,
    Member,
    RefusedError,
    Source,
    encrypted,
    member_of,
    require_size,
    unsupported,
)
from desktop_search.extraction.text import END_MISSING

_MARKERS = {name: f.module for f in FORMATS for name in f.ole_streams.split("|") if name}
_DEFAULT_PASSWORDS = ("VelvetSweatshop", "/01Hannes Ruescher/01")  # Excel's and PowerPoint's.
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _AUTHOR = 1, 2, 4
# A size, a flag, the file's name, its path, two more flags, a temporary path, and a size again.
_WRAPPED_FILE = re.compile(rb".{6}([^\0]*)\0[^\0]*\0.{8}[^\0]*\0(.{4})", re.DOTALL)


def read(source: Source) -> Iterator[Item]:
    items = _items(source)
    try:
        first = next(items)
    except RefusedError as refusal:
        if refusal.reason is not Reason.ENCRYPTED:
            raise
        source = replace(source, head=_decrypted(source), whole=None)
        is_zip = source.head.startswith(b"PK")
        items = run_reader("zipped", "read", source) if is_zip else _items(source)
        first = next(items)
    yield first
    yield from items


def _items(source: Source) -> Iterator[Item]:
    with OleFileIO(source.stream()) as ole:
        if ole.exists("EncryptedPackage"):
            raise encrypted()
        module = next((module for name, module in _MARKERS.items() if ole.exists(name)), None)
        if module:
            items = run_reader(module, "read_compound", ole, source)
            document = next(items)
            assert isinstance(document, Document)
            yield replace(document, message=END_MISSING) if _is_cut_off(ole) else document
            yield from items
        elif any(len(path) == 1 for path in _embedded_streams(ole)) and any(_embedded(ole)):
            yield Document(Kind.OTHER)
        elif _is_cut_off(ole):
            raise EOFError
        else:
            raise unsupported()
        if module != "office.msg":
            yield from _embedded(ole)


def _decrypted(source: Source) -> bytes:
    """The file without its encryption, if that uses a password which Office tries by itself."""
    from msoffcrypto import OfficeFile

    for password in _DEFAULT_PASSWORDS:
        with suppress(Exception):  # It has many kinds of error for a file that it cannot open.
            file, plain = OfficeFile(io.BytesIO(source.data())), io.BytesIO()
            checked = {"verify_password": True} if file.format == "ooxml" else {}
            file.load_key(password=password, **checked)
            file.decrypt(plain)
            return plain.getvalue()
    raise encrypted()


def _is_cut_off(ole: OleFileIO) -> bool:
    """Whether a stream runs on past the end of the file, which olefile does not report."""
    table = ole.fat or ()
    return any(len(table) <= following <= MAXREGSECT for following in table)


def stream_bytes(ole: OleFileIO, path: str) -> bytes:
    """A stream's bytes, or none if it is absent."""
    if not ole.exists(path):
        return b""
    require_size(ole.get_size(path), limits.WHOLE_FILE_BYTES)
    return bytes(ole.openstream(path).read())


def properties(ole: OleFileIO) -> tuple[str | None, str | None]:
    """The title and the author."""
    summary = ole.getproperties(_SUMMARY) if ole.exists(_SUMMARY) else {}
    page = summary.get(_CODE_PAGE)
    encoding = code_page(page % 0x10000 if isinstance(page, int) else 0)

    def text(value: object) -> str | None:
        if isinstance(value, bytes):
            return value.decode(encoding, "replace")
        return value if isinstance(value, str) else None

    return text(summary.get(_TITLE)), text(summary.get(_AUTHOR))


def _embedded_streams(ole: OleFileIO) -> list[list[str]]:
    names = ("package", "package_stream", "contents", "\x01ole10native")
    return [
        path for path in ole.listdir() if path[-1].lower() in names or path[1:][-1:] == ["Workbook"]
    ]


def _embedded(ole: OleFileIO) -> Iterator[Member]:
    """Files that are embedded in a document."""
    for path in _embedded_streams(ole):
        data = stream_bytes(ole, "/".join(path))
        if path[-1] == "Workbook":
            yield member_of("embedded.xls", data)
        elif data.startswith(b"%PDF-"):
            yield member_of("embedded.pdf", data)
        elif data.startswith(b"PK\x03\x04"):
            yield member_of("embedded", data)
        elif path[-1][0] == "\x01" and data[4:6] == b"\2\0" and (file := _WRAPPED_FILE.match(data)):
            (size,) = struct.unpack("<I", file[2])
            name = file[1].decode("cp1252", "replace")
            yield member_of(name, data[file.end() : file.end() + size])
