"""Counts, from positions, how often a query's words stand together in a text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import NOTHING, Indices, Mask, mask_of, run_lengths
from desktop_search.ranking.closeness import Pair
from desktop_search.ranking.word import Place, Postings
from desktop_search.search.matching.spans import Spans, proximity_counts

NEARBY_WORDS = 7
MAX_PAIRS = 64
PASSAGE_WINDOW = 12
MIN_PASSAGE_TERMS = 3


@dataclass(frozen=True, slots=True, eq=False)
class TextWord:
    """A query term in the content."""

    label: str
    own: Postings
    """Without quotes and signatures. No count exceeds what these allow."""
    spans: Callable[[Mask], Spans]
    discount: float


def pair(first: TextWord, second: TextWord, text: Place) -> Pair | None:
    """None if no text has both."""
    few, many = sorted((first.own, second.own), key=lambda each: len(each.docs))
    if not len(few.docs):
        return None
    tf = np.zeros(max(few.docs[-1], many.docs[-1]) + 1, many.tf.dtype)
    tf[many.docs] = many.tf
    fewer = np.minimum(few.tf, tf[few.docs])
    if not len(both := (fewer > 0).nonzero()[0]):
        return None
    title, discount = f"{first.label} {second.label}", first.discount * second.discount
    return Pair(title, few.docs[both], fewer[both].astype(np.int64), discount, text)


class Counter:
    """Counts for all pairs and the passage at once, so that each position is decoded once."""

    def __init__(
        self,
        words: Sequence[TextWord],
        neighbours: Sequence[tuple[TextWord, TextWord, int]],
        max_doc: int,
    ) -> None:
        """Each of `neighbours` has the number of ignored words that part the two in the query."""
        self._passage = words if MIN_PASSAGE_TERMS <= len(words) <= PASSAGE_WINDOW else ()
        self._neighbours, self._max_doc = neighbours, max_doc

    def passage_bound(self) -> tuple[Indices, NDArray[Any]]:
        """The docs with enough of the words for a passage, and how many each has."""
        present = np.zeros(self._max_doc if self._passage else 0, np.int8)
        for word in self._passage:
            present += mask_of(word.own.docs, self._max_doc)
        docs = (present >= MIN_PASSAGE_TERMS).nonzero()[0]
        return docs, present[docs]

    def count(self, docs: Indices) -> Indices:
        """For each of the rising docs: each pair in order and nearby, then its best passage."""
        wanted = mask_of(docs, self._max_doc)
        words = {*self._passage, *(word for each in self._neighbours for word in each[:2])}
        spans = {word: word.spans(wanted) for word in words}
        columns: list[tuple[Indices, Indices]] = []
        for first, second, gap in self._neighbours:
            if len(spans[first].starts) and len(spans[second].starts):
                columns += proximity_counts(spans[first], spans[second], gap, NEARBY_WORDS)
            else:
                columns += [(NOTHING, NOTHING)] * 2
        if self._passage:
            columns.append(_best_passages([spans[word].starts for word in self._passage]))
        counts = np.zeros((len(docs), 2 * len(self._neighbours) + 1), np.int64)
        for column, (counted, values) in enumerate(columns):
            counts[docs.searchsorted(counted), column] = values
        return counts


def _best_passages(places: Sequence[Indices]) -> tuple[Indices, Indices]:
    """Docs, and the most terms that any window of each has. `places` are by term."""
    starts = np.sort(np.concatenate(places), kind="stable")
    # A window is worth a look only if it holds enough occurrences, of whichever terms.
    reach = MIN_PASSAGE_TERMS - 1
    if not len(starts := starts[:-reach][starts[reach:] - starts[:-reach] < PASSAGE_WINDOW]):
        return NOTHING, NOTHING
    terms = np.zeros(len(starts), np.int64)
    for each in places:
        terms += each.searchsorted(starts + PASSAGE_WINDOW) > each.searchsorted(starts)
    docs, sizes = run_lengths(starts >> 32)
    best = np.maximum.reduceat(terms, np.cumsum(sizes) - sizes)
    return docs[best >= MIN_PASSAGE_TERMS], best[best >= MIN_PASSAGE_TERMS]
