"""The searches that were made lately, newest first."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from desktop_search.settings.stored import JsonFile, Migrations
from desktop_search.settings.values import Settings
from desktop_search.ui.background import Worker
from desktop_search.ui.settings_holder import SettingsHolder

VERSION = 1
MIGRATIONS: Migrations = {}
MOST_SEARCHES = 15


class History(QObject):
    """Turning `keep_history` off also forgets what was kept."""

    def __init__(self, holder: SettingsHolder, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._holder = holder
        self._file = JsonFile(holder.home.history_file, VERSION, MIGRATIONS)
        self.searches: list[str] = []
        self._worker = Worker(self)
        self._worker.failed.connect(holder.failed)
        self._run(self._file.read)
        holder.changed.connect(self._follow)

    def add(self, text: str) -> None:
        text = text.strip()
        if not text or not self._holder.settings.keep_history or self.searches[:1] == [text]:
            return

        def change(data: dict[str, Any]) -> dict[str, Any]:
            searches = list(dict.fromkeys([text, *_searches(data)]))
            return data | {"searches": searches[:MOST_SEARCHES]}

        self._run(lambda: self._file.update(change))

    def clear(self) -> None:
        def forget() -> dict[str, Any]:
            self._file.path.unlink(missing_ok=True)
            return {}

        self._run(forget)

    def close(self) -> None:
        self._worker.close()

    def _run(self, job: Callable[[], dict[str, Any]]) -> None:
        self._worker.run(None, job, self._adopt)

    def _adopt(self, data: dict[str, Any]) -> None:
        self.searches = _searches(data)
        self._follow(self._holder.settings)

    def _follow(self, settings: Settings) -> None:
        if self.searches and not settings.keep_history:
            self.searches = []
            self.clear()


def _searches(data: dict[str, Any]) -> list[str]:
    found = data.get("searches")
    return [text for text in found if isinstance(text, str)] if isinstance(found, list) else []
