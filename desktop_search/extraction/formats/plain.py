"""Plain text, code, logs and CSV, keeping line numbers."""

import re
import string
from collections.abc import Callable, Iterator

from desktop_search.common.documents import Document, Kind, kind_by_name
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import CUT_SHORT, TERMINAL_CODE

_BASE64 = re.compile(
    r"data:[\w/+.-]{1,80};base64,[A-Za-z0-9+/=]+"
    r"|(?<![A-Za-z0-9+/])(?=[A-Za-z0-9+/]{72})"
    r"(?=[a-zA-Z+/]{0,60}\d)(?=[a-z0-9+/]{0,60}[A-Z])[A-Za-z0-9+/]{72,}=*"
)
_TO_X = bytes.maketrans(f"{string.ascii_letters}{string.digits}+/".encode(), b"x" * 64)
_PATH_STEP = re.compile(r"(?<![^/+])(?:(?:[A-Z]?[a-z]{2,}+)++\d*|[A-Z]{2,}\d*|\d{2,})(?![^/+])")
_WORD = re.compile("[a-z]{4,}")
_LONGEST_ADDRESS = 2000


def read(source: Source) -> Iterator[Item]:
    yield read_lines(source)


def read_lines(source: Source, rewrite: Callable[[str], str] | None = None) -> Document:
    """A text file, after a `rewrite` that keeps every line in its place."""
    data = source.head if source.whole is None else source.stream().read(limits.TEXT_BYTES)
    cut = len(data) >= limits.TEXT_BYTES
    text = decode(data)
    del data
    cut = cut or len(text) > limits.TEXT_CHARACTERS
    text = text[: limits.TEXT_CHARACTERS]
    # `clean` would do, but these searches are many times faster than its patterns.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if rewrite:
        text = rewrite(text)
    elif "base64" in text:
        text = without_base64(text)
    if "\x1b" in text:
        text = TERMINAL_CODE.sub("", text)
    for unwanted, instead in ("\0", " "), ("\xad", ""), ("\ufeff", ""):
        if unwanted in text:
            text = text.replace(unwanted, instead)
    is_table = kind_by_name(source.name) is Kind.SPREADSHEET
    return Document(
        Kind.SPREADSHEET if is_table else Kind.TEXT,
        text,
        numbered_lines=True,
        message=CUT_SHORT if cut else None,
    )


def without_base64(text: str) -> str:
    # The pattern is slow, and most texts have no run of 72 such characters.
    if ";base64," not in text and b"x" * 72 not in text.encode("ascii", "replace").translate(_TO_X):
        return text
    return _BASE64.sub(lambda run: run[0] if _may_be_text(run) else "", text)


def _may_be_text(run: re.Match[str]) -> bool:
    """A path, an address, a long name or a hash has only the characters of base64 too."""
    letters, start = run[0], run.start()
    if letters.startswith("data:") or len(letters) > _LONGEST_ADDRESS:
        return False
    continues_address = "/" in letters and run.string[start - 1 : start] in tuple(".:-_%~")
    return (
        continues_address
        or letters.isupper()
        or len(_PATH_STEP.findall(letters)) > max(1, letters.count("/") / 4)
        or sum(map(len, _WORD.findall(letters))) > 0.4 * len(letters)
    )
