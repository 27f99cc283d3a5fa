"""Features that need positions: pairs of neighbouring query words, and the best passage.

Each lists the docs that have its words, with an upper bound for tf. Positions are read later, and
only for the docs whose exact score is wanted.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from desktop_search.common.arrays import NOTHING, Floats, Indices, mask_of, run_lengths
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Feature, Label, Variant
from desktop_search.search.matching.spans import Occurrences, Spans, proximity_counts
from desktop_search.store.snapshot import Snapshot

IN_ORDER_WEIGHT = 0.118
NEARBY_WEIGHT = 0.059
NEARBY_WORDS = 7
MAX_PAIRS = 64

PASSAGE_WEIGHT = 0.5
PASSAGE_WORDS = 12
MIN_PASSAGE_TERMS = 3


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """A query term in the content."""

    label: str
    occurrences: Occurrences
    discount: float


Pair = tuple[Word, Word, int]
"""Two terms that follow one another in the query, and how many ignored words part them."""


def proximity_features(
    snapshot: Snapshot, words: Sequence[Word], pairs: Sequence[Pair]
) -> Iterator[Feature]:
    counter = _Counter(snapshot.max_doc)
    lengths, average = snapshot.column("length"), snapshot.average("length")
    for pair in pairs[:MAX_PAIRS]:
        first, second, _ = pair
        tf = np.zeros(snapshot.max_doc, np.int32)
        tf[second.occurrences.docs] = second.occurrences.tf
        fewer = np.minimum(first.occurrences.tf, tf[first.occurrences.docs]).astype(np.float64)
        both = np.flatnonzero(fewer)
        if not len(docs := first.occurrences.docs[both]):
            continue
        doc_lengths = lengths[docs].astype(np.float64)
        for variant, weight, bound in (
            (Variant.IN_ORDER, IN_ORDER_WEIGHT, fewer[both]),
            (Variant.NEARBY, NEARBY_WEIGHT, 2 * fewer[both]),
        ):
            label = Label(PartKind.PROXIMITY, f"{first.label} {second.label}", variant=variant)
            weight *= first.discount * second.discount
            tally, count = counter.tally(docs, bound)
            counter.pairs.setdefault(pair, []).append(tally)
            yield Feature(label, docs, bound, doc_lengths, average, len(docs), weight, count=count)
    if MIN_PASSAGE_TERMS <= len(words) <= PASSAGE_WORDS:
        present = np.zeros(snapshot.max_doc, np.int8)
        for word in words:
            present[word.occurrences.docs] += 1
        if len(docs := np.flatnonzero(present >= MIN_PASSAGE_TERMS)):
            text = " ".join(word.label for word in words)
            bound, sizes = present[docs].astype(np.float64), np.full(len(docs), float(len(words)))
            tally, count = counter.tally(docs, bound)
            counter.passage = words, tally
            label = Label(PartKind.PROXIMITY, text, variant=Variant.PASSAGE)
            feature = Feature(label, docs, bound, sizes, 1.0, len(docs), PASSAGE_WEIGHT)
            dfs = tuple(len(word.occurrences.docs) for word in words)
            yield replace(feature, term_dfs=dfs, count=count)


class _Tally:
    """One feature's true tf, filled in as documents are counted."""

    def __init__(self, docs: Indices, bound: Floats) -> None:
        self._docs, self._bound = docs, bound
        self.tf = np.zeros(len(docs))

    def record(self, docs: Indices, counts: Indices) -> None:
        at = self._docs.searchsorted(docs)
        # A completion's tf is that of its most used word, so its pairs can exceed the bound.
        self.tf[at] = np.minimum(counts, self._bound[at])


class _Counter:
    """Counts for all of a query's features at once, so that each position is decoded once."""

    def __init__(self, max_doc: int) -> None:
        self._uncounted = np.zeros(max_doc, np.bool_)
        self.pairs: dict[Pair, list[_Tally]] = {}
        """For each pair, the tallies in order and nearby."""
        self.passage: tuple[Sequence[Word], _Tally] | None = None

    def tally(self, docs: Indices, bound: Floats) -> tuple[_Tally, Callable[[Indices], Floats]]:
        """A new tally, and the function that brings it up to date for some docs."""
        self._uncounted[docs] = True
        tally = _Tally(docs, bound)
        return tally, partial(self._count, tally)

    def _count(self, tally: _Tally, docs: Indices) -> Floats:
        if len(new := docs[self._uncounted[docs]]):
            wanted = mask_of(new, len(self._uncounted))
            spans: Callable[[Word], Spans] = cache(lambda word: word.occurrences.spans(wanted))
            for (first, second, gap), tallies in self.pairs.items():
                if len(spans(first).starts) and len(spans(second).starts):
                    counts = proximity_counts(spans(first), spans(second), gap, NEARBY_WORDS)
                    for each, docs_and_counts in zip(tallies, counts, strict=True):
                        each.record(*docs_and_counts)
            if self.passage:
                words, each = self.passage
                each.record(*_best_passages([spans(word).starts for word in words]))
            self._uncounted[new] = False
        return tally.tf


def _best_passages(places: Sequence[Indices]) -> tuple[Indices, Indices]:
    """Docs, and the most terms that any window of each has. `places` are by term."""
    starts = np.sort(np.concatenate(places), kind="stable")
    # A window is worth a look only if it holds enough occurrences, of whichever terms.
    reach = MIN_PASSAGE_TERMS - 1
    if not len(starts := starts[:-reach][starts[reach:] - starts[:-reach] < PASSAGE_WORDS]):
        return NOTHING, NOTHING
    terms = np.zeros(len(starts), np.int64)
    for each in places:
        terms += each.searchsorted(starts + PASSAGE_WORDS) > each.searchsorted(starts)
    docs, sizes = run_lengths(starts >> 32)
    best = np.maximum.reduceat(terms, np.cumsum(sizes) - sizes)
    return docs[best >= MIN_PASSAGE_TERMS], best[best >= MIN_PASSAGE_TERMS]
