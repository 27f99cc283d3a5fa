"""A word's points, by BM25F with a floor.

mentions = sum over its places of  weight * tf / length_norm
points   = idf * (tf_component(mentions) + floor)
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Floats, Indices, Mask, mask_of
from desktop_search.common.wording import counted, figure, listed, times
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Cause, Label, Row, ScorePart, Step, Variant, WordScore
from desktop_search.ranking.tables import Tabled, position
from desktop_search.ranking.weighting import Numbers, QueryTerm, Weighting

OTHER_FORM = 0.5
"""The share of the floor for a document that lacks the word just as it was typed."""

_RELATIONS: dict[str | None, str] = {
    Variant.COMPLETION: "completes",
    Variant.CORRECTION: "corrects",
    Variant.SYNONYM: "synonym of",
    Variant.SPELLING: "another spelling of",
    Variant.FORM: "another form of",
    Variant.CONTAINS: "contains",
    Variant.PIECE: "part of",
}
_COUNTED_INSTEAD = {PartKind.CONTENT: PartKind.QUOTED, PartKind.TITLE: PartKind.NAME}
"""A message may have a word in the first place, and have it count in the second."""
_COUNTED_WHOLE = PartKind.CONTENT, PartKind.QUOTED
"""These places have the length of the whole text."""


@dataclass(eq=False)
class Place:
    """Somewhere in a document that a word can stand."""

    kind: PartKind
    name: str
    """To follow "in its"."""
    share: float = 1.0
    """Of the weight of its kind."""
    lengths: NDArray[Any] | None = None
    """By doc. In a place without a length, a word counts once."""
    average_length: float = 1.0
    _norms: tuple[float, Floats] | None = None

    def length_norms(self, docs: Indices, weighting: Weighting) -> Numbers:
        """Those of all docs are kept until b changes."""
        if self.lengths is None or not weighting.model.saturates:
            return 1.0
        b, kept = weighting.parameters.b, self._norms
        if kept is None or kept[0] != b:
            lengths = np.maximum(self.lengths, 1)
            kept = self._norms = b, weighting.length_norm(lengths, self.average_length or 1)
        return kept[1].take(docs)

    def length_norm(self, doc: int, weighting: Weighting) -> float:
        if self.lengths is None:
            return 1.0
        return float(weighting.length_norm(self.lengths.item(doc) or 1, self.average_length))


class Postings(NamedTuple):
    place: Place
    docs: Indices
    tf: NDArray[Any]

    def only(self, chosen: Mask) -> "Postings":
        return Postings(self.place, self.docs[chosen], self.tf[chosen])

    def weighted(self, weighting: Weighting) -> tuple[Numbers, Numbers]:
        """The weighted tf and the length_norm of each doc."""
        place = self.place
        weight = weighting.weights.of(place.kind) * place.share
        tf = weight if place.lengths is None else weight * self.tf
        return tf, place.length_norms(self.docs, weighting)


class Form:
    """The word itself, or one expansion of it: where it stands, and how rare it is."""

    def __init__(
        self,
        term: str,
        postings: Sequence[Postings],
        max_doc: int,
        variant: str | None = None,
        discount: float = 1.0,
        df: tuple[int, str] | None = None,
    ) -> None:
        """No list of postings is empty. `df` comes with the name of the place that it counts."""
        self.term, self.postings, self.variant, self.discount = term, postings, variant, discount
        self.docs = _union([each.docs for each in postings], max_doc)
        self.df, self.df_place = df or commonest(postings)

    def tf_components(self, weighting: Weighting) -> Numbers:
        """For each of `docs`."""
        vector_norms = weighting.vector_norm(self.docs)
        if len(self.postings) == 1:
            tf, norms = self.postings[0].weighted(weighting)
            return weighting.tf_component(tf, vector_norms if weighting.norms else norms)
        mentions = np.zeros(self.docs[-1] + 1)
        for each in self.postings:
            tf, norms = each.weighted(weighting)
            np.add.at(mentions, each.docs, tf / norms)
        return weighting.tf_component(mentions.take(self.docs), vector_norms)


def commonest(postings: Iterable[Postings]) -> tuple[int, str]:
    """A word's df is that of the place where the most documents have it."""
    return max(((len(each.docs), each.place.name) for each in postings), key=itemgetter(0))


def _union(lists: Sequence[Indices], max_doc: int) -> Indices:
    return lists[0] if len(lists) == 1 else mask_of(np.concatenate(lists), max_doc).nonzero()[0]


class _Mention(NamedTuple):
    """A word in one place of one document."""

    tf: int
    weighted_tf: float
    norm: float
    place: Place


class _Found(NamedTuple):
    """A form in one document."""

    form: Form
    mentions: list[_Mention]
    vector_norm: float
    score: WordScore


