"""The property lists in which macOS saves a web page (webarchive) or a link to one (webloc)."""

import plistlib
from collections.abc import Iterator
from typing import Any

from desktop_search.common.documents import Kind
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.formats import html
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import TextBuilder


def read(source: Source) -> Iterator[Item]:
    saved = plistlib.loads(source.data())
    frames = [saved] if "WebMainResource" in saved else []
    frames += saved.get("WebSubframeArchives", ())
    pages = [html.parse(_markup(frame["WebMainResource"])) for frame in frames]
    with TextBuilder() as text:
        text.add(saved.get("URL"))
        for page in pages:
            text.add(page.text)
    yield text.document(Kind.WEB, *((pages[0].title, pages[0].author) if pages else ()))


def _markup(resource: dict[str, Any]) -> str:
    if not resource.get("WebResourceMIMEType", "text/").startswith(("text/", "application/xhtml")):
        return ""
    return decode(resource["WebResourceData"], resource.get("WebResourceTextEncodingName", ""))
