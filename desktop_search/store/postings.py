"""Postings in memory: which documents have each key, how often, and where."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Indices
from desktop_search.store.compression import Counts
from desktop_search.store.sorting import sort_keys


@dataclass(frozen=True, slots=True)
class Postings:
    keys: list[str]
    df: Indices
    """How many of the slots belong to each key."""
    slots: Counts
    """Documents by their number within the segment, rising within a key."""
    tf: Counts
    """How many of the gaps belong to each slot."""
    gaps: Counts
    """A document's first position, then the distance to each next one."""

    def occurrences(self) -> Indices:
        """How many of the gaps belong to each key."""
        totals: Indices = np.add.reduceat(self.tf, bounds(self.df)[:-1], dtype=np.int64)
        return totals

    def split(self, key: str) -> tuple["Postings", "Postings"]:
        """Those before a key, and the rest."""
        keys = bisect_left(self.keys, key)
        slots = int(self.df[:keys].sum())
        gaps = int(self.tf[:slots].sum())

        def part(keys: slice, slots: slice, gaps: slice) -> Postings:
            arrays = self.df[keys], self.slots[slots], self.tf[slots], self.gaps[gaps]
            return Postings(self.keys[keys], *arrays)

        cuts = keys, slots, gaps
        return part(*map(slice, cuts)), part(*(slice(cut, None) for cut in cuts))

    def renumbered(self, new_slots: Indices) -> "Postings":
        """Moves each document to its new slot, and drops those whose new slot is negative."""
        slots = new_slots.take(self.slots)
        keep = slots >= 0
        if keep.all():
            return Postings(self.keys, self.df, slots.astype(np.uint32), self.tf, self.gaps)
        df = np.add.reduceat(keep, bounds(self.df)[:-1], dtype=np.int64)
        return Postings(
            list(compress(self.keys, df.tolist())),
            df[df > 0],
            slots[keep].astype(np.uint32),
            self.tf[keep],
            self.gaps[np.repeat(keep, self.tf)] if len(self.gaps) else self.gaps,
        )


def bounds(sizes: NDArray[np.integer]) -> Indices:
    """Where each of these consecutive runs starts, then where the last one ends."""
    result = np.zeros(len(sizes) + 1, np.int64)
    result[1:] = sizes
    return result.cumsum(out=result)


def ranges(starts: Indices, sizes: NDArray[np.integer]) -> Indices:
    """The numbers of each range, one range after another."""
    edges = bounds(sizes)
    numbers: Indices = (starts - edges[:-1]).repeat(sizes)
    numbers += np.arange(edges[-1])
    return numbers


def running_sums(steps: Counts, sizes: NDArray[np.integer], bases: Indices | int = 0) -> Indices:
    """A cumulative sum that starts again, from its base, for each run. No run is empty."""
    sums = steps.astype(np.int64)
    if len(sums):
        starts = bounds(sizes)[:-1]
        last = np.add.reduceat(sums, starts)
        last += bases
        sums[starts] += bases
        sums[starts[1:]] -= last[:-1]
        sums.cumsum(out=sums)
    return sums


def steps_between(values: NDArray[np.integer], starts: Indices) -> Counts:
    """The inverse of `running_sums`, for runs that begin at `starts`."""
    steps = np.empty(len(values), np.uint32)
    np.subtract(values[1:], values[:-1], out=steps[1:], casting="unsafe")
    steps[starts] = values[starts]
    return steps


def concatenate(sources: Sequence[Postings]) -> Postings:
    return Postings(
        list(chain.from_iterable(source.keys for source in sources)),
        np.concatenate([source.df for source in sources]),
        np.concatenate([source.slots for source in sources]),
        np.concatenate([source.tf for source in sources]),
        np.concatenate([source.gaps for source in sources]),
    )


def interleave(mixed: Postings) -> Postings:
    """Sorts the keys, and joins the lists of equal keys in their given order."""
    keys, places = sort_keys(mixed.keys)
    order = np.argsort(places, kind="stable")
    occurrences = mixed.occurrences()
    documents = ranges(bounds(mixed.df)[order], mixed.df[order])
    gaps = mixed.gaps.take(ranges(bounds(occurrences)[order], occurrences[order]))
    df = np.bincount(places, mixed.df).astype(np.int64)
    return Postings(keys, df, mixed.slots.take(documents), mixed.tf.take(documents), gaps)
