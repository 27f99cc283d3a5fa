"""Splits the difference between two scores into causes: words, mentions, length and extras."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from desktop_search.common.wording import counted, listed, times
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.part_kinds import EXTRAS, PartKind
from desktop_search.ranking.parts import Label, ScorePart, Variant
from desktop_search.ranking.scoring import tf_component
from desktop_search.search.results import Result

_MAX_NAMED = 3


class Cause(Enum):
    WORDS = auto()
    """Words that one of them has nowhere."""
    TEXT = auto()
    """Words that both have, but only one in its text."""
    FORM = auto()
    """Words that they have in different forms, or one through an expansion."""
    MENTIONS = auto()
    LENGTH = auto()


@dataclass(frozen=True, slots=True)
class Difference:
    """One part of the two scores. A document that lacks it has None."""

    label: Label
    first: ScorePart | None
    second: ScorePart | None
    cause: Cause | PartKind
    """MENTIONS stands for LENGTH too: `shares` splits the two."""

    @property
    def scores(self) -> tuple[float, float]:
        return self.first.score if self.first else 0.0, self.second.score if self.second else 0.0

    @property
    def difference(self) -> float:
        return self.scores[0] - self.scores[1]


def differences(first: Result, second: Result) -> tuple[Difference, ...]:
    """The content in the order of the query, then the extras."""
    of_first, of_second = dict(_keyed(first)), dict(_keyed(second))
    pairs = []
    for key in of_first | of_second:
        one, other = of_first.get(key), of_second.get(key)
        cause = _cause(key[0], None if one and other else second if one else first)
        pairs.append(Difference(key[0], one, other, cause))
    return tuple(sorted(pairs, key=lambda each: _order(each.label)))


def _order(label: Label) -> tuple[int, bool, int]:
    return list(PartKind).index(label.kind), label.term_index is None, label.term_index or 0


def _cause(label: Label, without: Result | None) -> Cause | PartKind:
    """`without` is the result that lacks this part, if either does."""
    if label.kind not in (PartKind.CONTENT, PartKind.COVERAGE):
        return label.kind
    if label.variant is Variant.EVERY_WORD:
        return label.kind if without else Cause.MENTIONS
    if without is None:
        return Cause.MENTIONS if label.kind is PartKind.CONTENT else label.kind
    if _counterpart(label, without):
        return Cause.FORM
    if (label.stands_for or label.term) in without.missing:
        return Cause.WORDS
    return Cause.TEXT if label.kind is PartKind.CONTENT else label.kind


def _counterpart(label: Label, result: Result) -> Label | None:
    """The label of the result's part of this kind for the same query term."""
    labels = (part.label for part in result.parts)
    return next(
        (o for o in labels if (o.kind, o.term_index) == (label.kind, label.term_index)), None
    )


def _keyed(result: Result) -> Iterator[tuple[tuple[Label, int, int], ScorePart]]:
    """A query may have one pair of words twice, with other ignored words between them."""
    seen: list[tuple[Label, int]] = []
    for part in result.parts:
        yield (part.label, part.df, seen.count((part.label, part.df))), part
        seen.append((part.label, part.df))


Shares = dict[Cause | PartKind, list[tuple[float, Difference]]]


def shares(parts: tuple[Difference, ...], parameters: Parameters) -> Shares:
    """What each part adds to the first's lead, by cause. All of them sum to the lead."""
    by_cause: Shares = {}
    for each in parts:
        if each.cause is Cause.MENTIONS and each.first and each.second:
            mentions = _from_mentions(each.first, each.second, parameters)
            by_cause.setdefault(Cause.MENTIONS, []).append((mentions, each))
            by_cause.setdefault(Cause.LENGTH, []).append((each.difference - mentions, each))
        else:
            by_cause.setdefault(each.cause, []).append((each.difference, each))
    return by_cause


def _from_mentions(first: ScorePart, second: ScorePart, parameters: Parameters) -> float:
    """The points that come from tf alone: the difference, averaged over the two lengths."""
    norms = np.array([first.length_norm, second.length_norm])
    of_first, of_second = (
        tf_component(parameters, np.full(2, float(p.tf)), norms) for p in (first, second)
    )
    return first.weight * first.idf * float((of_first - of_second).mean())


