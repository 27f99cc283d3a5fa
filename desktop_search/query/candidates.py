"""What else a text could be written as, where the text alone decides that."""

from collections.abc import Iterator
from typing import NamedTuple

from desktop_search.analysis.context import AFTER_AMPERSAND
from desktop_search.analysis.english import other_number
from desktop_search.analysis.folding import fold
from desktop_search.analysis.patterns import (
    Forms,
    Near,
    Pattern,
    as_typed,
    joined_pattern,
    words_pattern,
)
from desktop_search.analysis.words import words_of
from desktop_search.query import numbers

_AND = frozenset(("and", "en", "et", "und", "e", "y"))


class Candidate(NamedTuple):
    """It becomes an expansion if some document has it."""

    label: str
    pattern: Pattern
    examples: tuple[str, ...] = ()
    share: float = 1.0
    """Of its rule's discount."""


def dates(text: str) -> Iterator[Candidate]:
    for label, words in numbers.dates(text).items():
        yield Candidate(label, words_pattern(words))


def short_dates(text: str) -> Iterator[Candidate]:
    """The closed spelling tells 10/12/23 from the time 10:12:23, and its words from a number."""
    for label, closed, words in numbers.short_dates(text):
        yield Candidate(label, Near((words_pattern([closed]), words_pattern(words)), 0))


def amounts(text: str) -> Iterator[Candidate]:
    for other in (*numbers.amounts(text), *numbers.regrouped(text)):
        yield Candidate(other, joined_pattern(other, as_typed))


def irregular_plurals(text: str) -> Iterator[Candidate]:
    for word in other_number(fold(text)):
        yield Candidate(word, Forms(as_typed(word)))


def written_apart(text: str) -> Iterator[Candidate]:
    """The word written as two, such as heat pump for heatpump."""
    closed = fold(text) if text.isalpha() and len(words_of(text)) == 1 else ""
    for cut in range(3, len(closed) - 2):
        halves = closed[:cut], closed[cut:]
        yield Candidate(" ".join(halves), words_pattern([half] for half in halves))


def ampersands(text: str) -> Iterator[Candidate]:
    """Hart & Finch for "hart and finch", and the reverse."""
    sides = [words_of(side) for side in text.split("&")]
    if len(sides) == 2 and all(sides):
        before, after = ([[fold(word)] for word in side] for side in sides)
        label = " and ".join(map(" ".join, sides)).lower()
        yield Candidate(label, words_pattern([*before, _AND, *after]))
    words = list(map(fold, words_of(text))) if " " in text else []
    for at in (at for at in range(1, len(words) - 1) if words[at] in _AND):
        marked = [*words[:at], AFTER_AMPERSAND + words[at + 1], *words[at + 2 :]]
        yield Candidate(" ".join(marked).replace("&", "& "), words_pattern([w] for w in marked))
