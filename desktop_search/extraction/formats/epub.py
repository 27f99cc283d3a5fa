"""EPUB books, chapter by chapter in reading order."""

from collections.abc import Iterator

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.formats import html
from desktop_search.extraction.package import Package, resolve
from desktop_search.extraction.source import Item, RefusedError
from desktop_search.extraction.text import TextBuilder


def read_package(package: Package) -> Iterator[Item]:
    roots = package.tree("META-INF/container.xml").findall(".//{*}rootfile")
    root = roots[0].attrib["full-path"]
    book = package.tree(root)
    parts = {
        item.get("id"): resolve(root, item.get("href", ""))
        for item in book.iterfind(".//{*}item")
        if "html" in item.get("media-type", "") or "xml" in item.get("media-type", "")
    }
    spine = [parts.get(entry.get("idref")) for entry in book.iterfind(".//{*}itemref")]
    # Books without DRM often have obfuscated fonts, so only encrypted chapters count.
    locked = package.tree("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if any(resolve("", entry.get("URI", "")) in spine for entry in locked):
        raise RefusedError(Reason.ENCRYPTED, "It is locked with digital rights management.")
    outside_spine = [part for part in parts.values() if part.endswith(("html", ".htm"))]
    chapter = 0
    with TextBuilder() as text:
        for part in filter(None, dict.fromkeys([*spine, *outside_spine])):
            with text.part():
                if words := html.parse(decode(package.data(part))).text:
                    chapter += 1
                    text.locate(f"chapter {chapter}")
                    text.add(words)
    yield text.document(Kind.DOCUMENT, *package.properties(root))