def advantages(first: Result, second: Result, parameters: Parameters) -> list[tuple[float, str]]:
    """Why the first scores more, the largest cause first: its points, and a clause about "it"."""
    clauses = []
    for cause, parts in shares(differences(first, second), parameters).items():
        if (total := sum(share for share, _ in parts)) > 1e-9 * max(first.score, second.score):
            parts.sort(key=lambda entry: -entry[0])
            gains = [part for share, part in parts if share > 0]
            losses = [part for share, part in parts if share < 0]
            clauses.append((total, _clause(cause, gains, losses, second, parameters)))
    return sorted(clauses, reverse=True)


def _clause(
    cause: Cause | PartKind,
    gains: list[Difference],
    losses: list[Difference],
    behind: Result,
    model: Parameters,
) -> str:
    best = gains[0]
    part, other_part = best.first, best.second
    assert part is not None
    if cause is Cause.WORDS:
        gains, losses = (
            [each for each in side if each.label.kind is part.label.kind]
            for side in (gains, losses)
        )
        rival = losses[-1].second if losses else None
        if rival and part.df < rival.df and len(gains) <= len(losses):
            where = "the text of " * (part.label.kind is PartKind.CONTENT)
            return (
                f"it has a rarer word: “{part.label.term}” is in"
                f" {where}{counted(part.df, 'file')},"
                f" and “{rival.label.term}” in {rival.df:,}"
            )
        return f"it has {_named(gains)}, which the other lacks"
    if cause is Cause.TEXT:
        return f"its text has {_named(gains)}, and the other's does not"
    if cause is Cause.FORM and (instead := _counterpart(part.label, behind)):
        if instead.term == part.label.term:
            return f"it has “{instead.term}” as typed, and the other has only another form of it"
        if instead in (each.label for each in gains + losses if each.second):
            return f"it has “{part.label.term}” where the other has “{instead.term}”"
        return f"it also has “{part.label.term}”"
    if cause is Cause.MENTIONS and other_part:
        counts = f"{times(part.tf)}, against {times(other_part.tf)}"
        return f"it mentions “{part.label.term}” more often: {counts}"
    if cause is Cause.LENGTH and other_part:
        if model.model.uses_norms:
            return "less of it is about other things, so its vector is shorter"
        return f"it is shorter: {counted(part.length, 'word')}, against {other_part.length:,}"
    return _extra_clause(gains, part, other_part)


def _extra_clause(gains: list[Difference], part: ScorePart, other_part: ScorePart | None) -> str:
    kind = part.label.kind
    if part.label.variant is Variant.WHOLE_NAME:
        return "its name is just what you searched for"
    if kind is PartKind.RECENCY:
        return "it is more recent"
    if kind is PartKind.MEANING:
        is_closer = not other_part or (part.similarity or 0) > (other_part.similarity or 0)
        return (
            "it is closer in meaning to the search"
            if is_closer
            else "it is nearly as close in meaning, with fewer passages to choose from"
        )
    if part.label.variant is Variant.EVERY_WORD:
        return "it has every word, and the other does not"
    if kind is PartKind.COVERAGE:
        return "more of the words count for it"
    if part.label.variant is Variant.PASSAGE:
        return f"one of its passages has {part.tf} of the words"
    if kind is PartKind.PROXIMITY:
        if other_part and part.tf <= other_part.tf:
            return "its neighbouring words count for more in a shorter file"
        return f"it has the words close together{' more often' if other_part else ''}"
    if other_part:
        return f"“{part.label.term}” is a larger part of its {EXTRAS[kind].place}"
    words = _named([each for each in gains if not each.second])
    return f"it has {words} in its {EXTRAS[kind].place}"


def _named(parts: list[Difference]) -> str:
    words = list(dict.fromkeys(f"“{each.label.term}”" for each in parts))
    if len(words) > _MAX_NAMED:
        words[_MAX_NAMED - 1 :] = [f"{len(words) - _MAX_NAMED + 1} more of the words"]
    return listed(words)
