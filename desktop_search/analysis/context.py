"""Finds the aliases that say how a word is written and what stands around it.

A search uses them to prefer what was typed, and to pass over what only looks like it. As with all
aliases, a plain search ignores them.
"""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.aliases import HASHTAG, Batch, Numbers, umlaut_aliases
from desktop_search.analysis.folding import MAX_WORD, fold
from desktop_search.analysis.keys import ALIAS, Field
from desktop_search.analysis.subwords import pieces, subwords
from desktop_search.common.arrays import Indices, Mask, mask_of

# The sign that each kind of alias starts with.
ACCENTED = "´"  # résumé
CAPITALS = "!"  # IT
CONTRACTED = "'"  # she'd
BY_CHANCE = "?"  # letters of a random code that spell a word
INSIDE = "^"  # a piece of an amount or of a mail address
AFTER_AMPERSAND = "&"  # the Finch of Hart & Finch
INITIALS = "~"  # of several words
WEEKDAY = "."  # Wed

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
    numbers: Numbers
    starts: Numbers
    sizes: NDArray[np.uint8]
    firsts: NDArray[np.uint8]
    """The code of each word's first character."""

    def at(self, offsets: Iterable[int]) -> Indices:
        """The positions of the words that hold these offsets, or else come before them."""
        return self.starts.searchsorted(np.fromiter(offsets, np.int32), "right") - 1

    def word(self, position: int) -> str:
        return self.words[int(self.numbers[position])]

    def aliases(self, places: Indices | set[int], of_word: Callable[[str], Sequence[str]]) -> Batch:
        """For the words at these positions. `of_word` is called once for each distinct word."""
        positions = np.fromiter(places, np.int64) if isinstance(places, set) else places
        numbers = self.numbers.take(positions)
        distinct = np.flatnonzero(counts := np.bincount(numbers))
        by_word = list(map(of_word, map(self.words.__getitem__, distinct.tolist())))
        counts[distinct] = list(map(len, by_word))
        repeats = counts[numbers]
        shift = np.repeat(np.cumsum(counts)[numbers] - np.cumsum(repeats), repeats)
        return [*chain(*by_word)], np.arange(len(shift)) + shift, positions.repeat(repeats), ALIAS


def context_aliases(
    text: str, words: list[str], numbers: Numbers, starts: Numbers, bounds: Numbers, field: Field
) -> Iterator[Batch]:
    """`words` are the text's distinct words. The arrays give each position's word and offset.

    `bounds` are those of `Tokens`.
    """
    if words:
        data = text.encode("ascii", "replace") + b"    "
        codes = np.frombuffer(data, np.uint8)
        sizes = np.fromiter(map(len, words), np.int32).clip(max=MAX_WORD).astype(np.uint8)
        scan = _Text(data, codes, words, numbers, starts, sizes.take(numbers), codes.take(starts))
        yield from (find(scan) for find in (_spelled, _after_ampersand, _in_links))
        yield from (_hashtags(scan, text), _in_capitals(scan, field), *_inside(scan))
        yield from _initials(scan, field, bounds)


def _signed(sign: str) -> Callable[[str], list[str]]:
    return lambda word: [sign + fold(word)]


def _among(codes: NDArray[np.integer], first: str, last: str) -> Mask:
    return codes - np.uint8(ord(first)) <= ord(last) - ord(first)


def _hashtags(text: _Text, written: str) -> Batch:
    ends = [match.end() for match in HASHTAG.finditer(written)]
    positions = text.at(ends)
    return text.aliases(positions[text.starts[positions] == ends], _signed("#"))


def accented(word: str) -> str | None:
    """A Latin word in lower case with its accents, if it has any."""
    lower = unicodedata.normalize("NFC", word[:MAX_WORD].lower())
    return lower if fold(lower).isascii() and not unicodedata.is_normalized("NFD", lower) else None


def _spelled(text: _Text) -> Batch:
    """Words with accents, umlauts or an apostrophe, and the Wed that has the stem of wedding."""

    def of_word(word: str) -> list[str]:
        if word in _CONTRACTED or word == "Wed":
            return [(WEEKDAY if word == "Wed" else CONTRACTED) + fold(word)]
        return [*([ACCENTED + lower] if (lower := accented(word)) else []), *umlaut_aliases(word)]

    unusual = [n for n, w in enumerate(text.words) if "'" in w or w == "Wed" or not w.isascii()]
    is_unusual = mask_of(np.array(unusual, int), len(text.words))
    return text.aliases(np.flatnonzero(is_unusual.take(text.numbers)), of_word)


def is_contraction(word: str) -> bool:
    return word.lower() in _CONTRACTED


def _after_ampersand(text: _Text) -> Batch:
    positions = text.at(match.end() for match in _AMPERSAND.finditer(text.data))
    return text.aliases(set(positions.tolist()) - {-1}, _signed(AFTER_AMPERSAND))


def _in_amounts(text: _Text) -> Indices:
    """The 250 of 1,250.00 and of 250,000, and the 99 of 10.99."""
    positions = np.flatnonzero(
        _among(text.firsts, "0", "9") & ((text.sizes == 2) | (text.sizes == 3))
    )
    starts = text.starts[positions]
    ends = starts + text.sizes[positions]
    around = text.codes.take([starts - 2, starts - 1, ends, ends + 1, ends + 3]).T
    digit, sign = _among(around, "0", "9"), np.isin(around, list(b",.'"))
    follows, leads = digit[:, 0] & sign[:, 1], sign[:, 2] & digit[:, 3] & digit[:, 4]
    return positions.compress(follows | leads)


