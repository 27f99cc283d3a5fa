"""TeX and BibTeX, with accent commands turned into letters, keeping line numbers."""

import re
import unicodedata
from collections.abc import Iterator

from desktop_search.extraction.formats.plain import read_lines
from desktop_search.extraction.source import Item, Source

_ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323",
    "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
_LETTERS = {
    "ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å", "o": "ø", "O": "Ø",
    "l": "ł", "L": "Ł", "i": "ı", "dh": "ð", "DH": "Ð", "th": "þ", "TH": "Þ", "dj": "đ", "DJ": "Đ",
}  # fmt: skip
# TeX drops the spaces after a command whose name is made of letters.
_END_OF_NAME = r"(?![a-zA-Z])(?:\{\}| *)"
_COMMAND = re.compile(
    r"\\\\"  # A line break, whose second backslash starts no command.
    r"|(?P<group>\{)?\\(?:"
    r"""(?P<accent>[`'^~=."]|[urHvdckb](?![a-zA-Z])) *(?P<argument>\{)?"""
    rf"(?:(?P<base>[^\W\d_])|\\(?P<dotless>[ij]){_END_OF_NAME})(?(argument)\}})"
    rf"|(?P<letter>{'|'.join(_LETTERS)}){_END_OF_NAME}"
    r"|-)(?(group)\})"  # \- is a place where a word may be hyphenated.
)
_PROTECTED_CAPITAL = re.compile(r"(?<![\w}\]])\{([^\W\d_a-z]+)\}(?=[a-z])")
"""BibTeX titles keep a capital by writing {B}ayes."""


def read(source: Source) -> Iterator[Item]:
    yield read_lines(source, _as_printed)


def _as_printed(text: str) -> str:
    return _PROTECTED_CAPITAL.sub(r"\1", _COMMAND.sub(_letter, text))


def _letter(command: re.Match[str]) -> str:
    if command["accent"]:
        base = command["base"] or command["dotless"]
        return unicodedata.normalize("NFC", base + _ACCENTS[command["accent"]])
    return command[0] if command[0] == "\\\\" else _LETTERS.get(command["letter"], "")
