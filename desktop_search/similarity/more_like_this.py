"""More like this: the documents whose centroids are nearest to one document's.

A centroid is the mean of the passages' vectors where search by meaning has made those, and
otherwise of the words' vectors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from desktop_search.common.arrays import Floats, Indices
from desktop_search.common.documents import Address
from desktop_search.ranking import tfidf
from desktop_search.search.meaning.closeness import MeaningIndex
from desktop_search.search.request import Query
from desktop_search.search.results import DocumentInfo
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher
from desktop_search.search.top_docs import TopDocs
from desktop_search.similarity.word_vectors import Bag, WordSpace, dot

MAX_WORDS = 30
"""A centroid is made of at most this many of a document's words: those of highest tf-idf."""
SHORTLIST = 50
MAX_CHUNKS = 2
MAX_SHARED = 8
MEANING_SHORTLIST = 500
MIN_EMBEDDED = 0.9
"""The share of documents that must have a vector. With fewer, too many would be overlooked."""
_BATCH_SIZE = 10
NONE_ALIKE = "No file is like it: it has no text, or no word that links it to another."


@dataclass(frozen=True, slots=True)
class Neighbour:
    document: DocumentInfo
    score: float
    """The cosine, from 0 to 1."""
    shared_terms: tuple[str, ...]
    """Words that both have, the highest tf-idf first."""
    by_meaning: bool


def similar(searcher: Searcher, address: Address, limit: int = 10) -> list[Neighbour]:
    """The nearest first. A document without text has none."""
    space, doc = WordSpace(searcher), searcher.doc_at(address)
    (source,) = space.bags([doc], MAX_CHUNKS)
    idfs: dict[str, float] = {}
    (words,) = _top_stems(space, [source], idfs)
    lengths = searcher.snapshot.column("length")
    others = np.flatnonzero(searcher.visible() & (lengths > 0))
    others = others[others != doc]
    bags: dict[int, Bag] = {}
    meaning = searcher.meaning
    scores = (
        _by_meaning(searcher, meaning, doc, others, limit) if meaning and lengths[doc] else None
    )
    by_meaning = scores is not None
    if scores is None:
        if not (centroid := space.centroid(words)).any():
            return []
        # The shortlist: where the centroid's words weigh most, for the document's length.
        weights = centroid / (lengths + float(lengths[doc]))
        docs = TopDocs(searcher.snapshot, others, weights).first(max(SHORTLIST, limit)).tolist()
        scores, bags = _by_words(space, centroid, docs, max(limit, _BATCH_SIZE), idfs)
    nearest = TopDocs(searcher.snapshot, np.flatnonzero(scores), scores).first(limit).tolist()
    if by_meaning:
        bags = dict(zip(nearest, space.bags(nearest, MAX_CHUNKS), strict=True))
    describe = Search(searcher, Query("")).fetcher.summary
    shared = {other: _shared_terms(space, source, bags[other], idfs) for other in nearest}
    return [Neighbour(describe(n), float(scores[n]), shared[n], by_meaning) for n in nearest]


def _by_meaning(
    searcher: Searcher, meaning: MeaningIndex, doc: int, others: Indices, limit: int
) -> Floats | None:
    """Scores by doc, for those with the closest passages. None while vectors are lacking."""
    vectors = meaning.vectors
    embedded = others[vectors.passages[others] > 0]
    if not (vectors.passages[doc] and len(embedded)) or len(embedded) < MIN_EMBEDDED * len(others):
        return None
    (centroid,) = vectors.centroids(np.array([doc]))
    similarity = meaning.closeness_to(centroid, vectors.first_passages).similarity
    closest = TopDocs(searcher.snapshot, embedded, similarity)
    docs = closest.first(max(MEANING_SHORTLIST, limit))
    scores = np.zeros(searcher.snapshot.max_doc)
    scores[docs] = (vectors.centroids(docs) * centroid).sum(axis=1).clip(0, 1)
    return scores


def _by_words(
    space: WordSpace, centroid: Floats, docs: list[int], step: int, idfs: dict[str, float]
) -> tuple[Floats, dict[int, Bag]]:
    """Scores by doc, and the words of each that was scored before the budget ran out."""
    bags: dict[int, Bag] = {}
    scores = np.zeros(space.searcher.snapshot.max_doc)
    while (batch := docs[len(bags) : len(bags) + step]) and not (bags and space.is_over_budget):
        batch_bags = space.bags(batch, MAX_CHUNKS)
        bags.update(zip(batch, batch_bags, strict=True))
        for other, stems in zip(batch, _top_stems(space, batch_bags, idfs), strict=True):
            scores[other] = min(dot(centroid, space.centroid(stems)), 1.0)
    return scores, bags


def _rough_idfs(space: WordSpace, stems: Sequence[str]) -> dict[str, float]:
    """Estimated idf by stem. It is 0 for a word in one document, which no other can share."""
    df = space.rough_df(stems)
    idf = np.log10((space.searcher.snapshot.doc_count + 1) / df) * (df > 1)
    return dict(zip(stems, idf.tolist(), strict=True))


def _top_stems(space: WordSpace, bags: Sequence[Bag], idfs: dict[str, float]) -> list[list[str]]:
    """Each bag's stems of highest tf-idf. Adds the idf of new stems to `idfs`."""
    idfs |= _rough_idfs(space, sorted({stem for bag in bags for stem in bag.stems} - idfs.keys()))
    chosen = []
    for bag in bags:
        weights = tfidf.log_tf(bag.tf) * [idfs[stem] for stem in bag.stems]
        order = np.argsort(-weights, kind="stable")[:MAX_WORDS]
        chosen.append([bag.stems[at] for at in order.tolist()])
    return chosen


def _shared_terms(
    space: WordSpace, source: Bag, other: Bag, idfs: dict[str, float]
) -> tuple[str, ...]:
    """The words that best show what two documents share."""
    ours = dict(zip(source.stems, tfidf.log_tf(source.tf).tolist(), strict=True))
    both = [
        (-ours[stem] * idfs[stem] ** 2 * weight, space.spelling(stem))
        for stem, weight in zip(other.stems, tfidf.log_tf(other.tf).tolist(), strict=True)
        if stem in ours and space.is_content_word(stem)
    ]
    return tuple(word for _, word in sorted(both)[:MAX_SHARED])
