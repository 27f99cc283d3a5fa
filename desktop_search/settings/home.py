"""Where the program keeps its own files."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from desktop_search.common.files import real_path

APPLICATION = "desktop-search"
HOME_VARIABLE = "DESKTOP_SEARCH_HOME"


@dataclass(frozen=True, slots=True)
class Home:
    settings_folder: Path
    data_folder: Path
    log_folder: Path

    @classmethod
    def locate(cls) -> "Home":
        """The folder that DESKTOP_SEARCH_HOME names, or else the platform's usual places."""
        if folder := os.environ.get(HOME_VARIABLE):
            return cls.at(folder)
        from platformdirs import PlatformDirs

        places = PlatformDirs(APPLICATION, appauthor=False)
        return cls(
            real_path(places.user_config_dir),
            real_path(places.user_data_dir),
            real_path(places.user_log_dir),
        )

    @classmethod
    def at(cls, folder: str | os.PathLike[str]) -> "Home":
        """Everything in one folder."""
        real = real_path(folder)
        return cls(real, real, real / "logs")

    @property
    def settings_file(self) -> Path:
        return self.settings_folder / "settings.toml"

    @property
    def index_file(self) -> Path:
        return self.data_folder / "index.sqlite"

    @property
    def marks_file(self) -> Path:
        return self.data_folder / "marks.json"

    @property
    def history_file(self) -> Path:
        return self.data_folder / "history.json"

    @property
    def window_file(self) -> Path:
        return self.data_folder / "window.json"

    @property
    def window_address_file(self) -> Path:
        return self.data_folder / "window.address"

    @property
    def lock_file(self) -> Path:
        """Held by the one running indexer."""
        return self.data_folder / "indexer.lock"

    @property
    def folders(self) -> tuple[Path, ...]:
        """Every folder of the program's own data."""
        return tuple(dict.fromkeys((self.settings_folder, self.data_folder, self.log_folder)))

    def create(self) -> None:
        """Make the folders, for their owner only."""
        for folder in self.folders:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            mode = folder.stat().st_mode
            # The sticky bit marks a folder that all users share, such as /tmp.
            if mode & 0o077 and not mode & stat.S_ISVTX:
                # Some drives have no permissions. The files inside are owner-only as well.
                with suppress(OSError):
                    folder.chmod(0o700)
