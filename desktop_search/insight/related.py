"""Related words: those whose vectors are nearest, because the same documents use them."""

from dataclasses import dataclass

import numpy as np

from desktop_search.analysis.folding import fold_all
from desktop_search.insight.documents import visible
from desktop_search.insight.vectors import WordSpace
from desktop_search.ranking import tfidf
from desktop_search.ranking.scoring import Floats
from desktop_search.search.patterns import words_of
from desktop_search.search.view import View
from desktop_search.store.texts import CHUNK_WORDS

MOST_WORDS = 32
MOST_DOCUMENTS = 200
MOST_WORDS_READ = 200_000
SHORTLIST = 200


@dataclass(frozen=True, slots=True)
class RelatedWord:
    term: str
    score: float
    """The cosine, from 0 to 1."""


def related(view: View, text: str, limit: int = 10) -> list[RelatedWord]:
    """The nearest first. Several words stand for the mean of their vectors."""
    space = WordSpace(view)
    given = list(dict.fromkeys(space.stems_of(fold_all(words_of(text)[:MOST_WORDS]))))
    given = [stem for stem in given if stem]
    centroid = space.centroid([stem for stem in given if space.says_something(stem)] or given)
    found = []
    for stem in _shortlist(space, centroid, given, max(SHORTLIST, limit)):
        vector = space.vector(stem)
        if norm := float(np.linalg.norm(vector.weights)):
            cosine = min(float(centroid[vector.rows] @ vector.weights) / norm, 1.0)
            found.append((-round(cosine, 12), -norm, RelatedWord(space.spelling(stem), cosine)))
    found.sort(key=lambda entry: (*entry[:2], entry[2].term))
    return [word for *_, word in found[:limit]]


def _shortlist(space: WordSpace, centroid: Floats, given: list[str], count: int) -> list[str]:
    """Estimates each cosine from the documents that weigh most in the centroid."""
    rows = np.flatnonzero(centroid * visible(space.view))
    rows = rows[np.argsort(-centroid[rows], kind="stable")[:MOST_DOCUMENTS]]
    chunks = max(1, MOST_WORDS_READ // CHUNK_WORDS // max(len(rows), 1))
    read = np.cumsum(space.view.snapshot.column("length")[rows].clip(max=chunks * CHUNK_WORDS))
    rows = rows[read <= MOST_WORDS_READ]
    if not (bags := [space.bag(row, chunks) for row in rows.tolist()]):
        return []
    numbers: dict[str, int] = {}
    at = [numbers.setdefault(stem, len(numbers)) for bag in bags for stem in bag.stems]
    stems, weights = list(numbers), tfidf.log_tf(np.concatenate([bag.tf for bag in bags]))
    shared = np.bincount(at, weights * np.repeat(centroid[rows], [len(b.stems) for b in bags]))
    seen = np.bincount(at)
    # A word's idf cancels out of its cosine. Where it was not read, it is taken to be used once.
    unseen = (space.rough_df(stems) - seen).clip(0)
    estimates = shared / np.sqrt(np.bincount(at, weights**2) + unseen * np.log10(2) ** 2)
    best = (stems[number] for number in np.argsort(-estimates, kind="stable").tolist())
    return [stem for stem in best if stem not in given and space.says_something(stem)][:count]
