"""OneNote sections. The library gives a section as Markdown, with a heading for each page."""

import re
from collections.abc import Iterator

import onenote

from desktop_search.common.documents import Kind, Role
from desktop_search.extraction.formats.markdown_text import shown_text
from desktop_search.extraction.source import Item, Source, encrypted
from desktop_search.extraction.stretches import unmarked
from desktop_search.extraction.text import TextBuilder, typed_description

_ONEDRIVE_LAYOUT = bytes.fromhex("2fe98d63d4a6c14b9a36b3fc2511a5b7")
"""The `guidFileFormat` of [MS-ONESTORE] 2.8, at offset 48."""
_IMAGE = re.compile(r"!\[((?:\\.|[^\]\\])*)\]\([^)]*\)")
_TABLE_RULE = re.compile(r"^[-|: ]+$", re.MULTILINE)


def read(source: Source) -> Iterator[Item]:
    try:
        section = onenote.read_section(source.data())
    except ValueError as error:
        raise (encrypted() if "encrypt" in str(error).lower() else error) from None
    titles = {page.title for page in section.pages}
    markdown = _IMAGE.sub(lambda image: typed_description(image[1]), section.markdown())
    with TextBuilder() as text:
        for line in _TABLE_RULE.sub("", shown_text(markdown)).split("\n"):
            words, stretches = unmarked(line)
            if words in titles and any(each.role is Role.HEADING for each in stretches):
                text.locate(f"page “{words}”")
            text.add(line)
    if source.head[48:64] == _ONEDRIVE_LAYOUT:
        text.message = (
            "It was downloaded from OneDrive or Microsoft 365, so some text may be missing."
        )
    authors = dict.fromkeys(author for page in section.pages for author in page.authors)
    yield text.document(Kind.DOCUMENT, author=", ".join(authors))
