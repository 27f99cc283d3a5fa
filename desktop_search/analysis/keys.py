"""The keys of the index: a spelling, a separator, the field, and how many words it spans.

The spelling comes first, so that all its keys are adjacent in a sorted dictionary.
"""

from collections.abc import Collection
from enum import StrEnum


class Field(StrEnum):
    CONTENT = "c"
    TITLE = "t"
    AUTHOR = "a"
    RECIPIENTS = "r"
    CC = "k"
    BCC = "b"
    QUOTED = "q"
    """The words of a message's quotes and signatures, which its content has too. Its positions
    count only these words."""
    LABEL = "l"
    HAS = "h"
    NAME = "n"
    FOLDER = "f"
    WHOLE_NAME = "w"
    EXTENSION = "x"


# Spans. A compound without its separators (checkin for check-in) spans two words or more.
# These four values each mean one position.
ALIAS = -2  # see aliases.py
PARTED = -1  # a word whose subwords are indexed too, such as fetchInvoice
PART = 0  # a subword
WORD = 1

_SEPARATOR = "\x01"
_ZERO = ord("0")
SUFFIX_LENGTH = 3


def suffix(field: Field, span: int) -> str:
    return f"{_SEPARATOR}{field}{chr(_ZERO + span)}"


def key_range(spelling: str) -> tuple[str, str]:
    """The half-open range that holds a spelling's keys."""
    return spelling + _SEPARATOR, spelling + "\x02"


def split_key(key: str) -> tuple[str, str, int]:
    """A key's spelling, field and span."""
    return key[:-SUFFIX_LENGTH], key[-2], ord(key[-1]) - _ZERO


def overlaps(keys: Collection[tuple[str, int]]) -> dict[tuple[str, int], list[tuple[str, int]]]:
    """Of keys as spelling and span: each that may lie inside others, with those others.

    So baker may share a position with baker's, and check with check-in.
    """
    outers: dict[tuple[str, int], list[tuple[str, int]]] = {}
    for outer in (key for key in keys if key[1] != WORD):
        for inner in keys:
            if inner[0] != outer[0] and inner[0] in outer[0] and _fits(inner[1], outer[1]):
                outers.setdefault(inner, []).append(outer)
    return outers


def _fits(inner: int, outer: int) -> bool:
    return inner == PART if outer in (PART, PARTED) else inner < outer
