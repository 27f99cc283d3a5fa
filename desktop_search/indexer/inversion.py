"""From tokens to a segment, with one sort of key << 32 | position."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from desktop_search.analysis.lexicon import LexiconBuilder
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import Tokens
from desktop_search.store.blocks import encode_blocks
from desktop_search.store.postings import Postings, steps_between
from desktop_search.store.records import Columns, Family, NewSegment
from desktop_search.store.sorting import sort_keys


def build_segment(
    family: Family, columns: Columns, fields: Sequence[Tokens], stems: Stems
) -> NewSegment:
    postings = _invert(fields, len(columns))
    lexicon = LexiconBuilder(stems)
    lexicon.add(postings.keys, postings.df)
    blocks = encode_blocks(postings)
    return NewSegment(family, columns, blocks, lexicon.finish().to_bytes(), stems.languages)


def _invert(fields: Sequence[Tokens], documents: int) -> Postings:
    keys, places = sort_keys(list(chain.from_iterable(field.keys for field in fields)))
    places <<= 32
    # The fields' words are numbered through, one field after another.
    entries = np.empty(sum(len(field.positions) for field in fields), np.int64)
    first_key = first_word = filled = 0
    for field in fields:
        own = entries[filled : filled + len(field.positions)]
        np.take(places[first_key:] + first_word, field.key_numbers, out=own, mode="clip")
        own += field.positions
        first_key += len(field.keys)
        first_word += int(field.bounds[-1])
        filled += len(own)
    entries.sort()

    halves = entries.astype("<i8", copy=False).view("<u4")
    words, owners = halves[0::2], halves[1::2]
    lengths = np.concatenate([field.lengths for field in fields])
    texts = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)[words]
    opens = np.ones(len(entries), np.bool_)
    opens[1:] = (owners[1:] != owners[:-1]) | (texts[1:] != texts[:-1])
    starts = np.flatnonzero(opens)
    texts = texts[starts]

    gaps = steps_between(words, starts)
    gaps[starts] -= (np.cumsum(lengths) - lengths).astype(np.uint32)[texts]
    df = np.bincount(owners[starts], minlength=len(keys))
    tf = np.diff(starts, append=len(entries)).astype(np.uint32)
    return Postings(keys, df, texts % np.uint32(documents), tf, gaps)
