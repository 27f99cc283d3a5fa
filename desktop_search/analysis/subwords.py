"""Splits a word into its subwords: fetchInvoice, budget2024, baker's, Notepad++."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from desktop_search.analysis.folding import MAX_WORD, fold

if TYPE_CHECKING:
    import regex

MAX_SUBWORDS = 8  # a word with more is a hash or an encoding, whose subwords mean nothing

_PLAIN_COARSE = re.compile(r"[A-Za-z]+|[0-9]+")
_PLAIN_FINE = re.compile(r"[A-Z]+(?=[A-Z][a-z]{2})|[A-Z]*[a-z]+|[A-Z]+|[0-9]+")


@cache
def _patterns() -> "tuple[regex.Pattern[str], regex.Pattern[str]]":
    import regex  # slow to import, and not needed for ASCII

    letters_or_digits = r"[[\p{L}\p{M}\p{Cf}]--[ʼʻʹ]]+|\p{N}+"
    humps = (
        r"(?:\p{Lu}\p{M}*)+(?=\p{Lu}\p{M}*(?:\p{Ll}\p{M}*){2})"  # the HTTP of HTTPServer
        r"|(?:\p{Lu}\p{M}*)*[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{M}\p{Cf}]+"  # Server, URLs
        r"|(?:\p{Lu}\p{M}*)+|\p{N}+"
    )
    return regex.compile(letters_or_digits, regex.V1), regex.compile(humps)


def pieces(word: str) -> list[tuple[int, int]]:
    """Where the word's smallest pieces lie, in order."""
    if word.isascii():
        return [match.span() for match in _PLAIN_FINE.finditer(word)]
    coarse, fine = _patterns()
    return [m.span() for run in coarse.finditer(word) for m in fine.finditer(word, *run.span())]


def subword_spans(word: str) -> list[tuple[int, int]]:
    """Where every subword lies: iPhone15 has iPhone, 15, i and Phone."""
    coarse = _PLAIN_COARSE if word.isascii() else _patterns()[0]
    return [match.span() for match in coarse.finditer(word)] + pieces(word)


@lru_cache(maxsize=1 << 16)
def subwords(word: str) -> tuple[str, ...]:
    """The word's subwords, folded. Single characters are too common, and are left out."""
    if len(word) > MAX_WORD:
        return ()
    if word.isascii() and word.isalnum():
        return _plain_subwords(word)
    coarse, fine = _patterns()
    runs = coarse.findall(word)
    smallest = fine.findall(" ".join(runs))
    if len(smallest) > MAX_SUBWORDS:
        return ()
    whole = fold(word)
    spellings = dict.fromkeys(map(fold, runs + smallest))
    return tuple(subword for subword in spellings if len(subword) > 1 and subword != whole)


def _plain_subwords(word: str) -> tuple[str, ...]:
    """The same for ASCII letters and digits, several times as fast."""
    smallest = _PLAIN_FINE.findall(word)
    if not 1 < len(smallest) <= MAX_SUBWORDS:
        return ()
    if not word.isalpha():
        smallest = _PLAIN_COARSE.findall(word) + smallest
    return tuple({subword.lower(): None for subword in smallest if len(subword) > 1})


def may_have_subwords(words: list[str]) -> list[int]:
    """Indices of the words worth passing to `subwords`. Hexadecimal literals are not."""
    return [
        index
        for index, word in enumerate(words)
        if not (
            (word.isalpha() and word.isascii() and (word[1:].islower() or word.isupper()))
            or word.isdecimal()
            or word.startswith("0x")
        )
    ]
