"""A zip file that holds the parts of one document."""

import posixpath
import zlib
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from desktop_search.extraction import limits
from desktop_search.extraction.source import Allowance, encrypted, require_size


class Package:
    def __init__(self, archive: ZipFile, allowance: Allowance) -> None:
        self._archive = archive
        self.allowance = allowance
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in archive.filelist}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def __iter__(self) -> Iterator[str]:
        """The names of the parts, in lower case."""
        return iter(self._parts)

    def open(self, name: str, limit: int = limits.MEMBER_BYTES) -> IO[bytes]:
        part = self._parts[name.lower()]
        if part.flag_bits & 1:
            raise encrypted()
        require_size(part.file_size, limit)
        self.allowance.spend(part.file_size)
        return self._archive.open(part)

    def data(self, name: str) -> bytes:
        with self.open(name, limits.MARKUP_BYTES) as stream:
            return stream.read()

    def tree(self, name: str) -> ElementTree.Element:
        """A small XML part, or an empty element if it is absent."""
        if name not in self:
            return ElementTree.Element("absent")
        return ElementTree.fromstring(self.data(name))

    def properties(self, name: str) -> tuple[str | None, str | None]:
        """The title and author in a part that uses Dublin Core's names."""
        try:
            tree = self.tree(name)
        except (ElementTree.ParseError, BadZipFile, zlib.error):
            return None, None
        authors = tree.findall(".//{*}initial-creator") or tree.findall(".//{*}creator")
        return tree.findtext(".//{*}title"), ", ".join(a.text for a in authors if a.text)


def resolve(part: str, link: str) -> str:
    """The name of the part that a link in another part points to."""
    link = unquote(link.partition("#")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), link)).lstrip("/")
