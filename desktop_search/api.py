"""The Python API. It checks the arguments, calls the `Service`, and converts its answers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, Self, Unpack, cast

from desktop_search import replies
from desktop_search.common.errors import DesktopSearchError, UsageError, describe
from desktop_search.common.validation import InvalidValue, check_choice
from desktop_search.search.request import Sort
from desktop_search.service import RankingFlags, Service
from desktop_search.settings.home import Home

StrPath = str | os.PathLike[str]


class DesktopSearch:
    """One index and its settings. Every call sees the newest of both, and any thread may call.

    `home` is the folder that holds them. With None, DESKTOP_SEARCH_HOME names it, or else the
    platform's usual places are used. Every failure raises `DesktopSearchError`.
    """

    def __init__(self, home: StrPath | None = None) -> None:
        with _public_errors():
            self._service = Service(Home.locate() if home is None else Home.at(_path("home", home)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the index file. Replies stay usable."""
        self._service.close()

    def index(self, *folders: StrPath) -> replies.IndexReply:
        """Adds the folders, and returns when the index is up to date."""
        with _public_errors():
            service = self._service
            service.catch_up([_path_text("folder", folder) for folder in folders])
            return replies.index_reply(service.home, *service.status(), service.is_indexing())

    def search(
        self, query: str, *, limit: int = 20, sort: str = "best", **flags: Unpack[RankingFlags]
    ) -> replies.SearchReply:
        """The ranked results. Flags: model, k1, b, slope, plain, all_words and no_meaning."""
        with _public_errors():
            if _checked("limit", limit, Integral, "a whole number") < 0:
                raise InvalidValue(("limit",), "0 or more", limit)
            sort = _checked("sort", sort, str, "text").lower()
            check_choice(("sort",), sort, list(Sort))
            _checked("query", query, str, "text")
            response = self._service.search(query, int(limit), Sort(sort), _checked_flags(flags))
            return replies.search_reply(query, response)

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
            text = "" if query is None else _checked("query", query, str, "text")
            _checked("fix", fix, bool, "True or False")
            answer = self._service.why(_path("path", path), text, fix, _checked_flags(flags))
            return replies.why_reply(*answer)


def _checked_flags(flags: RankingFlags) -> RankingFlags:
    checked: dict[str, object] = {}
    for name, value in flags.items():
        check_choice(("a ranking flag",), name, RankingFlags.__annotations__)
        if RankingFlags.__annotations__[name] is bool:
            checked[name] = _checked(name, value, bool, "True or False")
        elif name == "model" and value is not None:
            checked[name] = _checked(name, value, str, "text").lower()
        elif value is not None:
            checked[name] = float(_checked(name, value, Real, "a number"))
    return cast(RankingFlags, checked)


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
