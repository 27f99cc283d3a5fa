"""Prepares text for Qt: UTF-16 offsets, and no control characters."""

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Control characters, Qt's paragraph and frame separators, and bidirectional overrides.
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufdd0\ufdd1\ufeff\ufffe]"
)


class Offsets:
    """Converts the offsets of one text."""

    def __init__(self, text: str) -> None:
        self._wide = [] if text.isascii() else [match.start() for match in _WIDE.finditer(text)]

    def utf16(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """A range as Qt takes it: its start and its length."""
        first = self.utf16(start)
        return first, self.utf16(end) - first


def displayable(text: str) -> str:
    """Replace each character that Qt would drop or act on. Offsets do not change."""
    return _CONTROL.sub(" ", _SURROGATE.sub("\ufffd", text))


def one_line(text: str) -> str:
    """As `displayable`, with spaces for line breaks and tabs."""
    if text.isprintable():
        return text
    return displayable(text).replace("\n", " ").replace("\t", " ")
