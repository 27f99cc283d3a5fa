"""How well a ranking agrees with the marks: nDCG@10 and MRR, as trec_eval defines them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from desktop_search.common.wording import counted, ordinal, searches
from desktop_search.evaluation.judgments import Located, has_words
from desktop_search.query.ast import QueryError
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher
from desktop_search.search.top_docs import TopDocs

DEPTH = 10
COLUMNS = ("Search", "Good", "Bad", "First good", "nDCG@10")


@dataclass(frozen=True, slots=True)
class Judged:
    """A search that has at least one good file in the index."""

    query: Query
    grades: dict[int, int]
    """By doc."""

    def ndcg(self, top_docs: TopDocs) -> float:
        """A file without a mark counts as bad."""
        listed = (self.grades.get(doc, 0) for doc in top_docs.first(DEPTH).tolist())
        return _dcg(listed) / _dcg(sorted(self.grades.values(), reverse=True)[:DEPTH])


def _dcg(grades: Iterable[int]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))


@dataclass(frozen=True, slots=True)
class JudgedQueries:
    searches: tuple[Judged, ...]
    notes: tuple[str, ...]
    """Sentences that say what was left out."""


def judgments(searcher: Searcher, marks: Located, template: Query) -> JudgedQueries:
    """Each search takes its options, such as `plain`, from `template`."""
    by_query: dict[str, dict[int, int]] = {}
    for mark, doc in marks:
        if doc is not None:
            by_query.setdefault(mark.query, {})[doc] = mark.grade
    judged, notes = [], []
    if lost := sum(doc is None for _, doc in marks):
        notes.append(f"Left out {counted(lost, 'mark')} on files that are not in the index.")
    if only_bad := sum(not any(grades.values()) for grades in by_query.values()):
        notes.append(f"Left out {searches(only_bad)} with no good file.")
    for text, grades in by_query.items():
        try:
            if not has_words(text):
                notes.append(f"Left out “{text}”: it has no words to rank by.")
            elif any(grades.values()):
                Search(searcher, query := replace(template, text=text, history=False))
                judged.append(Judged(query, grades))
        except QueryError as error:
            notes.append(f"Left out “{text}”: {error}")
    return JudgedQueries(tuple(judged), tuple(notes))


@dataclass(frozen=True, slots=True)
class Measured:
    query: str
    good: int
    bad: int
    ndcg: float
    first_good: int | None
    """The rank of the first good file. None if no good file matches."""

    @property
    def reciprocal_rank(self) -> float:
        return 1 / self.first_good if self.first_good else 0.0

    @property
    def cells(self) -> tuple[str, ...]:
        """Under `COLUMNS`."""
        first = ordinal(self.first_good) if self.first_good else "not found"
        return self.query, str(self.good), str(self.bad), first, f"{self.ndcg:.3f}"


@dataclass(frozen=True, slots=True)
class Evaluation:
    parameters: Parameters
    searches: tuple[Measured, ...]
    notes: tuple[str, ...]

    @property
    def ndcg(self) -> float | None:
        return fmean(each.ndcg for each in self.searches) if self.searches else None

    @property
    def mrr(self) -> float | None:
        return fmean(each.reciprocal_rank for each in self.searches) if self.searches else None


def evaluate(searcher: Searcher, judged: JudgedQueries, parameters: Parameters) -> Evaluation:
    measured, page = [], Page(parameters, limit=DEPTH)
    for marked in judged.searches:
        search = Search(searcher, marked.query.under(parameters))
        good = [doc for doc, grade in marked.grades.items() if grade]
        matching = np.intersect1d(good, search.matcher.docs)
        first = search.rank_of(page, search.first_of(page, matching)) if len(matching) else None
        bad, ndcg = len(marked.grades) - len(good), marked.ndcg(search.top_docs(page))
        measured.append(Measured(marked.query.text, len(good), bad, ndcg, first))
    return Evaluation(parameters, tuple(measured), judged.notes)
