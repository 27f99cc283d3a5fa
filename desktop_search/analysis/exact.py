"""Narrows a text's pattern to what was typed, with the aliases of `context`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from desktop_search.analysis import context
from desktop_search.analysis.folding import fold
from desktop_search.analysis.patterns import (
    Forms,
    FormsOf,
    Near,
    Pattern,
    Without,
    WordPattern,
    as_typed,
    joined_pattern,
)
from desktop_search.analysis.subwords import subwords
from desktop_search.analysis.words import words_of

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]*")
_SMALL_AMOUNT = re.compile(r"\W?(\d{2,3})(?:[.,]\d\d?)?\W?")


@dataclass(frozen=True, slots=True)
class Lookalikes:
    """Leaves out what only looks like the text that was typed."""

    exists: Callable[[Pattern], bool]

    def of_text(self, text: str, pattern: Pattern) -> Pattern:
        """Leaves out mary.ann@ for ann@, and a link's random letters for tax."""
        if _ADDRESS.fullmatch(text):
            inside = context.INSIDE + fold(words_of(text)[0])
            return self._without(joined_pattern(text, as_typed), [inside])
        word = pattern.pattern if isinstance(pattern, Without) else pattern
        spellings = word.spellings if isinstance(word, Forms) else ()
        short = [each for each in spellings if len(each) in context.CHANCE_SIZES and each.isalpha()]
        return self._without(pattern, [context.BY_CHANCE + each for each in short])

    def of_word(self, ordinary: WordPattern, word: str, forms_of: FormsOf) -> Pattern:
        """Keeps shed and she'd apart, and wedding and Wed."""
        if not context.is_contraction(word):
            pattern = ordinary(word, forms_of)
            spellings = pattern.spellings if isinstance(pattern, Forms) else frozenset()
            aliases = [context.CONTRACTED + each for each in spellings & context.CONTRACTIONS]
            if "wed" in spellings and fold(word) != "wed":
                aliases.append(context.WEEKDAY + "wed")
            return self._without(pattern, aliases)
        closed = Forms(as_typed(fold(word)))
        # Its subwords, such as the she of she'd, tell it apart in an index of any release.
        if parts := subwords(word):
            return Near((closed, Forms(frozenset(parts), subwords_only=True)), 0)
        marked = Forms(as_typed(context.CONTRACTED + fold(word)))  # I'd has no subword.
        return marked if self.exists(marked) else closed

    def _without(self, pattern: Pattern, aliases: list[str]) -> Pattern:
        marked = Forms(frozenset(aliases))
        return Without(pattern, marked) if aliases and self.exists(marked) else pattern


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
