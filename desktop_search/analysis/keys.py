"""The keys of the index: a spelling, a separator, the field, and how many words it spans.

The spelling comes first, so that all that is known of it lies together in a sorted dictionary.
"""

from enum import StrEnum


class Field(StrEnum):
    CONTENT = "c"
    TITLE = "t"
    AUTHOR = "a"
    RECIPIENTS = "r"
    NAME = "n"
    FOLDER = "f"
    WHOLE_NAME = "w"
    EXTENSION = "x"


PART = 0  # the span of a part of a word; a compound typed closed spans two words or more
WORD = 1

_SEPARATOR = "\x01"
SUFFIX_LENGTH = 3


def suffix(field: Field, span: int) -> str:
    return f"{_SEPARATOR}{field}{span}"


def key_range(spelling: str) -> tuple[str, str]:
    """The half-open range that holds a spelling's keys."""
    return spelling + _SEPARATOR, spelling + "\x02"


def split_key(key: str) -> tuple[str, str, int]:
    """A key's spelling, field and span."""
    return key[:-SUFFIX_LENGTH], key[-2], int(key[-1])
