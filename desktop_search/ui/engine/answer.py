"""A search as it was answered, and what a list needs of its next answer."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Protocol

from desktop_search.common.documents import Address, Kind
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response, Result
from desktop_search.settings.values import Settings

PAGE_SIZE = 20


@dataclass(frozen=True, slots=True)
class Context:
    """A search as it was answered, and what is selected in it."""

    query: Query
    settings: Settings
    sort: Sort
    response: Response
    """Holds the parameters, and every result that the list has loaded."""
    selected: tuple[Result, ...] = ()
    """In the order in which they were picked."""
    reverse: bool = False

    @property
    def current(self) -> Result | None:
        return self.selected[-1] if self.selected else None

    @property
    def question(self) -> object:
        """The query and order. Finishing the last word, or adding meaning, does not change this."""
        return replace(self.query, typing=False, meaning=False), self.sort, self.reverse

    def page(self, limit: int = PAGE_SIZE) -> Page:
        """The order that the list is in."""
        parameters = self.response.parameters
        return Page(parameters, self.sort, limit=limit, reverse=self.reverse)

    def has_folders(self) -> bool:
        """Whether the results include folders, which have no text to compare or to mark."""
        return any(result.document.kind is Kind.FOLDER for result in self.response.results)

    def is_scored(self) -> bool:
        """False for a mere listing, such as the recent files."""
        return bool(self.response.terms)


class Stage(IntEnum):
    """A new text is answered up to three times."""

    FIRST_SCREEN = 0
    """Just the rows that fill the screen. The next stage starts once they are painted."""
    WORDS = 1
    MEANING = 2


@dataclass(frozen=True, slots=True)
class Answer:
    context: Context
    """With nothing selected."""
    stage: Stage
    baseline: Parameters | None
    """The parameters that changes of rank are measured against."""
    seconds: float


@dataclass(frozen=True, slots=True)
class Held:
    """The rows and the selection that an answer must cover for the list to keep its place."""

    rows: int = PAGE_SIZE
    selected: frozenset[Address] = frozenset()


class Viewport(Protocol):
    """The list that shows a session's answers."""

    def visible_rows(self) -> int: ...

    def held(self) -> Held: ...
