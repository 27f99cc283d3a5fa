"""Parses a command line, in which flags and query words may be mixed."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from desktop_search.common.errors import UsageError

_WORD = "\0"
"""Put before a word that starts with a dash, to hide it from argparse. No argument holds a NUL."""


class Parser(argparse.ArgumentParser):
    """Flags have two dashes and may stand anywhere. `-gas` is a word, as it is in a query."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, allow_abbrev=False, **options)

    def read(self, words: list[str]) -> argparse.Namespace:
        end = words.index("--") if "--" in words else len(words)
        marked = [word if word.startswith("--") or word == "-h" else _mark(word) for word in words]
        arguments = self.parse_intermixed_args([*marked[:end], *map(_mark, words[end + 1 :])])
        return argparse.Namespace(**{k: _unmark(value) for k, value in vars(arguments).items()})

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"\0|(?<=['\"])\\x00(?=-)", "", message)  # The mark, raw or in a repr.
        raise UsageError(f"{message} (see {self.prog} --help)")


def _mark(word: str) -> str:
    return _WORD + word if word.startswith("-") and word != "--" else word


def _unmark(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unmark, value))
    return value.removeprefix(_WORD) if isinstance(value, str) else value


def count(text: str) -> int:
    """Parses a flag's value as a whole number, 0 or more."""
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f'must be a whole number, 0 or more, not "{text}"')
    return min(int(text), 2**31)


def number(text: str) -> float:
    """Parses a flag's value as a number, with a decimal point or a decimal comma."""
    try:
        return float(_unmark(text).replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(f'must be a number, not "{text}"') from None


def query_text(words: Sequence[str]) -> str:
    """Joins arguments into a query, and decodes them as UTF-8 even if the locale is not."""
    return " ".join(words).encode(errors="surrogateescape").decode(errors="surrogateescape")
