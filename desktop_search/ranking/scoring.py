"""Adds up a query's formulas: for every doc at once, or row by row for a few."""

from collections.abc import Sequence

import numpy as np

from desktop_search.common.arrays import Floats, Indices
from desktop_search.common.cancel import checkpoint
from desktop_search.ranking.parts import Formula, Row
from desktop_search.ranking.weighting import Weighting


def bounds(
    formulas: Sequence[Formula], max_doc: int, weighting: Weighting
) -> tuple[Floats, Floats]:
    """For every doc, without reading positions: its least score, and the most that it can gain.

    Where the gain is 0, that score is exact.
    """
    least, gain = np.zeros(max_doc), np.zeros(max_doc)
    for formula in formulas:
        checkpoint()
        formula.add_to(least, gain, weighting)
    return least, gain


class Scorer:
    """One query's formulas under one set of parameters."""

    def __init__(self, formulas: Sequence[Formula], weighting: Weighting) -> None:
        self.formulas, self.weighting = formulas, weighting

    def scores_of(self, docs: Indices) -> Floats:
        """The exact scores of these docs."""
        total = np.zeros(len(docs))
        for formula in self.formulas if len(docs) else ():
            total += formula.score(docs, self.weighting, total)[1]
        return total

    def rows(self, docs: Indices) -> list[tuple[float, tuple[Row, ...]]]:
        """Each doc's score, as `scores_of` gives it, and its rows."""
        total, numbers = np.zeros(len(docs)), docs.tolist()
        by_doc: list[list[Row]] = [[] for _ in numbers]
        for formula in self.formulas if numbers else ():
            formula.load(docs)
            has, points = formula.score(docs, self.weighting, total)
            columns = by_doc, numbers, has.tolist(), points.tolist(), total.tolist()
            for rows, doc, has_row, score, so_far in zip(*columns, strict=True):
                if has_row:
                    rows.append(Row(formula, self.weighting, doc, score, so_far))
            total += points
        return list(zip(total.tolist(), map(tuple, by_doc), strict=True))


def rescored(rows: Sequence[Row], weighting: Weighting) -> float:
    """One document's score under another k1, b or slope, without scoring any other."""
    total = 0.0
    for row in rows:
        total += sum(part.score for part in Row(row.formula, weighting, row.doc, 0, total).parts)
    return total
