"""Reads what the scorer needs from the index: each term's tf, df and lengths."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Indices, mask_of
from desktop_search.query.ast import wanted_texts
from desktop_search.ranking.parameters import Weights
from desktop_search.ranking.part_kinds import EXTRAS, PART_KINDS, PartKind
from desktop_search.ranking.parts import Feature, Label, Variant
from desktop_search.search.matching import spans
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.matching.patterns import Pattern
from desktop_search.search.matching.terms import Term
from desktop_search.search.meaning.by_meaning import Meaning
from desktop_search.search.proximity import Word, proximity_features

OTHER_FORM = 0.5
"""The share of a coverage part for having only another form than the one that was typed."""
EVERY_WORD_WEIGHT = 2.0

_FIELDS = {kind: [Field[name] for name in info.fields] for kind, info in PART_KINDS.items()}
_DAY = 86_400


class FeatureExtractor:
    """Gathers each kind of feature when it is first needed, and keeps it. No weight changes one."""

    def __init__(self, matcher: Matcher, meaning: Meaning | None) -> None:
        self._matcher, self._meaning = matcher, meaning
        self._snapshot = matcher.snapshot
        self._finder = matcher.finder
        self._gathered: dict[tuple[object, ...], list[Feature]] = {}

    def features(self, weights: Weights) -> list[Feature]:
        """In the order of a breakdown. A kind whose weight is 0 is not gathered."""
        terms, plain = range(len(self._matcher.plan.terms)), self._matcher.query.plain
        kinds = [PartKind.CONTENT] if plain else list(filter(weights.of, PartKind))
        cls = FeatureExtractor
        steps: list[tuple[Any, ...]] = [
            (cls._of_term, index, kind) for index in terms for kind in kinds
        ]
        if terms and not plain:
            steps += [(cls._of_pieces, index) for index in terms]
            if PartKind.COVERAGE in kinds:
                steps += [(cls._of_coverage, index) for index in terms]
            of_query = {
                PartKind.COVERAGE: cls._of_every_word,
                PartKind.PROXIMITY: cls._of_proximity,
                PartKind.RECENCY: cls._of_recency,
                PartKind.MEANING: cls._of_meaning,
                PartKind.NAME: cls._of_whole_name,
            }
            steps += [(gather,) for kind, gather in of_query.items() if kind in kinds]
        for step in steps:
            if step not in self._gathered:
                self._gathered[step] = list(step[0](self, *step[1:]))
        return [feature for step in steps for feature in self._gathered[step]]

    def _of_term(self, index: int, kind: PartKind) -> Iterator[Feature]:
        term = self._matcher.plan.terms[index]
        if not (fields := [f for f in term.fields if f in _FIELDS[kind]]):
            return
        counted = np.zeros(self._snapshot.max_doc if term.expansions else 0, np.bool_)
        for expansion in (None, *term.expansions):
            pattern = expansion.pattern if expansion else term.pattern
            docs, tf = self._documents(pattern, fields)
            # A file gets one part for the word and its completions and corrections together.
            if expansion and expansion.variant is not Variant.SYNONYM:
                docs, tf = docs[~counted[docs]], tf[~counted[docs]]
            if not len(docs):
                continue
            if term.expansions:
                counted[docs] = True
            feature = self._feature(Label(kind, term.label, index), docs, tf, pattern)
            feature = replace(feature, weight=term.boost, repeats=len(term.boosts))
            if expansion:
                label = Label(kind, expansion.label, index, expansion.variant, term.label)
                weight, typed_df = feature.weight * expansion.discount, self._df(term.pattern)
                feature = replace(feature, label=label, weight=weight, typed_df=typed_df)
            yield feature

    def _of_pieces(self, index: int) -> Iterator[Feature]:
        """The words of a hyphenated term. They share its weight, so the whole term scores more."""
        term = self._matcher.plan.terms[index]
        if not term.pieces or Field.CONTENT not in term.fields:
            return
        whole = self._in_content(term).occurrences
        has_whole = mask_of(whole.docs, self._snapshot.max_doc)
        for each in term.pieces:
            word, pattern, weight = each.label, each.pattern, term.boost * each.discount
            piece = self._finder.find(pattern, Field.CONTENT)
            if (apart := ~has_whole[piece.docs]).any():
                label = Label(PartKind.CONTENT, word, index, Variant.PIECE, term.label)
                feature = self._feature(label, piece.docs[apart], piece.tf[apart], pattern)
                yield replace(feature, weight=weight, repeats=len(term.boosts))

    def _of_coverage(self, index: int) -> Iterator[Feature]:
        """One part for having the term in any field. The form that was typed is worth most."""
        term = self._matcher.plan.terms[index]
        label = Label(PartKind.COVERAGE, term.label, index)
        choices = [
            (term.typed, term.pattern, label, 1.0),
            (term.pattern, term.pattern, replace(label, variant=Variant.FORM), OTHER_FORM),
        ]
        for each in term.expansions:
            label = Label(PartKind.COVERAGE, each.label, index, each.variant, term.label)
            choices.append((each.pattern, each.pattern, label, each.discount * OTHER_FORM))
        counted = np.zeros(self._snapshot.max_doc, np.bool_)
        for pattern, every_form, label, discount in choices:
            has = self._finder.mask((pattern,), term.fields)
            docs, counted = np.flatnonzero(has > counted), counted | has
            if len(docs):
                yield replace(
                    self._feature(label, docs, docs, every_form),
                    weight=term.boost * discount,
                    repeats=len(term.boosts),
                    typed_df=self._df(term.pattern) if label.stands_for else 0,
                )

    def _of_every_word(self) -> Iterator[Feature]:
        """Lifts a file above one that repeats a single term in its name, folder and text.

        The text's length counts, since a long one has any few words by chance.
        """
        plan, snapshot = self._matcher.plan, self._snapshot
        terms = list(dict.fromkeys(plan.by_text[text, True] for text in wanted_texts(plan.tree)))
        if len(terms) < 2:
            return
        docs = np.flatnonzero(reduce(np.logical_and, map(self._matcher.mask, terms)))
        if len(docs):
            text = " ".join(term.label for term in terms)
            yield Feature(
                Label(PartKind.COVERAGE, text, variant=Variant.EVERY_WORD),
                docs,
                np.ones(len(docs)),
                snapshot.column("length")[docs].astype(np.float64),
                snapshot.average("length") or 1.0,
                len(docs),
                EVERY_WORD_WEIGHT * min(term.boost for term in terms),
            )

    def _of_proximity(self) -> Iterator[Feature]:
        terms = [term for term in self._matcher.plan.terms if Field.CONTENT in term.fields]
        words = {term: self._in_content(term) for term in terms}
        pairs = self._matcher.plan.pairs
        pairs_of_words = [(words[first], words[second], gap) for first, second, gap in pairs]
        return proximity_features(self._snapshot, list(words.values()), pairs_of_words)

    def _of_meaning(self) -> Iterable[Feature]:
        return self._meaning.features() if self._meaning else ()

    def _of_whole_name(self) -> Iterator[Feature]:
        if len(docs := self._matcher.plan.named_docs):
            label = Label(PartKind.NAME, self._matcher.plan.whole_name, variant=Variant.WHOLE_NAME)
            ones = np.ones(len(docs))
            yield Feature(label, docs, ones, ones, 1.0, len(docs))

    def _of_recency(self) -> Iterator[Feature]:
        if len(docs := self._matcher.docs):
            ages = np.floor((time.time() - self._snapshot.column("date")[docs]) / _DAY).clip(0)
            yield Feature(
                Label(PartKind.RECENCY, ""), docs, ages, np.ones(len(docs)), 1.0, len(docs)
            )

    def _in_content(self, term: Term) -> Word:
        """The term in the content. If no document has it, its first expansion."""
        if term.expansions and not self._df(term.pattern):
            first = term.expansions[0]
            return Word(
                first.label, self._finder.find(first.pattern, Field.CONTENT), first.discount
            )
        return Word(term.label, self._finder.find(term.pattern, Field.CONTENT), 1.0)

    def _df(self, pattern: Pattern) -> int:
        return len(self._finder.find(pattern, Field.CONTENT).docs)

    def _documents(
        self, pattern: Pattern, fields: list[Field]
    ) -> tuple[Indices, NDArray[np.integer]]:
        by_field = [self._finder.find(pattern, field) for field in fields]
        if len(by_field) == 1:
            return by_field[0].docs, by_field[0].tf
        return spans.totals([(each.docs, each.tf) for each in by_field], self._snapshot.max_doc)

    def _feature(
        self, label: Label, docs: Indices, tf: NDArray[np.integer], pattern: Pattern
    ) -> Feature:
        """An extra takes the word's df in the content, or in its own field if that is higher."""
        df, df_kind = self._df(pattern), PartKind.CONTENT
        for kind in EXTRAS if label.kind is PartKind.COVERAGE else EXTRAS.keys() & {label.kind}:
            for field in _FIELDS[kind]:
                if (in_field := len(self._finder.find(pattern, field).docs)) > df:
                    df, df_kind = in_field, kind
        if column := PART_KINDS[label.kind].length_column:
            lengths = self._snapshot.column(column)[docs].astype(np.float64)
            average = self._snapshot.average(column)
            return Feature(
                label, docs, tf.astype(np.float64), lengths, average, df, df_kind=df_kind
            )
        ones = np.broadcast_to(1.0, len(docs))
        return Feature(label, docs, ones, ones, 1.0, df, df_kind=df_kind)
