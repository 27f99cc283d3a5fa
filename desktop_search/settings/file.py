"""Reading and changing the settings file."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from desktop_search.common.errors import UserError
from desktop_search.common.files import (
    UserFileError,
    changing,
    escaped_path,
    migrate,
    read_bytes,
    shown,
    write_atomically,
)
from desktop_search.common.validation import InvalidValue, Key
from desktop_search.settings.home import Home
from desktop_search.settings.migrations import MIGRATIONS
from desktop_search.settings.parsing import StraySetting, decode
from desktop_search.settings.values import Settings

VERSION = 3


class SettingsError(UserFileError):
    """The settings cannot be read or changed. Its text is one line for the user."""


def load(home: Home) -> Settings:
    """The saved settings. A file that is missing, or lists no `folders`, discards nothing.

    Then the folders, and what else decides what the index holds, stay as the indexer last saw them.
    """
    return _parse(home.settings_file, _read(home.settings_file) or "", partial(_remembered, home))


def remembered_part(settings: Settings) -> dict[str, object]:
    """What the indexer stores for `load`, in the form that the file has."""
    return {
        "folders": [
            asdict(each) | {"path": escaped_path(str(each.path))} for each in settings.folders
        ],
        "exclude": list(settings.exclude),
        "meaning": settings.meaning,
        "meaning_model": settings.meaning_model,
    }


def update(home: Home, change: Callable[[Settings], Settings]) -> Settings:
    """Save what `change` makes of the newest settings, and return it.

    A file with a mistake, or from a newer version, is refused and left as it is.
    """
    import tomlkit

    from desktop_search.settings import editing

    path = home.settings_file
    with changing(path, SettingsError):
        home.create()
        saved = _read(path)
        text = saved or editing.first_text(VERSION)
        old = _parse(path, saved or "", partial(_remembered, home))
        new = change(old)
        if saved and new == old:
            return old
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        _upgrade(document)
        if old.folders:
            document.setdefault("folders", [])
        editing.edit(document, _parse(path, text), new)
        edited = document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")
        try:
            result = _parse(path, edited)
        except SettingsError:
            problem = "has a list that cannot be changed safely; put each comma beside its entry"
            raise SettingsError(f"{shown(path)} {problem}") from None
        write_atomically(path, edited.encode())
    return result


def _read(path: Path) -> str | None:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except FileNotFoundError:
        return None
    except OSError as cause:
        raise SettingsError(f"{shown(path)} could not be read: {cause.strerror}") from cause
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        raise _mistake(path, line, "this is not UTF-8; save the file as UTF-8") from None


def _remembered(home: Home) -> dict[str, Any]:
    if not home.index_file.exists():
        return {}
    from desktop_search.store.remembered import remembered_settings

    try:
        return remembered_settings(home.index_file)
    except UserError as cause:
        raise SettingsError(f"{shown(home.settings_file)} lists no folders. {cause}") from cause


def _upgrade(data: MutableMapping[str, Any]) -> None:
    data.setdefault("version", 1)
    migrate(data, VERSION, MIGRATIONS)


def _parse(path: Path, text: str, remembered: Callable[[], dict[str, Any]] = dict) -> Settings:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as cause:
        raise _syntax_mistake(path, text, str(cause)) from None
    earlier = {} if "folders" in data else remembered()
    try:
        _upgrade(data)
        settings: Settings = decode(earlier | data, Settings)
    except UserFileError as cause:
        raise _mistake(path, _line_of(text, ("version",)), cause) from None
    except (InvalidValue, StraySetting) as cause:
        raise _mistake(path, _line_of(text, cause.key), cause) from None
    return settings


def _mistake(path: Path, line: int, problem: object) -> SettingsError:
    return SettingsError(f"{shown(path)}, line {line}: {problem}")


def _syntax_mistake(path: Path, text: str, message: str) -> SettingsError:
    lines = text.rstrip().split("\n")
    problem, _, place = message.partition(" (at ")
    match = re.match(r"line (\d+)", place)
    line = min(int(match[1]), len(lines)) if match else len(lines)
    if re.search(r'"[A-Za-z]:\\[^\\]', lines[line - 1]):
        problem = "put a Windows path in single quotes"
    elif problem == "Cannot overwrite a value":
        problem = "this setting is given twice"
    return _mistake(path, line, problem[:1].lower() + problem[1:])


def _line_of(text: str, key: Key) -> int:
    """The key's line number. tomllib gives none, so find the shortest prefix that has the key."""
    lines = text.split("\n")

    def has_key(count: int) -> bool:
        value: Any = _parse_start(lines[:count])
        try:
            for part in key:
                value = value[part]
        except (LookupError, TypeError):
            return False
        return True

    line = bisect_left(range(len(lines) + 1), True, key=has_key)
    return line if line <= len(lines) else _line_of(text, key[:-1])


def _parse_start(lines: list[str]) -> dict[str, Any]:
    """The data in the first lines of a file, which may stop inside a list."""
    for count in range(len(lines), 0, -1):
        for closing in ("", "]", "]]"):
            with suppress(tomllib.TOMLDecodeError):
                return tomllib.loads("\n".join([*lines[:count], closing]))
    return {}
