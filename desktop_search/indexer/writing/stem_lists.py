"""Builds a segment's stem lists: for each common word, the postings of all its forms added up.

A group is the keys that a search for one word finds: those whose spelling shares a stem with it.
A first pass over the keys forms the groups. A second decodes the blocks of some groups at a time.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from desktop_search.analysis.keys import SUFFIX_LENGTH, WORD, overlaps, split_key
from desktop_search.analysis.lexicon import Lexicon, is_listed
from desktop_search.analysis.stems import Stems, group_name
from desktop_search.common.arrays import NOTHING, Indices, mask_of, outermost, run_lengths
from desktop_search.store.blocks import BlockList
from desktop_search.store.compression import Counts, compress
from desktop_search.store.postings import Postings, bounds, ranges, running_sums, steps_between
from desktop_search.store.stem_rows import StemRow, list_row, piece_name

MIN_POSTINGS = 48
"""A word with fewer in a segment is about as quick to add up when it is searched for."""
_STEP_BLOCKS = 64

FieldKeys = dict[tuple[str, int], int]
"""The numbers of a group's keys in one field, by spelling and span."""


def piece_rows(lexicon: Lexicon, count: int, numbers: Collection[int]) -> Iterator[list[StemRow]]:
    for number, piece in zip(numbers, lexicon.stem_pieces(count, numbers), strict=True):
        yield [(piece_name(lexicon.languages, number, count), "", compress(piece))]


def stem_list_rows(segment: BlockList, stems: Stems) -> Iterator[list[StemRow]]:
    """Yields after each short step. Keys are numbered through the whole segment."""
    first_keys, blocks = segment.directory
    block_starts, stemmed_keys, hashes, df, size = [], [NOTHING], [NOTHING], [NOTHING], 0
    for at in range(0, len(blocks), _STEP_BLOCKS):
        step = slice(at, at + _STEP_BLOCKS)
        keys, counts = segment.key_counts(blocks[step])
        block_starts += [size + bisect_left(keys, key) for key in first_keys[step]]
        for language, indices, stemmed in stems.of_all([key[:-SUFFIX_LENGTH] for key in keys]):
            stemmed_keys.append(np.array(indices) + size)
            hashes.append(np.fromiter(map(hash, stemmed), np.int64, len(stemmed)) ^ hash(language))
        df.append(counts)
        size += len(keys)
        yield []
    groups, members = _groups(*map(np.concatenate, (stemmed_keys, hashes, df)))
    del stemmed_keys, hashes, df

    edges = np.array([*block_starts, size])
    group_blocks, member_blocks = (edges.searchsorted(k, "right") - 1 for k in (groups, members))
    for low, high in pairwise(bounds(run_lengths(group_blocks // _STEP_BLOCKS)[1]).tolist()):
        needed = np.unique(member_blocks[low:high])
        postings = segment.decode([blocks[number] for number in needed.tolist()], positions=True)
        decoded = ranges(edges[needed], np.diff(edges)[needed])
        renumbered = (decoded.searchsorted(keys[low:high]).tolist() for keys in (groups, members))
        yield _rows(postings, zip(*renumbered, strict=True), stems)


def _groups(keys: Indices, stems: Indices, df: Indices) -> tuple[Indices, Indices]:
    """Takes a key and a hash for each of its stems. Returns each group with each of its keys.

    There is a group for each set of stems that is common enough. Its first key identifies it.
    """
    stem_sets = np.zeros(len(df), np.int64)
    np.add.at(stem_sets, keys, stems)
    stemmed = np.flatnonzero(stem_sets)
    _, first, set_numbers = np.unique(stem_sets[stemmed], return_index=True, return_inverse=True)
    common = stemmed[first[np.bincount(set_numbers, df[stemmed]) >= MIN_POSTINGS]]
    of_groups, order = mask_of(common, len(df))[keys], np.argsort(stems)
    low, high = (stems[order].searchsorted(stems[of_groups], side) for side in ("left", "right"))
    pairs = np.unique(
        keys[of_groups].repeat(high - low) << 32 | keys[order[ranges(low, high - low)]]
    )
    return pairs >> 32, pairs & 0xFFFFFFFF


def _rows(postings: Postings, members: Iterator[tuple[int, int]], stems: Stems) -> list[StemRow]:
    """Takes each group with each of its keys, by their numbers in `postings`."""
    groups: dict[int, dict[str, FieldKeys]] = defaultdict(lambda: defaultdict(dict))
    for group, key in members:
        spelling, field, span = split_key(postings.keys[key])
        groups[group][field][spelling, span] = key
    lists = _summed(postings, [keys for fields in groups.values() for keys in fields.values()])
    rows = []
    for group, fields in groups.items():
        keys = [(*key, field) for field in fields for key in fields[field]]
        listed = {spelling for spelling, span, field in keys if is_listed(field, span)}
        unlisted = {spelling for spelling, _, _ in keys} - listed
        name = group_name(stems.of(postings.keys[group][:-SUFFIX_LENGTH]))
        rows.append(list_row(name, listed, unlisted, {field: next(lists) for field in fields}))
    return rows


def _summed(postings: Postings, lists: list[FieldKeys]) -> Iterator[tuple[Counts, Counts]]:
    """For each list, the steps between the slots that have any of its keys, and their tf."""
    members = []
    for number, keys in enumerate(lists):
        inside = overlaps(keys)
        outer = {key for outers in inside.values() for key in outers}
        members += [(number, n, key[1], key in inside, key in outer) for key, n in keys.items()]
    numbers, key_numbers, spans, is_inner, is_outer = np.array(members).T
    df = postings.df[key_numbers]
    at = ranges(bounds(postings.df)[key_numbers], df)
    member = np.arange(len(members)).repeat(df)
    entries = numbers[member] << 32 | postings.slots[at]
    order = np.argsort(entries, kind="stable")
    entries, sizes = run_lengths(entries[order])
    at, member, starts = at[order], member[order], bounds(sizes)[:-1]
    tf = np.add.reduceat(postings.tf[at], starts, dtype=np.int64)

    # Two keys at one place are one occurrence, so entries that may have such are counted again.
    roles = (is_inner | is_outer << 1)[member]
    is_doubtful = (np.bitwise_or.reduceat(roles, starts) == 3) & (sizes > 1)
    again = np.flatnonzero(is_doubtful.repeat(sizes) & (roles > 0))
    counts, entry = postings.tf[at[again]], starts.searchsorted(again, "right") - 1
    gaps = postings.gaps[ranges(bounds(postings.tf)[at[again]], counts)]
    places = running_sums(gaps, counts, entry << 32)
    widths = np.maximum(spans[member[again]], WORD).repeat(counts)
    np.subtract.at(tf, entry, counts.astype(np.int64))
    recounted, distinct = run_lengths(outermost(places, places + widths)[0] >> 32)
    tf[recounted] += distinct

    edges = bounds(run_lengths(entries >> 32)[1])
    steps, tf = steps_between(entries & 0xFFFFFFFF, edges[:-1]), tf.astype(np.uint32)
    return ((steps[low:high], tf[low:high]) for low, high in pairwise(edges.tolist()))
