"""Markdown, keeping line numbers: a title, links that split no phrase, and no embedded images."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import one_line, real_title

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_LIST_ITEM = re.compile(r"""\s*(?:-\s+)?("[^"]*"|'[^']*'|[^,\n]+)""")
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.S | re.M)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+)|^(\w.*)\n(?:={2,}|-{3,})[ \t]*$", re.M)
_LINK = re.compile(r"!\[[^\]]{0,200}\]\([^)]*\)|\[([^\[\]]{0,200})\]\([^)]*\)")
_TARGET = re.compile(
    r"`[^`]*`"  # Code, which holds no link.
    r"|(?<=\])\((?P<address>(?:[^()]|\([^()]*\)){0,2000}+)\)"
    r"|(?<=\])\[(?P<reference>[^\[\]]{1,200})\]"
    r"|(?<=\[\[)(?P<note>[^\[\]|]{1,200})\|(?=[^\[\]]{1,200}\]\])"
)
_REFERENCE = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:", re.MULTILINE)
_NEW_BLOCK = re.compile(r"\s*(?:$|[-*+] |\d+[.)] |[#|]|```|~~~|===|---)")
_TOP = 4000


def read(source: Source) -> Iterator[Item]:
    document = read_lines(source, without_base64)
    top, front_matter = document.text[:_TOP], ""
    if front := _FRONT_MATTER.match(document.text, 0, 5 * _TOP):
        front_matter, top = front[2], document.text[front.end() : front.end() + _TOP]
    title = real_title(_unquoted(_field(front_matter, "title")) or first_heading(top))
    # A web site's aliases are old addresses, not names.
    names = (name for name in _list(front_matter, "alias(?:es)?") if name[0] != "/")
    if aliases := ", ".join(name for name in names if name != title):
        title = one_line(f"{title} ({aliases})" if title else aliases)
    author = one_line(", ".join(_list(front_matter, "authors?")))
    yield replace(document, text=with_targets_moved(document.text), title=title, author=author)


def first_heading(text: str) -> str | None:
    heading = _HEADING.search(_FENCED.sub("", text[:_TOP]))
    if heading is None:
        return None
    words = _LINK.sub(r"\1", heading[1] or heading[2])
    return re.sub(r"[*`]| #+ *$", "", words)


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


def with_targets_moved(text: str) -> str:
    """Move each link's target to the first line end that ends a sentence or a block."""
    if "](" not in text and "][" not in text and "[[" not in text:
        return text
    references = {label.lower() for label in _REFERENCE.findall(text)}
    targets: list[str] = []

    def take(match: re.Match[str]) -> str:
        if not match.lastgroup or (
            match["reference"] and match["reference"].lower() not in references
        ):
            return match[0]
        targets.append(match[match.lastgroup])
        return ""

    lines, in_code = text.split("\n"), False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if not in_code and "]" in line:
            line = _TARGET.sub(take, line)
        if targets and (line.rstrip().endswith((".", "!", "?")) or _NEW_BLOCK.match(following)):
            line += "".join(f" ({target})" for target in targets if target)
            targets.clear()
        lines[number] = line
    return "\n".join(lines)
