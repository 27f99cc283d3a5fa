"""Explains why one document ranks above another."""

from dataclasses import dataclass

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.explain.breakdown import MODEL_NAMES, points
from desktop_search.explain.causes import Difference, advantages, differences
from desktop_search.explain.sweeps import Sweep, lead, sweeps
from desktop_search.explain.why_not_ranked import obstacles
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.search.request import Page
from desktop_search.search.results import Result
from desktop_search.search.search import Search

_WORTH_SAYING = 0.15
"""A second cause is named if its points are at least this share of the main one."""


@dataclass(frozen=True, slots=True)
class Comparison:
    parameters: Parameters
    first: Result
    second: Result
    """The rank of one that does not match is 0."""
    names: tuple[str, str]
    """What to call them: with their folders, if their names are the same."""
    differences: tuple[Difference, ...]
    headline: str
    sentence: str
    sweeps: tuple[Sweep, ...]

    def swap_at(self, name: str) -> float | None:
        return next((s.swap.at for s in self.sweeps if s.name == name and s.swap), None)

    @property
    def swaps_text(self) -> str:
        model = self.parameters.model
        if not (self.first.rank and self.second.rank):
            return "Only files that are among the results can swap places."
        if not self.sweeps:
            return f"{MODEL_NAMES[model]} has nothing to adjust, so nothing swaps them."
        if not any(sweep.swap for sweep in self.sweeps):
            alone = ", moved alone," if len(self.sweeps) > 1 else ""
            return f"No value of {' or '.join(model.parameter_names)}{alone} swaps them."
        return " ".join(map(swap_text, sorted(self.sweeps, key=lambda sweep: not sweep.swap)))


def signed(difference: float, model: Model) -> str:
    size = fixed(abs(difference), model)
    return size if size == fixed(0, model) else ("+" if difference > 0 else "−") + size


def fixed(score: float, model: Model) -> str:
    """As `points`, but always with the same decimals, for a column."""
    return f"{score:,.{len(points(1, model)) - 2}f}".replace("-", "−")


def swap_text(sweep: Sweep) -> str:
    if sweep.swap is None:
        return f"No value of {sweep.name} swaps them."
    side = "below" if sweep.swap.past < sweep.swap.at else "above"
    value = f"{sweep.swap.at:,.0f}" if sweep.swap.at >= 1000 else f"{sweep.swap.at:.4g}"
    return f"They swap when {sweep.name} goes {side} {value}."


def compare(search: Search, page: Page, first: Address, second: Address) -> Comparison:
    """Of `page`, only the parameters count."""
    docs = search.searcher.doc_at(first), search.searcher.doc_at(second)
    if docs[0] == docs[1]:
        raise UserError("Those are the same file. Pick two different ones.")
    parameters = page.parameters
    if not search.matcher.plan.terms:
        raise UserError("The search has no words to rank by, so neither file has a score.")
    one, other = (search.result_for(page, doc) for doc in docs)
    names = _names(one, other)
    if one.rank and other.rank:
        headline, sentence = _verdict(one, other, names, parameters, search.query.plain)
        moving = sweeps(search, parameters, (one, other))
    else:
        out, moving = int(bool(one.rank)), ()
        sentence = " ".join(each.message for each in obstacles(search, docs[out]))
        headline = f"{names[out]} is not among the results"
        if not (one.rank or other.rank):
            headline, sentence = "Neither is among the results", f"{names[out]}: {sentence}"
    rows = differences(one, other)
    return Comparison(parameters, one, other, names, rows, headline, sentence, moving)


def _names(first: Result, second: Result) -> tuple[str, str]:
    def steps(result: Result) -> list[str]:
        address = result.document.address
        inside = address.member.split("/") if address.member else []
        return [*address.path.parts, *inside]

    if first.document.name != second.document.name:
        return first.document.name, second.document.name
    first_steps, second_steps = steps(first), steps(second)
    depth = next(n for n in range(1, len(first_steps) + 2) if first_steps[-n:] != second_steps[-n:])
    return " › ".join(first_steps[-depth:]), " › ".join(second_steps[-depth:])


def _verdict(
    first: Result, second: Result, names: tuple[str, str], parameters: Parameters, plain: bool
) -> tuple[str, str]:
    side = lead((first.score, second.score))
    if side == 0:
        score = points(first.score, parameters.model)
        order = "in order of their paths" if plain else "newest first, then in order of their paths"
        return f"They tie, with {score} points each", f"Files that tie stand {order}."
    (winner, loser), (ahead, behind) = (first, second)[::side], names[::side]
    headline = f"{ahead} leads by {points(winner.score - loser.score, parameters.model)} points"
    if not (causes := advantages(winner, loser)):
        return headline, "They all but tie."
    (most, deciding), *others = causes
    sentence = f"{'Mainly because' if others else 'Because'} {deciding}."
    if others and others[0][0] >= most * _WORTH_SAYING:
        sentence += f" Also, {others[0][1]}."
    for weight, clause in advantages(loser, winner)[:1]:
        if weight >= most * _WORTH_SAYING:
            sentence += f" In favour of {behind}, {clause}."
    return headline, sentence
