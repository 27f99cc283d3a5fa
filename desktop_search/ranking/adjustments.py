"""What is true of a file, and not of a word, scales the points that it has so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from desktop_search.common.arrays import Floats, Indices, Mask
from desktop_search.ranking.parameters import Weights
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Cause, Formula, Label, Row, ScorePart, Step
from desktop_search.ranking.weighting import Numbers, Weighting


@dataclass(eq=False)
class Adjustment(Formula):
    """points = the points so far * weight * strength"""

    kind: PartKind
    title: str
    short: str
    strengths: Floats | Mask
    """By doc, from 0 to 1. A doc with 0 does not have the row."""
    rule: str
    """How the strength is worked out."""
    reason: Callable[[int], str]
    """For a doc: a clause that follows "because"."""
    ahead: str = ""
    """Why one doc gains more than another, if its reason does not say that."""
    term: str = ""
    _table: tuple[Weights, Floats] | None = field(default=None, init=False)

    def _strength(self, docs: Numbers, weighting: Weighting) -> Numbers:
        return self.strengths[docs]

    def _shares(self, docs: Numbers, weighting: Weighting) -> Numbers:
        return weighting.weights.of(self.kind) * self._strength(docs, weighting)

    def score(self, docs: Indices, weighting: Weighting, so_far: Floats) -> tuple[Mask, Floats]:
        points = so_far * self._shares(docs, weighting)
        return points != 0, points

    def add_to(self, least: Floats, gain: Floats, weighting: Weighting) -> None:
        if self._table is None or self._table[0] != weighting.weights:
            self._table = weighting.weights, self._shares(slice(None), weighting)
        least += least * self._table[1]
        gain += gain * self._table[1]

    def parts(self, row: Row) -> list[ScorePart]:
        weight = row.weighting.weights.of(self.kind)
        strength = float(self._strength(row.doc, row.weighting))
        return [ScorePart(Label(self.kind, self.term), self.title, weight, row.so_far, strength)]

    def steps(self, row: Row) -> list[Step]:
        return [
            Step("so far", "the points of the rows above", row.so_far),
            Step("strength", self.rule, row.parts[0].tf_component),
            *super().steps(row),
        ]

    def because(self, row: Row) -> str:
        return self.reason(row.doc)

    def causes(self, row: Row | None, other: Row | None) -> list[Cause]:
        """Only the difference in the share is this row's doing."""
        rows = [each for each in (row, other) if each]
        ours, theirs = (each.score / each.so_far if each else 0.0 for each in (row, other))
        points = (ours - theirs) * sum(each.so_far for each in rows) / len(rows)
        return [Cause(points, self.ahead or rows[0].because)]


class MarkDown(Adjustment):
    """At full strength it divides the score by 1 + weight, so no weight makes it negative."""

    def _strength(self, docs: Numbers, weighting: Weighting) -> Numbers:
        return self.strengths[docs] / -(1 + weighting.weights.of(self.kind))
