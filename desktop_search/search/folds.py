"""Folds a conversation, a family of near-identical files, or identical copies into one row."""

import os
import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.folding import fold
from desktop_search.common.arrays import Indices
from desktop_search.common.cancel import checkpoint
from desktop_search.common.documents import Kind
from desktop_search.query.months import FOLDED_MONTHS
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.results import Fold, Relation
from desktop_search.store.conversations import Hashes
from desktop_search.store.sketches import SKETCH_COLUMNS, alike
from desktop_search.store.snapshot import Snapshot

MAX_LENGTH_RATIO = 2
_VERSION_WORDS = """v ver version rev revised draft final new old latest copy of edit edited edits
    updated signed backup entwurf kopie neu alt brouillon copie borrador copia bozza rascunho"""
_NOT_NAMING = frozenset(_VERSION_WORDS.split()).union(*FOLDED_MONTHS)
_LETTERS = re.compile(r"[^\W\d_]+")


class ListedDoc(NamedTuple):
    doc: int
    fold: Fold | None = None
    is_inside: bool = False


class _Label(NamedTuple):
    """What tells a series from another one that has the same template."""

    source: object
    """A message's sender. For a file, the words of its folder."""
    name: frozenset[str]


@lru_cache(4096)
def _naming_words(text: str) -> frozenset[str]:
    return frozenset(map(fold, _LETTERS.findall(text))) - _NOT_NAMING


class Labels(dict[int, _Label]):
    """By doc, for as long as a snapshot lasts."""

    def read(self, snapshot: Snapshot, docs: list[int]) -> None:
        if not (new := [doc for doc in docs if doc not in self]):
            return
        places = snapshot.placements(new)
        mail = snapshot.lookup.documents([place.id for place in places if place.kind == Kind.MAIL])
        for doc, place in zip(new, places, strict=True):
            if row := mail.get(place.id):
                self[doc] = _Label(row.author, _naming_words(row.title or ""))
            else:
                folder = os.path.dirname(os.path.join(place.path, *filter(None, [place.member])))
                name = os.path.splitext(place.name)[0]
                self[doc] = _Label(_naming_words(folder), _naming_words(name))


class Folds:
    """Each row's best match takes in the matches that belong with it, and that no row above has."""

    def __init__(self, matcher: Matcher, labels: Labels) -> None:
        self._matcher, self._snapshot, self._labels = matcher, matcher.snapshot, labels
        self._docs = docs = matcher.docs
        self._sketches = [self._snapshot.column(name).take(docs) for name in SKETCH_COLUMNS]
        self._related: dict[int, tuple[Relation, Indices]] = {}

    def rows(
        self, first: Callable[[int], list[int]], count: int, unfolded: Collection[int | None]
    ) -> tuple[list[ListedDoc], bool]:
        """The first rows, and whether more follow. `first` gives that many matches, in order."""
        depth = count + 1
        while True:
            rows: list[ListedDoc] = []
            taken: set[int] = set()
            for doc in first(depth):
                if doc not in taken and len(rows) < count:
                    relation, related = self._related_to(doc)
                    others = [each for each in related.tolist() if each not in taken]
                    taken.update(others, [doc])
                    rows += self._rows_of(doc, relation, others, unfolded)
            if len(rows) >= count or len(taken) == len(self._docs):
                return rows[:count], len(rows) > count or len(taken) < len(self._docs)
            checkpoint()
            depth = max(3 * depth, 2 * len(taken) + count)

    def _rows_of(
        self, doc: int, relation: Relation, others: list[int], unfolded: Collection[int | None]
    ) -> list[ListedDoc]:
        if not others:
            return [ListedDoc(doc)]
        dates, digests = self._snapshot.column("date"), self._snapshot.column("digest")
        differs = (digests[others] != digests[doc]) | (digests[doc] == 0)
        newer = int(np.count_nonzero(differs & (dates[others] > dates[doc])))
        is_open = any(each == doc or each in others for each in unfolded)
        folded = Fold(relation if differs.any() else Relation.COPY, len(others), newer, is_open)
        inside = sorted(others, key=dates.item, reverse=True) if is_open else []
        return [ListedDoc(doc, folded), *(ListedDoc(each, is_inside=True) for each in inside)]

    @cached_property
    def _conversations(self) -> Hashes:
        return self._snapshot.conversations.take(self._docs)

    def _related_to(self, doc: int) -> tuple[Relation, Indices]:
        if doc not in self._related:
            snapshot, docs, relation = self._snapshot, self._docs, Relation.CONVERSATION
            related = docs[:0]
            if snapshot.column("thread")[doc]:
                related = docs[self._conversations == snapshot.conversations[doc]]
            if len(related) < 2:
                relation, related = Relation.FAMILY, self._family(doc)
            if len(copied := related[snapshot.has_copy[related]]):
                digests, copies = snapshot.column("digest"), docs[snapshot.has_copy.take(docs)]
                related = np.union1d(related, copies[np.isin(digests[copies], digests[copied])])
            self._related[doc] = relation, related[related != doc]
        return self._related[doc]

    def _family(self, doc: int) -> Indices:
        """With itself. A template alone is not enough: the label and the words found must agree."""
        docs = self._docs[alike(self._sketches, int(self._docs.searchsorted(doc)))]
        if len(docs) < 2:
            return docs
        lengths, own = (self._snapshot.column("length")[each] for each in (docs, doc))
        fits = (lengths <= own * MAX_LENGTH_RATIO) & (own <= lengths * MAX_LENGTH_RATIO)
        for term in self._matcher.plan.terms:
            if not term.cue:
                fits &= self._matcher.mask(term)[docs] == self._matcher.mask(term)[doc]
        self._labels.read(self._snapshot, near := docs[fits].tolist())
        return np.array([each for each in near if self._labels[each] == self._labels[doc]])
