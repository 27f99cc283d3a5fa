"""The user's synonyms. An entry of several words is matched as a phrase, in both directions."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from desktop_search.analysis.folding import fold
from desktop_search.analysis.stems import Stems
from desktop_search.search.patterns import words_of

Roots = tuple[Hashable, ...]


def roots_of(text: str, stems: Stems) -> Roots:
    """Equal for texts that differ only in the forms of their words."""
    return tuple(stems.of(word)[:1] or word for word in map(fold, words_of(text)))


@dataclass(frozen=True, slots=True)
class Synonym:
    first: int
    count: int
    """Which of the query's texts it stands for."""
    text: str


class Synonyms:
    def __init__(self, groups: Sequence[Sequence[str]], stems: Stems) -> None:
        self._others: dict[Roots, dict[Roots, str]] = {}
        for group in groups:
            entries = {roots: text for text in group if (roots := roots_of(text, stems))}
            for own in entries:
                # A phrase that contains the entry is found by the entry already.
                others = {roots: text for roots, text in entries.items() if set(own) - set(roots)}
                self._others.setdefault(own, {}).update(others)
        self._longest = max(map(len, self._others), default=0)

    def of(self, texts: Sequence[Roots]) -> Iterator[Synonym]:
        for first in range(len(texts)):
            roots: Roots = ()
            for count, own in enumerate(texts[first : first + self._longest], 1):
                roots += own
                for text in self._others.get(roots, {}).values():
                    yield Synonym(first, count, text)
