"""One search under two models, side by side."""

from dataclasses import dataclass, replace

from desktop_search.common.wording import counted, ordinal, times
from desktop_search.explain.breakdown import MODEL_NAMES
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.search.request import Page, Sort
from desktop_search.search.results import Response, Result
from desktop_search.search.search import Search


@dataclass(frozen=True, slots=True)
class SideBySide:
    left: Response
    right: Response
    """Each result's `moved` is measured against the other side: see `other_rank`."""
    sentence: str


def other_rank(result: Result) -> int:
    return result.rank + result.moved


def rival_of(model: Model) -> Model:
    """The default model to compare this one with."""
    return Model.TFIDF if model.saturates else Model.BM25


def side_by_side(search: Search, page: Page, other: Parameters) -> SideBySide:
    page = replace(page, sort=Sort.BEST, offset=0)
    left = search.response(replace(page, baseline=other))
    right = search.response(replace(page, parameters=other, baseline=page.parameters))
    return SideBySide(left, right, _sentence(left, right))


def _sentence(left: Response, right: Response) -> str:
    """Describes the file that rises most under the right-hand model."""
    if not left.total:
        return "No file matches."
    if not left.results:
        return f"{counted(left.total, 'result')}, and none is shown."
    riser = max(right.results, key=lambda result: result.moved / result.rank**2)
    if riser.moved <= 0:
        return "Both models put these files in the same order."
    here, there = MODEL_NAMES[right.parameters.model], MODEL_NAMES[left.parameters.model]
    sentence = (
        f"{here} puts {riser.document.name} {ordinal(riser.rank)};"
        f" {there} puts it {ordinal(other_rank(riser))}."
    )
    if rows := [row for row in riser.rows if row.word and row.word.in_text]:
        word, length = max(rows, key=lambda row: row.score).word, riser.document.length
        assert word is not None
        sentence += (
            f" It has “{word.term}” {times(word.in_text)} in {counted(length, 'word')}"
            f" (the average file has {right.average_length:,.0f})."
        )
    return sentence
