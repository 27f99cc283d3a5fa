"""Markdown notes, keeping line numbers, with the title and author from their front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.common.documents import Role, Stretch
from desktop_search.extraction.formats.markdown_text import shown_text
from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.stretches import unmarked
from desktop_search.extraction.text import one_line, real_title

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_LIST_ITEM = re.compile(r"""\s*(?:-\s+)?("[^"]*"|'[^']*'|[^,\n]+)""")
_TOP = 4000


def read(source: Source) -> Iterator[Item]:
    document = read_lines(source, without_base64)
    front = _FRONT_MATTER.match(document.text, 0, 5 * _TOP)
    front_matter, start = (front[2], front.end()) if front else ("", 0)
    text, stretches = unmarked(document.text[:start] + shown_text(document.text[start:]))
    title = real_title(_unquoted(_field(front_matter, "title")) or first_heading(text, stretches))
    # A web site's aliases are old addresses, not names.
    names = (name for name in _list(front_matter, "alias(?:es)?") if name[0] != "/")
    if aliases := ", ".join(name for name in names if name != title):
        title = one_line(f"{title} ({aliases})" if title else aliases)
    author = one_line(", ".join(_list(front_matter, "authors?")))
    yield replace(document, text=text, stretches=tuple(stretches), title=title, author=author)


def first_heading(text: str, stretches: list[Stretch]) -> str | None:
    """Near the top, and without the addresses of its links."""
    links = (start for start, _, role in stretches if role is Role.LINK)
    for start, end, role in stretches:
        if role is Role.HEADING and start < _TOP:
            end = min(end, next((link for link in links if link >= start), end))
            return text[start:end].replace("`", "")
    return None


def _field(front_matter: str, name: str) -> str:
    """A YAML or TOML value, with the lines that continue it."""
    pattern = rf"^{name}[ \t]*[:=][ \t]*(?:[>|][+-]?$)?(.*(?:\n[ \t-].*)*)"
    match = re.search(pattern, front_matter, re.MULTILINE | re.IGNORECASE)
    return match[1].strip() if match else ""


def _list(front_matter: str, name: str) -> list[str]:
    items = _LIST_ITEM.findall(_field(front_matter, name).strip("[]"))
    return [item for item in map(_unquoted, items) if item not in ("", "-", "null")]


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if value[:1] in ('"', "'") and value.endswith(value[0]) else value
