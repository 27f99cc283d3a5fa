"""What the tabs beside the list are told."""

from dataclasses import dataclass

from desktop_search.search.request import Query, Sort
from desktop_search.search.results import Response, Result
from desktop_search.settings.values import Settings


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

    @property
    def current(self) -> Result | None:
        return self.selected[-1] if self.selected else None
