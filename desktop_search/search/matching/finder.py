"""Finds patterns in a snapshot."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar, cast

import numpy as np

from desktop_search.analysis.keys import PART, PARTED, WORD, Field, key_range, split_key
from desktop_search.common.arrays import NOTHING, Mask, mask_of, run_lengths
from desktop_search.search.matching import spans
from desktop_search.search.matching.patterns import AnyOf, BestOf, Forms, Near, Pattern, Phrase
from desktop_search.search.matching.spans import NOWHERE, Occurrences, PairCounts, Spans, merged
from desktop_search.store.records import Family
from desktop_search.store.segment_reader import PostingList
from desktop_search.store.snapshot import BlockCache, Snapshot

_TEXT_FIELDS = (Field.CONTENT, Field.TITLE, Field.AUTHOR, Field.RECIPIENTS)

T = TypeVar("T")
PostingLists = dict[tuple[str, int], list[PostingList]]
"""By spelling and span."""


class Finder:
    """Remembers what it has found and decoded, so it is made anew for each query.

    A query that is being typed asks for much of what the one before it did. That is taken over
    from `earlier`, a finder of the same snapshot; the rest goes when the next query comes.
    """

    def __init__(self, snapshot: Snapshot, earlier: "Finder | None" = None) -> None:
        self.snapshot = snapshot
        self._max_doc = snapshot.max_doc
        self._blocks: BlockCache = {}
        self._known: dict[Hashable, Any] = {}
        self._inherited = earlier._known if earlier else {}

    def _remembered(self, work: Callable[..., T], *arguments: Hashable) -> T:
        key = (work, *arguments)
        if (found := self._known.get(key)) is None:
            found = self._known[key] = self._inherited.get(key) or work(self, *arguments)
        return cast(T, found)

    def find(self, pattern: Pattern, field: Field) -> Occurrences:
        return self._remembered(Finder._find, pattern, field)

    def proximity_counts(
        self, first: Pattern, second: Pattern, gap: int, distance: int
    ) -> PairCounts:
        """In the content, as `occurrences.proximity_counts` counts them."""
        return self._remembered(Finder._proximity_counts, first, second, gap, distance)

    def _proximity_counts(
        self, first: Pattern, second: Pattern, gap: int, distance: int
    ) -> PairCounts:
        one, other = self.find(first, Field.CONTENT), self.find(second, Field.CONTENT)
        if (wanted := spans.in_all([one, other], self._max_doc)) is None:
            return (NOTHING, NOTHING), (NOTHING, NOTHING)
        return spans.proximity_counts(one.spans(wanted), other.spans(wanted), gap, distance)

    def has(
        self,
        spelling: str,
        fields: Iterable[Field],
        hidden: Mask | None = None,
        written: bool = False,
    ) -> bool:
        """Whether any live document has it in one of these fields.

        With `written`, a compound that the index has closed up, such as notestxt, does not count.
        """
        keyed = (entry for field in fields for entry in self._runs_of(spelling, field).items())
        groups = (runs for (_, span), runs in keyed if span <= WORD or not written)
        lists = (run.documents[0] for runs in groups for run in runs)
        return any(len(docs) if hidden is None else not hidden[docs].all() for docs in lists)

    def _find(self, pattern: Pattern, field: Field) -> Occurrences:
        match pattern:
            case Forms(spellings) | BestOf(spellings):
                runs: PostingLists = {}
                for spelling in spellings:
                    runs |= self._runs_of(spelling, field)
                if isinstance(pattern, Forms) and pattern.parts_only:
                    runs = {key: own for key, own in runs.items() if key[1] == PART}
                return self._listed(runs, isinstance(pattern, BestOf)) if runs else NOWHERE
            case AnyOf(choices):
                return spans.union([self.find(each, field) for each in choices], self._max_doc)
            case Phrase(inner) | Near(inner):
                members = []
                for each in inner:
                    members.append(self.find(each, field))
                    if not len(members[-1].docs):
                        return NOWHERE
                if isinstance(pattern, Near):
                    return spans.near(members, pattern.distance, self._max_doc)
                return spans.phrase(members, self._max_doc)

    def _runs_of(self, spelling: str, field: Field) -> PostingLists:
        family = Family.TEXT if field in _TEXT_FIELDS else Family.NAMES
        return self._remembered(Finder._runs_by_field, spelling, family).get(field, {})

    def _runs_by_field(self, spelling: str, family: Family) -> dict[str, PostingLists]:
        by_field: dict[str, PostingLists] = {}
        for run in self.snapshot.runs(family, *key_range(spelling), self._blocks):
            _, field, span = split_key(run.key)
            by_field.setdefault(field, {}).setdefault((spelling, span), []).append(run)
        return by_field

    def _listed(self, runs: PostingLists, pooled: bool) -> Occurrences:
        lists = [run.documents for own in runs.values() for run in own]
        docs, tf = spans.totals(lists, self._max_doc, np.maximum if pooled else np.add)
        overlaps = [] if pooled else list(_overlaps(runs))

        def positions(wanted: Mask) -> Spans:
            return merged(_spans(runs, runs, wanted), distinct=pooled or bool(overlaps))

        suspect = np.zeros(self._max_doc if overlaps else 0, np.bool_)
        involved: set[tuple[str, int]] = set()
        for inner, outers in overlaps:
            inner_docs = np.concatenate([run.documents[0] for run in runs[inner]])
            outer_docs = [run.documents[0] for outer in outers for run in runs[outer]]
            shared = inner_docs[mask_of(np.concatenate(outer_docs), self._max_doc)[inner_docs]]
            if len(shared):
                suspect[shared] = True
                involved.update((inner, *outers))
        if involved:
            many = _spans(runs, involved, suspect)
            for sign, distinct in (-1, False), (1, True):
                own, counts = run_lengths(merged(many, distinct).starts >> 32)
                tf[docs.searchsorted(own)] += sign * counts
        return Occurrences(docs, tf, positions)


def _spans(runs: PostingLists, keys: Iterable[tuple[str, int]], wanted: Mask) -> list[Spans]:
    return [Spans(run.positions(wanted), max(key[1], WORD)) for key in keys for run in runs[key]]


def _overlaps(runs: PostingLists) -> Iterator[tuple[tuple[str, int], list[tuple[str, int]]]]:
    """Keys that may stand at the same place as others: baker in baker's, and check in check-in."""
    outers = defaultdict(list)
    for outer in (key for key in runs if key[1] != WORD):
        for inner in runs:
            if inner[0] != outer[0] and inner[0] in outer[0] and _fits(inner[1], outer[1]):
                outers[inner].append(outer)
    yield from outers.items()


def _fits(inner: int, outer: int) -> bool:
    return inner == PART if outer in (PART, PARTED) else inner < outer
