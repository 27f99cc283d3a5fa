"""Turns many texts into keys and positions. Python runs once per distinct word, not per word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import add

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.aliases import emoji_aliases, find_emoji
from desktop_search.analysis.context import context_aliases
from desktop_search.analysis.distinct import Fingerprinter, Fingerprints, number
from desktop_search.analysis.folding import MAX_WORD, fold_all
from desktop_search.analysis.keys import ALIAS, PART, PARTED, WORD, Field, suffix
from desktop_search.analysis.subwords import MAX_SUBWORDS, may_have_subwords, subwords
from desktop_search.analysis.words import MAX_PIECES, find_words
from desktop_search.common.arrays import Indices

Numbers = NDArray[np.int32]

ANALYSIS_VERSION = 4
"""Raise it when a text or a name gets other keys. The indexer then rebuilds older segments from
the stored text. Word positions must never change."""

_SLICE = 1 << 18  # characters; the arrays of one slice stay in the processor's cache
_LINE_END, _LETTER, _DIGIT, _OTHER = range(4)
_BYTE_CLASSES = np.full(256, _OTHER, np.int8)
_BYTE_CLASSES[ord("\n")] = _LINE_END
_BYTE_CLASSES[ord("a") : ord("z") + 1] = _LETTER
_BYTE_CLASSES[ord("0") : ord("9") + 1] = _DIGIT
# A word follows each cut, so that an emoji stays with the word before it.
_SAFE_CUT = re.compile(r'[\n ;<>"{}\t|。，、](?=[!-~]?[^\W_])|,(?=[A-Za-z])')


@dataclass(frozen=True, slots=True)
class Tokens:
    """Occurrences of keys in one field of several texts. Positions count on across the texts."""

    keys: list[str]
    """May hold a key more than once."""
    key_numbers: Numbers
    positions: Numbers
    bounds: Numbers
    """The position of each text's first word, then the number of words."""

    @property
    def lengths(self) -> Numbers:
        return np.diff(self.bounds)


def tokenize(texts: Sequence[str], field: Field) -> tuple[Tokens, Numbers]:
    """The tokens, and for each word its offset in its own text."""
    joined = "\n".join(texts)
    words, compounds = _Spans(), _Spans()
    compound_spans, emoji = [], []
    for offset, text in slices(joined):
        scan, fingerprinter = find_words(text), Fingerprinter(text)
        first, last = scan.compounds()
        compound_spans.append((first + words.size, last - first + 1))
        words.add(fingerprinter, scan.starts, scan.ends, offset)
        compounds.add(fingerprinter, scan.starts[first], scan.ends[last], offset)
        emoji += find_emoji(text, offset)
    compound_positions, pieces = (
        np.concatenate(c, dtype=np.int32) for c in zip(*compound_spans, strict=True)
    )
    written, word_numbers, offsets, _ = words.numbered(joined)
    closed, compound_numbers, _, examples = compounds.numbered(joined)

    suffixes = {span: suffix(field, span) for span in range(ALIAS, MAX_PIECES + 1)}
    spellings, parted, subword_numbers, subword_positions = _subwords(written, word_numbers)
    spans = np.concatenate([np.where(parted, PARTED, WORD), pieces[examples]]).tolist()
    keys = list(map(add, fold_all(written + closed), map(suffixes.__getitem__, spans)))
    subword_numbers += len(keys)
    keys += map(add, spellings, repeat(suffixes[PART]))

    text_offsets = np.cumsum([0, *(len(text) + 1 for text in texts)], dtype=np.int32)
    bounds = np.searchsorted(offsets, text_offsets).astype(np.int32)
    numbers = [word_numbers, compound_numbers + len(written), subword_numbers]
    positions = [np.arange(words.size, dtype=np.int32), compound_positions, subword_positions]
    for aliases, alias_numbers, alias_positions, span in (
        emoji_aliases(emoji, offsets, text_offsets, bounds),
        *context_aliases(joined, written, word_numbers, offsets, bounds, field),
    ):
        numbers.append(alias_numbers.astype(np.int32) + len(keys))
        positions.append(alias_positions.astype(np.int32))
        keys += map(add, aliases, repeat(suffixes[span]))
    offsets -= np.repeat(text_offsets[:-1], np.diff(bounds))
    return Tokens(keys, np.concatenate(numbers), np.concatenate(positions), bounds), offsets


def verbatim(values: Sequence[Sequence[str]], field: Field) -> Tokens:
    """Tokens for values that are not split into words, such as extensions."""
    keys = [value + suffix(field, WORD) for value in chain.from_iterable(values)]
    bounds = np.arange(len(values) + 1, dtype=np.int32)
    positions = np.repeat(bounds[:-1], [len(each) for each in values])
    return Tokens(keys, np.arange(len(keys), dtype=np.int32), positions, bounds)


