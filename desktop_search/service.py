"""What the commands and the Python API both do. It returns the engine's own objects.

Modules that load NumPy or watchdog are imported by the method that needs them.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict

from desktop_search.common.documents import Address
from desktop_search.common.errors import UsageError
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query, Sort
from desktop_search.settings.folders import add_folders, remove_folders
from desktop_search.settings.follower import SettingsFollower
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.settings.values import Settings
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.status import Problem, Progress, Status

if TYPE_CHECKING:
    from desktop_search.explain.why_not_indexed import IndexDiagnosis
    from desktop_search.explain.why_not_ranked import RankDiagnosis
    from desktop_search.search.index import Index
    from desktop_search.search.results import Response
    from desktop_search.search.search import Search
    from desktop_search.search.searcher import Searcher
    from desktop_search.store.reader import Reader

MAX_LIMIT = 2**31


class RankingFlags(TypedDict, total=False):
    """The commands' ranking flags. For one that is left out or None, the settings decide."""

    model: str | None
    k1: float | None
    b: float | None
    slope: float | None
    plain: bool
    all_words: bool
    no_meaning: bool


class Service:
    """One index and its settings. Every call sees the newest of both, and any thread may call."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._opened: Index | None = None
        self._follower = SettingsFollower(home)
        self._lock = threading.RLock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._opened:
                self._opened.close()

    def settings(self) -> Settings:
        with self._reading() as settings:
            return settings

    @contextmanager
    def searching(self) -> Iterator[tuple["Searcher", Settings]]:
        """Holds one snapshot for several questions."""
        with self._reading() as settings, self._index.searcher(settings) as searcher:
            yield searcher, settings

    @contextmanager
    def ranking(self, text: str, flags: RankingFlags) -> Iterator[tuple["Search", Page]]:
        """One query on one snapshot, and its first page under the flags."""
        with self._reading() as settings:
            page = Page(parameters_for(flags, settings))
            query = query_for(flags, text).under(page.parameters)
            with self._index.searching(query, settings) as search:
                yield search, page

    def search(self, text: str, limit: int, sort: Sort, flags: RankingFlags) -> "Response":
        with self.ranking(text, flags) as (search, page):
            return search.response(replace(page, sort=sort, limit=min(limit, MAX_LIMIT)))

    def paths(
        self, text: str, limit: int, sort: Sort, flags: RankingFlags
    ) -> tuple[list[Path], "Response"]:
        """The results' files, each once, and a response for its notes. No snippet is made."""
        with self.ranking(text, flags) as (search, page):
            page = replace(page, sort=sort, limit=min(limit, MAX_LIMIT))
            if search.matcher.plan.lists_folders:
                response = search.response(page)
                addresses = [result.document.address for result in response.results]
            else:
                response = search.response(replace(page, limit=min(limit, 1)))
                addresses = search.searcher.addresses(search.top_docs(page).first(page.limit))
        return list(dict.fromkeys(address.path for address in addresses)), response

    def why(
        self, path: str, text: str, fix: bool, flags: RankingFlags
    ) -> "tuple[IndexDiagnosis, RankDiagnosis | None, list[Address]]":
        """Also gives the other files that `path` may mean, if it is part of a name."""
        from desktop_search.explain.find_file import files_meant
        from desktop_search.explain.why_not_indexed import diagnose_indexing
        from desktop_search.explain.why_not_ranked import diagnose_rank

        ranking = None
        with self.ranking(text, flags) as (search, page):
            searcher, settings = search.searcher, self.settings()
            address, *others = files_meant(searcher, path)
            if fix and others:
                raise UsageError(
                    "several files have that in their names; give the path of the one to fix"
                )
            indexing = diagnose_indexing(searcher, settings, self.home, address)
            if text and indexing.docs:
                ranking = diagnose_rank(search, page, indexing.docs)
        if fix and indexing.fix:
            indexing.fix.apply(self.home)
        return indexing, ranking, others

    def status(self, limit: int | None = None) -> tuple[Status, list[Problem]]:
        from desktop_search.store.overview import status_of

        with (
            self._reading() as settings,
            self._reader() as reader,
            reader.snapshot() as (snapshot, state),
        ):
            status = status_of(snapshot, state, [folder.path for folder in settings.folders])
            return status, snapshot.lookup.problems(limit)

    def advice(self, found: bool = False) -> str | None:
        """Why a search may miss files, and what to do. `found`: the index is not empty."""
        if not self.settings().folders:
            return f"No folder is indexed yet. Run: {APPLICATION} index FOLDER"
        with self._reading(), self._reader() as reader:
            progress = reader.index_state().progress
        unfinished = progress.scanning or progress.pending
        if (unfinished or progress.paused or not found) and self.is_indexing():
            return progress.paused or ("Indexing is still under way." if unfinished else None)
        if unfinished or not (found or self.status(0)[0].files):
            return f"The index is not complete. Run: {APPLICATION} index"
        return None

    def is_indexing(self) -> bool:
        """Whether an indexer is running."""
        from desktop_search.indexer import control

        return control.is_running(self.home)

    def refuse_newer_index(self) -> None:
        """Raises an error if a newer version wrote the index. A damaged index is accepted."""
        with self._reading(), self._reader() as reader, suppress(DamagedIndexError):
            reader.index_state()

    def catch_up(
        self, folders: Sequence[str], report: Callable[[Progress], None] = lambda _: None
    ) -> None:
        """Adds the folders and brings the index up to date. Other threads can search meanwhile."""
        from desktop_search.indexer.service import catch_up

        self.settings()
        if folders:
            add_folders(self.home, folders)
        catch_up(self.home, report)

    def remove(self, folders: Sequence[str]) -> Settings:
        """Removes the folders, and erases their text from the index and from the marks."""
        from desktop_search.evaluation.judgments import JudgmentStore
        from desktop_search.indexer.service import forget_removed

        self.refuse_newer_index()
        settings = remove_folders(self.home, folders)
        forget_removed(self.home)
        JudgmentStore(self.home).forget_outside([folder.path for folder in settings.folders])
        return settings

    @property
    def _index(self) -> "Index":
        from desktop_search.search.index import Index

        self._opened = self._opened or Index(self.home.index_file)
        return self._opened

    def _reader(self) -> "closing[Reader]":
        """For questions that need no search engine."""
        from desktop_search.store.reader import Reader

        return closing(Reader(self.home.index_file))

    @contextmanager
    def _reading(self) -> Iterator[Settings]:
        """Reserves the `Index` for this thread, and gives the current settings."""
        with self._lock:
            if self._closed:
                raise UsageError("this DesktopSearch is closed")
            self._follower.poll()
            if self._follower.error:
                raise self._follower.error
            yield self._follower.settings


def parameters_for(flags: RankingFlags, settings: Settings) -> Parameters:
    """The saved ranking parameters, overridden by the flags."""
    given: dict[str, Any] = {name: flags.get(name) for name in ("model", "k1", "b", "slope")}
    return replace(settings.ranking, **{k: v for k, v in given.items() if v is not None})


def query_for(flags: RankingFlags, text: str) -> Query:
    return Query(
        text,
        plain=flags.get("plain", False),
        all_words=flags.get("all_words", False),
        meaning=not flags.get("no_meaning", False),
    )
