"""More like this: the documents whose centroids are nearest to one document's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from desktop_search.common.arrays import Floats
from desktop_search.common.documents import Address
from desktop_search.ranking import tfidf
from desktop_search.search.request import Query
from desktop_search.search.results import DocumentInfo
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher
from desktop_search.search.top_docs import TopDocs
from desktop_search.similarity.word_vectors import Bag, WordSpace, dot

MAX_WORDS = 30
"""A centroid is made of a document's weightiest words, if it has more than these."""
SHORTLIST = 50
MAX_CHUNKS = 2
MAX_SHARED = 8
_AT_ONCE = 10
NONE_ALIKE = "No file is like it: it has no text, or no word that links it to another."


@dataclass(frozen=True, slots=True)
class Neighbour:
    document: DocumentInfo
    score: float
    """The cosine, from 0 to 1."""
    shared_terms: tuple[str, ...]
    """Words that both have, the most telling first."""


def similar(searcher: Searcher, address: Address, limit: int = 10) -> list[Neighbour]:
    """The nearest first. A document without text has none."""
    space, doc = WordSpace(searcher), searcher.doc_at(address)
    (own,) = space.bags([doc], MAX_CHUNKS)
    rarities: dict[str, float] = {}
    (words,) = _weightiest(space, [own], rarities)
    if not (centroid := space.centroid(words)).any():
        return []
    docs = _shortlist(searcher, doc, centroid, max(SHORTLIST, limit))
    step = max(limit, _AT_ONCE)
    bags: dict[int, Bag] = {}
    scores = np.zeros(searcher.snapshot.max_doc)
    while (some := docs[len(bags) : len(bags) + step]) and not (bags and space.is_spent):
        found = space.bags(some, MAX_CHUNKS)
        bags.update(zip(some, found, strict=True))
        for other, theirs in zip(some, _weightiest(space, found, rarities), strict=True):
            scores[other] = min(dot(centroid, space.centroid(theirs)), 1.0)
    nearest = TopDocs(searcher.snapshot, np.flatnonzero(scores), scores).first(limit).tolist()
    fetcher, telling = Search(searcher, Query("")).fetcher, _Telling(space, own, rarities)
    return [
        Neighbour(fetcher.summary(other), float(scores[other]), telling.shared(bags[other]))
        for other in nearest
    ]


def _rarities(space: WordSpace, stems: Sequence[str]) -> dict[str, float]:
    """Rough. A word that only one document has cannot link it to another, so it counts as 0."""
    df = space.rough_df(stems)
    idf = np.log10((space.searcher.snapshot.doc_count + 1) / df) * (df > 1)
    return dict(zip(stems, idf.tolist(), strict=True))


def _weightiest(
    space: WordSpace, bags: Sequence[Bag], rarities: dict[str, float]
) -> list[list[str]]:
    """Adds the new words to `rarities`."""
    rarities |= _rarities(
        space, sorted({stem for bag in bags for stem in bag.stems} - rarities.keys())
    )
    chosen = []
    for bag in bags:
        weights = tfidf.log_tf(bag.tf) * [rarities[stem] for stem in bag.stems]
        order = np.argsort(-weights, kind="stable")[:MAX_WORDS]
        chosen.append([bag.stems[at] for at in order.tolist()])
    return chosen


def _shortlist(searcher: Searcher, doc: int, centroid: Floats, count: int) -> list[int]:
    """The other documents in which the centroid's words weigh most, for their length."""
    lengths = searcher.snapshot.column("length")
    others = np.flatnonzero(searcher.visible() & (lengths > 0))
    scores = centroid / (lengths + float(lengths[doc]))
    docs: list[int] = (
        TopDocs(searcher.snapshot, others[others != doc], scores).first(count).tolist()
    )
    return docs


class _Telling:
    """Picks the words that best show what another document shares with this one."""

    def __init__(self, space: WordSpace, own: Bag, rarities: dict[str, float]) -> None:
        self._space = space
        self._weights = {
            stem: weight * rarities[stem] ** 2
            for stem, weight in zip(own.stems, tfidf.log_tf(own.tf).tolist(), strict=True)
            if space.says_something(stem)
        }

    def shared(self, other: Bag) -> tuple[str, ...]:
        both = [
            (-self._weights[stem] * weight, self._space.spelling(stem))
            for stem, weight in zip(other.stems, tfidf.log_tf(other.tf).tolist(), strict=True)
            if stem in self._weights
        ]
        return tuple(word for _, word in sorted(both)[:MAX_SHARED])
