"""Looks up the user's synonyms, in any form of their words."""

from collections.abc import Hashable, Iterator, Sequence

from desktop_search.analysis.folding import fold
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.words import words_of

Roots = tuple[Hashable, ...]


def roots_of(text: str, stems: Stems) -> Roots:
    """Equal for texts that differ only in the forms of their words."""
    return tuple(stems.of(word)[:1] or word for word in map(fold, words_of(text)))


class Synonyms:
    def __init__(self, groups: Sequence[Sequence[str]], stems: Stems) -> None:
        self._stems = stems
        self._others: dict[Roots, dict[Roots, str]] = {}
        for group in groups:
            entries = {roots: text for text in group if (roots := roots_of(text, stems))}
            for entry in entries:
                # A phrase that contains the entry is found by the entry already.
                others = {key: text for key, text in entries.items() if set(entry) - set(key)}
                self._others.setdefault(entry, {}).update(others)
        self._longest = max(map(len, self._others), default=0)

    def of(self, texts: Sequence[str | None]) -> Iterator[tuple[slice, str]]:
        """Each synonym that is not among `texts`, with the slice of them that it stands for."""
        typed = [roots_of(text or "", self._stems) or (None,) for text in texts if self._others]
        for first in range(len(typed)):
            roots: Roots = ()
            for count, text_roots in enumerate(typed[first : first + self._longest], 1):
                roots += text_roots
                for key, text in self._others.get(roots, {}).items():
                    if key not in typed:
                        yield slice(first, first + count), text
