"""Checks of the values in a dataclass, with one line for the user about a wrong one."""

import re
import sys
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args, get_origin

from desktop_search.common.errors import UsageError

Key = tuple[str | int, ...]
"""The way to a value: names of settings, and positions in lists."""

_KIND_NAMES = {bool: "true or false", float: "a number", str: "text", Path: "a path"}


class InvalidValue(UsageError):
    """A value that a setting or a parameter may not take."""

    def __init__(self, key: Key, wanted: str, value: object) -> None:
        name = ".".join(part for part in key if isinstance(part, str))
        subject = f"each entry of {name}" if isinstance(key[-1], int) else name
        self.key = key
        self.problem = f"must be {wanted}, not {value!r:.80}"
        super().__init__(f"{subject} {self.problem}")


def _check_type(key: Key, value: object, kind: Any) -> None:
    if get_origin(kind) is tuple:
        if not isinstance(value, tuple):
            raise InvalidValue(key, "a tuple" if isinstance(value, list) else "a list", value)
        for position, entry in enumerate(value):
            _check_type((*key, position), entry, get_args(kind)[0])
    elif not (isinstance(value, kind) or (kind is float and type(value) is int)):
        raise InvalidValue(key, _KIND_NAMES.get(kind, "a table"), value)
    elif isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise InvalidValue(key, "valid Unicode text", value)


def check_types(record: Any) -> None:
    for each in fields(record):
        _check_type((each.name,), getattr(record, each.name), each.type)


def check_not_negative(name: str, value: float) -> None:
    if not 0 <= value <= sys.float_info.max:
        raise InvalidValue((name,), "a finite number, 0 or more", value)


def check_fraction(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InvalidValue((name,), "between 0 and 1", value)


def check_choice(key: Key, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InvalidValue(key, f"one of {', '.join(choices)}", value)
