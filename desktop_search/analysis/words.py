"""Finds the words of a text, with array operations.

This is the one definition of a word. Each word takes one position, in documents and queries alike.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis import characters as c
from desktop_search.common.arrays import Indices, Mask

MAX_COMPOUND = 32  # letters and digits; nobody types a longer one closed
MAX_PIECES = 9
_PAD = "   "  # so that every character has neighbours to look at
_PLAIN_WORD = re.compile("[A-Za-z0-9]+")
_SIGN_IN_WORD = re.compile("['+#]")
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
        classes, starts, ends = self._classes[1:], self.starts, self.ends
        signs = classes.take(ends[:-1])
        gaps = np.flatnonzero((signs >= c.APOSTROPHE) & (starts[1:] - ends[:-1] == 1))
        if not len(gaps):
            return gaps, gaps
        at, sign = ends.take(gaps), signs.take(gaps)
        before, after = self._classes.take(at), classes[1:].take(at)
        alphanumeric = (before <= c.DIGIT) & (after <= c.DIGIT)
        numeric = np.flatnonzero((before == c.DIGIT) & (after == c.DIGIT))
        hyphen = alphanumeric & (sign == c.HYPHEN)
        joined = alphanumeric & ((sign == c.DOT) | (sign == c.AMPERSAND))
        levels = [_runs(gaps.compress(hyphen))]
        if len(numeric):
            thousands, joined[numeric] = self._joins_between_digits(gaps.take(numeric))
            levels.append(_runs(gaps.take(numeric).compress(thousands)))
        levels.append(_runs(gaps.compress(hyphen | joined)))

        runs = np.sort(np.concatenate(levels), kind="stable")  # quick for sorted pieces
        is_new = np.ones(len(runs), np.bool_)
        is_new[1:] = runs[1:] != runs[:-1]
        runs = runs.compress(is_new)
        first, last = runs >> 32, runs & 0xFFFFFFFF
        start, end, separators = starts.take(first), ends.take(last), last - first
        length = end - start - separators
        in_digits = (classes.take(start) == c.DIGIT) & (self._classes.take(end) == c.DIGIT)
        keep = (length <= MAX_COMPOUND) & (separators < MAX_PIECES) & ~((length < 4) & in_digits)
        return first.compress(keep), last.compress(keep)

    def _joins_between_digits(self, gaps: Indices) -> tuple[Mask, Mask]:
        """Which of these gaps group thousands, and which join at all, hyphens aside."""
        classes, at = self._classes[1:], self.ends.take(gaps)
        sign = classes.take(at)
        thousands = (
            _GROUPS_DIGITS.take(sign)
            & (self.ends.take(gaps + 1) - at == 4)
            & (classes.take(at + 3) == c.DIGIT)
            & (at - self.starts.take(gaps) <= 4)
        )
        # One dot between digits is a decimal point, and 1.5 is not 15. Two make a date or a code.
        point = sign == c.DOT
        pair = point[1:] & point[:-1] & (gaps[1:] - gaps[:-1] == 1)
        joined = thousands | (sign == c.SLASH)
        joined[1:] |= pair
        joined[:-1] |= pair
        return thousands, joined


_GROUPS_DIGITS = np.isin(np.arange(256), (c.COMMA, c.DOT, c.APOSTROPHE, c.THIN_SPACE))


def _runs(gaps: Indices) -> Indices:
    """first word << 32 | last word, for each run of neighbouring gaps."""
    is_break = np.ones(len(gaps) + 1, np.bool_)
    is_break[1:-1] = gaps[1:] - gaps[:-1] != 1
    runs: Indices = gaps.compress(is_break[:-1]) << 32 | (gaps.compress(is_break[1:]) + 1)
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
    if text.isascii() and not _SIGN_IN_WORD.search(text):  # ten times as fast for a query
        return _PLAIN_WORD.findall(text)
    return find_words(text).written()