def slices(text: str, size: int = _SLICE) -> Iterator[tuple[int, str]]:
    """Pieces of at least `size` characters with their offsets, cut where no word or compound is."""
    start = 0
    while cut := _SAFE_CUT.search(text, start + size):
        yield start, text[start : cut.start()]
        start = cut.start()
    yield start, text[start:]


class _Spans:
    """Words or compounds, gathered a slice of the text at a time."""

    def __init__(self) -> None:
        self._slices: list[tuple[Fingerprints, Numbers, Numbers]] = []
        self.size = 0

    def add(
        self, fingerprinter: Fingerprinter, starts: Indices, ends: Indices, offset: int
    ) -> None:
        places = (np.add(each, offset, dtype=np.int32) for each in (starts, ends))
        self._slices.append((fingerprinter.of(starts, ends), next(places), next(places)))
        self.size += len(starts)

    def numbered(self, text: str) -> tuple[list[str], Numbers, Numbers, Indices]:
        """The distinct spellings, each occurrence's number and offset, and an example of each."""
        prints, starts, ends = map(np.concatenate, zip(*self._slices, strict=True))
        self._slices.clear()
        numbers, examples = number(prints)
        places = zip(starts[examples].tolist(), ends[examples].tolist(), strict=True)
        return [text[start:end] for start, end in places], numbers, starts, examples


def _subwords(
    words: list[str], word_numbers: Numbers
) -> tuple[list[str], NDArray[np.int8], Numbers, Numbers]:
    """The distinct words' subwords, how many each has, and each occurrence's index and position."""
    others, spellings, simple_owners, simple_numbers = _simple_subwords(words)
    candidates = others[may_have_subwords(list(map(words.__getitem__, others.tolist())))]
    by_word = list(map(subwords, map(words.__getitem__, candidates.tolist())))
    word_of = np.append(simple_owners, np.repeat(candidates, np.fromiter(map(len, by_word), int)))
    other_numbers = np.arange(len(word_of) - len(simple_numbers)) + len(spellings)
    spelling_of: Numbers = np.append(simple_numbers, other_numbers).astype(np.int32)
    spelling_of = spelling_of[np.argsort(word_of, kind="stable")]
    spellings += chain.from_iterable(by_word)
    counts = np.bincount(word_of, minlength=len(words)).astype(np.int8)
    last_subword = np.cumsum(counts, dtype=np.int32)

    positions = np.flatnonzero((counts > 0).take(word_numbers)).astype(np.int32)
    owners = word_numbers.take(positions)
    repeats = counts.take(owners)
    shift = np.repeat(last_subword[owners] - np.cumsum(repeats, dtype=np.int32), repeats)
    numbers = np.arange(len(shift), dtype=np.int32)
    numbers += shift
    return spellings, counts, spelling_of.take(numbers), np.repeat(positions, repeats)


def _simple_subwords(words: list[str]) -> tuple[Indices, list[str], Indices, Indices]:
    """`subwords` for all words of only a-z and 0-9 at once. A table of hashes has millions.

    Returns the other words' indices, the distinct subwords, and each subword's word and number.
    """
    text = "\n".join([*words, ""]).encode("ascii", "replace").decode()
    data = np.frombuffer(text.encode(), np.uint8)
    classes, word_ends = _BYTE_CLASSES[data], np.flatnonzero(data == ord("\n"))
    starts = np.flatnonzero(np.diff(classes, prepend=0))
    ends, owners = np.append(starts[1:], len(data))[: len(starts)], word_ends.searchsorted(starts)
    sizes = np.diff(word_ends, prepend=-1) - 1
    first = word_ends - sizes
    is_other = (data[first] == ord("0")) & (data[first + 1] == ord("x")) | (sizes > MAX_WORD)
    is_other[owners[classes[starts] == _OTHER]] = True
    runs = np.bincount(owners, minlength=len(words)) - 1  # the line end is a run too
    wanted = (~is_other & (runs > 1) & (runs <= MAX_SUBWORDS))[owners] & (ends - starts > 1)
    starts, ends, owners = starts[wanted], ends[wanted], owners[wanted]
    numbers, examples = number(Fingerprinter(text).of(starts, ends))
    spans = zip(starts[examples].tolist(), ends[examples].tolist(), strict=True)
    pairs = np.sort(owners << 32 | numbers)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]  # a word lists each subword once
    return np.flatnonzero(is_other), [text[a:b] for a, b in spans], pairs >> 32, pairs & 0xFFFFFFFF
