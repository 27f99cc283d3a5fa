"""Reading and changing the settings file."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from desktop_search.common.files import (
    UserFileError,
    changing,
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

VERSION = 2


class SettingsError(UserFileError):
    """The settings cannot be read or changed. Its text is one line for the user."""


def load(home: Home) -> Settings:
    """The saved settings, or the defaults if there is no file."""
    text = _read(home.settings_file)
    return Settings() if text is None else _parse(home.settings_file, text)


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
        old = _parse(path, text)
        new = change(old)
        if saved and new == old:
            return old
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        _upgrade(document)
        editing.edit(document, old, new)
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


def _upgrade(data: MutableMapping[str, Any]) -> None:
    data.setdefault("version", 1)
    migrate(data, VERSION, MIGRATIONS)


def _parse(path: Path, text: str) -> Settings:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as cause:
        raise _syntax_mistake(path, text, str(cause)) from None
    try:
        _upgrade(data)
        settings: Settings = decode(data, Settings)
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
