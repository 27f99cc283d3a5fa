"""A MinHash sketch of each text's words, which tells how many words two texts share.

Words are hashed into 32 bins, and a bin keeps 4 bits of its smallest hash, or 0 if it is empty
(Li, Owen and Zhang, One Permutation Hashing, 2012). The `sketch` columns hold 16 bins each.
"""

from collections.abc import Iterable, Iterator
from zlib import crc32

import numpy as np

from desktop_search.common.arrays import Floats
from desktop_search.store.conversations import Hashes
from desktop_search.store.postings import Postings
from desktop_search.store.records import Columns

SKETCH_COLUMNS = ("sketch_1", "sketch_2")
_BINS, _EMPTY = 32, 0xFFFFFFFF
_MIN_BINS = 12
"""A text that fills fewer has too few words to be compared."""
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


def likeness(sketches: Hashes, one: Hashes) -> Floats:
    """About the share of two texts' words that both have. A sketch is a column of the arrays."""

    def filled(bits: Hashes) -> Floats:
        bits = bits | bits >> 2
        count: Floats = np.bitwise_count((bits | bits >> 1) & _LOW_BITS).sum(axis=0, dtype=float)
        return count

    return 1 - filled(sketches ^ one) / filled(sketches | one)
