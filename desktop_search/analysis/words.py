"""Finds the words of a text, with array operations.

This is the one definition of a word. Each word takes one position, in documents and queries alike.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis import characters as c
from desktop_search.common.arrays import Indices

MAX_COMPOUND = 32  # letters and digits; nobody types a longer one closed
MAX_PIECES = 9
_PAD = "   "  # so that every character has neighbours to look at
_QUOTE_IN_HEBREW = re.compile('"(?<=[א-ת]")(?=[א-ת])')


@dataclass(frozen=True, slots=True)
class Words:
    starts: Indices
    ends: Indices
    _text: str
    _classes: NDArray[np.uint8]

    def written(self) -> list[str]:
        """Each word as it is written."""
        return [self._text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    def compounds(self) -> tuple[Indices, Indices]:
        """The first and last word of each compound, such as check-in, 1,234 or U.S.A.

        A compound is also indexed "closed", that is, without its separators.
        """
        classes = self._classes[1:]
        gaps = np.flatnonzero(self.starts[1:] - self.ends[:-1] == 1)
        gaps = gaps[classes[self.ends[gaps]] >= c.APOSTROPHE]
        if not len(gaps):
            return gaps, gaps
        at = self.ends[gaps]
        sign, before, after = classes[at], classes[at - 1], classes[at + 1]
        alphanumeric = (before <= c.DIGIT) & (after <= c.DIGIT)
        numeric = (before == c.DIGIT) & (after == c.DIGIT)

        hyphen = alphanumeric & (sign == c.HYPHEN)
        thousands = (
            numeric
            & _GROUPS_DIGITS[sign]
            & (self.ends[gaps + 1] - at == 4)
            & (classes[at + 3] == c.DIGIT)
            & (at - self.starts[gaps] <= 4)
        )
        # One dot between digits is a decimal point, and 1.5 is not 15. Two make a date or a code.
        point = numeric & (sign == c.DOT)
        pair = point[1:] & point[:-1] & (np.diff(gaps) == 1)
        dotted = np.append(pair, False) | np.append(False, pair)
        loose = np.where(numeric, dotted | (sign == c.SLASH), alphanumeric & _JOINS_LETTERS[sign])

        levels = (hyphen, thousands, hyphen | thousands | loose)
        runs = np.sort(np.concatenate([_runs(gaps[joined]) for joined in levels]))
        runs = runs[np.diff(runs, prepend=-1) != 0]
        first, last = runs >> 32, runs & 0xFFFFFFFF
        start, end = self.starts[first], self.ends[last]
        length = end - start - (last - first)
        small_number = (length < 4) & (classes[start] == c.DIGIT) & (classes[end - 1] == c.DIGIT)
        keep = (length <= MAX_COMPOUND) & (last - first < MAX_PIECES) & ~small_number
        return first[keep], last[keep]


_GROUPS_DIGITS = np.isin(np.arange(256), (c.COMMA, c.DOT, c.APOSTROPHE, c.THIN_SPACE))
_JOINS_LETTERS = np.isin(np.arange(256), (c.DOT, c.AMPERSAND))


def _runs(gaps: Indices) -> Indices:
    """first word << 32 | last word, for each run of neighbouring gaps."""
    opens = np.diff(gaps, prepend=-2) != 1
    closes = np.diff(gaps, append=-2) != 1
    runs: Indices = gaps[opens] << 32 | (gaps[closes] + 1)
    return runs


def with_gershayim(text: str) -> str:
    """Keyboards lack the sign inside a Hebrew abbreviation, so people type a quotation mark."""
    return text if text.isascii() else _QUOTE_IN_HEBREW.sub("״", text)


def find_words(text: str) -> Words:
    classes = c.classify(f" {with_gershayim(text)}{_PAD}")
    if not text.isascii():
        _attach_marks(classes)
    _attach_signs(classes)
    # Subtracting wraps OTHER round to 255.
    inside = classes - 1 < c.TAIL
    runs_on = classes - 1 < c.DIGIT
    joined = (runs_on[1:] & runs_on[:-1]) | (classes[1:] == c.TAIL)
    starts = np.flatnonzero(inside[1:] > joined)
    ends = np.flatnonzero(inside[:-1] > joined)
    return Words(starts, ends, text, classes)


def _attach_marks(classes: NDArray[np.uint8]) -> None:
    """A mark belongs to the character before it, and never starts a word."""
    marks = np.flatnonzero(classes == c.MARK)
    first_of_run = np.diff(marks, prepend=-2) != 1
    base = classes[np.maximum.accumulate(marks * first_of_run) - 1]
    classes[marks] = np.where(base == c.SOLO, c.TAIL, base * (base <= c.DIGIT))


def _attach_signs(classes: NDArray[np.uint8]) -> None:
    """Keeps the apostrophe of baker's, and the signs of C++, C# and A+, inside their words."""
    at = np.flatnonzero(classes == c.APOSTROPHE)
    classes[at[(classes[at - 1] - 1 < c.DIGIT) & (classes[at + 1] == c.LETTER)]] = c.LETTER
    at = np.flatnonzero(classes - c.PLUS < 2)
    at = at[classes[at - 1] == c.LETTER]
    doubled = at[(classes[at] == c.PLUS) & (classes[at + 1] == c.PLUS)]
    classes[at[classes[at + 1] - 1 >= c.DIGIT]] = c.TAIL
    classes[doubled + 1] = c.TAIL


def words_of(text: str) -> list[str]:
    if text.isascii() and text.isalnum():
        return [text]
    return find_words(text).written()
