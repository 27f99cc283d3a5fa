"""Follows the settings file, for the indexer, the window and the commands."""

import os

from desktop_search.common.files import read_bytes
from desktop_search.settings.file import SettingsError, load
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings


class SettingsFollower:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._seen: object = None
        self.settings = Settings()
        """The last good ones."""
        self.error: SettingsError | None = None
        """What is wrong with the file now, if anything."""
        self.is_blank = False
        """The file is missing or empty, as it is for a moment while some editors save it."""

    def poll(self) -> bool:
        """Loads the file if it may have changed, and returns whether it did."""
        try:
            content: object = read_bytes(self._home.settings_file)
        except OSError as error:
            content = error.errno
        if (content, self._places()) == self._seen:
            return False
        try:
            self.settings, self.error = load(self._home), None
        except SettingsError as error:
            self.error = error
        self.is_blank = not (content and isinstance(content, bytes))
        self._seen = content, self._places()
        return True

    def _places(self) -> list[tuple[str, bool]]:
        """Loading resolves links, so the settings change when a folder is moved and linked to."""
        paths = (folder.path for folder in self.settings.folders)
        return [(os.path.realpath(path), os.path.isdir(path)) for path in paths]
