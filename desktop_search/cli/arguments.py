"""Reads a command line as people type it."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from desktop_search.common.errors import UsageError


class _Word(str):
    """Stood after `--`, so it is no flag, whatever it looks like."""


class Parser(argparse.ArgumentParser):
    """Flags have two dashes and may stand anywhere. `-gas` is a word, as it is in a query."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, allow_abbrev=False, **options)

    def read(self, words: list[str]) -> argparse.Namespace:
        """`parse_intermixed_args` reads twice, and may have dropped a `--` by the second time."""
        end = words.index("--") if "--" in words else len(words)
        return self.parse_intermixed_args([*words[:end], *map(_Word, words[end + 1 :])])

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def _parse_optional(self, word: str) -> Any:
        is_flag = (word.startswith("--") or word == "-h") and not isinstance(word, _Word)
        return super()._parse_optional(word) if is_flag else None


def count(text: str) -> int:
    """The type of a flag that takes a number of things."""
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f'must be a whole number, 0 or more, not "{text}"')
    return min(int(text), 2**31)


def number(text: str) -> float:
    """The type of a flag that takes a number, with a decimal point or a decimal comma."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(f'must be a number, not "{text}"') from None


def query_text(words: Sequence[str]) -> str:
    """A query may come as one argument or as several, and as UTF-8 in a locale that lacks it."""
    return " ".join(words).encode(errors="surrogateescape").decode(errors="surrogateescape")
