"""A MinHash sketch of each text's words, which tells how many words two texts share.

Words are hashed into 32 bins, and a bin keeps 4 bits of its smallest hash, or 0 if it is empty
(Li, Owen and Zhang, One Permutation Hashing, 2012). The `sketch` columns hold 16 bins each.
"""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

import numpy as np

from desktop_search.common.arrays import Indices
from desktop_search.store.conversations import Hashes
from desktop_search.store.postings import Postings
from desktop_search.store.records import Columns

SKETCH_COLUMNS = ("sketch_1", "sketch_2")
ALIKE = 0.7
"""The share of their words that near-identical texts have in common, at least."""
_BINS, _EMPTY = 32, 0xFFFFFFFF
_MIN_BINS = 12
"""A text that fills fewer has too few words to be compared."""
_MAX_BITS_APART = 18
"""In one column. Unrelated texts differ in about 32 bits, and ones that are just alike in 10."""
_LOW_BITS = np.uint64(0x1111111111111111)


def sketching(postings: Iterable[Postings], columns: Columns) -> Iterator[Postings]:
    """Passes the postings on, and then fills in the sketch columns."""
    least = np.full(len(columns) * _BINS, _EMPTY, np.uint32)
    for some in postings:
        # Numbers are left out, since they are what differs between the files of a series.
        hashes = [crc32(key.encode()) if key[0] > "9" else _EMPTY for key in some.keys]
        by_slot = np.array(hashes, np.uint32).repeat(some.df)
        np.minimum.at(least, some.slots * _BINS + by_slot % _BINS, by_slot)
        yield some
    bins = np.where(least == _EMPTY, 0, least // _BINS % 15 + 1).astype(np.uint8).reshape(-1, _BINS)
    bins[np.count_nonzero(bins, axis=1) < _MIN_BINS] = 0
    packed = (bins[:, ::2] << 4 | bins[:, 1::2]).view("<u8")
    for name, values in zip(SKETCH_COLUMNS, packed.T, strict=True):
        columns[name] = values


def alike(sketches: Sequence[Hashes], one: int) -> Indices:
    """The indices of the sketches that are near-identical to this one, with its own."""
    first, second = sketches
    if not (first[one] or second[one]):
        return np.array([one])
    near: Indices = (np.bitwise_count(first ^ first[one]) <= _MAX_BITS_APART).nonzero()[0]
    if len(near) > 1:
        near = near[np.bitwise_count(second[near] ^ second[one]) <= _MAX_BITS_APART]
    if len(near) == 1:
        return near
    theirs, own = np.array([first[near], second[near]]), np.array([[first[one]], [second[one]]])
    return near[_filled_bins(theirs ^ own) <= (1 - ALIKE) * _filled_bins(theirs | own)]


def _filled_bins(sketches: Hashes) -> Indices:
    pairs = sketches | sketches >> 2
    counts: Indices = np.bitwise_count((pairs | pairs >> 1) & _LOW_BITS).sum(axis=0, dtype=int)
    return counts
