"""Scores and their parts. Both come from `Scorer._factors`, so they cannot disagree."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Floats, Indices
from desktop_search.common.cancel import checkpoint
from desktop_search.ranking import bm25, tfidf
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Feature, Norms, ScorePart, Variant

Selection = slice | NDArray[np.int64]

RECENCY_HALF_LIFE_DAYS = 90
CHANCE_SIMILARITY = 0.2
PASSAGE_COST = 0.01
PASSAGE_POWER = 3
"""A passage with half of the words earns an eighth, so one with nearly all stands out."""


def idf(model: Model, documents: int, df: int) -> float:
    """A model's idf. A term that is in no document is worth nothing."""
    if df == 0:
        return 0.0
    documents = max(documents, df)
    match model:
        case Model.BM25:
            return bm25.idf(documents, df)
        case Model.BM25_TEXTBOOK:
            return bm25.textbook_idf(documents, df)
        case Model.TFIDF:
            return tfidf.idf(documents, df)
        case _:
            return tfidf.vector_idf(documents, df)


def tf_component(parameters: Parameters, tf: Floats, norm: Floats) -> Floats:
    """A model's tf_component, given the length_norm. Plotted over tf, it is the model's curve."""
    match parameters.model:
        case Model.BM25:
            return bm25.tf_component(tf, norm, parameters.k1)
        case Model.BM25_TEXTBOOK:
            return bm25.textbook_tf_component(tf, norm, parameters.k1)
        case Model.TFIDF:
            return tf
        case _:
            return tfidf.cosine_component(tf, norm)


def meaning_component(similarity: Floats, passages: Floats) -> Floats:
    """The similarity beyond chance. Each further passage is one more chance to be close."""
    return (similarity - CHANCE_SIMILARITY - PASSAGE_COST * np.log(passages)).clip(0)


@dataclass(frozen=True, slots=True)
class _Factors:
    weight: float
    idf: float
    length_norm: Floats
    tf_component: Floats

    @property
    def score(self) -> Floats:
        return self.weight * self.idf * self.tf_component


