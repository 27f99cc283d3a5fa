"""What the index knows about a term (a feature), and what that is worth in a score (a part)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from desktop_search.ranking.part_kinds import PartKind

if TYPE_CHECKING:  # The window imports this, and must paint before NumPy has loaded.
    import numpy as np
    from numpy.typing import NDArray


class Variant(StrEnum):
    """How a part differs from the plain case of its kind."""

    COMPLETION = "completion"
    CORRECTION = "correction"
    SYNONYM = "synonym"
    SPELLING = "spelling"
    FORM = "form"
    """Another form of the word: with an ending, a particle or an elided article."""
    CONTAINS = "contains"
    PIECE = "piece"
    """A part of the term, such as one word of a hyphenated one."""
    WHOLE_NAME = "whole-name"
    """The file is named as the query. Its idf exceeds the best score of all other parts."""
    EVERY_WORD = "every-word"
    """The document has all of the query's terms. That counts as one mention of a further term."""
    IN_ORDER = "in-order"
    NEARBY = "nearby"
    PASSAGE = "passage"
    """Three or more of the query's words within one short passage."""


@dataclass(frozen=True, slots=True)
class Label:
    """Says which part of a score this is. It is the same for every document in a search."""

    kind: PartKind
    term: str
    term_index: int | None = None
    """The query term that it belongs to, which gives its colour."""
    variant: Variant | None = None
    stands_for: str | None = None
    """The word as typed, for a completion, a correction, a synonym or a piece."""


class ScorePart(NamedTuple):
    """One row of a breakdown. In every model, score = weight * idf * tf_component."""

    label: Label
    weight: float
    tf: int
    """Occurrences. For recency, the age in days; for a passage, how many of the words it has."""
    df: int
    idf: float
    length: int
    """Words in the field that holds the term: the content, the name or the title.

    For a passage, the number of words in the query. For meaning, the document's passages.
    """
    average_length: float
    length_norm: float
    """BM25's length factor; the (pivoted) vector norm in the cosine models; else 1."""
    tf_component: float
    score: float
    df_kind: PartKind = PartKind.CONTENT
    """The kind whose field `df` was counted in."""
    similarity: float | None = None
    """For meaning: the cosine of the query and the document's closest passage."""
    passage: str | None = None


@dataclass(frozen=True, slots=True)
class Norms:
    """The Euclidean length of each document's vector, by doc, and the mean over N."""

    values: NDArray[np.float64]
    mean: float


@dataclass(frozen=True, slots=True)
class Feature:
    """The documents that have one term in one field."""

    label: Label
    docs: NDArray[np.int64]
    """Rising."""
    tf: NDArray[np.float64]
    lengths: NDArray[np.float64]
    average_length: float
    df: int
    weight: float = 1.0
    """Boosts and discounts, multiplied. The scorer applies the weight of the feature's kind."""
    repeats: int = 1
    """How many times the query has the term."""
    typed_df: int = 0
    """For an expansion, the df of the word as typed, whose idf it may not exceed."""
    df_kind: PartKind = PartKind.CONTENT
    term_dfs: tuple[int, ...] = ()
    """For a part that stands for the whole query: each term's df. Its idf is the sum of theirs."""
    count: Callable[[NDArray[np.int64]], NDArray[np.float64]] | None = None
    """Set if tf needs positions. Then `tf` is an upper bound, and this gives the true values, at
    least for the docs that it is passed."""
