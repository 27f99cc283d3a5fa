"""Which spellings the index has: by stem, by prefix, by wildcard and by edit distance.

A spelling that only deleted documents had is listed until they are erased.
"""

import fnmatch
import re
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import compress, takewhile
from operator import eq
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from desktop_search.analysis.languages import WITHOUT_STEMMER, document_counts
from desktop_search.analysis.lexicon import Lexicon, maybe_in_piece, piece_number
from desktop_search.analysis.stems import Stems, group_name
from desktop_search.common.arrays import Indices
from desktop_search.store.records import Family
from desktop_search.store.segment_reader import SegmentReader
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.stem_rows import StemList

T = TypeVar("T")
_MAX_SCANS_KEPT = 64
_MAX_FORMS_KEPT = 64
_MAX_CONTAINING = 2000
_MAX_FORMS_TRIED = 1000
_SHORTEST_STEM = 3
_LEAST_SHARE = 1 / 10_000
"""Of the documents. Fewer than that may be detected wrongly."""

LexiconCache = WeakValueDictionary[int, Lexicon]
"""The lexicons that any thread is using, by segment id."""


class StemGroup(frozenset[str]):
    """The spellings that share a stem with a word."""

    lists: dict[SegmentReader, StemList]
    """Of the segments that store the postings of just these spellings as one list."""


