"""Builds `Settings` from parsed TOML."""

import os
import sys
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from desktop_search.common.errors import UserError
from desktop_search.common.files import real_path, unescaped_path
from desktop_search.common.validation import InvalidValue, Key
from desktop_search.ranking.parameters import Parameters
from desktop_search.settings.values import Folder, Settings


class StraySetting(UserError):
    """A setting that is misspelt, or under the wrong heading. Its text is one line for the user."""

    def __init__(self, key: Key, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def decode(value: Any, kind: Any, key: Key = ()) -> Any:
    """Build a `kind` from TOML data. A wrong value is passed on: the dataclass checks it."""
    if get_origin(kind) is tuple and isinstance(value, list):
        entry_kind = get_args(kind)[0]
        entries = (decode(entry, entry_kind, (*key, at)) for at, entry in enumerate(value))
        return _distinct(tuple(entries))
    if kind is Folder and isinstance(value, str):
        value = {"path": value}
    if is_dataclass(kind) and isinstance(value, dict):
        return _record(value, kind, key)
    if kind is Path and isinstance(value, str):
        return _path(unescaped_path(value))
    if kind is float and type(value) is int and abs(value) < sys.float_info.max:
        return float(value)
    return value


def _record(table: dict[str, Any], kind: Any, key: Key) -> Any:
    if kind is not Parameters:
        _refuse_strays(table, _names(kind), key)
    values = {}
    for each in fields(kind):
        if each.type is Parameters:
            values[each.name] = _record(table, Parameters, key)
        elif each.name in table:
            values[each.name] = decode(table[each.name], each.type, (*key, each.name))
        elif each.default is MISSING and each.default_factory is MISSING:
            raise InvalidValue(key, f"a table with a {each.name}", table)
    try:
        return kind(**values)
    except InvalidValue as mistake:
        mistake.key = (*key, *mistake.key)
        raise


def _names(kind: Any) -> list[str]:
    """The TOML keys of a dataclass. Those of `Parameters` stand at the top level."""
    nested = (_names(f.type) if f.type is Parameters else [f.name] for f in fields(kind))
    return [name for names in nested for name in names]


def _refuse_strays(table: dict[str, Any], known: list[str], key: Key) -> None:
    """Refuse misspelt and misplaced keys. Keep other unknown ones: a later version may use them."""
    for name in (name for name in table if name not in known and (key or name != "version")):
        from difflib import get_close_matches

        if key and name in _names(Settings):
            problem = f"{name} is not part of {key[0]}; move it above the first [heading]"
            raise StraySetting((*key, name), problem)
        if near := get_close_matches(name.lower(), known, 1, cutoff=0.75):
            raise StraySetting((*key, name), f"{name!r} is not a setting; did you mean {near[0]}?")


def _path(text: str) -> Path:
    if "\0" in text or not os.path.isabs(os.path.expanduser(text)):
        return Path(text)
    return real_path(text)


def _distinct(entries: tuple[Any, ...]) -> tuple[Any, ...]:
    """A folder that is listed twice counts once."""
    if all(isinstance(entry, Folder) for entry in entries):
        return tuple({entry.path: entry for entry in entries}.values())
    return entries
