"""Sorts many keys at once, several times as fast as `sorted` does."""

import numpy as np
from numpy.typing import NDArray

_FEW = 500


def sort_keys(keys: list[str]) -> tuple[list[str], NDArray[np.int64]]:
    """The distinct keys in order, and each given key's index among them."""
    if len(keys) < _FEW:
        place_of = {key: place for place, key in enumerate(sorted(set(keys)))}
        return list(place_of), np.array([place_of[key] for key in keys], np.int64)
    order, is_first = _order("\n".join(keys).encode() + b"\n")
    places = np.empty(len(keys), np.int64)
    places[order] = np.cumsum(is_first) - 1
    return list(map(keys.__getitem__, order[is_first].tolist())), places


def _order(lines: bytes) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The lines' order, and which of them then differ from the line before.

    Each round sorts the groups that are still equal by their next few bytes. A group's number and
    those bytes share one 64-bit value.
    """
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    from_each_byte = np.ndarray(len(lines), "<u8", lines + bytes(8), strides=(1,))
    order, unsettled = np.arange(len(ends)), np.arange(len(ends))
    is_first = np.zeros(len(ends) + 1, np.bool_)
    is_first[[0, -1]] = True
    depth = 0
    while len(unsettled):
        line_numbers, groups = order[unsettled], np.cumsum(is_first[unsettled], dtype=np.uint64)
        size = (64 - int(groups[-1]).bit_length()) // 8
        at = starts[line_numbers] + depth
        left = ends[line_numbers] - at
        beyond = (8 * np.maximum(size - left, 0)).astype(np.uint64)
        values = from_each_byte[at].byteswap() >> (64 - 8 * size) >> beyond << beyond
        values |= groups << 8 * size
        by_value = np.argsort(values)
        values, order[unsettled] = values[by_value], line_numbers[by_value]
        is_first[unsettled[1:]] = values[1:] != values[:-1]
        alone = is_first[unsettled] & is_first[unsettled + 1]
        unsettled = unsettled[~alone & (left[by_value] >= size)]
        depth += size
    return order, is_first[:-1]
