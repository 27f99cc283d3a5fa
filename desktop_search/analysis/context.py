"""Aliases for how a word is written and what stands around it, which its own key does not tell.

A search uses them to prefer what was typed, and to pass over what only looks like it. As with all
aliases, a plain search ignores them.
"""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from operator import not_

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.aliases import Batch
from desktop_search.analysis.folding import MAX_WORD, fold
from desktop_search.analysis.keys import ALIAS, Field
from desktop_search.analysis.subwords import pieces, subwords
from desktop_search.common.arrays import NOTHING, Indices

# The sign that each kind of alias starts with.
ACCENTED = "´"
CAPITALS = "!"
CONTRACTED = "'"
BY_CHANCE = "?"
INSIDE = "^"
AFTER_AMPERSAND = "&"
INITIALS = "~"

ACRONYM_SIZES = range(2, 5)
INITIALS_SIZES = range(2, 6)
CHANCE_SIZES = range(2, 6)
"""Random letters seldom spell a longer word."""
_CONTRACTED = frozenset(
    case(word).replace("'", sign)
    for word in ("he'll", "i'd", "i'll", "she'd", "she'll", "we'd", "we'll", "we're", "who're")
    for case in (str.lower, str.capitalize, str.upper)
    for sign in "'’"
)
CONTRACTIONS = frozenset(re.sub("['’]", "", word).lower() for word in _CONTRACTED)
"""Those that are another word without their apostrophe."""
_LINKING_WORDS = frozenset(
    re.findall(r"\w+", "and of for the on und für der en van et de du des y")
)
_OPENING_WORDS = 16
_NAME_LIKE = (Field.NAME, Field.FOLDER, Field.TITLE)
# These read `_Text.data`. Each starts with a fixed character, which is quick to scan for.
_AMPERSAND = re.compile(rb"&(?:(?<=[\w?] &) |(?<=\w&))(?=[\w?])")
_AT = re.compile(rb"@(?<=\w@)[\w-]+\.[A-Za-z]")
_LINK = re.compile(rb"://[^\s<>\"]{30,}")
_CODE_IN_LINK = re.compile(rb"[\w-]{16,}")
_LOCAL_PART = (string.ascii_letters + string.digits + "._+-").encode()


@dataclass(frozen=True, slots=True)
class _Text:
    data: bytes
    """A byte for each character, with ? for those outside ASCII, and a few spaces at the end."""
    codes: NDArray[np.uint8]
    """The same, as an array."""
    words: list[str]
    """The distinct ones. The arrays are by position."""
    numbers: NDArray[np.int32]
    starts: NDArray[np.int32]
    sizes: NDArray[np.uint8]

    def at(self, offsets: Iterable[int]) -> Indices:
        """The positions of the words that hold these offsets, or else come before them."""
        return self.starts.searchsorted(np.fromiter(offsets, np.int32), "right") - 1

    def word(self, position: int) -> str:
        return self.words[int(self.numbers[position])]

    def marked(self, sign: str, positions: Indices) -> Batch:
        distinct, numbers = np.unique(self.numbers[positions], return_inverse=True)
        return [sign + fold(self.words[n]) for n in distinct.tolist()], numbers, positions, ALIAS


def context_aliases(
    text: str,
    words: list[str],
    numbers: NDArray[np.int32],
    starts: NDArray[np.int32],
    bounds: NDArray[np.int32],
    field: Field,
) -> Iterator[Batch]:
    """`words` are the text's distinct words. The arrays give each position's word and offset.

    `bounds` are those of `Tokens`.
    """
    if words:
        data = text.encode("ascii", "replace") + b"    "
        sizes = np.fromiter(map(len, words), np.int32).clip(max=MAX_WORD).astype(np.uint8)
        scanned = _Text(data, np.frombuffer(data, np.uint8), words, numbers, starts, sizes[numbers])
        yield from (find(scanned) for find in (_accented, _contracted, _after_ampersand))
        yield from (find(scanned) for find in (_in_amounts, _in_addresses, _in_links))
        yield _in_capitals(scanned, field)
        yield from _initials(scanned, field, bounds)


