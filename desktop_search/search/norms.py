"""The length of each document's vector, for the cosine models. It takes a pass over the index."""

import numpy as np

from desktop_search.analysis.keys import PARTED, SUFFIX_LENGTH, WORD, Field, suffix
from desktop_search.analysis.stems import Stems
from desktop_search.common.arrays import NOTHING, Indices, run_lengths
from desktop_search.ranking.weighting import Norms
from desktop_search.store.postings import Postings
from desktop_search.store.snapshot import Snapshot

_WORDS = (suffix(Field.CONTENT, WORD), suffix(Field.CONTENT, PARTED))


def document_norms(snapshot: Snapshot, stems: Stems) -> Norms:
    """A vector's terms are the stems of the words as written; other spellings add nothing.

    The forms of a stem may sort far apart (dying, die). So a first pass finds the last range of
    keys that has each stem, and a second pass buffers the stem's postings until that range.
    """
    by_range = [_stem_codes(postings, stems) for postings in snapshot.all_postings()]
    seen_in = np.repeat(np.arange(len(by_range)), [len(codes) for codes in by_range])
    codes, numbers = np.unique(np.concatenate([NOTHING, *by_range]), return_inverse=True)
    last_range = np.zeros(len(codes), np.int64)
    np.maximum.at(last_range, numbers, seen_in)

    squares = np.zeros(snapshot.max_doc)
    entries = counts = NOTHING
    for number, postings in enumerate(snapshot.all_postings()):
        is_word = np.repeat(by_range[number] != 0, postings.df)
        terms = np.repeat(codes.searchsorted(by_range[number]), postings.df)
        entries = np.concatenate([entries, (terms << 32 | postings.slots)[is_word]])
        counts = np.concatenate([counts, postings.tf[is_word]])
        due = last_range[entries >> 32] == number
        if due.any():
            distinct, where = np.unique(entries[due], return_inverse=True)
            df = run_lengths(distinct >> 32)[1]
            idf = np.repeat(np.log10(snapshot.doc_count / df), df)
            weights = np.log10(np.bincount(where, counts[due]) + 1) * idf
            np.add.at(squares, distinct & 0xFFFFFFFF, weights**2)
        entries, counts = entries[~due], counts[~due]
    norms = np.sqrt(squares)
    return Norms(norms, float(norms.sum()) / snapshot.doc_count if snapshot.doc_count else 0.0)


def _stem_codes(postings: Postings, stems: Stems) -> Indices:
    """For each key, a number that stands for its stem; 0 if it is not a word of the content."""
    at = [number for number, key in enumerate(postings.keys) if key.endswith(_WORDS)]
    words = [postings.keys[number][:-SUFFIX_LENGTH] for number in at]
    word_codes = np.fromiter(map(hash, words), np.int64, len(words))
    # Where several languages apply, the first decides.
    for _, indices, stemmed in reversed(list(stems.of_all(words))):
        word_codes[indices] = list(map(hash, stemmed))
    codes = np.zeros(len(postings.keys), np.int64)
    codes[at] = word_codes | 1
    return codes
