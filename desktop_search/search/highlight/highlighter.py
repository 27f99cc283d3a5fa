"""Where a query's terms occur in documents, and the exact characters that they matched."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from desktop_search.analysis.aliases import EMOJI, emoji_alias
from desktop_search.analysis.folding import MAX_WORD, fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import spellings_in
from desktop_search.analysis.subwords import subword_spans
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import NOTHING, Indices, mask_of
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.spans import merged
from desktop_search.search.matching.terms import Term
from desktop_search.search.results import Highlight

SNIPPET_WORDS = 22
"""A snippet's matches lie within this many words."""
_MAX_GAP = 200  # characters before a text's first word that are searched for an emoji


@dataclass(frozen=True, slots=True)
class MatchPositions:
    starts: Indices
    """doc << 32 | position, ascending."""
    widths: Indices
    terms: Indices

    def between(self, doc: int, first: int, stop: int) -> list[tuple[int, int, int]]:
        """The position, width and term of each match that starts among these words of a doc."""
        base, starts = doc << 32, self.starts.data  # a memoryview is quicker for a few items
        widths, terms = self.widths.data, self.terms.data
        indices = range(bisect_left(starts, base + first), bisect_left(starts, base + stop))
        return [(starts[at] - base, widths[at], terms[at]) for at in indices]


class Highlighter:
    def __init__(self, terms: Sequence[Term], finder: Finder) -> None:
        self._terms, self._finder = terms, finder

    def positions(self, docs: Indices, field: Field) -> MatchPositions:
        finder, wanted = self._finder, mask_of(docs, self._finder.snapshot.max_doc)
        columns = [(NOTHING, NOTHING, NOTHING)]
        for index, term in enumerate(self._terms):
            if field in term.fields:
                occurrences = [finder.find(pattern, field) for pattern in term.patterns]
                if not (occurrences := [each for each in occurrences if wanted[each.docs].any()]):
                    continue
                spans = merged([(each.highlights or each.spans)(wanted) for each in occurrences])
                starts = spans.starts
                columns.append((starts, spans.ends - starts, np.full(len(starts), index)))
        starts, widths, terms = (np.concatenate(column) for column in zip(*columns, strict=True))
        order = np.argsort(starts, kind="stable")
        return MatchPositions(starts[order], widths[order], terms[order])

    def best_passages(self, matches: MatchPositions) -> dict[int, int]:
        """By doc: the match that starts the passage with the most and the rarest terms."""
        starts = matches.starts
        if not len(starts):
            return {}
        here = np.arange(len(starts))
        stops = starts.searchsorted(starts + SNIPPET_WORDS)
        score = np.minimum(stops - here, 4) / 1000
        for index in np.flatnonzero(np.bincount(matches.terms)).tolist():
            seen = np.append(0, np.cumsum(matches.terms == index))
            score += self._term_weights[index] * (seen[stops] > seen[:-1])
        # Adjacent terms read better than the same terms apart.
        touching = (starts[1:] == (starts + matches.widths)[:-1]) & (np.diff(matches.terms) != 0)
        seen = np.append(0, np.cumsum(touching))
        score += np.minimum(seen[stops - 1] - seen, 4) / 100
        docs = starts >> 32
        firsts = np.flatnonzero(np.diff(docs, prepend=-1))
        best = np.repeat(np.maximum.reduceat(score, firsts), np.diff(firsts, append=len(docs)))
        winners = np.flatnonzero(score == best)[::-1]
        return dict(zip(docs[winners].tolist(), winners.tolist(), strict=True))

    @cached_property
    def _term_weights(self) -> list[float]:
        find, documents = self._finder.find, self._finder.snapshot.doc_count
        df = [sum(len(find(p, Field.CONTENT).docs) for p in term.patterns) for term in self._terms]
        return [1 + float(np.log1p(documents / max(each, 1))) for each in df]

    @cached_property
    def _spellings(self) -> list[frozenset[str]]:
        return [frozenset().union(*map(spellings_in, term.patterns)) for term in self._terms]

    def highlight(self, text: str, words: list[tuple[int, int]], term: int) -> Highlight:
        """Covers these words, less any subword of the first or last that did not match."""
        if emoji := self._emoji(text, *words[0], term):
            return Highlight(*emoji, term)
        first = self._matched(text, *words[0], term)
        last = self._matched(text, *words[-1], term) if len(words) > 1 else first
        return Highlight(first[0], last[1], term)

    def _emoji(self, text: str, start: int, end: int, term: int) -> tuple[int, int] | None:
        """An emoji has the position of the word before it, or of the first word of the text."""
        if (label := self._terms[term].label).isalpha() or not EMOJI.fullmatch(label):
            return None
        is_first = not words_of(text[:start][-_MAX_GAP:])
        for match in EMOJI.finditer(text, max(start - _MAX_GAP, 0) if is_first else end):
            if emoji_alias(match[0]) == emoji_alias(label):
                return match.span()
        return None

    def _matched(self, text: str, start: int, end: int, term: int) -> tuple[int, int]:
        word, spellings = text[start:end], self._spellings[term]
        if len(word) > MAX_WORD or fold(word) in spellings:
            return start, end
        subwords = [(a, b) for a, b in subword_spans(word) if fold(word[a:b]) in spellings]
        if not subwords:
            return start, end
        first, last = min(subwords, key=lambda span: (span[0], -span[1]))
        for a, b in subwords:
            last = max(last, b) if a <= last else last
        return start + first, start + last
