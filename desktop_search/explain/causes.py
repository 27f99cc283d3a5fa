"""Splits the difference between two scores into rows, and into causes."""

from collections import defaultdict
from typing import NamedTuple

from desktop_search.common.wording import listed
from desktop_search.ranking.parts import Cause, Formula, Label, Row
from desktop_search.search.results import Result

_MAX_NAMED = 3


class Difference(NamedTuple):
    """One row of two scores. A document that lacks it has 0."""

    name: str
    term_index: int | None
    scores: tuple[float, float]


def _paired(first: Result, second: Result) -> list[tuple[Formula, Row | None, Row | None]]:
    """The words in the order of the query, then the other rows. Both are results of one search."""
    ours, theirs = ({row.formula: row for row in each.rows} for each in (first, second))
    formulas = sorted(ours | theirs, key=lambda f: (f.term_index is None, f.term_index or 0))
    return [(formula, ours.get(formula), theirs.get(formula)) for formula in formulas]


def differences(first: Result, second: Result) -> tuple[Difference, ...]:
    found = []
    for formula, row, other in _paired(first, second):
        names = {each.name for each in (row, other) if each}
        scores = row.score if row else 0.0, other.score if other else 0.0
        name = formula.title if len(names) > 1 else names.pop()
        found.append(Difference(name, formula.term_index, scores))
    return tuple(found)


def part_differences(first: Result, second: Result) -> dict[Label, float]:
    gaps: dict[Label, float] = defaultdict(float)
    for sign, result in (1, first), (-1, second):
        for part in result.parts:
            gaps[part.label] += sign * part.score
    return gaps


def advantages(first: Result, second: Result) -> list[tuple[float, str]]:
    """What speaks for the first, the largest cause first: its points, and a clause about "it"."""
    by_clause: dict[str, list[Cause]] = defaultdict(list)
    for formula, row, other in _paired(first, second):
        excuse = formula.excuse(second.rows[0].doc) if second.rows else ""
        for cause in formula.causes(row, other):
            if cause.points > 1e-9 * max(first.score, second.score):
                clause = cause.clause + excuse
                by_clause[clause].append(cause._replace(clause=clause))
    return sorted(map(_joined, by_clause.values()), reverse=True)


def _joined(causes: list[Cause]) -> tuple[float, str]:
    words = [f"“{cause.word}”" for cause in sorted(causes, reverse=True) if cause.word]
    if len(words) > _MAX_NAMED:
        words[_MAX_NAMED - 1 :] = [f"{len(words) - _MAX_NAMED + 1} more of the words"]
    clause = causes[0].clause.replace("{}", listed(words)) if words else causes[0].clause
    return sum(cause.points for cause in causes), clause
