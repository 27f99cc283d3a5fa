"""Reads what the scorer needs from the index: each term's tf, df and lengths, and the norms."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.keys import PARTED, SUFFIX_LENGTH, WORD, Field, suffix
from desktop_search.analysis.stems import Stems
from desktop_search.common.arrays import NOTHING, Indices, mask_of, run_lengths
from desktop_search.ranking.parameters import Weights
from desktop_search.ranking.part_kinds import PART_KINDS, PartKind
from desktop_search.ranking.parts import Feature, Label, Norms, Variant
from desktop_search.search.matching import spans
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.matching.patterns import Pattern
from desktop_search.search.matching.terms import Term
from desktop_search.store.postings import Postings
from desktop_search.store.snapshot import Snapshot

IN_ORDER_WEIGHT = 0.118
NEARBY_WEIGHT = 0.059
NEARBY_WORDS = 7
MAX_PAIRS = 64

_DAY = 86_400


class FeatureExtractor:
    """Gathers each kind of feature when it is first needed, and keeps it. No weight changes one."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._snapshot = matcher.snapshot
        self._finder = matcher.finder
        self._gathered: dict[tuple[object, ...], list[Feature]] = {}

    def features(self, weights: Weights) -> list[Feature]:
        """In the order of a breakdown. A kind whose weight is 0 is not gathered."""
        terms, plain = range(len(self._matcher.terms.wanted)), self._matcher.query.plain
        kinds = [PartKind.CONTENT] if plain else list(filter(weights.of, PartKind))
        cls = FeatureExtractor
        steps: list[tuple[Any, ...]] = [
            (cls._of_term, index, kind) for index in terms for kind in kinds
        ]
        if terms and not plain:
            steps += [(cls._of_pieces, index) for index in terms]
            of_query = {
                PartKind.PROXIMITY: cls._of_pairs,
                PartKind.RECENCY: cls._of_recency,
                PartKind.NAME: cls._of_whole_name,
            }
            steps += [(gather,) for kind, gather in of_query.items() if kind in kinds]
        for step in steps:
            if step not in self._gathered:
                self._gathered[step] = list(step[0](self, *step[1:]))
        return [feature for step in steps for feature in self._gathered[step]]

    def _of_term(self, index: int, kind: PartKind) -> Iterator[Feature]:
        term = self._matcher.terms.wanted[index]
        if not (fields := [f for f in term.fields if f.name in PART_KINDS[kind].fields]):
            return
        counted = np.zeros(self._snapshot.max_doc if term.expansions else 0, np.bool_)
        for expansion in (None, *term.expansions):
            pattern = expansion.pattern if expansion else term.pattern
            docs, tf = self._documents(pattern, fields)
            # An extra takes the word's df in the content, or in its field if that is higher.
            df = max(len(docs), self._df(pattern))
            # A file gets one part for the word and its completions and corrections together.
            if expansion and expansion.variant is not Variant.SYNONYM:
                docs, tf = docs[~counted[docs]], tf[~counted[docs]]
            if not len(docs):
                continue
            if term.expansions:
                counted[docs] = True
            feature = self._feature(Label(kind, term.label, index), docs, tf, df)
            feature = replace(feature, weight=term.boost, repeats=len(term.boosts))
            if expansion:
                label = Label(kind, expansion.label, index, expansion.variant, term.label)
                weight, typed_df = feature.weight * expansion.discount, self._df(term.pattern)
                feature = replace(feature, label=label, weight=weight, typed_df=typed_df)
            yield feature

    def _of_pieces(self, index: int) -> Iterator[Feature]:
        """The words of a hyphenated term. They share its weight, so the whole term scores more."""
        term = self._matcher.terms.wanted[index]
        if not term.pieces or Field.CONTENT not in term.fields:
            return
        whole = self._finder.find(self._in_content(term)[1], Field.CONTENT)
        has_whole = mask_of(whole.docs, self._snapshot.max_doc)
        weight = term.boost / max(len(term.pieces), 2)
        for word, pattern in term.pieces.items():
            piece = self._finder.find(pattern, Field.CONTENT)
            if (apart := ~has_whole[piece.docs]).any():
                label = Label(PartKind.CONTENT, word, index, Variant.PIECE, term.label)
                feature = self._feature(label, piece.docs[apart], piece.tf[apart], len(piece.docs))
                yield replace(feature, weight=weight, repeats=len(term.boosts))

    def _of_pairs(self) -> Iterator[Feature]:
        for one, other, gap in list(dict.fromkeys(self._matcher.pairs()))[:MAX_PAIRS]:
            (left, first, share), (right, second, other_share) = map(self._in_content, (one, other))
            counts = self._finder.proximity_counts(first, second, gap, NEARBY_WORDS)
            kinds = ((Variant.IN_ORDER, IN_ORDER_WEIGHT), (Variant.NEARBY, NEARBY_WEIGHT))
            for (variant, weight), (docs, tf) in zip(kinds, counts, strict=True):
                if len(docs):
                    label = Label(PartKind.PROXIMITY, f"{left} {right}", variant=variant)
                    feature = self._feature(label, docs, tf, len(docs))
                    yield replace(feature, weight=weight * share * other_share)

    def _of_whole_name(self) -> Iterator[Feature]:
        if len(docs := self._matcher.named_docs):
            label = Label(PartKind.NAME, self._matcher.whole_name, variant=Variant.WHOLE_NAME)
            ones = np.ones(len(docs))
            yield Feature(label, docs, ones, ones, 1.0, len(docs))

    def _of_recency(self) -> Iterator[Feature]:
        if len(docs := self._matcher.docs):
            ages = np.floor((time.time() - self._snapshot.column("date")[docs]) / _DAY).clip(0)
            yield Feature(
                Label(PartKind.RECENCY, ""), docs, ages, np.ones(len(docs)), 1.0, len(docs)
            )

    def _in_content(self, term: Term) -> tuple[str, Pattern, float]:
        """The term's label, pattern and discount: its first expansion's, if it is absent."""
        if term.expansions and not self._df(term.pattern):
            first = term.expansions[0]
            return first.label, first.pattern, first.discount
        return term.label, term.pattern, 1.0

    def _df(self, pattern: Pattern) -> int:
        return len(self._finder.find(pattern, Field.CONTENT).docs)

    def _documents(
        self, pattern: Pattern, fields: list[Field]
    ) -> tuple[Indices, NDArray[np.integer]]:
        by_field = [self._finder.find(pattern, field) for field in fields]
        if len(by_field) == 1:
            return by_field[0].docs, by_field[0].tf
        return spans.totals([(each.docs, each.tf) for each in by_field], self._snapshot.max_doc)

    def _feature(self, label: Label, docs: Indices, tf: NDArray[np.integer], df: int) -> Feature:
        if column := PART_KINDS[label.kind].length_column:
            lengths = self._snapshot.column(column)[docs].astype(np.float64)
            average = self._snapshot.average(column)
            return Feature(label, docs, tf.astype(np.float64), lengths, average, df)
        ones = np.ones(len(docs))
        return Feature(label, docs, ones, ones, 1.0, df)


