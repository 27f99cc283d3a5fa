"""Reads what the scorer needs from the index: each term's tf, df and lengths, and the norms."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.keys import PARTED, SUFFIX_LENGTH, WORD, Field, suffix
from desktop_search.analysis.stems import Stems
from desktop_search.common.arrays import NOTHING, Indices, mask_of, run_lengths
from desktop_search.ranking.parts import Feature, Label, Norms, PartKind, Variant
from desktop_search.search.matching import spans
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.patterns import Pattern
from desktop_search.search.matching.terms import Term
from desktop_search.settings.values import Weights
from desktop_search.store.postings import Postings
from desktop_search.store.snapshot import Snapshot

IN_ORDER_WEIGHT = 0.118
NEARBY_WEIGHT = 0.059
NEARBY_WORDS = 7
MAX_PAIRS = 64

_DAY = 86_400
_FIELDS = {
    PartKind.CONTENT: (Field.CONTENT,),
    PartKind.NAME: (Field.NAME,),
    PartKind.TITLE: (Field.TITLE,),
    PartKind.FOLDER: (Field.FOLDER,),
    PartKind.PEOPLE: (Field.AUTHOR, Field.RECIPIENTS),
}
# Kinds without a column of lengths count once, whatever the length.
_LENGTHS = {
    PartKind.CONTENT: "length",
    PartKind.PROXIMITY: "length",
    PartKind.NAME: "name_length",
    PartKind.TITLE: "title_length",
}


@dataclass(frozen=True, slots=True)
class Pair:
    """Two terms that follow one another in the query."""

    first: Term
    second: Term
    gap: int
    """How many ignored words stood between them."""


class FeatureExtractor:
    def __init__(self, snapshot: Snapshot, finder: Finder, weights: Weights) -> None:
        self._snapshot = snapshot
        self._finder = finder
        self._weights = weights

    def of_term(self, term: Term, index: int, extras: bool) -> Iterator[Feature]:
        typed_df = self._df(term.pattern)
        boost = sum(term.boosts) / len(term.boosts)
        for kind, fields in _FIELDS.items():
            weight = 1.0 if kind is PartKind.CONTENT else extras * getattr(self._weights, kind)
            if not weight or not (own := [field for field in fields if field in term.fields]):
                continue
            counted = np.zeros(self._snapshot.max_doc if term.expansions else 0, np.bool_)
            for expansion in (None, *term.expansions):
                pattern = expansion.pattern if expansion else term.pattern
                docs, tf = self._documents(pattern, own)
                # An extra is as rare as the word is in the content, or in its field if commoner.
                df = max(len(docs), self._df(pattern))
                # A file gets one part for the word and its completions and corrections together.
                if expansion and expansion.variant is not Variant.SYNONYM:
                    docs, tf = docs[~counted[docs]], tf[~counted[docs]]
                if not len(docs):
                    continue
                if term.expansions:
                    counted[docs] = True
                found = self._evidence(Label(kind, term.label, index), docs, tf, df)
                found = replace(found, weight=weight * boost, repeats=len(term.boosts))
                if expansion:
                    label = Label(kind, expansion.label, index, expansion.variant, term.label)
                    discounted = found.weight * expansion.discount
                    found = replace(found, label=label, weight=discounted, typed_df=typed_df)
                yield found

    def of_pieces(self, term: Term, index: int) -> Iterator[Feature]:
        """They share the term's weight, so together they count for less than the whole would."""
        if not term.pieces or Field.CONTENT not in term.fields:
            return
        whole = self._finder.find(self._in_content(term)[1], Field.CONTENT)
        has_whole = mask_of(whole.docs, self._snapshot.max_doc)
        weight = sum(term.boosts) / len(term.boosts) / max(len(term.pieces), 2)
        for word, pattern in term.pieces.items():
            found = self._finder.find(pattern, Field.CONTENT)
            if (apart := ~has_whole[found.docs]).any():
                label = Label(PartKind.CONTENT, word, index, Variant.PIECE, term.label)
                own = self._evidence(label, found.docs[apart], found.tf[apart], len(found.docs))
                yield replace(own, weight=weight, repeats=len(term.boosts))

    def of_pairs(self, pairs: Sequence[Pair]) -> Iterator[Feature]:
        for pair in list(dict.fromkeys(pairs))[:MAX_PAIRS] if self._weights.proximity else ():
            (left, first, share), (right, second, other_share) = map(
                self._in_content, (pair.first, pair.second)
            )
            counts = self._finder.proximity_counts(first, second, pair.gap, NEARBY_WORDS)
            kinds = ((Variant.IN_ORDER, IN_ORDER_WEIGHT), (Variant.NEARBY, NEARBY_WEIGHT))
            for (variant, weight), (docs, tf) in zip(kinds, counts, strict=True):
                if len(docs):
                    label = Label(PartKind.PROXIMITY, f"{left} {right}", variant=variant)
                    weight *= self._weights.proximity * share * other_share
                    yield replace(self._evidence(label, docs, tf, len(docs)), weight=weight)

    def of_whole_name(self, name: str, docs: Indices) -> Iterator[Feature]:
        if len(docs) and self._weights.name:
            label = Label(PartKind.NAME, name, variant=Variant.WHOLE_NAME)
            ones = np.ones(len(docs))
            yield Feature(label, docs, ones, ones, 1.0, len(docs))

    def of_recency(self, docs: Indices) -> Iterator[Feature]:
        if len(docs) and self._weights.recency:
            ages = np.floor((time.time() - self._snapshot.column("date")[docs]) / _DAY).clip(0)
            label, ones = Label(PartKind.RECENCY, ""), np.ones(len(docs))
            yield Feature(label, docs, ages, ones, 1.0, len(docs), self._weights.recency)

    def _in_content(self, term: Term) -> tuple[str, Pattern, float]:
        """The term's label, pattern and discount: its first stand-in's, if it is absent."""
        if term.expansions and not self._df(term.pattern):
            first = term.expansions[0]
            return first.label, first.pattern, first.discount
        return term.label, term.pattern, 1.0

    def _df(self, pattern: Pattern) -> int:
        return len(self._finder.find(pattern, Field.CONTENT).docs)

    def _documents(
        self, pattern: Pattern, fields: list[Field]
    ) -> tuple[Indices, NDArray[np.integer]]:
        found = [self._finder.find(pattern, field) for field in fields]
        if len(found) == 1:
            return found[0].docs, found[0].tf
        return spans.totals([(own.docs, own.tf) for own in found], self._snapshot.max_doc)

    def _evidence(self, label: Label, docs: Indices, tf: NDArray[np.integer], df: int) -> Feature:
        if column := _LENGTHS.get(label.kind):
            lengths = self._snapshot.column(column)[docs].astype(np.float64)
            average = self._snapshot.average(column)
            return Feature(label, docs, tf.astype(np.float64), lengths, average, df)
        ones = np.ones(len(docs))
        return Feature(label, docs, ones, ones, 1.0, df)


_WORDS = (suffix(Field.CONTENT, WORD), suffix(Field.CONTENT, PARTED))


def document_norms(snapshot: Snapshot, stems: Stems) -> Norms:
    """A vector's terms are the stems of the words as written; other spellings add nothing.

    The forms of a stem need not be neighbours (dying, die), so a first pass finds the range of
    keys in which each stem is last seen, and the second holds its postings back until then.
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
    own = np.fromiter(map(hash, words), np.int64, len(words))
    # Where several languages apply, the first decides.
    for _, indices, found in reversed(list(stems.of_all(words))):
        own[indices] = list(map(hash, found))
    codes = np.zeros(len(postings.keys), np.int64)
    codes[at] = own | 1
    return codes