def accented(word: str) -> str | None:
    """A Latin word in lower case with its accents, if it has any."""
    lower = unicodedata.normalize("NFC", word[:MAX_WORD].lower())
    return lower if fold(lower).isascii() and not unicodedata.is_normalized("NFD", lower) else None


def _accented(text: _Text) -> Batch:
    others = compress(enumerate(text.words), map(not_, map(str.isascii, text.words)))
    aliases = {number: ACCENTED + lower for number, word in others if (lower := accented(word))}
    alias_of_word = np.full(len(text.words), -1, np.int32)
    alias_of_word[list(aliases)] = np.arange(len(aliases))
    at_position = alias_of_word.take(text.numbers if aliases else [])
    positions = np.flatnonzero(at_position >= 0)
    return list(aliases.values()), at_position[positions], positions, ALIAS


def _contracted(text: _Text) -> Batch:
    is_contracted = np.fromiter(map(_CONTRACTED.__contains__, text.words), np.bool_)
    positions = np.flatnonzero(is_contracted[text.numbers]) if is_contracted.any() else NOTHING
    return text.marked(CONTRACTED, positions)


def is_contraction(word: str) -> bool:
    return word.lower() in _CONTRACTED


def _after_ampersand(text: _Text) -> Batch:
    positions = text.at(match.end() for match in _AMPERSAND.finditer(text.data))
    return text.marked(AFTER_AMPERSAND, np.unique(positions[positions >= 0]))


def _in_amounts(text: _Text) -> Batch:
    """The 250 of 1,250.00 and of 250,000."""
    positions = np.flatnonzero(text.sizes == 3)
    positions = positions[_is_digit(text.codes.take(text.starts.take(positions)))]
    around = text.codes[np.add.outer(text.starts[positions], (-2, -1, 3, 4, 6))]
    digit, sign = _is_digit(around), np.isin(around, list(b",.'"))
    follows, leads = digit[:, 0] & sign[:, 1], sign[:, 2] & digit[:, 3] & digit[:, 4]
    return text.marked(INSIDE, positions[follows | leads])


