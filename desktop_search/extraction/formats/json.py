"""JSON, with its escapes decoded, keeping line numbers."""

import json
import re
from collections.abc import Iterator

from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source

# The escape character stays, so that a colour code is recognised whole.
_UNPRINTABLE = re.compile("[\\x00-\\x1a\\ud800-\\udfff]")
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')


def read(source: Source) -> Iterator[Item]:
    yield read_lines(source, lambda text: without_base64(_ESCAPES.sub(_unescape, text)))


def _unescape(escapes: re.Match[str]) -> str:
    return _UNPRINTABLE.sub(" ", json.loads(f'"{escapes[0]}"'))
