"""Points for words that stand together: each neighbouring pair, and the best passage."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Floats, Indices, Mask
from desktop_search.common.wording import figure, times
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Cause, Formula, Label, Row, ScorePart, Step
from desktop_search.ranking.tables import Tabled, look_up
from desktop_search.ranking.weighting import Weighting
from desktop_search.ranking.word import Place

IN_ORDER_WEIGHT = 0.12
NEARBY_WEIGHT = 0.06
PASSAGE_WEIGHT = 0.5
PASSAGE_POWER = 3
"""A passage with half of the words earns an eighth, so one with nearly all stands out."""
_KIND = PartKind.PROXIMITY


class Pair(Tabled):
    """Two neighbouring words of the query, scored as two more terms: side by side, and nearby.

    Its table is an upper bound, from `fewer`: for each doc, the tf of the word that it uses less.
    """

    def __init__(
        self, title: str, docs: Indices, fewer: NDArray[Any], discount: float, text: Place
    ) -> None:
        super().__init__(docs)
        self.title, self.fewer, self._discount, self._text = title, fewer, discount, text

    def points(self, weighting: Weighting) -> Floats:
        return self.points_for(self.docs, self.fewer, 2 * self.fewer, weighting)

    def points_for(self, docs: Indices, in_order: Any, nearby: Any, weighting: Weighting) -> Floats:
        weight, idf = self._factors(weighting)
        # Words that stand together mark a passage, however long the text around it is.
        norms = np.minimum(self._text.length_norms(docs, weighting), 1)
        norms = norms * weighting.vector_norm(docs)
        points: Floats = weight * IN_ORDER_WEIGHT * idf * weighting.tf_component(in_order, norms)
        points += weight * NEARBY_WEIGHT * idf * weighting.tf_component(nearby, norms)
        return points

    def _factors(self, weighting: Weighting) -> tuple[float, float]:
        df = len(self.docs)
        weight = weighting.weights.of(_KIND) * self._discount * weighting.query_weight(1, df)
        return weight, weighting.idf(df)

    def parts_for(self, row: Row, in_order: int, nearby: int) -> list[ScorePart]:
        weighting = row.weighting
        weight, idf = self._factors(weighting)
        norm = min(self._text.length_norm(row.doc, weighting), 1.0)
        norm *= weighting.vector_norm(row.doc)
        return [
            ScorePart(
                Label(_KIND, self.title, variant),
                f"“{self.title}” {how}, {times(tf)}",
                weight * share,
                idf,
                float(row.weighting.tf_component(tf, norm)),
                tf,
                len(self.docs),
                float(norm),
            )
            for variant, how, share, tf in (
                ("in-order", "side by side", IN_ORDER_WEIGHT, in_order),
                ("nearby", "close together", NEARBY_WEIGHT, nearby),
            )
            if tf
        ]


class Closeness(Formula):
    """Positions are costly, so it gives upper bounds first, and counts only the docs asked for."""

    title, short = "words close together", "close"

    def __init__(
        self,
        words: Sequence[str],
        pairs: Sequence[Pair],
        passage_bound: tuple[Indices, NDArray[Any]],
        count: Callable[[Indices], Indices],
    ) -> None:
        """`passage_bound` has the docs that may have a passage, and how many of the words each has.

        `count` gives a line for each doc: two counts for each pair, then the words in its passage.
        """
        self._words, self._pairs, self._count = words, pairs, count
        self._passage_docs, self._passage_bound = passage_bound
        self._counts: dict[int, list[int]] = {}

    def add_to(self, least: Floats, gain: Floats, weighting: Weighting) -> None:
        for pair in self._pairs:
            pair.add_to(gain, gain, weighting)
        np.add.at(gain, self._passage_docs, self._passage_points(self._passage_bound, weighting))

    def _passage_points(self, present: NDArray[Any], weighting: Weighting) -> Floats:
        shares = (np.arange(len(self._words) + 1) / len(self._words)) ** PASSAGE_POWER
        weight = weighting.weights.of(_KIND) * PASSAGE_WEIGHT
        return np.take(weight * weighting.query_idf * shares, present)

    def load(self, docs: Indices) -> None:
        if new := sorted(set(docs.tolist()) - self._counts.keys()):
            counts = self._count(unread := np.array(new))
            for at, pair in enumerate(self._pairs):
                # Positions include quotes, and each of a prefix's completions. The bounds do not.
                most = np.outer(look_up(pair.docs, pair.fewer, unread)[1], (1, 2))
                counts[:, 2 * at : 2 * at + 2] = np.minimum(counts[:, 2 * at : 2 * at + 2], most)
            most = look_up(self._passage_docs, self._passage_bound, unread)[1]
            counts[:, -1] = np.minimum(counts[:, -1], most)
            self._counts.update(zip(new, counts.tolist(), strict=True))

    def score(self, docs: Indices, weighting: Weighting, so_far: Floats) -> tuple[Mask, Floats]:
        self.load(docs)
        counts = np.array([self._counts[doc] for doc in docs.tolist()]).T
        points = self._passage_points(counts[-1], weighting)
        for at, pair in enumerate(self._pairs):
            points += pair.points_for(docs, counts[2 * at], counts[2 * at + 1], weighting)
        return counts.sum(axis=0) > 0, points

    def parts(self, row: Row) -> list[ScorePart]:
        *counts, present = self._counts[row.doc]
        by_pair = zip(self._pairs, counts[::2], counts[1::2], strict=True)
        parts = [part for pair, *tf in by_pair if any(tf) for part in pair.parts_for(row, *tf)]
        if present:
            label = Label(_KIND, " ".join(self._words), "passage")
            name = f"{self._some(present)} in one passage"
            weight = row.weighting.weights.of(_KIND) * PASSAGE_WEIGHT
            share = (present / len(self._words)) ** PASSAGE_POWER
            figures = weight, row.weighting.query_idf, share, present, len(self._passage_docs)
            parts.append(ScorePart(label, name, *figures))
        return parts

    def _some(self, count: int) -> str:
        return "all the words" if count == len(self._words) else f"{count} of the words"

    def steps(self, row: Row) -> list[Step]:
        steps = [Step(part.name, part.product_text, part.score) for part in row.parts]
        total = Step("points", " + ".join(figure(step.value) for step in steps), row.score)
        return [*steps, total] if steps[1:] else steps

    def because(self, row: Row) -> str:
        if present := self._counts[row.doc][-1]:
            return f"one passage has {self._some(present)}"
        return f"{'the' if len(self._words) == 2 else 'some of the'} words stand close together"

    def causes(self, row: Row | None, other: Row | None) -> list[Cause]:
        if row and other:
            return [Cause(row.score - other.score, "it earns more for words that stand together")]
        return super().causes(row, other)
