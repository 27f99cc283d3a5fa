"""Carries the role of a stretch of text, such as a heading, through a reader's edits.

A reader puts marks around the stretch, and they become offsets once the text is final. The marks
are Unicode noncharacters, which are reserved for a program's own use.
"""

import re
from urllib.parse import unquote

from desktop_search.common.documents import Role, Stretch

_OPENERS = {role: chr(0xFDD0 + number) for number, role in enumerate(Role)}
_ROLES = {opener: role for role, opener in _OPENERS.items()}
_CLOSER = "\ufdef"
_MARK = re.compile(f"([{''.join(_ROLES)}{_CLOSER}])")
_HYPERLINK_FIELD = re.compile(r'HYPERLINK\s+"?([^\s"{}\x00-\x1f]+)')
_WEB_ADDRESS = re.compile(r"(?:(?:https?|ftp)://|mailto:|tel:)(?:www\.)?([^?#\s]+)", re.IGNORECASE)


def marked(role: Role | None, text: str) -> str:
    return f"{_OPENERS[role]}{text}{_CLOSER}" if role and text.strip() else text


def marked_link(address: str | None, shown: str = "") -> str:
    """A link's address, to follow the text `shown`. Nothing if it is local or is shown already."""
    link = _WEB_ADDRESS.match(address or "")
    if link is None or link[1].rstrip("/") in shown:
        return ""
    return " " + marked(Role.LINK, f"({unquote(link.string.strip())})")


def field_links(codes: str) -> list[str]:
    """The addresses in Word's HYPERLINK fields."""
    return list(dict.fromkeys(_HYPERLINK_FIELD.findall(codes)))


def unmarked(text: str, offset: int = 0) -> tuple[str, list[Stretch]]:
    """The text without marks, and the stretches that they enclosed, counted from `offset`."""
    if _CLOSER not in text:
        return text, []
    parts, stretches, opened = _MARK.split(text), [], []
    for before, mark in zip(parts[::2], parts[1::2], strict=False):
        offset += len(before)
        if mark != _CLOSER:
            opened.append((offset, _ROLES[mark]))
        elif opened:
            start, role = opened.pop()
            stretches.append(Stretch(start, offset, role))
    return "".join(parts[::2]), sorted(stretches)
