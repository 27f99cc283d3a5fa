"""Finds patterns in a snapshot."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np

from desktop_search.analysis.keys import PART, WORD, Field, key_range, overlaps, split_key
from desktop_search.analysis.languages import STORED_LANGUAGES
from desktop_search.analysis.patterns import (
    AnyOf,
    BestOf,
    Forms,
    InLanguages,
    Near,
    Pattern,
    Phrase,
    Without,
    phrase_of,
)
from desktop_search.common.arrays import Indices, Mask, mask_of, run_lengths
from desktop_search.common.cancel import checkpoint
from desktop_search.search.matching import spans
from desktop_search.search.matching.followers import spellings_at
from desktop_search.search.matching.spans import NOWHERE, Occurrences, Spans, merged
from desktop_search.search.matching.vocabulary import StemGroup
from desktop_search.store.compression import Counts
from desktop_search.store.records import Family
from desktop_search.store.segment_reader import PositionReader, PostingList, SegmentReader
from desktop_search.store.snapshot import Snapshot

NAME_FIELDS = frozenset((Field.NAME, Field.FOLDER, Field.WHOLE_NAME, Field.EXTENSION))

_MAX_KEPT_POSITIONS = 50_000  # picking from more is slower than reading a few docs again
Method = TypeVar("Method", bound=Callable[..., Any])
Segments = tuple[SegmentReader, ...]
Documents = dict[str, list[tuple[Indices, Counts]]]
"""By field: the docs and tf of each segment."""
PostingLists = dict[tuple[str, int], list[PostingList]]
"""By spelling and span."""


def _cached(method: Method) -> Method:
    def cached(finder: "Finder", *arguments: Hashable) -> Any:
        key = (method.__name__, *arguments)
        if (result := finder._known.get(key)) is None:
            if (result := finder._inherited.get(key)) is None:
                checkpoint()
                result = method(finder, *arguments)
            finder._known[key] = result
        return result

    return cast(Method, cached)


class Finder:
    """Caches results and decoded postings, so each query gets a new one.

    A query that is being typed repeats most look-ups of the one before. Those results are copied
    from `earlier`, a finder of the same snapshot. Its other results are freed at the next query.
    """

    def __init__(self, snapshot: Snapshot, earlier: "Finder | None" = None) -> None:
        self.snapshot = snapshot
        self._max_doc = snapshot.max_doc
        self._known: dict[Hashable, Any] = {}
        self._inherited = earlier._known if earlier else {}

    def exists(self, pattern: Pattern, fields: Iterable[Field]) -> bool:
        return any(len(self.find(pattern, field).docs) for field in fields)

    @_cached
    def mask(self, patterns: tuple[Pattern, ...], fields: tuple[Field, ...], /) -> Mask:
        """The docs that have any of the patterns in any of the fields. Do not change it."""
        mask = np.zeros(self._max_doc, np.bool_)
        for pattern in patterns:
            for field in fields:
                mask[self.find(pattern, field).docs] = True
        return mask

    def has(
        self,
        spelling: str,
        fields: Iterable[Field],
        hidden: Mask | None = None,
        written: bool = False,
    ) -> bool:
        """Whether any live document has it in one of these fields.

        With `written`, a closed compound, such as notestxt for notes.txt, does not count.
        """
        keyed = (entry for field in fields for entry in self._postings(spelling, field).items())
        groups = (lists for (_, span), lists in keyed if span <= WORD or not written)
        return any(each.has_doc(hidden) for group in groups for each in group)

    def postings_in(self, spelling: str, fields: Iterable[Field]) -> int:
        groups = (lists for field in fields for lists in self._postings(spelling, field).values())
        return sum(each.df for lists in groups for each in lists)

    @_cached
    def find(self, pattern: Pattern, field: Field, /) -> Occurrences:
        match pattern:
            case Forms(StemGroup() as group, subwords_only=False):
                return self._stem_group(group, field)
            case Forms() | BestOf():
                return self._added_up(pattern, field, self._segments(field))
            case AnyOf(choices):
                return spans.union([self.find(each, field) for each in choices], self._max_doc)
            case InLanguages(inner_pattern, languages):
                numbers = list(map(STORED_LANGUAGES.index, languages))
                allowed = np.isin(self.snapshot.column("language"), numbers, kind="table")
                return spans.restricted(self.find(inner_pattern, field), allowed)
            case Without(kept, excluded):
                return spans.without(
                    self.find(kept, field), self.find(excluded, field), self._max_doc
                )
            case Phrase((*earlier, BestOf(endings))):
                return self._completed(self.find(phrase_of(earlier), field), endings, field)
            case Phrase((*earlier, last)) if ("find", phrase_of(earlier), field) in self._inherited:
                links = [self.find(each, field) for each in (phrase_of(earlier), last)]
                return spans.phrase(links, self._max_doc)
            case Phrase(inner) | Near(inner):
                members = []
                for each in inner:
                    members.append(self.find(each, field))
                    if not len(members[-1].docs):
                        return NOWHERE
                if isinstance(pattern, Near):
                    return spans.near(members, pattern.distance, self._max_doc)
                return spans.phrase(members, self._max_doc)

    @_cached
    def spellings_after(self, head: Pattern, most: int, /) -> set[str]:
        """What follows `head` in the content, at up to `most` places that are spread evenly."""
        occurrences = self.find(head, Field.CONTENT)
        ends = occurrences.spans(mask_of(_spread(occurrences.docs, most), self._max_doc)).ends
        return spellings_at(self.snapshot, _spread(ends, most))

    def _completed(self, head: Occurrences, endings: Iterable[str], field: Field) -> Occurrences:
        """`head` followed by one of many words. Only their places right after it are sorted."""
        if not len(head.docs):
            return NOWHERE
        wanted = mask_of(head.docs, self._max_doc)
        ends = np.sort(head.spans(wanted).ends)
        lists = (entry for ending in endings for entry in self._postings(ending, field).items())
        following = [
            Spans(spans.among(each.starts, ends), each.widths)
            for each in _spans(_readers(lists), wanted)
        ]
        return spans.phrase([head, spans.occurrences_at(merged(following))], self._max_doc)

    def _segments(self, field: Field) -> Segments:
        return self.snapshot.segments[Family.NAMES if field in NAME_FIELDS else Family.TEXT]

    def _stem_group(self, group: StemGroup, field: Field) -> Occurrences:
        """From the stem lists. The keys are read only for positions, or where a list is missing."""
        by_field, others = self._stem_lists(group, self._segments(field))
        rest = self._added_up(Forms(group), field, others) if others else NOWHERE
        if not (lists := by_field.get(field)):
            return rest
        # This holds no finder: a result that is handed from key to key would keep every one alive.
        positions = _Positions(
            partial(_lists_of, self.snapshot, self._segments(field), group, field)
        )
        return Occurrences(*spans.totals([*lists, (rest.docs, rest.tf)], self._max_doc), positions)

    @_cached
    def _stem_lists(self, group: StemGroup, segments: Segments, /) -> tuple[Documents, Segments]:
        """What their stem lists hold, and the segments that have none."""
        by_field: Documents = {}
        for segment in filter(group.lists.__contains__, segments):
            for field, steps, tf in group.lists[segment].fields():
                by_field.setdefault(field, []).append(self.snapshot.documents(segment, steps, tf))
        return by_field, tuple(segment for segment in segments if segment not in group.lists)

    def _postings(self, spelling: str, field: Field) -> PostingLists:
        return self._postings_by_field(spelling, self._segments(field)).get(field, {})

    @_cached
    def _postings_by_field(self, spelling: str, segments: Segments, /) -> dict[str, PostingLists]:
        return _lists_by_field(self.snapshot, segments, spelling)

    @_cached
    def _keys(self, spellings: frozenset[str], segments: Segments, /) -> dict[str, PostingLists]:
        by_field: dict[str, PostingLists] = {}
        for spelling in spellings:
            for field, postings in self._postings_by_field(spelling, segments).items():
                by_field.setdefault(field, {}).update(postings)
        return by_field

    def _added_up(self, pattern: Forms | BestOf, field: Field, segments: Segments) -> Occurrences:
        """From the posting list of each key."""
        postings = self._keys(pattern.spellings, segments).get(field, {})
        if isinstance(pattern, Forms) and pattern.subwords_only:
            postings = {key: group for key, group in postings.items() if key[1] == PART}
        if not postings:
            return NOWHERE
        best_only = isinstance(pattern, BestOf)
        lists = [each.documents for group in postings.values() for each in group]
        docs, tf = spans.totals(lists, self._max_doc, np.maximum if best_only else np.add)
        nested = {} if best_only else overlaps(postings)
        positions = _Positions(lambda: postings, best_only)

        # Two keys at one place are one occurrence, so docs that have both are counted again.
        overlapping = np.zeros(self._max_doc if nested else 0, np.bool_)
        involved: set[tuple[str, int]] = set()
        for inner, outers in nested.items():
            inner_docs = np.concatenate([each.documents[0] for each in postings[inner]])
            outer_docs = [each.documents[0] for outer in outers for each in postings[outer]]
            shared = inner_docs[mask_of(np.concatenate(outer_docs), self._max_doc)[inner_docs]]
            if len(shared):
                overlapping[shared] = True
                involved.update((inner, *outers))
        if involved:
            many = _spans(_readers((key, postings[key]) for key in involved), overlapping)
            for sign, distinct in (-1, False), (1, True):
                recounted, counts = run_lengths(merged(many, distinct).starts >> 32)
                tf[docs.searchsorted(recounted)] += sign * counts
        return Occurrences(docs, tf, positions)


def _lists_by_field(
    snapshot: Snapshot, segments: Segments, spelling: str
) -> dict[str, PostingLists]:
    by_field: dict[str, PostingLists] = {}
    for each in snapshot.posting_lists(segments, *key_range(spelling), snapshot.recent_blocks):
        _, field, span = split_key(each.key)
        by_field.setdefault(field, {}).setdefault((spelling, span), []).append(each)
    return by_field


def _lists_of(
    snapshot: Snapshot, segments: Segments, group: StemGroup, field: Field
) -> PostingLists:
    by_spelling = (_lists_by_field(snapshot, segments, each).get(field, {}) for each in group)
    return {key: lists for postings in by_spelling for key, lists in postings.items()}


class _Positions:
    """Keeps what it read last. The page's docs are among those just scored for closeness."""

    def __init__(self, postings: Callable[[], PostingLists], may_overlap: bool = False) -> None:
        self._postings, self._may_overlap = postings, may_overlap
        self._last: tuple[Mask, Spans] | None = None

    @cached_property
    def _opened(self) -> tuple[dict[int, PositionReader], bool]:
        postings = self._postings()
        return _readers(postings.items()), self._may_overlap or bool(overlaps(postings))

    def __call__(self, wanted: Mask) -> Spans:
        if self._last and not (wanted > self._last[0]).any():
            return self._last[1].within(wanted)
        readers, may_overlap = self._opened
        found = merged(_spans(readers, wanted), distinct=may_overlap)
        if len(found.starts) <= _MAX_KEPT_POSITIONS:
            self._last = wanted, found
        return found


def _spread(values: Indices, most: int) -> Indices:
    return values[:: -(-len(values) // most)]


def _readers(
    postings: Iterable[tuple[tuple[str, int], list[PostingList]]],
) -> dict[int, PositionReader]:
    """By the number of words that an occurrence covers."""
    by_width: dict[int, list[PostingList]] = defaultdict(list)
    for (_, span), lists in postings:
        by_width[max(span, WORD)] += lists
    return {width: PositionReader(lists) for width, lists in by_width.items()}


def _spans(readers: dict[int, PositionReader], wanted: Mask) -> list[Spans]:
    """They are not in order yet."""
    return [Spans(reader.read(wanted), width) for width, reader in readers.items()]
