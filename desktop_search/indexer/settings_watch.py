"""Reloads the settings file. A version that drops a folder takes effect after a short delay."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from desktop_search.indexer.disk import stamp_of
from desktop_search.settings.file import SettingsError, load
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.records import Stamp

SETTLE_SECONDS = 0.4
"""For a file that lacks a folder: an editor may be halfway through writing it."""
BLANK_SECONDS = 5.0
"""For a file that is empty or missing."""


class SettingsFollower:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._stamp: Stamp | None = Stamp(-1, 0, 0)
        self._since = 0.0
        self._folders: list[Path] = []
        self._places: list[tuple[str, bool]] = []
        self._candidate: Settings | None = None
        self.error: SettingsError | None = None
        """While the file has an error, the last good settings stay in force."""

    @property
    def settling(self) -> bool:
        return self._candidate is not None

    def poll(self, indexed: Iterable[str]) -> Settings | None:
        """The settings, if they have changed. `indexed` are the roots that the index holds."""
        stamp = stamp_of(os.path.realpath(self._home.settings_file))
        if stamp != self._stamp or self._places != self._locate_folders():
            self._stamp, self._since = stamp, time.monotonic()
            self._candidate = self.error = None
            try:
                self._candidate = load(self._home)
                self._folders = [folder.path for folder in self._candidate.folders]
            except SettingsError as error:
                self.error = error
            self._places = self._locate_folders()
        if self._candidate is None:
            return None
        kept = {str(folder.path) for folder in self._candidate.folders}
        delay = SETTLE_SECONDS if stamp and stamp.size else BLANK_SECONDS
        if not kept.issuperset(indexed) and time.monotonic() - self._since < delay:
            return None
        settings, self._candidate = self._candidate, None
        return settings

    def _locate_folders(self) -> list[tuple[str, bool]]:
        """Loading resolves links, so the settings change when a folder is moved and linked to."""
        return [(os.path.realpath(path), os.path.isdir(path)) for path in self._folders]
