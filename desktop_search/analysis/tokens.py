"""Turns many texts into keys and positions. Python runs once per distinct word, not per word."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.folding import fold_all
from desktop_search.analysis.keys import PART, PARTED, WORD, Field, suffix
from desktop_search.analysis.parts import may_have_parts, parts
from desktop_search.analysis.words import MOST_PIECES, find_words

Numbers = NDArray[np.int32]

_SLICE = 1 << 17  # characters; the arrays of one slice stay in the processor's cache
_SAFE_CUT = re.compile(r'[\n ;<>"{}。，、]')


@dataclass(frozen=True, slots=True)
class Tokens:
    """Occurrences of keys in one field of several texts, whose words are numbered through."""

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
    words: defaultdict[str, int] = defaultdict(count().__next__)
    compounds: defaultdict[str, int] = defaultdict(count().__next__)
    found: list[tuple[NDArray[np.integer], ...]] = []
    total = 0
    for offset, text in _slices("\n".join(texts)):
        scan = find_words(text)
        first, last = scan.compounds()
        spans = map(slice, scan.starts[first].tolist(), scan.ends[last].tolist())
        found.append(
            (
                _number(words, iter(scan.written()), len(scan.starts)),
                (scan.starts + offset).astype(np.int32),
                _number(compounds, map(text.__getitem__, spans), len(first)),
                first + total,
                last - first + 1,
            )
        )
        total += len(scan.starts)
    word_numbers, offsets, compound_numbers, compound_positions, pieces = (
        np.concatenate(column, dtype=np.int32) for column in zip(*found, strict=True)
    )
    found.clear()

    suffixes = {span: suffix(field, span) for span in range(PARTED, MOST_PIECES + 1)}
    span_of = np.zeros(len(compounds), np.int32)
    span_of[compound_numbers] = pieces
    spellings, parted, part_numbers, part_positions = _parts(list(words), word_numbers)
    kinds = np.where(parted, PARTED, WORD).tolist()
    keys = list(map(str.__add__, fold_all(words), map(suffixes.__getitem__, kinds)))
    keys += map(str.__add__, fold_all(compounds), map(suffixes.__getitem__, span_of.tolist()))
    part_numbers += len(keys)
    keys += [spelling + suffixes[PART] for spelling in spellings]

    text_offsets = np.cumsum([0, *(len(text) + 1 for text in texts)], dtype=np.int32)
    bounds = np.searchsorted(offsets, text_offsets).astype(np.int32)
    offsets -= np.repeat(text_offsets[:-1], np.diff(bounds))
    tokens = Tokens(
        keys,
        np.concatenate([word_numbers, compound_numbers + len(words), part_numbers]),
        np.concatenate([np.arange(total, dtype=np.int32), compound_positions, part_positions]),
        bounds,
    )
    return tokens, offsets


def verbatim(values: Sequence[Sequence[str]], field: Field) -> Tokens:
    """Tokens for values that are not split into words, such as extensions."""
    keys = [value + suffix(field, WORD) for value in chain.from_iterable(values)]
    bounds = np.arange(len(values) + 1, dtype=np.int32)
    positions = np.repeat(bounds[:-1], [len(own) for own in values])
    return Tokens(keys, np.arange(len(keys), dtype=np.int32), positions, bounds)


def _slices(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while cut := _SAFE_CUT.search(text, start + _SLICE):
        yield start, text[start : cut.start()]
        start = cut.start()
    yield start, text[start:]


def _number(numbers: defaultdict[str, int], words: Iterator[str], size: int) -> Numbers:
    return np.fromiter(map(numbers.__getitem__, words), np.int32, size)


def _parts(
    words: list[str], word_numbers: Numbers
) -> tuple[list[str], NDArray[np.int8], Numbers, Numbers]:
    """The distinct words' parts, how many each has, and each occurrence's index and position."""
    candidates = may_have_parts(words)
    found = list(map(parts, map(words.__getitem__, candidates)))
    counts = np.zeros(len(words), np.int8)
    counts[candidates] = list(map(len, found))
    last_part = np.cumsum(counts, dtype=np.int32)

    positions = np.flatnonzero(counts[word_numbers]).astype(np.int32)
    owners = word_numbers[positions]
    repeats = counts[owners]
    shift = np.repeat(last_part[owners] - np.cumsum(repeats, dtype=np.int32), repeats)
    numbers = shift + np.arange(len(shift), dtype=np.int32)
    return list(chain.from_iterable(found)), counts, numbers, np.repeat(positions, repeats)
