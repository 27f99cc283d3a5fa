"""What is true of a file, and not of a word, scales the points that it has so far."""

from desktop_search.common.arrays import Floats, Indices, Mask
from desktop_search.common.wording import counted
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Cause, Formula, Label, Row, ScorePart, Step
from desktop_search.ranking.weighting import Numbers, Weighting


class Adjustment(Formula):
    """points = the points so far * weight * strength."""

    kind: PartKind

    def __init__(self, strengths: Floats) -> None:
        """By doc, from 0 to 1. A doc with 0 does not have the row."""
        self._strengths = strengths

    def strength_text(self, row: Row) -> str:
        raise NotImplementedError

    def _strength(self, docs: Numbers, weighting: Weighting) -> Numbers:
        return self._strengths[docs]

    def _share(self, docs: Numbers, weighting: Weighting) -> Numbers:
        return weighting.weights.of(self.kind) * self._strength(docs, weighting)

    def score(self, docs: Indices, weighting: Weighting, so_far: Floats) -> tuple[Mask, Floats]:
        points = so_far * self._share(docs, weighting)
        return points != 0, points

    def add_to(self, least: Floats, gain: Floats, weighting: Weighting) -> None:
        shares = self._share(slice(None), weighting)
        least += least * shares
        gain += gain * shares

    def parts(self, row: Row) -> list[ScorePart]:
        weight = row.weighting.weights.of(self.kind)
        strength = float(self._strength(row.doc, row.weighting))
        return [ScorePart(Label(self.kind, ""), row.name, weight, row.so_far, strength)]

    def steps(self, row: Row) -> list[Step]:
        return [
            Step("so far", "the points of the rows above", row.so_far),
            Step("strength", self.strength_text(row), row.parts[0].tf_component),
            *super().steps(row),
        ]

    def causes(self, row: Row | None, other: Row | None) -> list[Cause]:
        """Only the difference in the share is this row's doing."""
        rows = [each for each in (row, other) if each]
        ours, theirs = (each.score / each.so_far if each else 0.0 for each in (row, other))
        points = (ours - theirs) * sum(each.so_far for each in rows) / len(rows)
        return [Cause(points, self.ahead(row, other))] if points > 0 else []

    def ahead(self, row: Row | None, other: Row | None) -> str:
        assert row is not None
        return self.because(row)


class Recent(Adjustment):
    """Among near-equals, the newer file wins."""

    kind, title, short = PartKind.RECENCY, "how recent it is", "recent"
    HALF_AT_DAYS = 365

    def __init__(self, ages: Floats) -> None:
        """In whole days, by doc."""
        super().__init__(1 / (1 + ages / self.HALF_AT_DAYS))
        self._ages = ages

    def parts(self, row: Row) -> list[ScorePart]:
        return [part._replace(tf=int(self._ages[row.doc])) for part in super().parts(row)]

    def strength_text(self, row: Row) -> str:
        return f"1 / (1 + {self._ages[row.doc]:.0f} days / {self.HALF_AT_DAYS})"

    def because(self, row: Row) -> str:
        days = int(self._ages[row.doc])
        return f"it is {counted(days, 'day')} old" if days else "it is less than a day old"

    def ahead(self, row: Row | None, other: Row | None) -> str:
        return "it is newer"
