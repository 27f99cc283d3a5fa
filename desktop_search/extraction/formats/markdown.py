"""Markdown: plain text with a title, and without the images that editors embed in it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import one_line, real_title

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.S | re.M)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+)|^(\w.*)\n(?:={2,}|-{3,})[ \t]*$", re.M)
_LINK = re.compile(r"!\[[^\]]{0,200}\]\([^)]*\)|\[([^\[\]]{0,200})\]\([^)]*\)")
_TOP = 4000


def read(source: Source) -> Iterator[Item]:
    document = read_lines(source, without_base64)
    top = document.text[:_TOP]
    title = author = None
    if front := _FRONT_MATTER.match(top):
        title, author = _field(front[2], "title"), _field(front[2], "author")
        top = top[front.end() :]
    yield replace(document, title=real_title(title or first_heading(top)), author=one_line(author))


def first_heading(text: str) -> str | None:
    heading = _HEADING.search(_FENCED.sub("", text[:_TOP]))
    if heading is None:
        return None
    words = _LINK.sub(r"\1", heading[1] or heading[2])
    return re.sub(r"[*`]| #+ *$", "", words)


def _field(front_matter: str, name: str) -> str | None:
    match = re.search(rf"^{name}[ \t]*[:=](.*)", front_matter, re.M | re.I)
    return match[1].strip().strip("\"'[]>|") if match else None
