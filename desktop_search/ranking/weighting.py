"""A model, with its parameters and the statistics of one collection and one query."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from desktop_search.common.arrays import Floats
from desktop_search.common.wording import figure
from desktop_search.ranking import bm25, tfidf
from desktop_search.ranking.parameters import Model, Parameters

QUERY_IDF_TEXT = "what one mention of each of the words earns"
_IDF = {Model.BM25: bm25.idf, Model.BM25_TEXTBOOK: bm25.textbook_idf, Model.TFIDF: tfidf.idf}

Numbers = Any
"""A float or an array of them: scoring passes arrays, and explaining one document's numbers."""


class Norms(NamedTuple):
    """The Euclidean length of each document's vector, by doc, and the mean over N."""

    values: Floats
    mean: float


class QueryTerm(NamedTuple):
    df: int
    boost: float
    repeats: int


class Weighting:
    """Each factor of the models' formulas, next to the text that shows it."""

    def __init__(
        self,
        parameters: Parameters,
        documents: int,
        terms: Sequence[QueryTerm],
        norms: Norms | None = None,
    ) -> None:
        self.parameters, self.documents, self.norms = parameters, documents, norms
        self.model, self.weights = parameters.model, parameters.weights
        self._terms, self._query_norm = terms, 1.0
        self._saturates, self._uses_norms = self.model.saturates, self.model.uses_norms
        self._idf: dict[int, float] = {0: 0.0}
        self.average_norm = 1.0
        """What `vector_norm` gives for an average document."""
        if self._uses_norms:
            self._query_norm = math.hypot(*(self._in_query(t.repeats, t.df) for t in terms))
            self.average_norm = (norms and norms.mean) or 1.0
        self.key = parameters, self._query_norm
        """Within one snapshot, a word's points depend on nothing else."""

    def idf(self, df: int) -> float:
        """A term that is in no document is worth nothing."""
        if df not in self._idf:
            self._idf[df] = _IDF.get(self.model, tfidf.vector_idf)(max(self.documents, df), df)
        return self._idf[df]

    def idf_text(self, df: int) -> str:
        documents = max(self.documents, df)
        if self.model is Model.BM25:
            return f"ln(({documents} − {df} + 0.5) / ({df} + 0.5) + 1)"
        return f"{'ln' if self.model is Model.TFIDF else 'log10'}({documents} / {df})"

    def query_weight(self, repeats: int, df: int) -> float:
        """How often the query has a term; in the cosine models, its share of the query's vector."""
        if not self._uses_norms:
            return repeats
        return self._in_query(repeats, df) / self._query_norm if self._query_norm else 0.0

    def _in_query(self, repeats: int, df: int) -> float:
        return math.log10(repeats + 1) * self.idf(df)

    @cached_property
    def one_mention(self) -> float:
        """The tf_component of one mention in an average document. In BM25 it is 1."""
        return float(self.tf_component(1.0, self.average_norm))

    @cached_property
    def query_idf(self) -> float:
        """What one mention of every word earns: in BM25, the sum of their idf.

        It sets the scale of a row for the whole query. An absent word counts as the rarest.
        """
        terms = ((term.boost, term.df or 1) for term in self._terms)
        return self.one_mention * sum(
            w * self.query_weight(1, df) * self.idf(df) for w, df in terms
        )

    def length_norm(self, length: Numbers, average: float) -> Numbers:
        """1 outside BM25."""
        return bm25.length_norm(length, average, self.parameters.b) if self._saturates else 1.0

    def length_norm_text(self, length: int, average: float) -> str:
        b = f"{self.parameters.b:g}"
        return f"1 − {b} + {b} × {length} / {round(average, 2):.10g}"

    def vector_norm(self, docs: Numbers) -> Numbers:
        """1 outside the cosine models. A document without a vector counts as an average one."""
        if self.norms is None:
            return 1.0
        norms = self.norms.values[docs]
        norms = np.where(norms > 0, norms, self.average_norm)
        if self.model is Model.TFIDF_PIVOTED:
            return tfidf.pivoted(norms, self.average_norm, self.parameters.slope)
        return norms

    def tf_component(self, tf: Numbers, norm: Numbers) -> Numbers:
        """Plotted over tf, it is the model's curve."""
        if not self._saturates:
            return tfidf.log_tf(tf) / norm if self._uses_norms else tf
        if not (k1 := self.parameters.k1):
            return (tf > 0) * 1.0
        if self.model is Model.BM25:
            return bm25.tf_component(tf, norm, k1)
        return bm25.textbook_tf_component(tf, norm, k1)

    def tf_component_text(self, mentions: float, vector_norm: float) -> str:
        tf, k1 = figure(mentions), f"{self.parameters.k1:g}"
        if self.model is Model.TFIDF or not mentions:
            return tf
        if self.model.uses_norms:
            return f"log10({tf} + 1) / {figure(vector_norm)}"
        return f"{tf}{f' × ({k1} + 1)' if self.model is Model.BM25 else ''} / ({tf} + {k1})"
