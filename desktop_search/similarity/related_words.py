"""Related words: those whose vectors are nearest, because the same documents use them."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from desktop_search.analysis.folding import fold_all
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import Floats, Indices
from desktop_search.ranking import tfidf
from desktop_search.search.searcher import Searcher
from desktop_search.similarity.word_vectors import WordSpace, dot
from desktop_search.store.texts import CHUNK_WORDS

MAX_WORDS = 32
MAX_DOCUMENTS = 100
MAX_WORDS_READ = 100_000
SHORTLIST = 200
_LOG_TF_OF_ONE = math.log10(2)


@dataclass(frozen=True, slots=True)
class RelatedWord:
    term: str
    score: float
    """The cosine, from 0 to 1."""


def related(searcher: Searcher, text: str, limit: int = 10) -> list[RelatedWord]:
    """The nearest first. For several words, it uses the mean of their vectors."""
    space = WordSpace(searcher)
    query_stems = list(dict.fromkeys(space.stems_of(fold_all(words_of(text)[:MAX_WORDS]))))
    query_stems = [stem for stem in query_stems if stem]
    centroid = space.centroid(
        [stem for stem in query_stems if space.is_content_word(stem)] or query_stems
    )
    candidates: list[tuple[float, float, RelatedWord]] = []
    for stem in _shortlist(space, centroid, query_stems, max(SHORTLIST, limit)):
        if len(candidates) >= 3 * limit and space.is_over_budget:
            break
        vector = space.vector(stem)
        if norm := dot(vector.weights, vector.weights) ** 0.5:
            cosine = min(dot(centroid[vector.docs], vector.weights) / norm, 1.0)
            candidates.append(
                (-round(cosine, 12), -norm, RelatedWord(space.spelling(stem), cosine))
            )
    candidates.sort(key=lambda entry: (*entry[:2], entry[2].term))
    return [word for *_, word in candidates[:limit]]


def _shortlist(space: WordSpace, centroid: Floats, query_stems: list[str], count: int) -> list[str]:
    """Estimates each word's cosine from a sample of the centroid's documents."""
    centroid_docs = np.flatnonzero(centroid * space.searcher.visible())
    if not len(centroid_docs):
        return []
    docs, chunks = _sample(centroid_docs, space.searcher.snapshot.column("length"))
    bags = space.bags(docs.tolist(), chunks)
    numbers: dict[str, int] = {}
    at = np.array([numbers.setdefault(stem, len(numbers)) for bag in bags for stem in bag.stems])
    stems, weights = list(numbers), tfidf.log_tf(np.concatenate([bag.tf for bag in bags]))
    shared = np.bincount(at, weights * np.repeat(centroid[docs], [len(b.stems) for b in bags]))
    seen, df = np.bincount(at), space.rough_df(stems)
    # Scale each word's count up to all the centroid's documents. Its first occurrence is not
    # scaled, since a word seen once in the sample may occur nowhere else.
    together = np.minimum(
        seen + (seen - 1) * (len(centroid_docs) / len(docs) - 1), np.maximum(df, seen)
    )
    # A word's idf cancels out of its cosine.
    squares = (
        np.bincount(at, weights**2) / seen * together + (df - together).clip(0) * _LOG_TF_OF_ONE**2
    )
    estimates = shared / seen * together / np.sqrt(squares)
    best = (stems[number] for number in np.argsort(-estimates, kind="stable").tolist())
    wanted = (stem for stem in best if stem not in query_stems and space.is_content_word(stem))
    return list(islice(wanted, count))


def _sample(docs: Indices, lengths: Indices) -> tuple[Indices, int]:
    """An even sample of the docs within the reading limits, and the chunks to read of each."""
    chunks = max(1, MAX_WORDS_READ // CHUNK_WORDS // len(docs))
    words = int(lengths[docs].clip(max=chunks * CHUNK_WORDS).sum())
    count = min(len(docs), MAX_DOCUMENTS, len(docs) * MAX_WORDS_READ // words)
    return docs[np.linspace(0, len(docs), count, endpoint=False, dtype=int)], chunks
