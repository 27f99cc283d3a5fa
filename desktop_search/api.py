"""The Python API. The commands `index`, `search` and `why` call it too.

Each public method turns the answer of a private one into a reply. The commands call the private
ones for their text output, which shows more than a reply holds. Modules that load NumPy or
watchdog are imported by the method that needs them.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from desktop_search import replies
from desktop_search.common.documents import Address
from desktop_search.common.errors import DesktopSearchError, UsageError, describe
from desktop_search.common.validation import InvalidValue, check_choice
from desktop_search.indexer import control
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response
from desktop_search.settings.file import load
from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.status import Problem, Progress, Status

if TYPE_CHECKING:
    from desktop_search.explain.why_not_indexed import IndexDiagnosis
    from desktop_search.explain.why_not_ranked import RankDiagnosis

StrPath = str | os.PathLike[str]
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


class DesktopSearch:
    """One index and its settings. Every call sees the newest of both, and any thread may call.

    `home` is the folder that holds them. With None, DESKTOP_SEARCH_HOME names it, or else the
    platform's usual places are used. Every failure raises `DesktopSearchError`.
    """

    def __init__(self, home: StrPath | None = None) -> None:
        from desktop_search.search.index import Index

        with _public_errors():
            self._home = Home.locate() if home is None else Home.at(_path("home", home))
            self._index = Index(self._home.index_file)
        self._lock = threading.Lock()
        self._closed = False
        self._loaded: tuple[object, Settings] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the index file. Replies stay usable."""
        with self._lock:
            self._closed = True
            self._index.close()

    def index(self, *folders: StrPath) -> replies.IndexReply:
        """Adds the folders, and returns when the index is up to date."""
        with _public_errors():
            self._catch_up(folders)
            return self._index_reply()

    def search(
        self, query: str, *, limit: int = 20, sort: str = "best", **flags: Unpack[RankingFlags]
    ) -> replies.SearchReply:
        """The ranked results. Flags: model, k1, b, slope, plain, all_words and no_meaning."""
        with _public_errors():
            return replies.search_reply(query, self._search(query, limit, sort, flags))

    def why(
        self,
        path: StrPath,
        query: str | None = None,
        *,
        fix: bool = False,
        **flags: Unpack[RankingFlags],
    ) -> replies.WhyReply:
        """Why a file is or is not indexed, and where it ranks. The flags are those of `search`.

        `path` may be part of a name. With `fix`, it also makes the change in the reply's `fix`.
        """
        with _public_errors():
            return replies.why_reply(*self._why(path, query, fix, flags))

    def _catch_up(
        self, folders: Sequence[StrPath], report: Callable[[Progress], None] = lambda _: None
    ) -> None:
        """Does not take the lock, so that other threads can search meanwhile."""
        from desktop_search.indexer.service import catch_up

        self._check_open()
        if folders:
            add_folders(self._home, [_path_text("folder", folder) for folder in folders])
        catch_up(self._home, report)

    def _status(self, limit: int | None = None) -> tuple[Status, list[Problem]]:
        with self._reading() as settings:
            return self._index.status(settings), self._index.problems(limit)

    def _index_reply(self, limit: int | None = None) -> replies.IndexReply:
        return replies.index_reply(self._home, *self._status(limit), control.is_running(self._home))

    def _search(self, text: str, limit: int, sort: str, flags: RankingFlags) -> Response:
        if _checked("limit", limit, Integral, "a whole number") < 0:
            raise InvalidValue(("limit",), "0 or more", limit)
        sort = _checked("sort", sort, str, "text").lower()
        check_choice(("sort",), sort, list(Sort))
        with self._reading() as settings:
            parameters = parameters_for(flags, settings)
            page = Page(parameters, Sort(sort), limit=min(int(limit), MAX_LIMIT))
            return self._index.search(query_for(flags, text), page, settings)

    def _why(
        self, path: StrPath, text: str | None, fix: bool, flags: RankingFlags
    ) -> "tuple[IndexDiagnosis, RankDiagnosis | None, list[Address]]":
        from desktop_search.explain.find_file import files_meant
        from desktop_search.explain.why_not_indexed import diagnose_indexing
        from desktop_search.explain.why_not_ranked import diagnose_rank
        from desktop_search.search.search import Search

        _checked("fix", fix, bool, "True or False")
        query, ranking = query_for(flags, "" if text is None else text), None
        with self._reading() as settings, self._index.searcher(settings) as searcher:
            page = Page(parameters_for(flags, settings))
            address, *others = files_meant(searcher, _path("path", path))
            if fix and others:
                raise UsageError(
                    "several files have that in their names; give the path of the one to fix"
                )
            indexing = diagnose_indexing(searcher, settings, self._home, address)
            if text and indexing.docs:
                ranking = diagnose_rank(
                    Search(searcher, query.under(page.parameters)), page, indexing.docs
                )
        if fix and indexing.fix:
            indexing.fix.apply(self._home)
        return indexing, ranking, others

    @contextmanager
    def _reading(self) -> Iterator[Settings]:
        """Reserves the `Index` for this thread, and gives the current settings."""
        with self._lock:
            self._check_open()
            yield self._settings()

    def _settings(self) -> Settings:
        """Parsing takes a fifth of a search, so an unchanged file is parsed once a second.

        That often, since a link to a folder can change while the file does not.
        """
        try:
            key = self._home.settings_file.read_bytes(), int(time.monotonic())
        except OSError:
            return load(self._home)
        if self._loaded is None or self._loaded[0] != key:
            self._loaded = key, load(self._home)
        return self._loaded[1]

    def _check_open(self) -> None:
        if self._closed:
            raise UsageError("this DesktopSearch is closed")


def parameters_for(flags: RankingFlags, settings: Settings) -> Parameters:
    """The saved ranking parameters, overridden by the flags."""
    changes: dict[str, Any] = {}
    for name, value in flags.items():
        check_choice(("a ranking flag",), name, RankingFlags.__annotations__)
        if name == "model" and value is not None:
            changes[name] = _checked(name, value, str, "text").lower()
        elif name in ("k1", "b", "slope") and value is not None:
            changes[name] = float(_checked(name, value, Real, "a number"))
    return replace(settings.ranking, **changes)


def query_for(flags: RankingFlags, text: str) -> Query:
    return Query(
        _checked("query", text, str, "text"),
        plain=_checked("plain", flags.get("plain", False), bool, "True or False"),
        all_words=_checked("all_words", flags.get("all_words", False), bool, "True or False"),
        meaning=not _checked("no_meaning", flags.get("no_meaning", False), bool, "True or False"),
    )


def _checked(name: str, value: Any, kind: type, wanted: str) -> Any:
    """The value, if it has this type. True and False do not count as numbers."""
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise InvalidValue((name,), wanted, value)
    return value


def _path_text(name: str, value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise InvalidValue((name,), "a path", value)
    return text


def _path(name: str, value: object) -> str:
    """Refuses an empty path, which would mean the current folder."""
    if not (text := _path_text(name, value)):
        raise UsageError(f"the {name} is empty")
    return text


@contextmanager
def _public_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = describe(error) or f"Something unexpected went wrong ({error!r:.200})."
        raise DesktopSearchError(message) from error
