"""Narrows a text's pattern to what was typed, with the aliases of `context`."""

import re
from collections.abc import Callable
from itertools import takewhile

from desktop_search.analysis import context
from desktop_search.analysis.folding import fold
from desktop_search.analysis.patterns import (
    Forms,
    FormsOf,
    Pattern,
    Without,
    as_typed,
    joined_pattern,
)
from desktop_search.analysis.words import words_of

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]*")
_SMALL_AMOUNT = re.compile(r"\W?(\d{3})(?:[.,]\d\d?)?\W?")


def without_lookalikes(text: str, pattern: Pattern, exists: Callable[[Pattern], bool]) -> Pattern:
    """Leaves out she'd for shed, a link's random letters for tax, and mary.ann@ for ann@."""
    if _ADDRESS.fullmatch(text):
        marks = {context.INSIDE + fold(words_of(text)[0])}
        pattern = joined_pattern(text, as_typed)
    elif context.is_contraction(text):
        return Forms(as_typed(context.CONTRACTED + fold(text)))
    elif not isinstance(pattern, Forms):
        return pattern
    else:
        short = [each for each in pattern.spellings if len(each) in context.CHANCE_SIZES]
        marks = {context.BY_CHANCE + each for each in short if each.isalpha()}
        marks |= {context.CONTRACTED + each for each in context.CONTRACTIONS.intersection(short)}
    excluded = Forms(frozenset(marks))
    return Without(pattern, excluded) if marks and exists(excluded) else pattern


def as_written(text: str, pattern: Pattern, forms_of: FormsOf) -> Pattern | None:
    """Only résumé and not resume, IT and not it, 250 and not 1,250.00."""
    if context.is_acronym(text):
        return Forms(as_typed(context.CAPITALS + fold(text)))
    if amount := _SMALL_AMOUNT.fullmatch(text):
        return Without(pattern, Forms(as_typed(context.INSIDE + amount[1])))
    if text.isascii() or len(words_of(text)) > 1 or not (typed := context.accented(text)):
        return None
    forms = {typed}
    for form in forms_of(word := fold(text)) if len(typed) == len(fold(text)) else ():
        shared = sum(takewhile(bool, map(str.__eq__, word, form)))
        forms.add(typed[:shared] + form[shared:])
    return Forms(frozenset(context.ACCENTED + each for each in forms))
