"""Python counts code points and Qt counts UTF-16 units. This is the one place that converts."""

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Controls, what Qt takes as a break or a frame, and marks that turn the rest of a line around.
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufdd0\ufdd1\ufeff\ufffe]"
)


class Offsets:
    """Converts the offsets of one text."""

    def __init__(self, text: str) -> None:
        self._wide = [found.start() for found in _WIDE.finditer(text)]

    def utf16(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """A range as Qt takes it: its start and its length."""
        first = self.utf16(start)
        return first, self.utf16(end) - first


def displayable(text: str) -> str:
    """The text with nothing that Qt would fold or drop. Every offset stays as it was."""
    return _CONTROL.sub(" ", _SURROGATE.sub("\ufffd", text))


def one_line(text: str) -> str:
    """As `displayable`, with spaces for line breaks and tabs."""
    return displayable(text).replace("\n", " ").replace("\t", " ")
