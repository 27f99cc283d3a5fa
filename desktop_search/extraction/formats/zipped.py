"""Zip files: an archive, or the package of a document."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import IO
from zipfile import ZipFile, ZipInfo

from desktop_search.common.documents import Document, Kind, extension_of
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.detection import FORMATS, run_reader
from desktop_search.extraction.formats.office.ooxml import Office
from desktop_search.extraction.formats.tar import entries
from desktop_search.extraction.package import Package
from desktop_search.extraction.source import (
    Item,
    Member,
    Source,
    encrypted,
    unknown_compression,
    unsupported,
)

_NOT_ARCHIVES = "jar war aar apk aab ipa whl egg xpi vsix nupkg appx msix npz xps oxps hwpx"
_OFFICE_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
_UTF8_NAME = 0x800
_NAME_ENCODINGS = ("cp850", "cp866", "cp932", "gb18030", "cp949")


def read(source: Source) -> Iterator[Item]:
    if extension_of(source.name) in _NOT_ARCHIVES.split():
        raise unsupported()
    with ZipFile(source.stream()) as archive:
        package = Package(archive, source.allowance)
        if "[Content_Types].xml" in package and (office := Office(package)).main:
            name = _OFFICE_FOLDERS.get(office.main.partition("/")[0].lower())
            if name is None:
                raise unsupported()
            name = "xlsb" if office.main.endswith(".bin") else name
            yield from run_reader(f"office.{name}", "read_office", office)
            return
        for entry in FORMATS:
            required = [choice.split("|") for choice in entry.zip_parts.split()]
            if required and all(any(part in package for part in choice) for choice in required):
                yield from run_reader(entry.module, "read_package", package)
                return
        yield Document(Kind.ARCHIVE)
        yield from entries(_members(archive))


def _members(archive: ZipFile) -> Iterator[Member]:
    for entry, path in zip(archive.filelist, _names(archive.filelist), strict=True):
        path = path.replace("\\", "/")
        if path.endswith("/"):
            continue
        date = None
        with suppress(ValueError, OverflowError, OSError):
            date = datetime(*entry.date_time).timestamp()
        name = path.rpartition("/")[2]
        yield Member(path, name, partial(_open, archive, entry), entry.file_size, date)


def _names(listed: list[ZipInfo]) -> list[str]:
    """Names not marked as UTF-8 are in the encoding of the machine that made the archive."""
    names = [entry.filename for entry in listed]
    unmarked = [
        index
        for index, entry in enumerate(listed)
        if not entry.flag_bits & _UTF8_NAME and not entry.filename.isascii()
    ]
    if unmarked:
        joined = "\n".join(names[index].replace("\n", " ") for index in unmarked)
        decoded = decode(joined.encode("cp437", "replace"), *_NAME_ENCODINGS).split("\n")
        for index, name in zip(unmarked, decoded, strict=False):
            names[index] = name
    return names


def _open(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise encrypted()
    try:
        return archive.open(entry)
    except NotImplementedError:
        raise unknown_compression() from None
