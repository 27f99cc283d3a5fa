"""The gap between two scores, shared out among causes that a person would name."""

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
    """Words that only one of them has."""
    MENTIONS = auto()
    LENGTH = auto()


@dataclass(frozen=True, slots=True)
class Difference:
    """One part of the two scores. A document that lacks it has None."""

    label: Label
    first: ScorePart | None
    second: ScorePart | None

    @property
    def scores(self) -> tuple[float, float]:
        return self.first.score if self.first else 0.0, self.second.score if self.second else 0.0

    @property
    def difference(self) -> float:
        return self.scores[0] - self.scores[1]


def differences(first: Result, second: Result) -> tuple[Difference, ...]:
    """The content in the order of the query, then the extras."""
    own, other = dict(_keyed(first)), dict(_keyed(second))
    found = [Difference(key[0], own.get(key), other.get(key)) for key in own | other]
    kinds = list(PartKind)
    return tuple(sorted(found, key=lambda d: (kinds.index(d.label.kind), d.label.term_index or 0)))


def _keyed(result: Result) -> Iterator[tuple[tuple[Label, int, int], ScorePart]]:
    """A query may have one pair of words twice, with other ignored words between them."""
    seen: list[tuple[Label, int]] = []
    for part in result.parts:
        yield (part.label, part.df, seen.count((part.label, part.df))), part
        seen.append((part.label, part.df))


Shares = dict[Cause | PartKind, list[tuple[float, Difference]]]


def shares(parts: tuple[Difference, ...], parameters: Parameters) -> Shares:
    """What each part adds to the first's lead, by cause. All of them sum to the lead."""
    found: Shares = {}
    for each in parts:
        if each.label.kind is not PartKind.CONTENT:
            found.setdefault(each.label.kind, []).append((each.difference, each))
        elif each.first and each.second:
            mentions = _from_mentions(each.first, each.second, parameters)
            found.setdefault(Cause.MENTIONS, []).append((mentions, each))
            found.setdefault(Cause.LENGTH, []).append((each.difference - mentions, each))
        else:
            found.setdefault(Cause.WORDS, []).append((each.difference, each))
    return found


def _from_mentions(first: ScorePart, second: ScorePart, parameters: Parameters) -> float:
    """What the first's count gains over the second's: the mean of that at either one's length."""
    norms = np.array([first.length_norm, second.length_norm])
    own, other = (tf_component(parameters, np.full(2, float(p.tf)), norms) for p in (first, second))
    return first.weight * first.idf * float((own - other).mean())


def advantages(first: Result, second: Result, parameters: Parameters) -> list[tuple[float, str]]:
    """What the first has over the second, the weightiest first: points, and a clause about "it"."""
    found = []
    for cause, own in shares(differences(first, second), parameters).items():
        if (total := sum(share for share, _ in own)) > 1e-9 * max(first.score, second.score):
            own.sort(key=lambda entry: -entry[0])
            gains = [part for share, part in own if share > 0]
            losses = [part for share, part in own if share < 0]
            found.append((total, _clause(cause, gains, losses, parameters)))
    return sorted(found, reverse=True)


def _clause(
    cause: Cause | PartKind, gains: list[Difference], losses: list[Difference], model: Parameters
) -> str:
    best = gains[0]
    own, other = best.first, best.second
    assert own is not None
    if cause is Cause.WORDS:
        rival = losses[-1].second if losses else None
        if rival and own.df < rival.df and len(gains) <= len(losses):
            return (
                f"it has a rarer word: “{own.label.term}” is in {counted(own.df, 'file')},"
                f" and “{rival.label.term}” in {rival.df:,}"
            )
        return f"it has {_named(gains)}, which the other lacks"
    if cause is Cause.MENTIONS and other:
        counts = f"{times(own.tf)}, against {times(other.tf)}"
        return f"it mentions “{own.label.term}” more often: {counts}"
    if cause is Cause.LENGTH and other:
        if model.model.uses_norms:
            return "less of it is about other things, so its vector is shorter"
        return f"it is shorter: {counted(own.length, 'word')}, against {other.length:,}"
    return _extra_clause(gains, own, other)


def _extra_clause(gains: list[Difference], own: ScorePart, other: ScorePart | None) -> str:
    kind = own.label.kind
    if own.label.variant is Variant.WHOLE_NAME:
        return "its name is just what you searched for"
    if kind is PartKind.RECENCY:
        return "it is more recent"
    if kind is PartKind.PROXIMITY:
        if other and own.tf <= other.tf:
            return "its neighbouring words count for more in a shorter file"
        return f"it has the words close together{' more often' if other else ''}"
    if other:
        return f"“{own.label.term}” is a larger part of its {EXTRAS[kind].place}"
    words = _named([each for each in gains if not each.second])
    return f"it has {words} in its {EXTRAS[kind].place}"


def _named(parts: list[Difference]) -> str:
    words = list(dict.fromkeys(f"“{each.label.term}”" for each in parts))
    if len(words) > _MAX_NAMED:
        words[_MAX_NAMED - 1 :] = [f"{len(words) - _MAX_NAMED + 1} more of the words"]
    return listed(words)
