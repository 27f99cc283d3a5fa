"""Numbers the distinct words of a text without making a Python object for each occurrence."""

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import NOTHING, Indices

Fingerprints = NDArray[np.uint64]

_LANE = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_LANE + 1)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_MAX_TABLE_BITS = 17  # in the first round, which settles the common words: it stays in the cache
_LONGEST = 1024  # bytes; folding never looks further into a word


class Fingerprinter:
    """Hashes spans of a text to 64 bits.

    Spans of up to 8 bytes never collide. Longer ones do once in 2^64 pairs.
    """

    def __init__(self, text: str | bytes) -> None:
        data = (text.encode(errors="replace") if isinstance(text, str) else text) + bytes(_LANE)
        self._lanes = np.ndarray(len(data) - _LANE + 1, "<u8", data, strides=(1,))
        self._wide: Indices = NOTHING
        """The offset of a character, for each of its bytes after the first."""
        if isinstance(text, str) and not text.isascii():
            later = np.flatnonzero(np.frombuffer(data, np.int8) < -0x40)
            self._wide = later - np.arange(1, len(later) + 1)

    def of(self, starts: Indices, ends: Indices) -> Fingerprints:
        if len(self._wide):
            starts, ends = (each + self._wide.searchsorted(each) for each in (starts, ends))
        left = np.minimum(ends - starts, _LONGEST)
        prints = self._mixed(starts, left, np.uint64(0))
        longer = np.flatnonzero(left > _LANE)
        starts, left = starts[longer], left[longer]
        while len(longer):
            starts, left = starts + _LANE, left - _LANE
            prints[longer] = self._mixed(starts, left, prints[longer])
            more = np.flatnonzero(left > _LANE)
            longer, starts, left = longer[more], starts[more], left[more]
        return prints

    def _mixed(
        self, starts: Indices, left: Indices, so_far: Fingerprints | np.uint64
    ) -> Fingerprints:
        prints: Fingerprints = self._lanes[starts]
        prints &= _MASKS.take(left, mode="clip")
        prints ^= so_far
        for _ in range(2):
            prints *= _ODD
            prints ^= prints >> np.uint64(32)
        return prints


def number(prints: Fingerprints) -> tuple[NDArray[np.int32], Indices]:
    """A number for each occurrence, and for each number one of its occurrences.

    A hash table, filled a whole array at a time. Entries that collide go into the next round.
    """
    numbers = np.arange(len(prints), dtype=np.int32)
    chosen, left, pending = np.empty_like(numbers), numbers, prints
    salt = _ODD
    while len(left):
        bits = min(max(len(left).bit_length() - 1, 8), _MAX_TABLE_BITS if left is numbers else 32)
        hashes = pending * salt
        hashes >>= np.uint64(64 - bits)
        slots, table = hashes.view(np.int64), np.zeros(1 << bits, np.int32)
        table[slots] = left
        chosen[slice(None) if left is numbers else left] = table.take(slots)
        lost = np.flatnonzero(prints.take(table).take(slots) != pending)
        left, pending, salt = left.take(lost), pending.take(lost), salt + np.uint64(1 << 41)
    firsts = np.flatnonzero(chosen == numbers)
    numbers[firsts] = np.arange(len(firsts))
    return numbers.take(chosen), firsts
