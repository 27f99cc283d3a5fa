"""Calendars and contacts, keeping line numbers. Long lines are folded, even inside a word."""

import re
from collections.abc import Iterator

from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source

_FOLDED = re.compile(r"^.*+(?:\n[ \t].*+)+", re.MULTILINE)
_FOLD = re.compile(r"\n[ \t]")
_ESCAPE = re.compile(r"\\([\\;,nN])")


def read(source: Source) -> Iterator[Item]:
    yield read_lines(source, _as_typed)


def _as_typed(text: str) -> str:
    text = _FOLDED.sub(lambda line: _FOLD.sub("", line[0]) + "\n" * line[0].count("\n"), text)
    return without_base64(_ESCAPE.sub(lambda sign: " " if sign[1] in "nN" else sign[1], text))