_WORDS = (suffix(Field.CONTENT, WORD), suffix(Field.CONTENT, PARTED))


def document_norms(snapshot: Snapshot, stems: Stems) -> Norms:
    """A vector's terms are the stems of the words as written; other spellings add nothing.

    The forms of a stem may sort far apart (dying, die). So a first pass finds the last range of
    keys that has each stem, and a second pass buffers the stem's postings until that range.
    """
    by_range = [_stem_codes(postings, stems) for postings in snapshot.all_postings()]
    seen_in = np.repeat(np.arange(len(by_range)), [len(codes) for codes in by_range])
    codes, numbers = np.unique(np.concatenate([NOTHING, *by_range]), return_inverse=True)
    last_range = np.zeros(len(codes), np.int64)
    np.maximum.at(last_range, numbers, seen_in)

    squares = np.zeros(snapshot.max_doc)
    entries = counts = NOTHING
    for number, postings in enumerate(snapshot.all_postings()):
        is_word = np.repeat(by_range[number] != 0, postings.df)
        terms = np.repeat(codes.searchsorted(by_range[number]), postings.df)
        entries = np.concatenate([entries, (terms << 32 | postings.slots)[is_word]])
        counts = np.concatenate([counts, postings.tf[is_word]])
        due = last_range[entries >> 32] == number
        if due.any():
            distinct, where = np.unique(entries[due], return_inverse=True)
            df = run_lengths(distinct >> 32)[1]
            idf = np.repeat(np.log10(snapshot.doc_count / df), df)
            weights = np.log10(np.bincount(where, counts[due]) + 1) * idf
            np.add.at(squares, distinct & 0xFFFFFFFF, weights**2)
        entries, counts = entries[~due], counts[~due]
    norms = np.sqrt(squares)
    return Norms(norms, float(norms.sum()) / snapshot.doc_count if snapshot.doc_count else 0.0)


def _stem_codes(postings: Postings, stems: Stems) -> Indices:
    """For each key, a number that stands for its stem; 0 if it is not a word of the content."""
    at = [number for number, key in enumerate(postings.keys) if key.endswith(_WORDS)]
    words = [postings.keys[number][:-SUFFIX_LENGTH] for number in at]
    word_codes = np.fromiter(map(hash, words), np.int64, len(words))
    # Where several languages apply, the first decides.
    for _, indices, stemmed in reversed(list(stems.of_all(words))):
        word_codes[indices] = list(map(hash, stemmed))
    codes = np.zeros(len(postings.keys), np.int64)
    codes[at] = word_codes | 1
    return codes
