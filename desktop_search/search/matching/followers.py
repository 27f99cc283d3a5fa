"""Reads from the stored text which words stand at given places, to complete a phrase."""

from functools import cache

import numpy as np

from desktop_search.analysis.keys import ALIAS, Field, split_key
from desktop_search.analysis.tokens import tokenize
from desktop_search.common.arrays import Indices
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS, LANDMARK_WORDS


def spellings_at(snapshot: Snapshot, places: Indices) -> set[str]:
    """The words, subwords and closed compounds that start at each doc << 32 | position."""
    docs, positions = places >> 32, places & 0xFFFFFFFF
    inside = positions < snapshot.column("length")[docs]
    docs, positions = docs[inside], positions[inside]
    read_chunk, texts = cache(snapshot.chunk), []
    for doc, position in zip(docs.tolist(), positions.tolist(), strict=True):
        number, word = divmod(position, CHUNK_WORDS)
        chunk = read_chunk(doc, number)
        assert chunk is not None
        # Two landmarks' worth, so that a compound that starts at the place is whole.
        start, *later = chunk.landmarks[word // LANDMARK_WORDS :][:3]
        texts.append(chunk.text[start : later[1] if len(later) == 2 else None])
    if not texts:
        return set()
    tokens = tokenize(texts, Field.CONTENT)[0]
    chosen = np.isin(tokens.positions, tokens.bounds[:-1] + positions % LANDMARK_WORDS)
    keys = (split_key(tokens.keys[number]) for number in tokens.key_numbers[chosen].tolist())
    return {spelling for spelling, _, span in keys if span != ALIAS}
