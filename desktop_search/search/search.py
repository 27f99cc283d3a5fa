"""One query on one snapshot: its matches, and their scores and order under any parameters."""

from dataclasses import replace

import numpy as np

from desktop_search.common.arrays import Indices
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.scoring import Scorer
from desktop_search.search.features import FeatureExtractor
from desktop_search.search.fetch import Fetcher
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response, Result
from desktop_search.search.searcher import Searcher
from desktop_search.search.top_docs import TopDocs

MAX_COPIES_LISTED = 50


class Search:
    """Keeps its postings, features and snippets, so new parameters cost only arithmetic."""

    def __init__(self, searcher: Searcher, query: Query, earlier: "Search | None" = None) -> None:
        """`earlier` is the search of the key before, whose postings are reused."""
        self.searcher, self.query = searcher, query
        self._snapshot = searcher.snapshot
        finder = earlier.matcher.finder if earlier else None
        self.matcher: Matcher = Matcher(
            self._snapshot, searcher.vocabulary, query, searcher.setup, finder
        )
        self.fetcher = Fetcher(self.matcher, searcher.offline)
        self._extractor = FeatureExtractor(self.matcher)
        self._baseline: tuple[Page, TopDocs] | None = None

    def scorer(self, parameters: Parameters) -> Scorer:
        features = self._extractor.features(parameters.weights)
        norms = self.searcher.norms if features and parameters.model.uses_norms else None
        return Scorer(features, self._snapshot.doc_count, parameters, norms)

    def top_docs(self, page: Page, among: Indices | None = None) -> TopDocs:
        """The order of all matches, or of those `among` them."""
        scores = None
        if self.matcher.terms.wanted and page.sort is Sort.BEST:
            scores = self.scorer(page.parameters).scores(self._snapshot.max_doc)
        docs = self.matcher.docs if among is None else among
        return TopDocs(self._snapshot, docs, scores, page.sort, page.collapse_duplicates)

    def response(self, page: Page) -> Response:
        matcher, top_docs, scorer = self.matcher, self.top_docs(page), self.scorer(page.parameters)
        docs = top_docs.first(page.offset + page.limit)[page.offset :]
        ranks = range(page.offset + 1, page.offset + 1 + len(docs))
        results = zip(self.fetcher.results(docs, ranks, scorer), docs.tolist(), strict=True)
        return Response(
            parameters=page.parameters,
            documents=self._snapshot.doc_count,
            average_length=self._snapshot.average("length"),
            total=top_docs.total,
            results=tuple(self._placed(result, doc, top_docs, page) for result, doc in results),
            terms=tuple(term.label for term in matcher.terms.wanted),
            notes=matcher.notes,
            substitutions=tuple(matcher.terms.substitutions),
            counts=matcher.counts(page.collapse_duplicates),
            generation=self._snapshot.generation,
            mean_norm=scorer.norms.mean if scorer.norms else 0.0,
        )

    def result_for(self, page: Page, doc: int) -> Result:
        """Any document's score and parts. Its rank is 0 if it does not match."""
        rank = self.top_docs(page).rank_of(doc) if doc in self.matcher.docs else 0
        return self.fetcher.results(np.array([doc]), [rank], self.scorer(page.parameters))[0]

    def _placed(self, result: Result, doc: int, top_docs: TopDocs, page: Page) -> Result:
        """Adds its copies, and how far it has moved from the baseline."""
        if len(copies := top_docs.copies_of(doc)):
            listed = self.searcher.addresses(copies[:MAX_COPIES_LISTED])
            listed.sort(key=lambda address: (address.path, address.member or ""))
            result = replace(result, copies=tuple(listed), copy_count=len(copies))
        if page.baseline:
            before = Page(page.baseline, page.sort, collapse_duplicates=page.collapse_duplicates)
            if self._baseline is None or self._baseline[0] != before:
                self._baseline = before, self.top_docs(before)
            result = replace(result, moved=self._baseline[1].rank_of(doc) - result.rank)
        return result