class Scorer:
    """Scores one query's features under one set of parameters."""

    def __init__(
        self,
        features: Sequence[Feature],
        documents: int,
        parameters: Parameters,
        norms: Norms | None = None,
        query_kind: PartKind = PartKind.CONTENT,
    ) -> None:
        """The features of `query_kind` make up the query's vector in the cosine models."""
        self._features = features
        self._documents = documents
        self._parameters = parameters
        self.norms = norms
        self._query_norm = math.hypot(
            *(self._in_query(e) for e in features if e.label.kind is query_kind)
        )

    def bounds(self, max_doc: int) -> tuple[Floats, Floats]:
        """For every doc, without reading positions: its least score, and the most that it can gain.

        Where the gain is 0, that score is exact.
        """
        least, gain = np.zeros(max_doc), np.zeros(max_doc)
        for feature in self._features:
            checkpoint()
            np.add.at(gain if feature.count else least, feature.docs, self._most(feature))
        return least, gain

    def _most(self, feature: Feature) -> Floats:
        """The most that each doc can get for it. One value, if its tf is one for all docs."""
        at = slice(1 if feature.tf.strides == (0,) else None)
        return self._factors(feature, at, feature.tf[at]).score

    def scores_of(self, docs: Indices) -> Floats:
        """The exact scores of these docs."""
        total = np.zeros(len(docs))
        for feature, owners, at, tf in self._features_of(docs):
            total[owners] += self._factors(feature, at, tf).score
        return total

    def _features_of(self, docs: Indices) -> Iterator[tuple[Feature, Indices, Indices, Floats]]:
        """Each feature that any of the docs has: their places in `docs` and in it, and their tf."""
        for feature in self._features if len(docs) else ():
            at = feature.docs.searchsorted(docs)
            has = feature.docs.take(at, mode="clip") == docs
            tf = feature.tf
            if feature.count and has.any():
                tf = feature.count(docs)
                has &= tf.take(at, mode="clip") > 0
            if len(owners := has.nonzero()[0]):
                yield feature, owners, (at := at[owners]), tf[at]

    def parts(self, docs: Indices) -> list[tuple[ScorePart, ...]]:
        """The parts of each of these docs, in the order in which `scores_of` adds them."""
        by_doc: list[list[ScorePart]] = [[] for _ in docs]
        for feature, owners, at, counts in self._features_of(docs):
            factors = self._factors(feature, at, counts)
            is_meaning = feature.label.kind is PartKind.MEANING
            columns = (
                owners,
                counts,
                feature.lengths[at],
                factors.length_norm,
                factors.tf_component,
                factors.score,
            )
            for owner, tf, length, norm, component, score in zip(
                *(column.tolist() for column in columns), strict=True
            ):
                part = ScorePart(
                    feature.label,
                    factors.weight,
                    1 if is_meaning else int(tf),
                    feature.df,
                    factors.idf,
                    int(length),
                    feature.average_length,
                    norm,
                    component,
                    score,
                    feature.df_kind,
                    tf if is_meaning else None,
                )
                by_doc[owner].append(part)
        return [tuple(parts) for parts in by_doc]

    def _factors(self, feature: Feature, at: Selection, tf: Floats) -> _Factors:
        weight = feature.weight * self._parameters.weights.of(feature.label.kind)
        if feature.label.kind is PartKind.RECENCY:
            decay = 0.5 ** (tf / RECENCY_HALF_LIFE_DAYS)
            return _Factors(weight, 1.0, np.ones_like(tf), decay)
        if feature.label.variant is Variant.WHOLE_NAME:
            ones = np.ones_like(tf)
            return _Factors(1.0, self._greatest_lead(feature), ones, ones)
        if feature.label.variant is Variant.PASSAGE:
            share = (tf / feature.lengths[at]) ** PASSAGE_POWER
            return _Factors(weight, self._query_idf(feature), np.ones_like(tf), share)
        if feature.label.kind is PartKind.MEANING:
            closeness = meaning_component(tf, feature.lengths[at])
            return _Factors(weight, self._query_idf(feature), np.ones_like(tf), closeness)
        idf = self._idf(feature.df)
        norm = self._length_norm(feature, at, idf)
        component = tf_component(self._parameters, tf, norm)
        return _Factors(self._weight(feature, weight, idf), idf, norm, component)

    def _idf(self, df: int) -> float:
        return idf(self._parameters.model, self._documents, df)

    def _query_idf(self, feature: Feature) -> float:
        """Puts a part for the whole query on the scale of the terms' parts. A cosine's is 1."""
        return 1.0 if self._parameters.model.uses_norms else sum(map(self._idf, feature.term_dfs))

    def _in_query(self, feature: Feature) -> float:
        """w(t, q) of the cosine models."""
        return math.log10(feature.repeats + 1) * self._idf(feature.df)

    def _weight(self, feature: Feature, weight: float, idf: float) -> float:
        uses_norms = self._parameters.model.uses_norms
        if feature.typed_df and idf > (typed := self._idf(feature.typed_df)):
            # A rare expansion must not outrank the word as typed. A cosine has the idf twice.
            weight *= (typed / idf) ** (2 if uses_norms else 1)
        if not uses_norms:
            return weight * feature.repeats
        return weight * self._in_query(feature) / self._query_norm if self._query_norm else 0.0

    def _length_norm(self, feature: Feature, at: Selection, idf: float) -> Floats:
        model, lengths = self._parameters.model, feature.lengths[at]
        if model.saturates:
            norm = bm25.length_norm(lengths, feature.average_length, self._parameters.b)
            if feature.label.variant is Variant.EVERY_WORD:
                return norm.clip(min=1)  # The words' own parts already reward a short text.
            # Words that stand together mark a passage, however long the text around it is.
            return norm.clip(max=1) if feature.label.kind is PartKind.PROXIMITY else norm
        if not model.uses_norms:
            return np.ones_like(lengths)
        if feature.label.variant is Variant.EVERY_WORD:
            lengths = np.ones_like(lengths)
        if feature.label.kind not in (PartKind.CONTENT, PartKind.PROXIMITY):
            # A name or a title is taken as a vector of distinct words, all as rare as this one.
            return np.sqrt(lengths) * math.log10(2) * idf
        assert self.norms is not None
        norms = self.norms.values[feature.docs[at]]
        if model is Model.TFIDF_PIVOTED:
            return tfidf.pivoted(norms, self.norms.mean, self._parameters.slope)
        return norms

    def _greatest_lead(self, whole_name: Feature) -> float:
        """One point more than the most that any document can get from each other part, summed."""
        others = (e for e in self._features if e is not whole_name)
        return 1 + sum(float(self._most(e).max()) for e in others)
