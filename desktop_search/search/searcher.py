"""One snapshot under one set of settings: all that a search, or a question about one, works on."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import fold_all
from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Indices, Mask
from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.files import shown
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.parts import Norms
from desktop_search.ranking.scoring import Scorer
from desktop_search.search.features import document_norms
from desktop_search.search.fetch import Fetcher
from desktop_search.search.matching.conditions import under
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response, Result
from desktop_search.search.search import Search, Setup
from desktop_search.search.top_docs import TopDocs
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS

MAX_COPIES_LISTED = 50


class Searcher:
    """Use it only inside `Searcher.searcher`."""

    def __init__(
        self, snapshot: Snapshot, vocabulary: Vocabulary, setup: Setup, offline: frozenset[Path]
    ) -> None:
        self.snapshot = snapshot
        self.vocabulary = vocabulary
        self.setup = setup
        self.offline = offline
        self._last: tuple[Search, Fetcher] | None = None
        self._baseline: tuple[object, TopDocs] | None = None

    def matches(self, query: Query) -> Search:
        """The last query's are kept, so that new parameters are arithmetic alone."""
        return self._asked(query)[0]

    def fetcher(self, query: Query) -> Fetcher:
        return self._asked(query)[1]

    def _asked(self, query: Query) -> tuple[Search, Fetcher]:
        if self._last is None or self._last[0].query != query:
            earlier = self._last[0].finder if self._last and query.typing else None
            self._last = self._baseline = None
            matches = Search(self.snapshot, self.vocabulary, query, self.setup, earlier)
            self._last = matches, Fetcher(matches, self.offline)
        return self._last

    @cached_property
    def norms(self) -> Norms:
        return document_norms(self.snapshot, self.vocabulary.stems)

    def scorer(self, matches: Search, parameters: Parameters) -> Scorer:
        norms = self.norms if _needs_norms(matches, parameters) else None
        return Scorer(matches.evidence, self.snapshot.doc_count, parameters, norms)

    def top_docs(self, matches: Search, page: Page) -> TopDocs:
        scores = None
        if matches.terms.wanted and page.sort is Sort.BEST:
            scores = self.scorer(matches, page.parameters).scores(self.snapshot.max_doc)
        return TopDocs(self.snapshot, matches.docs, scores, page.sort, page.collapse_duplicates)

    def doc_of(self, address: Address) -> int | None:
        return self.snapshot.doc_at(str(address.path), address.member)

    def doc_at(self, address: Address) -> int:
        if (doc := self.doc_of(address)) is None:
            place = f"“{shown(address.member)}” in " if address.member else ""
            raise UserError(f"{place}{shown(address.path)} is not in the index.")
        return doc

    def visible(self) -> Mask:
        """The docs that may be shown: not deleted, and not in a folder that hides while offline."""
        return self.snapshot.live_docs & ~under(self.snapshot, self.setup.hidden)

    def words_in(self, doc: int, most_chunks: int) -> Counter[str]:
        """The folded words of the content. Of a longer one, of chunks spread evenly through it."""
        chunks = -(-int(self.snapshot.column("length")[doc]) // CHUNK_WORDS)
        numbers = np.linspace(0, chunks, min(chunks, most_chunks), endpoint=False, dtype=int)
        found = (self.snapshot.chunk(doc, number) for number in numbers.tolist())
        text = "\n".join(chunk.text for chunk in found if chunk)
        return Counter(filter(None, fold_all(find_words(text).written())))

    def addresses(self, docs: Indices) -> list[Address]:
        return [Address(Path(each.path), each.member) for each in self.snapshot.placements(docs)]

    def search(self, query: Query, page: Page) -> Response:
        matches = self.matches(query)
        top_docs = self.top_docs(matches, page)
        docs = top_docs.first(page.offset + page.limit)[page.offset :]
        ranks = range(page.offset + 1, page.offset + 1 + len(docs))
        results = self.fetcher(query).results(docs, ranks, self.scorer(matches, page.parameters))
        if page.baseline or page.collapse_duplicates:
            results = [
                self._placed(result, doc, top_docs, page)
                for result, doc in zip(results, docs.tolist(), strict=True)
            ]
        return Response(
            parameters=page.parameters,
            documents=self.snapshot.doc_count,
            average_length=self.snapshot.average("length"),
            total=top_docs.total,
            results=tuple(results),
            terms=tuple(term.label for term in matches.terms.wanted),
            notes=matches.notes,
            substitutions=tuple(matches.terms.substitutions),
            counts=matches.counts(page.collapse_duplicates),
            generation=self.snapshot.generation,
            mean_norm=self.norms.mean if _needs_norms(matches, page.parameters) else 0.0,
        )

    def result_for(self, query: Query, page: Page, doc: int) -> Result:
        """Any document's score and parts. Its rank is 0 if it does not match."""
        matches = self.matches(query)
        rank = self.top_docs(matches, page).rank_of(doc) if doc in matches.docs else 0
        scorer = self.scorer(matches, page.parameters)
        return self.fetcher(query).results(np.array([doc]), [rank], scorer)[0]

    def _placed(self, result: Result, doc: int, top_docs: TopDocs, page: Page) -> Result:
        """Adds its copies, and how far it has moved."""
        if len(copies := top_docs.copies_of(doc)):
            listed = self.addresses(copies[:MAX_COPIES_LISTED])
            listed.sort(key=lambda address: (address.path, address.member or ""))
            result = replace(result, copies=tuple(listed), copy_count=len(copies))
        if page.baseline and self._last:
            before = Page(page.baseline, page.sort, collapse_duplicates=page.collapse_duplicates)
            if self._baseline is None or self._baseline[0] != before:
                self._baseline = before, self.top_docs(self._last[0], before)
            result = replace(result, moved=self._baseline[1].rank_of(doc) - result.rank)
        return result


def _needs_norms(matches: Search, parameters: Parameters) -> bool:
    return parameters.model.uses_norms and bool(matches.evidence)
