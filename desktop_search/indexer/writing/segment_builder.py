"""Builds text and names segments, each by one sort of `key << 32 | position`."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import extensions, whole_names
from desktop_search.analysis.keys import Field
from desktop_search.analysis.lexicon import LexiconBuilder
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import (
    ANALYSIS_VERSION,
    Numbers,
    Tokens,
    slices,
    tokenize,
    verbatim,
)
from desktop_search.common.documents import STORED_KINDS
from desktop_search.common.paths import split_at_root
from desktop_search.common.system.current import system
from desktop_search.store.blocks import BlocksInMemory, encode_blocks
from desktop_search.store.lookup import readable
from desktop_search.store.merging import scan_postings
from desktop_search.store.postings import Postings, bounds, interleave, running_sums, steps_between
from desktop_search.store.records import COLUMNS, Columns, Family, NewSegment, Placement
from desktop_search.store.sorting import sort_keys

_MAX_AT_ONCE = 7_000_000  # characters; inverting unique words takes 50 bytes for each
_RUN = 2_000_000


def build_segment(
    family: Family, columns: Columns, postings: Iterable[Postings], stems: Stems
) -> NewSegment:
    """Takes the postings in the order of their keys."""
    lexicon, blocks = LexiconBuilder(stems), []
    for some in postings:
        lexicon.add(some.keys, some.df)
        blocks += encode_blocks(some)
    words = lexicon.finish().to_bytes()
    return NewSegment(family, columns, blocks, words, stems.languages, ANALYSIS_VERSION)


def invert_texts(
    texts: Sequence[str], fields: Sequence[Tokens], on_progress: Callable[[], None]
) -> tuple[Iterable[Postings], Numbers, Numbers]:
    """The postings of the texts and their other fields, each word's offset, and each text's length.

    Long input is inverted in runs, which are kept compressed and then merged, to bound memory.
    """
    if sum(map(len, texts)) <= _MAX_AT_ONCE:
        tokens, offsets = tokenize(texts, Field.CONTENT)
        return [_invert([tokens, *fields], len(texts))], offsets, tokens.lengths

    runs, all_offsets, lengths = [], [], np.zeros(len(texts), np.int32)
    for pieces in _runs_of(texts):
        slots = np.array([slot for slot, _, _ in pieces])
        tokens, offsets = tokenize([piece for _, _, piece in pieces], Field.CONTENT)
        offsets += np.repeat(np.array([start for _, start, _ in pieces], np.int32), tokens.lengths)
        postings = _invert([tokens], len(pieces))
        postings.gaps[bounds(postings.tf)[:-1]] += lengths[slots][postings.slots].astype(np.uint32)
        lengths[slots] += tokens.lengths
        runs.append((BlocksInMemory(postings), slots))
        all_offsets.append(offsets)
        del tokens, postings
        on_progress()
    if fields:
        blocks = BlocksInMemory(_invert(fields, len(texts)))
        runs.append((blocks, np.arange(len(texts))))

    system.trim_heap()

    def merged() -> Iterator[Postings]:
        for postings in scan_postings(runs, positions=True):
            yield _join_pieces(interleave(postings))
            on_progress()
        runs.clear()
        system.trim_heap()

    return merged(), np.concatenate(all_offsets), lengths


def _runs_of(texts: Sequence[str]) -> Iterator[list[tuple[int, int, str]]]:
    """Groups of pieces, each with its text's slot and its offset. No text is twice in a group."""
    pieces, size = [], 0
    for slot, text in enumerate(texts):
        for start, piece in slices(text, _RUN):
            pieces.append((slot, start, piece))
            if (size := size + len(piece)) >= _RUN:
                yield pieces
                pieces, size = [], 0
    if pieces:
        yield pieces


def _join_pieces(postings: Postings) -> Postings:
    """Joins a key's consecutive entries for the same document."""
    key_starts = bounds(postings.df)[:-1]
    is_first = np.append(True, postings.slots[1:] != postings.slots[:-1])
    is_first[key_starts] = True
    firsts = np.flatnonzero(is_first)
    gaps = steps_between(running_sums(postings.gaps, postings.tf), bounds(postings.tf)[firsts])
    df = np.add.reduceat(is_first, key_starts, dtype=np.int64)
    tf = np.add.reduceat(postings.tf, firsts, dtype=np.uint32)
    return Postings(postings.keys, df, postings.slots[firsts], tf, gaps)


def _invert(fields: Sequence[Tokens], documents: int) -> Postings:
    keys, key_ranks = sort_keys(list(chain.from_iterable(field.keys for field in fields)))
    key_ranks <<= 32
    # Positions count on from one field to the next.
    entries = np.empty(sum(len(field.positions) for field in fields), np.int64)
    first_key = first_word = filled = 0
    for field in fields:
        part = entries[filled : filled + len(field.positions)]
        np.take(key_ranks[first_key:] + first_word, field.key_numbers, out=part, mode="clip")
        part += field.positions
        first_key += len(field.keys)
        first_word += int(field.bounds[-1])
        filled += len(part)
    entries.sort()

    halves = entries.astype("<i8", copy=False).view("<u4")
    words, entry_keys = halves[0::2], halves[1::2]
    lengths = np.concatenate([field.lengths for field in fields])
    texts = np.arange(len(lengths), dtype=np.min_scalar_type(len(lengths))).repeat(lengths)[words]
    is_first = np.ones(len(entries), np.bool_)
    is_first[1:] = (entry_keys[1:] != entry_keys[:-1]) | (texts[1:] != texts[:-1])
    starts = np.flatnonzero(is_first)
    texts = texts.take(starts).astype(np.uint32)

    df = np.bincount(entry_keys[starts], minlength=len(keys))
    gaps = steps_between(words, starts)
    del entries, halves, words, entry_keys, part, is_first  # the largest arrays of all
    gaps[starts] -= (np.cumsum(lengths) - lengths).astype(np.uint32)[texts]
    tf = np.diff(starts, append=len(gaps)).astype(np.uint32)
    return Postings(keys, df, texts % np.uint32(documents), tf, gaps)


def build_names(documents: Sequence[Placement], roots: Sequence[Path], stems: Stems) -> NewSegment:
    @cache
    def below_root(folder: str) -> str:
        """The root's own name is left out: every file in it would match."""
        return readable(os.fsencode(split_at_root(folder, roots)[1])).replace(os.sep, " ")

    names = tokenize([d.name for d in documents], Field.NAME)[0]
    fields = [
        names,
        tokenize([below_root(d.path.rpartition(os.sep)[0]) for d in documents], Field.FOLDER)[0],
        verbatim([whole_names(d.name) for d in documents], Field.WHOLE_NAME),
        verbatim([extensions(_file_name(d)) for d in documents], Field.EXTENSION),
    ]
    columns = np.zeros(len(documents), COLUMNS[Family.NAMES])
    columns["id"] = [d.id for d in documents]
    columns["name_length"] = names.lengths
    columns["kind"] = [STORED_KINDS.index(d.kind) for d in documents]
    columns["folder"] = [d.folder for d in documents]
    columns["date"] = [d.date for d in documents]
    columns["size"] = [d.size for d in documents]
    return build_segment(Family.NAMES, columns, [_invert(fields, len(documents))], stems)


def _file_name(document: Placement) -> str:
    """A message is named by its subject, which has no extension: it takes its mailbox's."""
    if document.member and document.kind == "mail" and not document.member.endswith(document.name):
        return readable(os.fsencode(os.path.basename(document.path)))
    return document.name
