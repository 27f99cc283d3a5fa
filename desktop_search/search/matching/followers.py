"""Reads from the stored text which words stand at given places, to complete a phrase."""

from functools import cache

import numpy as np

from desktop_search.analysis.folding import fold
from desktop_search.analysis.subwords import subwords
from desktop_search.analysis.words import find_words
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
    text = "\n".join(texts)
    words = find_words(text)
    text_starts = np.cumsum([0, *(len(each) + 1 for each in texts)])[:-1]
    chosen = words.starts.searchsorted(text_starts) + positions % LANDMARK_WORDS
    first, last = words.compounds()
    is_chosen = np.isin(first, chosen)
    written = {text[a:b] for a, b in zip(words.starts[chosen], words.ends[chosen], strict=True)}
    spans = zip(words.starts[first[is_chosen]], words.ends[last[is_chosen]], strict=True)
    whole = written.union(text[a:b] for a, b in spans)
    return set(map(fold, whole)).union(*map(subwords, written))
