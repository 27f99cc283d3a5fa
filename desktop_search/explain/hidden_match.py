"""Finds a much better match that a search's filters keep out."""

from dataclasses import dataclass, replace

from desktop_search.query import ast
from desktop_search.query.parser import parse
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.search.results import DocumentInfo
from desktop_search.settings.values import Settings

MUCH_BETTER = 1.5
"""Times the best score among the results."""
_FILTERS = (ast.Extensions, ast.Kinds, ast.Has, ast.InFolder, ast.Between)


@dataclass(frozen=True, slots=True)
class HiddenMatch:
    document: DocumentInfo
    text: str
    """The search without the filters that were typed in it."""


def hidden_match(
    index: Index, query: Query, parameters: Parameters, settings: Settings
) -> HiddenMatch | None:
    """What was excluded with a minus is not wanted, so it stays out."""
    text = query.text
    for node in parse(text).nodes:
        if ast.asks_for_folders(node):
            return None
        if isinstance(node, _FILTERS):
            text = " ".join(text.replace(node.typed, "", 1).split())
    unfiltered = replace(query, text=text, kinds=frozenset(), since=None, until=None, folder=None)
    if unfiltered == query:
        return None
    page, typing = Page(parameters, limit=1), query.typing and text == query.text
    shown = index.search(query, page, settings).results
    best = index.search(replace(unfiltered, typing=typing), page, settings).results
    if shown and best and best[0].score > MUCH_BETTER * shown[0].score > 0:
        return HiddenMatch(best[0].document, text)
    return None