def _inside(text: _Text) -> Iterator[Batch]:
    """The ann of mary.ann@example.org, and of JoAnn@example.org; and groups of digits."""
    ends = [match.start() for match in _AT.finditer(text.data)]
    before = (text.data[max(end - MAX_WORD, 0) : end] for end in ends)
    sizes = (len(each[len(each.rstrip(_LOCAL_PART)) :].lstrip(b"._+-")) for each in before)
    firsts = text.at(end - size for end, size in zip(ends, sizes, strict=True)).clip(0)
    is_inside = mask_of(_in_amounts(text), len(text.starts))
    for first, last in zip(firsts.tolist(), text.at(ends).tolist(), strict=True):
        is_inside[first + 1 : last + 1] = True
    yield text.aliases(np.flatnonzero(is_inside), lambda w: [INSIDE + s for s in _spellings(w)])
    leading = set(firsts[~is_inside[firsts]].tolist())
    yield text.aliases(leading, lambda word: [INSIDE + each for each in subwords(word)])


def _spellings(word: str) -> set[str]:
    return {fold(word), *subwords(word)}


def _in_links(text: _Text) -> Batch:
    """The Tax of Zk9TaxQ2b, in the code of a tracking link."""
    links = _LINK.finditer(text.data)
    codes = (code for link in links for code in _CODE_IN_LINK.finditer(text.data, *link.span()))
    edges = text.at(
        at for code in codes if _is_random(code[0].decode()) for at in (code.start(), code.end())
    )
    firsts, lasts = edges.clip(0).reshape(-1, 2).T

    def of_word(word: str) -> list[str]:
        return [BY_CHANCE + s for s in _spellings(word) if len(s) in CHANCE_SIZES and s.isalpha()]

    return text.aliases(set(chain(*map(range, firsts.tolist(), (lasts + 1).tolist()))), of_word)


def _is_random(code: str) -> bool:
    """It switches between capitals, small letters and digits far more often than words do."""
    if code.islower() or code.isupper() or code.isdigit():
        return False
    sizes = [end - start for start, end in pieces(code)]
    switches = len(sizes) - len(re.findall("[A-Za-z0-9]+", code))
    return sum(sizes) < 4 * switches


def _in_capitals(text: _Text, field: Field) -> Batch:
    """IT and WHO. In a text, the words of a constant such as MAX_SIZE do not count."""
    # A letter outside ASCII has the code of ?, which is just below the capitals.
    is_short = (text.sizes >= ACRONYM_SIZES.start) & (text.sizes < ACRONYM_SIZES.stop)
    positions = np.flatnonzero(is_short & _among(text.firsts, "?", "Z"))
    starts, sizes = text.starts.take(positions), text.sizes.take(positions)
    keep = _among(text.codes.take(starts + 1), "?", "Z")
    if field not in _NAME_LIKE:
        keep &= (text.codes.take([starts - 1, starts + sizes]) != ord("_")).all(axis=0)
    return text.aliases(positions[keep], lambda w: [CAPITALS + fold(w)] if is_acronym(w) else [])


def is_acronym(word: str) -> bool:
    return len(word) in ACRONYM_SIZES and word.isalpha() and word.isupper()


def _initials(text: _Text, field: Field, bounds: Numbers) -> Iterator[Batch]:
    """Of capitalised words in a row, as in Lasting Power of Attorney.

    A heading may have only one capital, so at a text's opening only the first word needs one.
    In a name or a title none does.
    """
    is_name = field in _NAME_LIKE
    letters, is_capital = text.firsts | 32, _among(text.firsts, "A", "Z") | is_name
    may_follow = is_capital.copy()
    for step in range(_OPENING_WORDS):
        may_follow[bounds[:-1][np.diff(bounds) > step] + step] = True
    positions = np.flatnonzero(may_follow & _among(letters, "a", "z") & (text.sizes > 2))
    if not is_name:  # Text in capitals has runs of any words.
        positions = positions[text.codes[text.starts[positions] + 1] > ord("Z")]
    short = set(text.numbers[positions[text.sizes[positions] == 3]].tolist())
    linking = np.array([number for number in short if text.words[number] in _LINKING_WORDS], int)
    positions = positions[~mask_of(linking, len(text.words))[text.numbers[positions]]]
    is_linked = _linked(text, positions, b" -_" if is_name else b" ")

    runs = np.flatnonzero(is_capital[positions])
    codes = letters[positions[runs]].astype(np.int64)
    for size in INITIALS_SIZES:
        goes_on = is_linked[runs + size - 2]
        runs = runs[goes_on]
        codes = codes[goes_on] << 8 | letters[positions[runs + size - 1]]
        widths = positions[runs + size - 1] - positions[runs] + 1
        for width in np.flatnonzero(np.bincount(widths)).tolist():
            distinct, numbers = np.unique(codes[widths == width], return_inverse=True)
            spellings = [INITIALS + code.to_bytes(size).decode() for code in distinct.tolist()]
            span = width if width > 2 else ALIAS  # A key of span 2 would be listed in the lexicon.
            yield spellings, numbers, positions[runs[widths == width]], span


def _linked(text: _Text, positions: Indices, spaces: bytes) -> Mask:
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