class Word(Tabled):
    """One term of the query. A document earns the points of the best form that it has."""

    def __init__(
        self,
        typed: str,
        index: int,
        forms: Sequence[Form],
        term: QueryTerm,
        max_doc: int,
        as_typed: Mask | None = None,
    ) -> None:
        """`as_typed` has the docs with the word just as typed. Without it there is no floor."""
        super().__init__(_union([form.docs for form in forms], max_doc))
        self.title, self.short, self.term_index = typed, forms[0].term, index
        self._forms, self._term, self._as_typed = forms, term, as_typed

    def points(self, weighting: Weighting) -> Floats:
        tables = []
        for form in self._forms:
            points = form.tf_components(weighting)
            if self._as_typed is not None:
                points += self._floor(self._as_typed.take(form.docs), weighting)
            points *= self._weight(form, weighting) * weighting.idf(form.df)
            tables.append(points if np.ndim(points) else np.full(len(form.docs), points))
        if len(tables) == 1:
            return tables[0]
        best = np.zeros(self.docs[-1] + 1)
        for form, table in zip(self._forms, tables, strict=True):
            np.maximum.at(best, form.docs, table)
        return best.take(self.docs)

    def _is_as_typed(self, doc: int) -> bool:
        return self._as_typed is not None and self._as_typed.item(doc)

    def _floor(self, is_as_typed: Numbers, weighting: Weighting) -> Numbers:
        if self._as_typed is None:
            return 0.0
        floor = weighting.weights.of(PartKind.COVERAGE) * weighting.one_mention
        return floor * OTHER_FORM + floor * (1 - OTHER_FORM) * is_as_typed

    def _weight(self, form: Form, weighting: Weighting) -> float:
        term, weight = self._term, self._term.boost * form.discount
        if form.variant and not self._forms[0].variant and form.df < term.df:
            # A rare expansion must not outrank the word as typed. A cosine has the idf twice.
            ratio = weighting.idf(term.df) / (weighting.idf(form.df) or 1)
            weight *= ratio ** (2 if weighting.model.uses_norms else 1)
        return weight * weighting.query_weight(term.repeats, form.df)

    def _found(self, row: Row) -> _Found:
        """`points` once more, for one document, in Python's numbers: they are quicker for one."""
        doc, weighting, found = row.doc, row.weighting, []
        norm = float(weighting.vector_norm(doc))
        floor = self._floor(self._is_as_typed(doc), weighting)
        for form in self._forms:
            mentions, total, in_text = [], 0.0, 0
            for place, docs, counts in form.postings:
                if (at := position(docs, doc)) is not None:
                    tf = 1 if place.lengths is None else int(counts.item(at))
                    weighted_tf = weighting.weights.of(place.kind) * place.share * tf
                    length_norm = place.length_norm(doc, weighting)
                    mentions.append(_Mention(tf, weighted_tf, length_norm, place))
                    total += weighted_tf / length_norm
                    in_text += tf * (place.kind is PartKind.CONTENT)
            if mentions:
                factors = self._weight(form, weighting), weighting.idf(form.df)
                component = float(weighting.tf_component(total, norm))
                score = WordScore(
                    form.term, form.df, form.df_place, *factors, total, component, floor, in_text
                )
                found.append(_Found(form, mentions, norm, score))
        return max(found, key=lambda each: each.score.points)

    def word_score(self, row: Row) -> WordScore:
        return self._found(row).score

    def name(self, row: Row) -> str:
        form = self._found(row).form
        relation = _RELATIONS.get(form.variant, "in place of")
        return f"{form.term} ({relation} {self.title})" if form.variant else form.term

    def parts(self, row: Row) -> list[ScorePart]:
        """One for each place, with its share of the tf_component, and one for the floor."""
        form, mentions, vector_norm, word = self._found(row)
        origin = (form.variant, self.title) if form.variant else ()
        parts = []
        for tf, weighted_tf, norm, place in mentions:
            if weighted_tf:
                label = Label(place.kind, form.term, *origin)
                name = f"in the {place.name}" + (f", {times(tf)}" if tf > 1 else "")
                share = word.tf_component * (weighted_tf / norm / word.mentions)
                figures = word.weight, word.idf, share, tf, form.df, norm * vector_norm
                parts.append(ScorePart(label, name, *figures))
        if word.floor:
            name, label = "for having it at all", Label(PartKind.COVERAGE, form.term, *origin)
            if not (form.variant or self._is_as_typed(row.doc)):
                name, label = "for having it in another form", label._replace(variant=Variant.FORM)
            parts.append(ScorePart(label, name, word.weight, word.idf, word.floor, df=form.df))
        return parts

    def steps(self, row: Row) -> list[Step]:
        (form, mentions, vector_norm, word), weighting = self._found(row), row.weighting
        steps = [Step("rarity", weighting.idf_text(form.df), word.idf)]
        for tf, weighted_tf, norm, place in mentions:
            text = f"{tf}" if weighted_tf == tf else f"{tf} × {weighted_tf / tf:g}"
            if place.lengths is not None and weighting.model.saturates:
                length = int(place.lengths[row.doc])
                text += f" / ({weighting.length_norm_text(length, place.average_length)})"
            steps.append(Step(f"in the {place.name}", text, weighted_tf / norm))
        if len(mentions) > 1:
            addends = " + ".join(figure(step.value) for step in steps[1:])
            steps.append(Step("mentions", addends, word.mentions))
        if weighting.model.uses_norms:
            steps.append(Step("length", "the length of the file's vector", vector_norm))
            steps.append(Step("weight", "the word's share of the search's vector", word.weight))
        text = weighting.tf_component_text(word.mentions, vector_norm)
        if word.floor:
            steps.append(Step(row.parts[-1].name, f"{word.floor:.3g}", word.floor))
            text += f" + {word.floor:.3g}"
        steps.append(Step("prominence", text, prominence := word.tf_component + word.floor))
        factors = (word.idf, prominence, word.weight)[: 2 if word.weight == 1 else 3]
        return [*steps, Step("points", " × ".join(map(figure, factors)), row.score)]

    def because(self, row: Row) -> str:
        form, mentions, _, word = self._found(row)
        mentions.sort(key=lambda each: -each.weighted_tf / each.norm)
        counting = [each.place for each in mentions if each.weighted_tf or not word.mentions]
        places = [f"in its {each.name}" for each in counting if each.kind is not PartKind.CONTENT]
        if word.in_text:  # Last, so that the count is not read as that of every place.
            places.append(f"{times(word.in_text)} in its text")
        differs = form.variant and form.term not in (self.title, f"{self.title}…")
        instead = f" (in place of “{self.title}”)" if differs else ""
        return f"it has “{form.term}”{instead} {listed(places)}"

    def causes(self, row: Row | None, other: Row | None) -> list[Cause]:
        if row is None:
            return []
        own = self._found(row)
        word = own.form.term
        if other is None and own.form.variant is Variant.PIECE and self._as_typed is None:
            return [Cause(row.score, f"it earns points for {{}}, part of “{self.title}”", word)]
        if other is None:
            return [Cause(row.score, "it has {}, which the other lacks", word)]
        rival = self._found(other)
        if own.form is not rival.form:
            clause = f"“{word}” earns it more than “{rival.form.term}” earns the other"
            return [Cause(row.score - other.score, clause)]
        scale = own.score.weight * own.score.idf
        as_typed = "it has {} as typed, and the other has only another form"
        causes = [Cause(own.score.floor - rival.score.floor, as_typed, word)]
        causes += _from_mentions(own, rival, row, other)
        return [each._replace(points=each.points * scale) for each in causes]


