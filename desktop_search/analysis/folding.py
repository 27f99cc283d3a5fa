"""Reduces words and file names to their indexed spelling: no case, accents or punctuation."""

import string
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

from desktop_search.analysis import characters

MAX_WORD = 64  # characters; a longer word is cut to this length

# Letters that people type as others, although Unicode gives them no decomposition. Й is a letter
# of its own, which the stemmers need.
_LETTERS = dict(
    pair.split(":")
    for pair in "ł:l ø:o đ:d ð:d þ:th æ:ae œ:oe ħ:h ŧ:t ı:i ŋ:n ə:e ى:ي ی:ي ک:ك ٱ:ا ♯:#".split()  # noqa: SIM905
)
_KEPT = "йЙ"
# Marks that people leave out: accents, Hebrew points, Arabic and Syriac vowels, and variation
# selectors. The vowel signs of Indic and South-East Asian scripts are part of the spelling.
_OPTIONAL_MARKS = (
    range(0x0300, 0x0900),
    range(0x1AB0, 0x1B00),
    range(0x1DC0, 0x1E00),
    range(0x2000, 0x2100),
    range(0xFE00, 0xFF00),
    range(0xE0100, 0xE01F0),
)
_SPELLING = (characters.LETTER, characters.SOLO, characters.PLUS, characters.HASH)


def _fold_piece(character: str) -> str:
    if character in _LETTERS:
        return _LETTERS[character]
    kind = characters.class_of(character)
    if kind == characters.DIGIT:
        return str(unicodedata.digit(character, None) or 0) if character.isdigit() else character
    if kind == characters.MARK:
        optional = character == "\u00ad" or any(ord(character) in r for r in _OPTIONAL_MARKS)
        return "" if optional else character
    return character if kind in _SPELLING else ""


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _KEPT:
            folded = character.lower()
        else:
            plain = unicodedata.normalize("NFKD", character).casefold()
            folded = "".join(map(_fold_piece, unicodedata.normalize("NFKD", plain)))
        self[code] = folded
        return folded


_FOLDS = _Folds()
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_PUNCTUATION = bytes(code for code in range(128) if code != ord("\n") and not _FOLDS[code])


def fold_text(text: str) -> str:
    """The letters and digits of any text, folded, with everything else removed."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).translate(_FOLDS))


def fold_with_offsets(text: str, separators: bool = False) -> tuple[str, Sequence[int]]:
    """Folded text to look for a string in, and the offset that each character of it came from.

    With `separators`, spaces and punctuation stay. Compare it only with text folded in this way.
    """
    if separators and text.isascii():
        return text.lower(), range(len(text))
    text = text.replace("и\u0306", "й\u0306").replace("И\u0306", "й\u0306")  # Й, decomposed.
    folds = {character: _FOLDS[ord(character)] for character in set(text)}
    if separators:
        dropped = (character for character, folded in folds.items() if not folded)
        folds |= {c: c for c in dropped if characters.class_of(c) != characters.MARK}
    pieces = list(map(folds.__getitem__, text))
    return "".join(pieces), [offset for offset, piece in enumerate(pieces) for _ in piece]


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word[:MAX_WORD].lower()
    return fold_text(word[: MAX_WORD * 4])[:MAX_WORD]


def fold_all(words: Collection[str]) -> list[str]:
    """`fold` for many words at once. ASCII words take one pass in C."""
    if not words:
        return []
    lowered = "\n".join(words).encode().translate(_LOWER, _PUNCTUATION).decode().split("\n")
    return [word[:MAX_WORD] if word.isascii() else fold(word) for word in lowered]


_MAX_EXTENSION = 12
_MAX_NAME = 255


def fold_name(name: str) -> str:
    """Equal for "Garden plan", "garden_plan" and "gardenplan"."""
    return fold_text(name)[:_MAX_NAME]


def extensions(name: str) -> list[str]:
    """The extensions of a file name: gz and tar.gz for "a.TAR.gz"."""
    pieces = name.casefold().split(".")[1:]
    if not pieces or not pieces[-1].isalnum() or len(pieces[-1]) > _MAX_EXTENSION:
        return []
    return [pieces[-1], *([f"tar.{pieces[-1]}"] if pieces[-2:-1] == ["tar"] else [])]


def whole_names(name: str) -> list[str]:
    """The name with and without its extension."""
    bare = name.rsplit(".", len(extensions(name)))[0]
    return [folded for folded in dict.fromkeys((fold_name(name), fold_name(bare))) if folded]
