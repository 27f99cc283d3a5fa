"""Points for a file whose name is just what was searched for."""

from collections.abc import Sequence

import numpy as np

from desktop_search.common.arrays import Floats, Indices
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Formula, Label, Row, ScorePart, Step
from desktop_search.ranking.scoring import bounds
from desktop_search.ranking.tables import Tabled
from desktop_search.ranking.weighting import QUERY_IDF_TEXT, Weighting


class WholeName(Tabled):
    title, short = "named as the search", "name"
    share = 0.5

    def __init__(self, name: str, docs: Indices) -> None:
        super().__init__(docs)
        self._label = Label(PartKind.NAME, name, "whole-name")

    def points(self, weighting: Weighting) -> Floats:
        return np.full(len(self.docs), self.share * weighting.query_idf)

    def parts(self, row: Row) -> list[ScorePart]:
        idf = self.table(row.weighting).item(0) / self.share
        return [ScorePart(self._label, self.title, self.share, idf, 1.0, df=len(self.docs))]

    def steps(self, row: Row) -> list[Step]:
        return [Step("rarity", QUERY_IDF_TEXT, row.weighting.query_idf), *super().steps(row)]

    def because(self, row: Row) -> str:
        return "its name is just what you searched for"


class FullName(WholeName):
    """The name was typed with its extension, so the file comes first."""

    share = 1.0

    def __init__(self, name: str, docs: Indices, others: Sequence[Formula], max_doc: int) -> None:
        super().__init__(name, docs)
        self._others, self._max_doc = others, max_doc

    def points(self, weighting: Weighting) -> Floats:
        least, gain = bounds(self._others, self._max_doc, weighting)
        return np.full(len(self.docs), 1 + (least + gain).max())

    def steps(self, row: Row) -> list[Step]:
        return [Step("points", "1 + the most that any file can earn otherwise", row.score)]
