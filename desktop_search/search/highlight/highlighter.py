"""Where a query's terms occur in documents, and the exact characters that they matched."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.aliases import EMOJI, emoji_alias
from desktop_search.analysis.folding import MAX_WORD, fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import spellings_in
from desktop_search.analysis.subwords import subword_spans
from desktop_search.analysis.words import find_words, words_of
from desktop_search.common.arrays import NOTHING, Indices, mask_of
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.spans import merged
from desktop_search.search.matching.terms import Term
from desktop_search.search.results import Highlight

_MAX_GAP = 200  # characters before a text's first word that are searched for an emoji


class SplitText(NamedTuple):
    """A text, and the offsets of its words."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def split_texts(texts: Sequence[str]) -> list[SplitText]:
    """One pass over all of them costs little more than a pass over one."""
    if not texts:
        return []
    words = find_words("\n".join(texts))
    offsets = np.array(list(accumulate([len(text) + 1 for text in texts], initial=0)))
    edges = words.starts.searchsorted(offsets)
    shift = offsets[:-1].repeat(edges[1:] - edges[:-1])
    starts, ends = (words.starts - shift).data, (words.ends - shift).data
    return [
        SplitText(text, starts[first:stop], ends[first:stop])
        for text, (first, stop) in zip(texts, pairwise(edges.tolist()), strict=True)
    ]


class MatchPositions:
    def __init__(self, starts: Indices, widths: Indices, terms: Indices) -> None:
        """`starts` are doc << 32 | position, ascending."""
        self.starts, self.widths, self.terms = starts, widths, terms
        self._views = starts.data, widths.data, terms.data  # quicker for a few items

    def between(self, doc: int, first: int, stop: int) -> list[tuple[int, int, int]]:
        """The position, width and term of each match that starts among these words of a doc."""
        base, (starts, widths, terms) = doc << 32, self._views
        low = bisect_left(starts, base + first)
        indices = range(low, bisect_left(starts, base + stop, low))
        return [(starts[at] - base, widths[at], terms[at]) for at in indices]


_NO_MATCHES = MatchPositions(NOTHING, NOTHING, NOTHING)


class Highlighter:
    def __init__(self, terms: Sequence[Term], finder: Finder) -> None:
        self._terms, self._finder = terms, finder

    def positions(self, docs: Indices, field: Field) -> MatchPositions:
        finder, wanted = self._finder, mask_of(docs, self._finder.snapshot.max_doc)
        columns = []
        for index, term in enumerate(self._terms):
            found = [finder.find(each, field) for each in term.patterns if field in term.fields]
            if found := [o for o in found if len(o.docs) and wanted.take(o.docs).any()]:
                many = [(each.highlights or each.spans)(wanted) for each in found]
                spans = merged(many) if many[1:] or found[0].highlights else many[0]
                starts = spans.starts
                columns.append((starts, spans.ends - starts, np.full(len(starts), index)))
        if len(columns) < 2:
            return MatchPositions(*columns[0]) if columns else _NO_MATCHES
        starts, widths, terms = map(np.concatenate, zip(*columns, strict=True))
        order = starts.argsort(kind="stable")
        return MatchPositions(starts[order], widths[order], terms[order])

    def in_names(
        self, docs: Indices, names: list[str], field: Field
    ) -> dict[int, tuple[Highlight, ...]]:
        """By doc, for those with a match in this field, whose text `names` has."""
        matches = self.positions(docs, field)
        matched = set((matches.starts >> 32).tolist())
        by_doc = {d: name for d, name in zip(docs.tolist(), names, strict=True) if d in matched}
        return {
            doc: disjoint(self.highlights(name, matches.between(doc, 0, len(name.starts))))
            for doc, name in zip(by_doc, split_texts([*by_doc.values()]), strict=True)
        }

    def highlights(
        self, split: SplitText, matches: list[tuple[int, int, int]], base: int = 0
    ) -> list[Highlight]:
        """Each covers its words, less any subword of the first or last that did not match.

        `base` is the position of the text's first word.
        """
        (text, starts, ends), highlights = split, []
        for position, width, term in matches:
            first = position - base
            start, end = self._matched(text, starts[first], ends[first], term)
            if width > 1:
                last = min(first + width, len(ends)) - 1
                end = self._matched(text, starts[last], ends[last], term)[1]
            highlights.append(Highlight(start, end, term))
        return highlights

    @cached_property
    def _spellings(self) -> list[frozenset[str]]:
        return [frozenset().union(*map(spellings_in, term.patterns)) for term in self._terms]

    def _matched(self, text: str, start: int, end: int, term: int) -> tuple[int, int]:
        word, spellings = text[start:end], self._spellings[term]
        if len(word) <= MAX_WORD and fold(word) in spellings:
            return start, end
        if emoji := _emoji(text, start, end, self._terms[term].label):
            return emoji
        candidates = _subwords(word) if len(word) <= MAX_WORD else ()
        if not (subwords := [span for span, each in candidates if each in spellings]):
            return start, end
        first, last = min(subwords, key=lambda span: (span[0], -span[1]))
        for a, b in subwords:
            last = max(last, b) if a <= last else last
        return start + first, start + last


@lru_cache(1024)
def _subwords(word: str) -> list[tuple[tuple[int, int], str]]:
    return [((start, end), fold(word[start:end])) for start, end in subword_spans(word)]


def _emoji(text: str, start: int, end: int, label: str) -> tuple[int, int] | None:
    """An emoji has the position of the word before it, or of the first word of the text."""
    if label.isalpha() or not EMOJI.fullmatch(label):
        return None
    is_first = not words_of(text[:start][-_MAX_GAP:])
    for match in EMOJI.finditer(text, max(start - _MAX_GAP, 0) if is_first else end):
        if emoji_alias(match[0]) == emoji_alias(label):
            return match.span()
    return None


def disjoint(highlights: Sequence[Highlight]) -> tuple[Highlight, ...]:
    """In order, and cut so that none overlaps another."""
    result, reached = [], 0
    for each in sorted(highlights, key=lambda each: (each.start, -each.end)):
        if each.end > reached:
            result.append(each if each.start >= reached else each._replace(start=reached))
            reached = each.end
    return tuple(result)
