"""What was typed wins. These read the aliases of `analysis.context`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from desktop_search.analysis import context
from desktop_search.analysis.folding import fold
from desktop_search.analysis.words import words_of
from desktop_search.search.matching.patterns import (
    Forms,
    Pattern,
    Without,
    as_typed,
    joined_pattern,
    words_pattern,
)
from desktop_search.search.planning.draft import Candidate, Draft

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]*")
_SMALL_AMOUNT = re.compile(r"\W?(\d{3})(?:[.,]\d\d?)?\W?")


def without_lookalikes(draft: Draft, pattern: Pattern) -> Pattern:
    """Leaves out she'd for shed, a link's random letters for tax, and mary.ann@ for ann@."""
    text = draft.node.text
    if _ADDRESS.fullmatch(text):
        marks = {context.INSIDE + fold(words_of(text)[0])}
        pattern = joined_pattern(text, as_typed)
    elif context.is_contraction(text):
        return Forms(as_typed(context.CONTRACTED + fold(text)))
    elif not isinstance(pattern, Forms) or draft.node.wildcard:
        return pattern
    else:
        short = [each for each in pattern.spellings if len(each) in context.CHANCE_SIZES]
        marks = {context.BY_CHANCE + each for each in short if each.isalpha()}
        marks |= {context.CONTRACTED + each for each in context.CONTRACTIONS.intersection(short)}
    excluded = Forms(frozenset(marks))
    return Without(pattern, excluded) if marks and draft.exists(excluded) else pattern


def as_written(draft: Draft, pattern: Pattern) -> Pattern | None:
    """Only résumé and not resume, IT and not it, 250 and not 1,250.00."""
    text = draft.node.text
    if context.is_acronym(text):
        return Forms(as_typed(context.CAPITALS + fold(text)))
    if amount := _SMALL_AMOUNT.fullmatch(text):
        return Without(pattern, Forms(as_typed(context.INSIDE + amount[1])))
    if text.isascii() or len(words_of(text)) > 1 or not (typed := context.accented(text)):
        return None
    forms = {typed}
    for form in draft.forms(word := fold(text)) if len(typed) == len(fold(text)) else ():
        shared = sum(takewhile(bool, map(str.__eq__, word, form)))
        forms.add(typed[:shared] + form[shared:])
    return Forms(frozenset(context.ACCENTED + each for each in forms))


def loosely(draft: Draft) -> Iterator[Candidate]:
    if draft.loosely:
        text = draft.node.text
        yield Candidate(fold(text) if text.isalpha() else f"…{text}…", draft.loosely)


def initials(draft: Draft) -> Iterator[Candidate]:
    """For a word that is typed in capitals, mostly written in them, or in no document."""
    text = draft.node.text
    if (
        len(text) in context.INITIALS_SIZES
        and text.isascii()
        and text.isalpha()
        and not draft.is_meant
    ):
        word = text.lower()
        in_capitals, in_any_case = (
            draft.finder.mask((each,), draft.fields).sum() if draft.is_found else 0
            for each in (words_pattern([[context.CAPITALS + word]]), Forms(draft.forms(word)))
        )
        if text.isupper() or 2 * in_capitals >= in_any_case:
            share = 0.5 if draft.is_found and len(word) == 2 else 1.0  # Many names fit two.
            label, shown = "… ".join(word) + "…", f"words with the initials {word.upper()}"
            yield Candidate(label, Forms(as_typed(context.INITIALS + word)), (shown,), share)
