"""Builds text and names segments, with one sort of key << 32 | position."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import extensions, whole_names
from desktop_search.analysis.keys import Field
from desktop_search.analysis.lexicon import LexiconBuilder
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import Tokens, tokenize, verbatim
from desktop_search.store.blocks import encode_blocks
from desktop_search.store.lookup import readable
from desktop_search.store.postings import Postings, steps_between
from desktop_search.store.records import COLUMNS, KINDS, Columns, Family, NewSegment, Placement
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
    texts = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)[words]
    is_first = np.ones(len(entries), np.bool_)
    is_first[1:] = (entry_keys[1:] != entry_keys[:-1]) | (texts[1:] != texts[:-1])
    starts = np.flatnonzero(is_first)
    texts = texts[starts]

    gaps = steps_between(words, starts)
    gaps[starts] -= (np.cumsum(lengths) - lengths).astype(np.uint32)[texts]
    df = np.bincount(entry_keys[starts], minlength=len(keys))
    tf = np.diff(starts, append=len(entries)).astype(np.uint32)
    return Postings(keys, df, texts % np.uint32(documents), tf, gaps)


def build_names(documents: Sequence[Placement], roots: Iterable[Path], stems: Stems) -> NewSegment:
    prefixes = sorted((os.path.join(root, "") for root in roots), key=len)

    @cache
    def below_root(folder: str) -> str:
        """The root's own name is left out: every file in it would match."""
        folder = os.path.join(folder, "")
        root = next((prefix for prefix in prefixes if folder.startswith(prefix)), folder)
        return readable(os.fsencode(folder[len(root) :])).replace(os.sep, " ")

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
    columns["kind"] = [KINDS.index(d.kind) for d in documents]
    columns["folder"] = [d.folder for d in documents]
    columns["date"] = [d.date for d in documents]
    columns["size"] = [d.size for d in documents]
    return build_segment(Family.NAMES, columns, fields, stems)


def _file_name(document: Placement) -> str:
    """A message is named by its subject, which has no extension: it takes its mailbox's."""
    if document.member and document.kind == "mail" and not document.member.endswith(document.name):
        return readable(os.fsencode(os.path.basename(document.path)))
    return document.name
