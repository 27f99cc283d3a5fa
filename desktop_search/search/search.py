"""One query on one snapshot: its matches, and their scores and order under any parameters."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache

from desktop_search.common.arrays import NOTHING, Floats, Indices
from desktop_search.embedding.model import MeaningError
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.scoring import Scorer, bounds
from desktop_search.search.features import Features
from desktop_search.search.fetch import Fetcher
from desktop_search.search.folders import FolderSearch
from desktop_search.search.folds import Folds, ListedDoc
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.meaning.by_meaning import Meaning
from desktop_search.search.notes import Event, Note, Remark
from desktop_search.search.planning.planner import plan
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response, Result
from desktop_search.search.searcher import Searcher
from desktop_search.search.top_docs import TopDocs, kth_best, sample_of

_FIRST_BATCH = 100
_BATCH_GROWTH = 5

_Bounds = tuple[Scorer, Floats, Floats]
"""A scorer, and by doc the least score and the most that positions can add to it."""


class Search:
    """Keeps its postings, features and snippets, so new parameters cost only arithmetic."""

    def __init__(self, searcher: Searcher, query: Query, earlier: "Search | None" = None) -> None:
        """`earlier` is the search of the key before, whose postings are reused."""
        self.searcher, self.query = searcher, query
        self._snapshot = searcher.snapshot
        finder = Finder(self._snapshot, earlier.matcher.finder if earlier else None)
        setup, last = searcher.setup, earlier.matcher.plan if earlier else None
        planned = plan(query, finder, searcher.vocabulary, setup, last)
        self.matcher: Matcher = Matcher(planned, finder, setup.hidden)
        meaning, self._notes = None, tuple[Note, ...]()
        if searcher.meaning and query.meaning and not query.plain and self.matcher.plan.sentence:
            try:
                meaning = Meaning(searcher.meaning, self.matcher)
                self.matcher = meaning.matcher
            except MeaningError as error:  # The words are searched all the same.
                self._notes = (Remark(Event.MEANING_FAILED, (str(error),)),)
        self.fetcher = Fetcher(searcher, self.matcher, meaning)
        self._folders = FolderSearch(searcher, self.matcher)
        self._features: Features = Features(
            searcher, self.matcher, meaning, earlier._features if earlier else None
        )
        self._bounds: LRUCache[Parameters, _Bounds] = LRUCache(2)

    def scorer(self, parameters: Parameters) -> Scorer:
        return self._features.scorer(parameters)

    def top_docs(
        self, page: Page, ranked: Indices = NOTHING, among: Indices | None = None
    ) -> TopDocs:
        """The order of all matches, or of those `among` them.

        It is exact down to the end of the page, and to the last of the `ranked` docs.
        """
        docs = self.matcher.docs if among is None else among
        if self.matcher.plan.terms and page.sort is Sort.BEST:
            values = self._scores(page, docs, ranked)
        else:
            values = self.searcher.sort_values(page.sort)
        if opened := self._opened_lately(page):
            values = values.copy()
            values[opened] = values.max() + np.arange(len(opened), 0, -1)
        by_name = page.sort in (Sort.NAME, Sort.FOLDER)
        return TopDocs(
            self._snapshot,
            docs,
            values,
            None if by_name or self.query.plain else self._snapshot.column("date"),
            by_name=by_name,
            reverse=page.reverse,
        )

    def _opened_lately(self, page: Page) -> list[int]:
        """They lead the list of an empty search that has no filter and no order of its own."""
        query = self.query
        is_bare = not query.text and replace(query, typing=False, meaning=False) == Query("")
        is_bare &= page.sort is Sort.BEST and not page.reverse
        opened = self.searcher.choices.opened_lately() if is_bare else []
        return [doc for doc in opened if doc in self.matcher.docs]

    def _scores(self, page: Page, docs: Indices, ranked: Indices) -> Floats:
        """By doc. One that cannot reach the page or a `ranked` doc keeps its lower bound.

        Positions are read in growing batches, the most promising docs first. Each batch raises the
        score that the others would have to reach.
        """
        scorer, scores, gain = self._bounds_under(page.parameters)
        if self.query.plain:
            return scores
        count = 0 if page.reverse else page.offset + page.limit

        def needed(among: Indices) -> float:
            """The least score that matters, judging by these docs."""
            last = kth_best(scores[among], count) if count else 0
            return float(scores[ranked].min(initial=last)) * (1 - 1e-9)

        docs = docs[(scores + gain).take(docs) >= needed(sample_of(docs, count or 1))]
        size, batch = max(_FIRST_BATCH, 2 * count), ranked[gain[ranked] > 0]
        while True:
            scores[batch], gain[batch] = scorer.scores_of(batch), 0
            docs = docs[scores[docs] + gain[docs] >= needed(docs)]
            if not len(batch := docs[gain[docs] > 0]):
                return scores.copy()
            if count and len(batch) > 2 * size:
                batch = batch[np.argpartition(scores[batch] + gain[batch], -size)[-size:]]
            size *= _BATCH_GROWTH

    def _bounds_under(self, parameters: Parameters) -> _Bounds:
        """The last two are kept, with the scores made exact so far: a slider's and its baseline."""
        if (kept := self._bounds.get(parameters)) is None:
            scorer = self.scorer(parameters)
            kept = scorer, *bounds(scorer.formulas, self._snapshot.max_doc, scorer.weighting)
            self._bounds[parameters] = kept
        return kept

    def response(self, page: Page) -> Response:
        """A query that asks for folders matches no files."""
        matcher, scorer = self.matcher, self.scorer(page.parameters)
        lists_folders = matcher.plan.lists_folders
        rows, ranks, has_more = self._rows(page)
        docs = np.array([row.doc for row in rows], np.int64)
        results = [
            replace(result, fold=row.fold, is_inside=row.is_inside) if any(row[1:]) else result
            for result, row in zip(self.fetcher.results(docs, ranks, scorer), rows, strict=True)
        ]
        if page.baseline and results:
            before = self.top_docs(replace(page, parameters=page.baseline, offset=0, limit=1), docs)
            results = [
                replace(result, moved=before.rank_of(doc) - rank)
                for result, doc, rank in zip(results, docs.tolist(), ranks, strict=True)
            ]
        total = len(self._folders) if lists_folders else len(matcher.docs)
        shows_best_folders = page.folders and not lists_folders
        return Response(
            parameters=page.parameters,
            documents=self._snapshot.doc_count,
            average_length=self._snapshot.average("length"),
            total=total,
            results=tuple(self._folders.results(page) if lists_folders else results),
            terms=tuple(term.label for term in matcher.plan.terms),
            notes=(*matcher.notes, *self._folders.notes(), *self._notes),
            cues=matcher.plan.cues,
            counts=matcher.counts,
            generation=self._snapshot.generation,
            opened=len(self._opened_lately(page)),
            has_more=page.offset + page.limit < total if lists_folders else has_more,
            folders=tuple(self._folders.best(page)) if shows_best_folders else (),
        )

    def _rows(self, page: Page) -> tuple[list[ListedDoc], list[int], bool]:
        """The page's rows, the rank of each among all matches, and whether more rows follow."""
        count, ranks = page.offset + page.limit, dict[int, int]()

        def first(depth: int) -> list[int]:
            top_docs = self.top_docs(replace(page, offset=0, limit=depth))
            docs: list[int] = top_docs.first(depth).tolist()
            ranks.update({doc: rank for rank, doc in enumerate(docs, 1)})
            return docs

        if page.folds:
            unfolded = set(map(self.searcher.doc_of, page.unfolded))
            rows, has_more = self._folds.rows(first, count, unfolded)
        else:
            rows, has_more = list(map(ListedDoc, first(count))), count < len(self.matcher.docs)
        rows = rows[page.offset :]
        if lower := [row.doc for row in rows if row.doc not in ranks]:
            top_docs = self.top_docs(replace(page, offset=0, limit=1), np.array(lower))
            ranks |= {doc: top_docs.rank_of(doc) for doc in lower}
        return rows, [ranks[row.doc] for row in rows], has_more

    @cached_property
    def _folds(self) -> Folds:
        return Folds(self.matcher, self.searcher.labels)

    def rank_of(self, page: Page, doc: int) -> int:
        """0 if it does not match."""
        if doc not in self.matcher.docs:
            return 0
        return self.top_docs(replace(page, offset=0, limit=1), np.array([doc])).rank_of(doc)

    def first_of(self, page: Page, docs: Indices) -> int:
        page = Page(page.parameters, page.sort, limit=1)
        return int(self.top_docs(page, among=docs).first(1)[0])

    def result_for(self, page: Page, doc: int) -> Result:
        """Any document's score and parts, with its rank as `rank_of` gives it."""
        rank = self.rank_of(page, doc)
        return self.fetcher.results(np.array([doc]), [rank], self.scorer(page.parameters))[0]
