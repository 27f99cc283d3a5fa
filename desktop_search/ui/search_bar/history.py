"""Recent searches, and the saved ones."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from desktop_search.search.request import Query
from desktop_search.settings.values import SavedSearch, Settings
from desktop_search.store.history import erase, history_file
from desktop_search.ui.engine.background import JobThread
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.offsets import one_line

MAX_SEARCHES = 15


class History(QObject):
    """Turning `keep_history` off also forgets what was kept."""

    cleared = Signal()

    def __init__(self, holder: SettingsHolder, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._holder = holder
        self._file = history_file(holder.home.history_file)
        self.searches: list[str] = []
        self._jobs = JobThread(self)
        self._jobs.failed.connect(holder.failed)
        self._run(self._file.read)
        holder.changed.connect(self._follow)

    def add(self, text: str) -> None:
        text = text.strip()
        if not text or not self._holder.settings.keep_history or self.searches[:1] == [text]:
            return

        def change(data: dict[str, Any]) -> dict[str, Any]:
            searches = list(dict.fromkeys([text, *_searches(data)]))
            return data | {"searches": searches[:MAX_SEARCHES]}

        self._run(lambda: self._file.update(change))

    def clear(self) -> None:
        def done(_: None) -> None:
            self.searches = []
            self.cleared.emit()

        self._jobs.run(None, partial(erase, self._file.path), done)

    def close(self) -> None:
        self._jobs.close()

    def _run(self, job: Callable[[], dict[str, Any]]) -> None:
        self._jobs.run(None, job, self._adopt)

    def _adopt(self, data: dict[str, Any]) -> None:
        self.searches = _searches(data)
        self._follow(self._holder.settings)

    def _follow(self, settings: Settings) -> None:
        if not settings.keep_history:
            self.searches = []
            self.clear()


def _searches(data: dict[str, Any]) -> list[str]:
    stored = data.get("searches")
    return [text for text in stored if isinstance(text, str)] if isinstance(stored, list) else []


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
