"""The open index file. Everything that reads the index starts here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.folding import fold
from desktop_search.analysis.languages import document_counts
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.subwords import subwords
from desktop_search.analysis.synonyms import Synonyms
from desktop_search.common.documents import Address
from desktop_search.embedding import model
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.choices import ChoiceFiles, Choices
from desktop_search.search.matching.conditions import under
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.terms import ALL_FIELDS
from desktop_search.search.matching.vocabulary import LexiconCache, Vocabulary
from desktop_search.search.meaning.closeness import MeaningCache, MeaningIndex
from desktop_search.search.planning.planner import Setup
from desktop_search.search.request import Page, Query
from desktop_search.search.results import Outline, Piece, Response
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher
from desktop_search.settings.values import Settings
from desktop_search.store.overview import status_of
from desktop_search.store.reader import Reader
from desktop_search.store.status import IndexState, Problem, Status


class Index:
    """Each call reads the newest commit. For one thread at a time.

    Any call may raise `StoreError`, and any that takes a query `QueryError`.
    """

    def __init__(
        self,
        index_file: Path,
        lexicons: LexiconCache | None = None,
        meaning: MeaningCache | None = None,
    ) -> None:
        """Indexes of one file that are given the same caches hold one copy of their contents."""
        self._meaning, self._data_folder = meaning or MeaningCache(), index_file.parent
        self._reader = Reader(index_file)
        self._lexicons = LexiconCache() if lexicons is None else lexicons
        self._choices = ChoiceFiles(self._data_folder)
        self._settings = Settings()
        self._stems = Stems(self._settings.languages)
        self._synonyms = Synonyms((), self._stems)
        self._searcher: Searcher | None = None
        self._last_search: Search | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._reader.close()
        self._searcher = self._last_search = None

    @contextmanager
    def searcher(self, settings: Settings | None = None) -> Iterator[Searcher]:
        """Holds one snapshot for several questions. Without settings, the last ones apply."""
        if settings is not None:
            self._adopt(settings)
        settings = self._settings
        with self._reader.snapshot() as (snapshot, index_state):
            roots = tuple(folder.path for folder in settings.folders)
            hiding = {folder.path for folder in settings.folders if folder.hide_offline}
            hidden = sorted(index_state.locked | (hiding & index_state.offline))
            setup = Setup(roots, tuple(hidden), self._synonyms)
            searcher, wanted = self._searcher, (snapshot, setup, index_state.offline)
            if searcher is None or (searcher.snapshot, searcher.setup, searcher.offline) != wanted:
                earlier = searcher.vocabulary if searcher else None
                vocabulary = Vocabulary(snapshot, self._stems, self._lexicons, earlier)
                self._last_search = None
                folder = model.locate(settings.meaning_model, self._data_folder)
                meaning = (
                    MeaningIndex(snapshot, self._meaning, folder) if settings.meaning else None
                )
                searcher = Searcher(snapshot, vocabulary, setup, index_state.offline, meaning)
                self._searcher = searcher
            choices = self._choices.read() if settings.keep_history else []
            if choices != searcher.choices.all:
                searcher.choices, self._last_search = Choices(choices, snapshot, self._stems), None
            yield searcher

    def _adopt(self, settings: Settings) -> None:
        before, self._settings = self._settings, settings
        if (settings.meaning, settings.meaning_model) != (before.meaning, before.meaning_model):
            self._searcher = None
            if not settings.meaning:
                self._meaning.clear()
        if (settings.languages, settings.synonyms) != (before.languages, before.synonyms):
            self._stems = Stems(settings.languages)
            self._synonyms = Synonyms(settings.synonyms, self._stems)

    @contextmanager
    def searching(self, query: Query, settings: Settings) -> Iterator[Search]:
        """The last search is kept for as long as the query and the snapshot stay the same."""
        with self.searcher(settings) as searcher:
            if self._last_search is None or self._last_search.query != query:
                earlier = self._last_search if query.typing else None
                self._last_search = Search(searcher, query, earlier)
            yield self._last_search

    def search(self, query: Query, page: Page, settings: Settings) -> Response:
        with self.searching(query.under(page.parameters), settings) as search:
            return search.response(page)

    def outline(self, query: Query, settings: Settings, address: Address) -> Outline | None:
        with self.searching(query, settings) as search:
            doc = search.searcher.doc_of(address)
            return None if doc is None else search.fetcher.outline(doc)

    def piece(
        self, query: Query, settings: Settings, address: Address, number: int
    ) -> Piece | None:
        with self.searching(query, settings) as search:
            doc = search.searcher.doc_of(address)
            return None if doc is None else search.fetcher.piece(doc, number)

    def complete(self, prefix: str, limit: int = 8) -> list[str]:
        """Longer words with this prefix, the commonest first."""
        if not (folded := fold(prefix)):
            return []
        with self.searcher() as searcher:
            finder = Finder(searcher.snapshot)
            hidden = (
                under(searcher.snapshot, searcher.setup.hidden) if searcher.setup.hidden else None
            )
            completions: list[str] = []
            for word in searcher.vocabulary.prefix(folded, limit * 4):
                wanted = len(completions) < limit and word != folded
                if wanted and finder.has(word, ALL_FIELDS, hidden, written=True):
                    completions.append(word)
            return completions

    def warm_up(self) -> None:
        """Preloads the lexicons and libraries that the first search and correction need."""
        with self.searcher() as searcher:
            searcher.vocabulary.fuzzy("warm", 1)
            subwords("café2")  # The patterns for text outside ASCII are compiled on first use.
            Search(searcher, Query("warm up")).response(Page(Parameters(), folds=True))

    def lengths(self) -> NDArray[np.int32]:
        """The length of each document that has text."""
        with self._reader.snapshot() as (snapshot, _):
            lengths: NDArray[np.int32] = snapshot.column("length")[snapshot.live_docs]
            return lengths[lengths > 0]

    def index_state(self) -> IndexState:
        return self._reader.index_state()

    def status(self, settings: Settings, serious: bool = False) -> Status:
        self._adopt(settings)
        with self._reader.snapshot() as (snapshot, state):
            status = status_of(snapshot, state, [each.path for each in settings.folders], serious)
            languages = document_counts(snapshot.column("language")[snapshot.live_docs])
        english, others = languages.pop("english", 0), sum(languages.values())
        return replace(status, not_english=others / max(english + others, 1))

    def problems(self, limit: int | None = None, serious: bool = False) -> list[Problem]:
        with self._reader.snapshot() as (snapshot, _):
            return snapshot.lookup.problems(limit, serious)