def _is_digit(codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return codes - np.uint8(ord("0")) < 10


def _in_addresses(text: _Text) -> Batch:
    """The ann of mary.ann@example.org, and of JoAnn@example.org."""
    ends = [match.start() for match in _AT.finditer(text.data)]
    before = (text.data[max(end - MAX_WORD, 0) : end] for end in ends)
    sizes = (len(each[len(each.rstrip(_LOCAL_PART)) :].lstrip(b"._+-")) for each in before)
    firsts = text.at(end - size for end, size in zip(ends, sizes, strict=True))
    entries: set[tuple[str, int]] = set()
    for first, last in zip(firsts.clip(0).tolist(), text.at(ends).tolist(), strict=True):
        entries |= {(INSIDE + each, first) for each in subwords(text.word(first))}
        for at in range(first + 1, last + 1):
            word = text.word(at)
            entries |= {(INSIDE + each, at) for each in (fold(word), *subwords(word))}
    return _listed(entries)


def _in_links(text: _Text) -> Batch:
    """The Tax of Zk9TaxQ2b, in the code of a tracking link."""
    links = _LINK.finditer(text.data)
    codes = (code for link in links for code in _CODE_IN_LINK.finditer(text.data, *link.span()))
    edges = text.at(
        at for code in codes if _is_random(code[0].decode()) for at in (code.start(), code.end())
    )
    entries: set[tuple[str, int]] = set()
    for first, last in edges.clip(0).reshape(-1, 2).tolist():
        for at in range(first, last + 1):
            spellings = (fold(word := text.word(at)), *subwords(word))
            words = (each for each in spellings if len(each) in CHANCE_SIZES and each.isalpha())
            entries |= {(BY_CHANCE + each, at) for each in words}
    return _listed(entries)


def _is_random(code: str) -> bool:
    """It switches between capitals, small letters and digits far more often than words do."""
    if code.islower() or code.isupper():
        return False
    sizes = [end - start for start, end in pieces(code)]
    switches = len(sizes) - len(re.findall("[A-Za-z0-9]+", code))
    return sum(sizes) < 4 * switches


def _listed(entries: set[tuple[str, int]]) -> Batch:
    ordered = sorted(entries)
    positions = np.array([position for _, position in ordered], np.int64)
    return [alias for alias, _ in ordered], np.arange(len(ordered)), positions, ALIAS


def _in_capitals(text: _Text, field: Field) -> Batch:
    """IT and WHO. In a text, the words of a constant such as MAX_SIZE do not count."""
    is_upper = np.fromiter(map(str.isupper, text.words), np.bool_, len(text.words))
    is_upper[is_upper] = list(map(str.isalpha, compress(text.words, is_upper.tolist())))
    positions = np.flatnonzero(is_upper[text.numbers])
    positions = positions[np.isin(text.sizes[positions], ACRONYM_SIZES)]
    if field not in _NAME_LIKE:
        starts = text.starts.take(positions)
        before, after = text.codes[starts - 1], text.codes[starts + text.sizes.take(positions)]
        positions = positions[(before != ord("_")) & (after != ord("_"))]
    return text.marked(CAPITALS, positions)


def is_acronym(word: str) -> bool:
    return len(word) in ACRONYM_SIZES and word.isalpha() and word.isupper()


def _initials(text: _Text, field: Field, bounds: NDArray[np.int32]) -> Iterator[Batch]:
    """Of capitalised words in a row, as in Lasting Power of Attorney.

    A heading may have only one capital, so at a text's opening only the first word needs one.
    In a name or a title none does.
    """
    is_name, firsts = field in _NAME_LIKE, text.codes[text.starts]
    letters = firsts | 32
    is_capital = (firsts - np.uint8(ord("A")) < 26) | is_name
    may_follow = is_capital.copy()
    for step in range(_OPENING_WORDS):
        may_follow[bounds[:-1][np.diff(bounds) > step] + step] = True
    positions = np.flatnonzero(may_follow & (letters - np.uint8(ord("a")) < 26) & (text.sizes > 2))
    if not is_name:  # Text in capitals has runs of any words.
        positions = positions[text.codes[text.starts[positions] + 1] > ord("Z")]
    short = positions[text.sizes[positions] == 3]
    linking = [
        n for n in np.unique(text.numbers[short]).tolist() if text.words[n] in _LINKING_WORDS
    ]
    positions = positions[~np.isin(text.numbers[positions], linking)]
    is_linked = _linked(text, positions, b" -_" if is_name else b" ")

    runs = np.flatnonzero(is_capital[positions])
    codes = letters[positions[runs]].astype(np.int64)
    for size in INITIALS_SIZES:
        goes_on = is_linked[runs + size - 2]
        runs = runs[goes_on]
        codes = codes[goes_on] << 8 | letters[positions[runs + size - 1]]
        widths = positions[runs + size - 1] - positions[runs] + 1
        for width in np.unique(widths).tolist():
            distinct, numbers = np.unique(codes[widths == width], return_inverse=True)
            spellings = [INITIALS + code.to_bytes(size).decode() for code in distinct.tolist()]
            # A key that spans two words would be listed in the lexicon.
            yield (
                spellings,
                numbers,
                positions[runs[widths == width]],
                width if width > 2 else ALIAS,
            )


def _linked(text: _Text, positions: Indices, spaces: bytes) -> NDArray[np.bool_]:
    """For each word: whether only a space, an ampersand or a word like "of" is before the next."""
    gaps = np.flatnonzero(np.diff(positions) <= 2)
    left, right = positions[gaps], positions[gaps + 1]
    ends = text.starts[left] + text.sizes[left]
    is_spaced = np.isin(text.codes[ends], list(spaces))
    distance = text.starts[right] - ends
    is_next = (right - left == 1) & (
        (distance == 1) | (distance == 3) & (text.codes[ends + 1] == ord("&"))
    )
    over = np.flatnonzero(is_spaced & (right - left == 2) & (distance == text.sizes[left + 1] + 2))
    is_next[over] = [text.word(at) in _LINKING_WORDS for at in (left[over] + 1).tolist()]
    is_linked = np.zeros(len(positions), np.bool_)
    is_linked[gaps] = is_spaced & is_next
    return is_linked