def _from_mentions(own: _Found, rival: _Found, row: Row, other: Row) -> Iterator[Cause]:
    """Splits the gap in tf_component among the count and the length in each place.

    Each is credited with the mentions that it adds, at the mean worth of a mention.
    """
    ours, theirs, word = own.score, rival.score, own.form.term
    at_our_norm = float(row.weighting.tf_component(theirs.mentions, own.vector_norm))
    yield Cause(at_our_norm - theirs.tf_component, "less of it is about other things")
    worth = (ours.tf_component - at_our_norm) / (ours.mentions - theirs.mentions or 1)
    in_rival = {each.place: each for each in rival.mentions}
    kinds = {place.kind for place in in_rival}
    for tf, weighted_tf, norm, place in own.mentions:
        if not (b := in_rival.pop(place, None)):
            has = "earns points for" if _COUNTED_INSTEAD.get(place.kind) in kinds else "has"
            clause = f"it {has} {{}} in its {place.name}, and the other does not"
            yield Cause(worth * weighted_tf / norm, clause, word)
            continue
        more = f"its {place.name} has {{}} more often: {times(tf)}, against {times(b.tf)}"
        yield Cause(worth * (weighted_tf - b.weighted_tf) * (1 / norm + 1 / b.norm) / 2, more, word)
        if place.lengths is not None:
            subject = "it" if place.kind in _COUNTED_WHOLE else f"its {place.name}"
            length, other_length = place.lengths[[row.doc, other.doc]].tolist()
            clause = f"{subject} is shorter: {counted(length, 'word')}, against {other_length:,}"
            yield Cause(worth * (1 / norm - 1 / b.norm) * (weighted_tf + b.weighted_tf) / 2, clause)
    for _, weighted_tf, norm, place in in_rival.values():
        yield Cause(-worth * weighted_tf / norm, f"the other has {{}} in its {place.name}", word)
