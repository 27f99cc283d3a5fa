"""A score, taken apart. It is the sum of its rows, and a row is the sum of its parts."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from desktop_search.common.wording import figure
from desktop_search.ranking.part_kinds import PartKind

if TYPE_CHECKING:  # The window imports this, and must paint before NumPy has loaded.
    from desktop_search.common.arrays import Floats, Indices, Mask
    from desktop_search.ranking.weighting import Weighting


class Variant(StrEnum):
    """How a word that is searched for relates to the word that was typed."""

    COMPLETION = "completion"
    CORRECTION = "correction"
    SYNONYM = "synonym"
    SPELLING = "spelling"
    FORM = "form"
    """Another form of the word: with an ending, a particle or an elided article."""
    CONTAINS = "contains"
    PIECE = "piece"
    """A part of the term, such as one word of a hyphenated one."""


class Label(NamedTuple):
    """Says which part of a score this is."""

    kind: PartKind
    term: str
    variant: str | None = None
    stands_for: str | None = None
    """The word as typed, for an expansion."""


class ScorePart(NamedTuple):
    """What the JSON lists. In every formula, score = weight * idf * tf_component."""

    label: Label
    name: str
    """What to call it under its row."""
    weight: float
    idf: float
    tf_component: float
    tf: int = 1
    df: int = 0
    length_norm: float = 1.0
    similarity: float | None = None
    passage: str | None = None

    @property
    def score(self) -> float:
        return self.weight * self.idf * self.tf_component

    @property
    def product_text(self) -> str:
        factors = self.idf, self.tf_component, self.weight
        return " × ".join(figure(factor) for factor in factors if factor != 1) or "1"


class Step(NamedTuple):
    """One line of a formula, with a document's numbers in it."""

    name: str
    expression: str
    value: float


class Cause(NamedTuple):
    """Points that one document has over another, and a clause about "it" that says why."""

    points: float
    clause: str
    word: str = ""
    """Goes in place of the clause's {}, with the words of like causes."""


class WordScore(NamedTuple):
    """A word's figures in one document."""

    term: str
    df: int
    df_place: str
    weight: float
    idf: float
    mentions: float
    tf_component: float
    floor: float
    in_text: int
    """How many times the text has it."""

    @property
    def points(self) -> float:
        return self.weight * self.idf * (self.tf_component + self.floor)


class Formula:
    """One row of the breakdown, for every document of a search. It both scores and explains.

    A new kind needs `score`, `parts` and `because`, and a place in `search/features.py`.
    """

    title: str
    short: str
    """Labels its section of the score bar."""
    term_index: int | None = None
    """The query term that it belongs to, which gives its colour."""

    def score(self, docs: Indices, weighting: Weighting, so_far: Floats) -> tuple[Mask, Floats]:
        """Which of the docs have this row, and each one's points. `so_far` sums the rows above."""
        raise NotImplementedError

    def add_to(self, least: Floats, gain: Floats, weighting: Weighting) -> None:
        """Adds every doc's points to `least`, or their upper bound to `gain` if they are costly."""
        import numpy as np

        least += self.score(np.arange(len(least)), weighting, least)[1]

    def load(self, docs: Indices) -> None:
        """Reads what explaining these docs needs. Rows are explained after the index is let go."""

    def parts(self, row: Row) -> list[ScorePart]:
        raise NotImplementedError

    def because(self, row: Row) -> str:
        """A clause that follows "It scores because"."""
        raise NotImplementedError

    def name(self, row: Row) -> str:
        return self.title

    def steps(self, row: Row) -> list[Step]:
        """The last one gives the row's points."""
        points = Step("points", row.parts[0].product_text, row.score)
        weight = Step("weight", "how much this kind of row counts", row.parts[0].weight)
        return [points] if weight.value == 1 else [weight, points]

    def causes(self, row: Row | None, other: Row | None) -> list[Cause]:
        """Why one document's row is worth more than another's. One of them may lack it."""
        return [Cause(row.score - (other.score if other else 0), self.because(row))] if row else []

    def excuse(self, doc: int) -> str:
        """What to add to a cause, if this document is behind for a reason that will pass."""
        return ""

    def word_score(self, row: Row) -> WordScore | None:
        return None


@dataclass
class Row:
    """One document's points from one formula. Its explanation is worked out on demand."""

    formula: Formula = field(compare=False)
    weighting: Weighting = field(compare=False, repr=False)
    doc: int
    score: float
    """Negative for a mark-down."""
    so_far: float
    """The sum of the rows above it."""

    @property
    def name(self) -> str:
        return self.formula.name(self)

    @property
    def short(self) -> str:
        return self.formula.short

    @property
    def term_index(self) -> int | None:
        return self.formula.term_index

    @cached_property
    def parts(self) -> list[ScorePart]:
        return self.formula.parts(self)

    @cached_property
    def word(self) -> WordScore | None:
        return self.formula.word_score(self)

    @property
    def steps(self) -> list[Step]:
        return self.formula.steps(self)

    @property
    def because(self) -> str:
        return self.formula.because(self)
