"""Assigns each character one of the classes that decide where words begin and end."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import regex

OTHER = 0
LETTER = 1
DIGIT = 2
SOLO = 3  # A word by itself: scripts without spaces are indexed a character at a time.
TAIL = 4  # The end of a word: the marks on a SOLO character, or the signs of C++ and C#.
MARK = 5
APOSTROPHE = 6
HYPHEN = 7
DOT = 8
COMMA = 9
SLASH = 10
AMPERSAND = 11
PLUS = 12
HASH = 13
THIN_SPACE = 14
_UNKNOWN = 255

_SIGNS = {
    character: kind
    for characters, kind in {
        "'’‘ʼʻʹ´′＇׳״": APOSTROPHE,
        "-_‐‑‒–−﹣－＿־": HYPHEN,
        ".．": DOT,
        ",": COMMA,
        "/／": SLASH,
        "&＆": AMPERSAND,
        "+＋": PLUS,
        "#＃♯": HASH,
        "\u00a0\u2009\u202f": THIN_SPACE,
    }.items()
    for character in characters
}


@cache
def _patterns() -> "tuple[tuple[regex.Pattern[str], int], ...]":
    import regex  # slow to import, and not needed for ASCII

    scripts = "Han Hiragana Katakana Bopomofo Hangul Thai Lao Khmer Myanmar Tibetan"
    unspaced = "".join(rf"\p{{scx={script}}}" for script in scripts.split())
    # Besides marks: invisible joiners and hyphens, the Arabic stretch sign, the vowels and finals
    # of decomposed Hangul, and half-width voicing signs.
    marks = r"[\p{M}\u00ad\u200c-\u200f\u2060\ufeff\u0640\u1160-\u11ff\uff9e\uff9f]"
    return (
        (regex.compile(marks), MARK),
        (regex.compile(r"[\p{Nd}\p{No}]"), DIGIT),
        (regex.compile(rf"(?=[\p{{L}}\p{{Nl}}])[{unspaced}]"), SOLO),
        (regex.compile(r"[\p{Alphabetic}--\p{So}]", regex.V1), LETTER),
    )


def class_of(character: str) -> int:
    if character in _SIGNS:
        return _SIGNS[character]
    if character.isascii():
        return LETTER if character.isalpha() else DIGIT if character.isdigit() else OTHER
    if character < "\u0250" and character.isalpha():  # Latin, without importing `regex`
        return LETTER
    for pattern, kind in _patterns():
        if pattern.match(character):
            return kind
    # Signs that abbreviate letters, such as ™, ㎏ and ⓐ.
    spelled = unicodedata.normalize("NFKC", character)
    return SOLO if any(map(str.isalnum, spelled)) else OTHER


# Filled in on demand: classifying all of Unicode would take a second at each start.
_TABLE = np.full(0x110000, _UNKNOWN, dtype=np.uint8)
_TABLE[:128] = [class_of(chr(code)) for code in range(128)]
_ASCII = _TABLE[:256].tobytes()


def classify(text: str) -> NDArray[np.uint8]:
    """The class of each character."""
    if text.isascii():
        return np.frombuffer(bytearray(text, "ascii").translate(_ASCII), np.uint8)
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    classes = _TABLE.take(codes)
    if classes.max() == _UNKNOWN:
        for code in set(codes[classes == _UNKNOWN].tolist()):
            _TABLE[code] = class_of(chr(code))
        classes = _TABLE.take(codes)
    return classes
