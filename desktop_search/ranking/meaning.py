"""Points for a passage that is close in meaning to the search."""

from collections.abc import Callable

import numpy as np

from desktop_search.common.arrays import Floats, Indices
from desktop_search.common.wording import counted
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Cause, Label, Row, ScorePart, Step
from desktop_search.ranking.tables import Tabled
from desktop_search.ranking.weighting import QUERY_IDF_TEXT, Weighting


class _ByStrength(Tabled):
    """points = weight * (sum of the words' idf) * strength"""

    short = "meaning"

    def __init__(self, sentence: str, docs: Indices, strength: Floats) -> None:
        super().__init__(docs)
        self._label, self._strength = Label(PartKind.MEANING, sentence), strength

    def points(self, weighting: Weighting) -> Floats:
        return weighting.weights.of(PartKind.MEANING) * weighting.query_idf * self._strength

    def parts(self, row: Row) -> list[ScorePart]:
        weight, idf = row.weighting.weights.of(PartKind.MEANING), row.weighting.query_idf
        strength = self._strength.item(self.docs.searchsorted(row.doc))
        return [ScorePart(self._label, self.title, weight, idf, strength, df=len(self.docs))]


class Meaning(_ByStrength):
    title = "close in meaning"

    def __init__(
        self,
        sentence: str,
        docs: Indices,
        strength: Floats,
        similarity: Floats,
        passages: Indices,
        passage_text: Callable[[int], str],
        is_waiting: Callable[[int], bool],
    ) -> None:
        """For each of `docs`: how far it stands out, its best cosine, and how many passages."""
        super().__init__(sentence, docs, strength)
        self._similarity, self._passages = similarity, passages
        self._passage_text, self._is_waiting = passage_text, is_waiting
        self._texts: dict[int, str] = {}

    def load(self, docs: Indices) -> None:
        for doc in set(np.intersect1d(docs, self.docs).tolist()) - self._texts.keys():
            self._texts[doc] = self._passage_text(doc)

    def parts(self, row: Row) -> list[ScorePart]:
        (part,) = super().parts(row)
        similarity = self._similarity.item(self.docs.searchsorted(row.doc))
        return [part._replace(similarity=similarity, passage=self._texts[row.doc])]

    def steps(self, row: Row) -> list[Step]:
        at = self.docs.searchsorted(row.doc)
        passages = counted(self._passages.item(at), "passage")
        beyond = f"how far that or a near-identical passage is beyond chance, given {passages}"
        cosine = "the cosine of the search and its closest passage"
        return [
            Step("rarity", QUERY_IDF_TEXT, row.weighting.query_idf),
            Step("similarity", cosine, self._similarity.item(at)),
            Step("strength", beyond, self._strength.item(at)),
            *super().steps(row),
        ]

    def because(self, row: Row) -> str:
        closest = "a passage" if self._texts[row.doc] else "its name"
        return f"{closest} is close in meaning to the search"

    def causes(self, row: Row | None, other: Row | None) -> list[Cause]:
        if not (row and other):
            return super().causes(row, other)
        ours, theirs = self._similarity[self.docs.searchsorted([row.doc, other.doc])]
        clause = "it is closer in meaning to the search"
        if ours <= theirs:
            clause = "it is nearly as close in meaning, with fewer passages to choose from"
        return [Cause(row.score - other.score, clause)]

    def excuse(self, doc: int) -> str:
        waits = ", while the other still waits to be read for meaning"
        return waits if self._is_waiting(doc) else ""


class Unread(_ByStrength):
    """Stands in for `Meaning` while a document has no vector, so that waiting costs it no rank."""

    title = "not read for meaning yet"

    def because(self, row: Row) -> str:
        return "until it is read for meaning, it gets the usual points of files with its words"
