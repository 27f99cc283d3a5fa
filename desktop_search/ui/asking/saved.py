"""Searches that the user keeps in the settings."""

from dataclasses import replace
from datetime import date

from desktop_search.search.request import Query
from desktop_search.settings.values import SavedSearch, Settings
from desktop_search.ui.offsets import one_line


def as_typed(query: Query) -> str:
    """The text, with the type, date and folder filters as a person would type them."""
    words = [query.text.strip()]
    if query.kinds:
        words.append(f"type:{','.join(sorted(query.kinds))}")
    if query.since is not None:
        last = date.fromtimestamp(query.until - 1) if query.until is not None else ""
        words.append(f"date:{date.fromtimestamp(query.since)}..{last}")
    if query.folder:
        words.append(f'dir:"{query.folder}"')
    return one_line(" ".join(filter(None, words)))


def is_saved(settings: Settings, text: str) -> bool:
    return any(saved.query == text for saved in settings.saved_searches)


def toggled(settings: Settings, text: str) -> Settings:
    """The settings without this search if they have it, and otherwise with it."""
    searches = tuple(saved for saved in settings.saved_searches if saved.query != text)
    if not is_saved(settings, text):
        searches += (SavedSearch(text, text),)
    return replace(settings, saved_searches=searches)
