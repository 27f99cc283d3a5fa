"""Adding and removing the indexed folders."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from desktop_search.common.files import real_path, shown
from desktop_search.common.system.current import system
from desktop_search.settings.file import SettingsError, update
from desktop_search.settings.home import Home
from desktop_search.settings.values import Folder, Settings


def add_folders(home: Home, paths: Iterable[str | os.PathLike[str]]) -> Settings:
    """Add all of the folders, or none. One that is there already keeps its options."""
    wanted = [_readable_folder(home, path) for path in paths]

    def add(settings: Settings) -> Settings:
        folders = {folder.path: folder for folder in settings.folders}
        for path in wanted:
            folders.setdefault(path, Folder(path))
        return replace(settings, folders=tuple(folders.values()))

    return update(home, add)


def remove_folders(home: Home, paths: Iterable[str | os.PathLike[str]]) -> Settings:
    """Remove all of the folders, or none. They need not be on the disk any more."""
    unwanted = [_resolved(path) for path in paths]

    def remove(settings: Settings) -> Settings:
        added = {folder.path for folder in settings.folders}
        for path in unwanted:
            if path not in added:
                raise SettingsError(_not_added(path, added))
        kept = (folder for folder in settings.folders if folder.path not in unwanted)
        return replace(settings, folders=tuple(kept))

    return update(home, remove)


def _resolved(path: str | os.PathLike[str]) -> Path:
    # An empty name, as from an unset shell variable, would mean the current folder.
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise SettingsError(f'"{shown(path)}" is not the name of a folder')
    return real_path(path)


def _readable_folder(home: Home, path: str | os.PathLike[str]) -> Path:
    real = _resolved(path)
    if real in home.folders:
        raise SettingsError(f"{shown(path)} holds Desktop Search's own data, and is never indexed")
    try:
        os.scandir(system.native(real)).close()
    except OSError as cause:
        if os.path.isfile(real):
            problem = "is a file, not a folder"
        elif isinstance(cause, FileNotFoundError | NotADirectoryError):
            problem = "does not exist"
        else:
            advice = system.denial_advice(cause)
            problem = f"cannot be read: {cause.strerror}{advice and '.'}{advice}"
        raise SettingsError(f"{shown(path)} {problem}") from None
    return real


def _not_added(path: Path, added: set[Path]) -> str:
    message = f"{shown(path)} is not one of the added folders"
    for parent in path.parents:
        if parent in added:
            return f"{message}; it is part of {shown(parent)}, so exclude it in the settings"
    return message
