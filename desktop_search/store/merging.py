"""Chooses segments to merge, and merges them a step at a time between other work."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress

import numpy as np

from desktop_search.common.arrays import Indices
from desktop_search.store.blocks import BlockList, encode_blocks, insert_blocks
from desktop_search.store.compression import join_planes, unpack_planes
from desktop_search.store.postings import Postings, bounds, concatenate, interleave, running_sums
from desktop_search.store.records import Family, NewSegment
from desktop_search.store.segment_reader import open_segment
from desktop_search.store.segments import SegmentInfo, Segments

_LAST_KEY = "\U0010ffff"
_STEP_BLOCKS = 128
_READ_AHEAD = 6  # blocks; decoding several together is faster
_BUSY_FAN_IN = 40
_LARGE = 32_000_000  # bytes of postings
_LARGE_FAN_IN = 10
_IDLE_RATIO = 4
_TINY = 20_000  # bytes; merging segments this small costs next to nothing
_MAX_DELETED = 0.25
_MAX_NAMES = 150_000  # a names segment sorts its paths in memory


def choose_merge(segments: Iterable[SegmentInfo], busy: bool) -> list[SegmentInfo]:
    """While files are being read, merges are wide, so each posting is rewritten few times.

    At rest, each segment is several times as large as all smaller ones together, so a search has
    few to visit, and an edit costs the same however large the index is. Large segments are the
    exception: visiting a few more costs less than rewriting them.
    """
    by_weight = sorted(segments, key=lambda s: s.weight)
    for family in Family:
        in_family = [s for s in by_weight if s.family is family]
        if family is Family.NAMES:
            in_family = [s for s in in_family if s.documents < _MAX_NAMES / 2]
        small = [s for s in in_family if s.weight < _LARGE]
        chosen = _similar(small, _BUSY_FAN_IN) if busy else _crowded(small)
        if len(chosen) < 2 and not busy:
            chosen = _similar(in_family[len(small) :], _LARGE_FAN_IN)
        while family is Family.NAMES and sum(s.documents for s in chosen) > _MAX_NAMES:
            chosen.pop()
        if len(chosen) > 1:
            return chosen
    limit = 1 - 1e-9 if busy else _MAX_DELETED
    return [s for s in by_weight if s.deleted > limit * s.documents][:1]


def _similar(by_weight: list[SegmentInfo], count: int) -> list[SegmentInfo]:
    for start in range(len(by_weight) - count + 1):
        window = by_weight[start : start + count]
        if window[-1].weight <= max(_TINY, sum(s.weight for s in window) / _IDLE_RATIO):
            return window
    return []


def _crowded(by_weight: list[SegmentInfo]) -> list[SegmentInfo]:
    smaller = count = 0
    for number, segment in enumerate(by_weight, 1):
        if segment.weight <= max(_TINY, _IDLE_RATIO * smaller):
            count = number
        smaller += segment.weight
    return by_weight[:count]


def scan_postings(
    segments: Sequence[tuple[BlockList, Indices]], positions: bool
) -> Iterator[Postings]:
    """All postings of the segments, a range of keys at a time, with each one's slots renumbered."""
    first_keys = sorted(key for segment, _ in segments for key in segment.directory[0])
    cuts = [*dict.fromkeys(first_keys[_STEP_BLOCKS::_STEP_BLOCKS]), _LAST_KEY]
    scans = [_scan(segment, new_slots, cuts, positions) for segment, new_slots in segments]
    for by_segment in zip(*scans, strict=True):
        if lists := [postings for postings in chain(*by_segment) if postings.keys]:
            yield concatenate(lists)


def _scan(
    segment: BlockList, new_slots: Indices, cuts: list[str], positions: bool
) -> Iterator[list[Postings]]:
    """For each cut, the postings between the last cut and this one. Each block is decoded once."""
    first_keys, blocks = segment.directory
    decoded, ahead = 0, []
    for cut in cuts:
        if decoded < (needed := bisect_left(first_keys, cut)):
            start, decoded = decoded, max(needed, decoded + _READ_AHEAD)
            ahead.append(segment.decode(blocks[start:decoded], positions).renumbered(new_slots))
        if ahead:
            before, after = ahead.pop().split(cut)
            due, ahead = [*ahead, before], [after]
            yield due
        else:
            yield []


class Merge:
    """Writes an unpublished segment. Documents may be deleted from its sources meanwhile."""

    def __init__(self, segments: Segments, sources: list[SegmentInfo]):
        self._segments = segments
        self._family = sources[0].family
        self._target = segments.reserve(self._family)
        self._kept = {}
        self._sources = []
        self._analysis = min((s.analysis for s in sources if s.deleted < s.documents), default=0)
        size = 0
        for source in sources:
            reader = open_segment(segments.db, source.id)
            live = segments.live(source.id, reader.columns)
            self._kept[source.id] = reader.columns[live]
            if live.any():
                self._sources.append((reader, np.where(live, np.cumsum(live) - 1 + size, -1)))
            size += int(live.sum())

    def steps(self) -> Iterator[Postings]:
        """Writes the postings in order of their keys, and yields them as it goes."""
        for merged in map(interleave, scan_postings(self._sources, positions=True)):
            insert_blocks(self._segments.db, self._target, encode_blocks(merged))
            yield merged

    def finish(self, lexicon: bytes, languages: tuple[str, ...]) -> None:
        columns = np.concatenate(list(self._kept.values()))
        live = np.concatenate([self._segments.live(s, kept) for s, kept in self._kept.items()])
        for source in self._kept:
            self._segments.drop(source)
        if live.any():
            merged = NewSegment(self._family, columns, [], lexicon, languages, self._analysis)
            self._segments.publish(self._segments.fill(self._target, merged), columns, live)
        else:
            self._segments.drop(self._target)


class Erasure:
    """Takes the deleted documents out of a segment's postings, in steps as `Merge` does.

    Only the blocks that list them are rewritten. Their slots stay, unused.
    """

    def __init__(self, segments: Segments, segment: SegmentInfo) -> None:
        self._segments = segments
        self.reader = open_segment(segments.db, segment.id)
        """Until `finish`, it reads the old blocks."""
        self.live = segments.live(segment.id, self.reader.columns)
        self._rewritten = segments.reserve(segment.family)
        self._replaced: list[int] = []

    def steps(self) -> Iterator[tuple[set[str], set[str]]]:
        """Yields the keys that deleted documents had, and of those the keys that only they had."""
        numbers = self.reader.directory[1]
        new_slots = np.where(self.live, np.arange(len(self.live)), -1)
        for start in range(0, len(numbers), _STEP_BLOCKS):
            step, had, kept = numbers[start : start + _STEP_BLOCKS], set[str](), set[str]()
            for number, packed in zip(step, self.reader.read(step, "postings"), strict=True):
                df, steps = map(join_planes, unpack_planes(packed)[:2])
                if not (is_live := self.live.take(running_sums(steps, df))).all():
                    old = self.reader.decode([number], positions=True)
                    new = old.renumbered(new_slots)
                    insert_blocks(self._segments.db, self._rewritten, encode_blocks(new))
                    self._replaced.append(number)
                    had.update(compress(old.keys, ~np.minimum.reduceat(is_live, bounds(df)[:-1])))
                    kept.update(new.keys)
            yield had, had - kept

    def finish(self) -> None:
        erased = int(np.count_nonzero(~self.live))
        self._segments.replace_blocks(self.reader.id, self._replaced, self._rewritten, erased)
