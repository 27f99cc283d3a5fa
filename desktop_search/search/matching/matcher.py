"""Which documents a plan matches in one snapshot. No parameter of the ranking changes that."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_search.common.arrays import Indices, Mask
from desktop_search.common.documents import STORED_KINDS, Kind
from desktop_search.query.ast import Group, asks_for_folders, is_any_of
from desktop_search.search.matching.conditions import (
    Condition,
    Selector,
    all_of,
    between,
    of_kinds,
    under,
)
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.terms import Plan
from desktop_search.search.notes import Event, Note, Remark, Source
from desktop_search.search.results import Counts

_MAX_ABSENT = 5
_MAX_CONDITIONS = 20


class Matcher:
    def __init__(self, plan: Plan, finder: Finder, hidden: tuple[Path, ...]) -> None:
        """`hidden` are the offline folders whose files are not to be shown."""
        self.plan, self.finder, self._hidden = plan, finder, hidden
        self.snapshot, self.query = finder.snapshot, plan.query
        self._selector = Selector(plan, finder)
        self.mask, self.fitting = self._selector.having, self._selector.fitting
        self._controls = list(self._outside_the_text())
        self.conditions = self._conditions(self.query.all_words)
        self.docs: Indices = np.flatnonzero(self._meeting(self.conditions))

    def _conditions(self, all_words: bool) -> list[Condition]:
        return [*self._selector.conditions(self.plan.tree, all_words), *self._controls]

    def _outside_the_text(self) -> Iterator[Condition]:
        query, snapshot = self.query, self.snapshot
        if query.text.strip() and not self.plan.tree.nodes:
            yield Condition(Source.WORDS, np.zeros(snapshot.max_doc, np.bool_), self.plan.tree)
        if query.kinds:
            yield Condition(Source.TYPE_CONTROL, of_kinds(snapshot, query.kinds))
        if query.since is not None or query.until is not None:
            since = -math.inf if query.since is None else query.since
            until = math.inf if query.until is None else query.until
            yield Condition(Source.DATE_CONTROL, between(snapshot, "date", since, until))
        if query.folder:
            yield Condition(Source.FOLDER_CONTROL, under(snapshot, [query.folder]))
        if self._hidden:
            yield Condition(Source.OFFLINE, ~under(snapshot, self._hidden))

    def _meeting(self, conditions: Iterable[Condition]) -> Mask:
        return all_of(self.snapshot, [each.mask for each in conditions])

    def lacking_words(self) -> Mask:
        """The docs that would match if they had one of the optional words."""
        for words in self.conditions:
            if words.source is Source.WORDS and self.plan.tree.nodes and is_any_of(words.node):
                return self._meeting(c for c in self.conditions if c is not words) & ~words.mask
        return np.zeros(self.snapshot.max_doc, np.bool_)

    def admitting(self, docs: Indices) -> "Matcher":
        """The same, but these docs of `lacking_words` match too."""
        return Matcher(replace(self.plan, admitted=docs), self.finder, self._hidden)

    def passing_for_folders(self) -> Mask:
        """The matches if every doc passed type:folder."""
        return self._meeting(c for c in self.conditions if not asks_for_folders(c.node))

    def missing(self, docs: Indices) -> list[tuple[str, ...]]:
        """For each doc, the wanted terms that it lacks. It need not have the words of a cue."""
        lacks: list[list[str]] = [[] for _ in docs]
        for term in self.plan.terms:
            for at in () if term.cue else np.flatnonzero(~self.mask(term)[docs]).tolist():
                lacks[at].append(term.label)
        return list(map(tuple, lacks))

    @cached_property
    def counts(self) -> Counts:
        query, listed = self.query, self._meeting
        docs = listed(each for each in self.conditions if each.source is not Source.TYPE_CONTROL)
        kinds = np.bincount(self.snapshot.column("kind").compress(docs)).tolist()
        by_kind = {Kind(STORED_KINDS[kind]): count for kind, count in enumerate(kinds) if count}
        now = other = int(np.count_nonzero(listed(self.conditions) if query.kinds else docs))
        if len(self.plan.by_text) > 1 or len(self.plan.tree.nodes) > 1:
            other = int(np.count_nonzero(listed(self._conditions(not query.all_words))))
        return Counts(by_kind, now, other) if query.all_words else Counts(by_kind, other, now)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        is_empty = not len(self.docs) and not self.plan.lists_folders
        causes = self._causes() if is_empty and self.snapshot.live_docs.any() else ()
        return (*self.plan.notes, *causes)

    def _causes(self) -> list[Note]:
        """Why nothing was found."""
        if self.query.text.strip() and not self.plan.tree.nodes:
            return [Remark(Event.NO_WORD)]
        absent = [term for term in self.plan.terms if not self.mask(term).any()]
        causes: list[Note] = [term.absence for term in absent[:_MAX_ABSENT]]
        shown = [each for each in self.conditions if each.source is not Source.OFFLINE]
        for condition in shown[:_MAX_CONDITIONS] if len(self.conditions) > 1 else ():
            count = int(self._meeting(c for c in self.conditions if c is not condition).sum())
            if count and not isinstance(condition.node, Group):
                causes.append(Remark(Event.MATCHES_WITHOUT, (condition.subject,), count))
        if shown and not causes:
            empty = [each for each in shown if not self._meeting([each]).any()]
            event = Event.NONE_MATCHES if empty or len(shown) == 1 else Event.NONE_MATCHES_ALL
            causes.append(Remark(event, tuple(each.subject for each in empty or shown)))
        return causes