class Vocabulary:
    def __init__(
        self, snapshot: Snapshot, stems: Stems, cache: LexiconCache, earlier: "Vocabulary | None"
    ) -> None:
        """Lexicons outlive a snapshot, so those that `earlier` loaded are reused."""
        self._snapshot = snapshot
        self.stems = stems
        self._cache = cache
        self._scans: LRUCache[Hashable, Any] = LRUCache(_MAX_SCANS_KEPT)
        self._forms: dict[str, frozenset[str]] = {}
        self._segments = [segment for family in snapshot.segments.values() for segment in family]
        loaded = earlier._loaded if earlier and earlier.stems is stems else {}
        self._loaded: dict[SegmentReader, Lexicon] = {
            segment: loaded[segment] for segment in self._segments if segment in loaded
        }

    @property
    def lexicons(self) -> list[Lexicon]:
        return list(map(self._lexicon, self._segments))

    def _lexicon(self, segment: SegmentReader) -> Lexicon:
        if segment not in self._loaded:
            self._loaded[segment] = self._load(segment)
        return self._loaded[segment]

    def _load(self, segment: SegmentReader) -> Lexicon:
        stored, lexicon = self._snapshot.lexicon(segment), self._cache.get(segment.id)
        if lexicon is None or lexicon.to_bytes() != stored:  # A rebuilt index reuses the ids.
            lexicon = self._cache[segment.id] = Lexicon.from_bytes(stored)
        # After a change of languages, the indexer takes a while to store the new stems.
        is_current = lexicon.languages == self.stems.languages
        return lexicon if is_current else lexicon.restemmed(self.stems)

    def forms(self, word: str) -> frozenset[str]:
        """The word, and the spellings that share a stem with it."""
        if (known := self._forms.get(word)) is not None:
            return known
        forms, stems = {word}, self.stems.of(word)
        # A stem that ends in another script than its word is itself in no stem list.
        is_listed = stems and (word.isascii() or all(self.stems.of(stem) for _, stem in stems))
        lists = self._snapshot.stem_lists(group_name(stems)) if is_listed else {}
        forms.update(*(each.listed for each in lists.values()))
        others = [segment for segment in self._segments if segment not in lists]
        for language, stem in stems:
            maybe = list({stem}.union(*(self._maybe_from(each, stem) for each in others)))
            forms.update(compress(maybe, map(stem.__eq__, self.stems.stem(language, maybe))))
        if len(self._forms) == _MAX_FORMS_KEPT:
            del self._forms[next(iter(self._forms))]
        group = self._forms[word] = StemGroup(forms)
        group.lists = {s: each for s, each in lists.items() if forms.issuperset(each.unlisted)}
        return group

    def _maybe_from(self, segment: SegmentReader, stem: str) -> list[str]:
        """It loads the segment's lexicon only if that is not stored in pieces."""
        if segment not in self._loaded:
            number = piece_number(stem, segment.piece_count)
            if (piece := segment.stem_piece(self.stems.languages, number)) is not None:
                return maybe_in_piece(piece, stem)
        return self._lexicon(segment).maybe_from_stem(stem)

    @cached_property
    def other_languages(self) -> dict[str, int]:
        """How many documents are in each language that `stems` lacks. Strays are left out."""
        counts = document_counts(self._snapshot.column("language")[self._snapshot.live_docs])
        least = sum(counts.values()) * _LEAST_SHARE if self.stems.languages else np.inf
        skipped = WITHOUT_STEMMER, *self.stems.languages
        return {each: n for each, n in counts.items() if n >= least and each not in skipped}

    def forms_in(self, language: str, word: str) -> frozenset[str]:
        """As `forms`, for a language without a table of stems. Its forms begin alike."""
        (stem,) = self.stems.stem(language, [word])
        shared = len(list(takewhile(bool, map(eq, word, stem))))
        if shared < _SHORTEST_STEM:
            return frozenset()
        start = word[: max(shared - 1, _SHORTEST_STEM)]  # Chevaux has the stem cheval.
        maybe = self._scanned(("prefix", start), lambda: self.prefix(start, _MAX_FORMS_TRIED))
        return frozenset(compress(maybe, map(stem.__eq__, self.stems.stem(language, maybe))))

    def prefix(self, prefix: str, limit: int, names_only: bool = False) -> list[str]:
        """The spellings that start with `prefix`, the commonest first."""
        return self._commonest(lambda lexicon: lexicon.with_prefix(prefix), limit, names_only)

    def wildcard(self, pieces: list[str], limit: int, names_only: bool = False) -> list[str]:
        """The commonest spellings that consist of these pieces with anything between them."""
        fits = re.compile(fnmatch.translate("*".join(pieces))).match

        def candidates(lexicon: Lexicon) -> Indices:
            if pieces[0]:
                indices = lexicon.with_prefix(pieces[0])
            else:
                indices = lexicon.containing(max([*pieces[:-1], pieces[-1] + "\n"], key=len))
            if len(list(filter(None, pieces))) == 1:
                return indices
            return indices[[bool(fits(each)) for each in lexicon.spellings(indices)]]

        key = ("wildcard", *pieces, limit, names_only)
        return self._scanned(key, lambda: self._commonest(candidates, limit, names_only))

    def containing(self, piece: str, limit: int, names_only: bool = False) -> list[str]:
        """The commonest spellings that contain `piece`.

        While a word is typed, each key filters the spellings of the key before, and scans nothing.
        """

        def scan() -> list[str]:
            shorter = self._scans.get((piece[:-1], names_only))
            if shorter is not None and len(shorter) < _MAX_CONTAINING:
                return [each for each in shorter if piece in each]
            return self._commonest(lambda each: each.containing(piece), _MAX_CONTAINING, names_only)

        return self._scanned((piece, names_only), scan)[:limit]

    def fuzzy(self, word: str, edits: int) -> list[tuple[str, int]]:
        """Other spellings with their distance: the nearest first, and among those the commonest."""
        return self._scanned(("fuzzy", word, edits), lambda: self._fuzzy(word, edits))

    def _scanned(self, key: Hashable, scan: Callable[[], list[T]]) -> list[T]:
        """Keeps recent results, so that typing does not scan the lexicons for earlier words."""
        if key not in self._scans:
            self._scans[key] = scan()
        result: list[T] = self._scans[key]
        return result

    def _fuzzy(self, word: str, edits: int) -> list[tuple[str, int]]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import cdist

        counts: Counter[str] = Counter()
        distances = {}
        for lexicon in self.lexicons:
            indices = lexicon.maybe_near(word, edits)
            spellings = lexicon.spellings(indices)
            apart = cdist([word], spellings, scorer=OSA.distance, score_cutoff=edits)[0]
            for at in np.flatnonzero((apart > 0) & (apart <= edits)).tolist():
                counts[spellings[at]] += int(lexicon.counts[indices[at]])
                distances[spellings[at]] = int(apart[at])
        return sorted(distances.items(), key=lambda entry: (entry[1], -counts[entry[0]], entry[0]))

    def _commonest(
        self, candidates: Callable[[Lexicon], Indices], limit: int, names_only: bool = False
    ) -> list[str]:
        counts: Counter[str] = Counter()
        segments = self._snapshot.segments[Family.NAMES] if names_only else self._segments
        for lexicon in map(self._lexicon, segments):
            indices = candidates(lexicon)
            if len(indices) > limit:
                indices = indices[np.argsort(~lexicon.counts[indices], kind="stable")[:limit]]
            frequencies: list[int] = lexicon.counts[indices].tolist()
            counts.update(dict(zip(lexicon.spellings(indices), frequencies, strict=True)))
        return sorted(counts, key=lambda each: (-counts[each], len(each), each))[:limit]
