"""What to look for in the index, for a text of the query."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from desktop_search.analysis.folding import fold
from desktop_search.analysis.subwords import MAX_SUBWORDS, pieces
from desktop_search.analysis.words import find_words, words_of


@dataclass(frozen=True, slots=True)
class Forms:
    """Any of these spellings: as a word, a subword or a closed compound."""

    spellings: frozenset[str]
    subwords_only: bool = False


@dataclass(frozen=True, slots=True)
class BestOf:
    """Any of many spellings. In each document only the most frequent one is counted."""

    spellings: frozenset[str]


@dataclass(frozen=True, slots=True)
class AnyOf:
    choices: tuple["Pattern", ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    """The links at consecutive positions."""

    links: tuple["Pattern", ...]


@dataclass(frozen=True, slots=True)
class Near:
    """All, in any order, with the last at most `distance` positions after the first."""

    members: tuple["Pattern", ...]
    distance: int


@dataclass(frozen=True, slots=True)
class Without:
    """The occurrences of `pattern` that do not start where one of `excluded` does."""

    pattern: "Pattern"
    excluded: "Pattern"


@dataclass(frozen=True, slots=True)
class InLanguages:
    """The occurrences of `pattern` in the documents that are in one of these languages."""

    pattern: "Pattern"
    languages: tuple[str, ...]


Pattern = Forms | BestOf | AnyOf | Phrase | Near | Without | InLanguages
FormsOf = Callable[[str], frozenset[str]]
"""The spellings that count as a folded word."""
WordPattern = Callable[[str, FormsOf], Pattern]

_POSSESSIVE = re.compile(r"(.{2,})['’ʼ]s", re.IGNORECASE)


def as_typed(word: str) -> frozenset[str]:
    return frozenset((word,))


def any_of(choices: Sequence[Pattern]) -> Pattern:
    return choices[0] if len(choices) == 1 else AnyOf(tuple(choices))


def phrase_of(links: Sequence[Pattern]) -> Pattern:
    return links[0] if len(links) == 1 else Phrase(tuple(links))


def words_pattern(words: Iterable[Iterable[str]]) -> Pattern:
    """Consecutive words, each given as its spellings."""
    return phrase_of([Forms(frozenset(spellings)) for spellings in words])


def word_pattern(word: str, forms_of: FormsOf) -> Pattern:
    return Forms(forms_of(fold(word)))


def loose_word_pattern(word: str, forms_of: FormsOf) -> Pattern:
    """Also finds XR 2000 for XR2000, fetchInvoiceTotal for invoiceTotal, and baker for baker's."""
    spellings = forms_of(fold(word))
    if base := _POSSESSIVE.fullmatch(word):
        return Forms(spellings | forms_of(fold(base[1])))
    spans = pieces(word)
    apart = [as_typed(fold(word[start:end])) for start, end in spans]
    if not 1 < len(apart) <= MAX_SUBWORDS:
        return Forms(spellings)
    within_a_word = Near(tuple(Forms(piece, subwords_only=True) for piece in apart), 0)
    choices: list[Pattern] = [Forms(spellings), Phrase(tuple(map(Forms, apart))), within_a_word]
    if len(apart) > 2:  # A postcode or a number plate has one space, anywhere.
        halves = ((word[:cut], word[cut:]) for cut, _ in spans[1:])
        choices += (Phrase(tuple(Forms(as_typed(fold(half))) for half in pair)) for pair in halves)
    return AnyOf(tuple(choices))


def joined_pattern(text: str, forms_of: FormsOf, of_word: WordPattern = word_pattern) -> Pattern:
    """The words of `text` in order, where any compound among them may be written closed."""
    if text.isascii() and text.isalnum():
        return of_word(text, forms_of)
    words = [of_word(word, forms_of) for word in words_of(text)]
    if len(words) == 1:
        return words[0]
    scan = find_words(text)
    compounds = sorted(zip(*(each.tolist() for each in scan.compounds()), strict=True))

    def between(first: int, last: int, outer: tuple[int, int] | None) -> Pattern:
        links: list[Pattern] = []
        while first <= last:
            ends = [b for a, b in compounds if a == first and b <= last and (a, b) != outer]
            if ends:
                closed = Forms(forms_of(fold(text[scan.starts[first] : scan.ends[ends[-1]]])))
                links.append(AnyOf((closed, between(first, ends[-1], (first, ends[-1])))))
            else:
                links.append(words[first])
            first = (ends[-1] if ends else first) + 1
        return phrase_of(links)

    return between(0, len(words) - 1, None)


def spellings_in(pattern: Pattern) -> frozenset[str]:
    match pattern:
        case Forms(spellings) | BestOf(spellings):
            return spellings
        case Without(kept) | InLanguages(kept):
            return spellings_in(kept)
        case AnyOf(inner) | Phrase(inner) | Near(inner):
            return frozenset().union(*map(spellings_in, inner))
