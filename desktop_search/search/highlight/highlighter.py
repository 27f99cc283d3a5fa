"""Where a query's terms stand in documents, and the exact characters that they matched."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from desktop_search.analysis.folding import MAX_WORD, fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.subwords import subword_spans
from desktop_search.common.arrays import NOTHING, Indices, mask_of
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.patterns import Pattern, spellings_in
from desktop_search.search.matching.spans import merged
from desktop_search.search.matching.terms import Term
from desktop_search.search.results import Highlight

PASSAGE_WORDS = 22
"""A snippet's matches lie within this many words."""


@dataclass(frozen=True, slots=True)
class MatchPositions:
    starts: Indices
    """doc << 32 | position, rising."""
    widths: Indices
    terms: Indices

    def between(self, doc: int, first: int, stop: int) -> list[tuple[int, int, int]]:
        """The position, width and term of each mark that starts among these words of a doc."""
        base, starts = doc << 32, self.starts.data  # a memoryview is quicker for a few items
        widths, terms = self.widths.data, self.terms.data
        own = range(bisect_left(starts, base + first), bisect_left(starts, base + stop))
        return [(starts[at] - base, widths[at], terms[at]) for at in own]


class Highlighter:
    def __init__(self, terms: list[Term], finder: Finder) -> None:
        self._terms, self._finder = terms, finder
        self._patterns: list[list[Pattern]] = [
            [term.pattern, *(expansion.pattern for expansion in term.expansions)] for term in terms
        ]

    def marks(self, docs: Indices, field: Field) -> MatchPositions:
        finder, wanted = self._finder, mask_of(docs, self._finder.snapshot.max_doc)
        columns = [(NOTHING, NOTHING, NOTHING)]
        for index, term in enumerate(self._terms):
            if field in term.fields:
                found = [finder.find(pattern, field) for pattern in self._patterns[index]]
                spans = merged([(own.marks or own.spans)(wanted) for own in found])
                starts = spans.starts
                columns.append((starts, spans.ends - starts, np.full(len(starts), index)))
        starts, widths, terms = (np.concatenate(column) for column in zip(*columns, strict=True))
        order = np.argsort(starts, kind="stable")
        return MatchPositions(starts[order], widths[order], terms[order])

    def best_passages(self, marks: MatchPositions) -> dict[int, int]:
        """By doc: the mark that starts the stretch with the most and the rarest terms."""
        starts = marks.starts
        if not len(starts):
            return {}
        here = np.arange(len(starts))
        stops = starts.searchsorted(starts + PASSAGE_WORDS)
        worth = np.minimum(stops - here, 4) / 1000
        for index in np.flatnonzero(np.bincount(marks.terms)).tolist():
            seen = np.append(0, np.cumsum(marks.terms == index))
            worth += self._worth[index] * (seen[stops] > seen[:-1])
        # Terms that stand side by side read better than the same terms apart.
        touching = (starts[1:] == (starts + marks.widths)[:-1]) & (np.diff(marks.terms) != 0)
        seen = np.append(0, np.cumsum(touching))
        worth += np.minimum(seen[stops - 1] - seen, 4) / 100
        docs = starts >> 32
        firsts = np.flatnonzero(np.diff(docs, prepend=-1))
        best = np.repeat(np.maximum.reduceat(worth, firsts), np.diff(firsts, append=len(docs)))
        winners = np.flatnonzero(worth == best)[::-1]
        return dict(zip(docs[winners].tolist(), winners.tolist(), strict=True))

    @cached_property
    def _worth(self) -> list[float]:
        finder, documents = self._finder, self._finder.snapshot.doc_count
        df = [sum(len(finder.find(p, Field.CONTENT).docs) for p in own) for own in self._patterns]
        return [1 + float(np.log1p(documents / max(each, 1))) for each in df]

    @cached_property
    def _spellings(self) -> list[frozenset[str]]:
        return [frozenset().union(*map(spellings_in, own)) for own in self._patterns]

    def highlight(self, text: str, words: list[tuple[int, int]], term: int) -> Highlight:
        """Covers these words, less any part of the first or last that did not match."""
        first, last = self._matched(text, *words[0], term), self._matched(text, *words[-1], term)
        return Highlight(first[0], last[1], term)

    def _matched(self, text: str, start: int, end: int, term: int) -> tuple[int, int]:
        word, spellings = text[start:end], self._spellings[term]
        if len(word) > MAX_WORD or fold(word) in spellings:
            return start, end
        parts = [(a, b) for a, b in subword_spans(word) if fold(word[a:b]) in spellings]
        if not parts:
            return start, end
        first, last = min(parts, key=lambda part: (part[0], -part[1]))
        for a, b in parts:
            last = max(last, b) if a <= last else last
        return start + first, start + last
