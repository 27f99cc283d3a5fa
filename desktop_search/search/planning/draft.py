"""A term while it is being planned: what every rule is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import FormsOf, Pattern, as_typed
from desktop_search.query.ast import TextNode
from desktop_search.search.matching.finder import NAME_FIELDS, Finder
from desktop_search.search.matching.terms import Expansion
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.notes import Event, Note, Remark

MAX_CANDIDATES = 10_000
"""The most spellings that are checked for one that a live document has."""


@dataclass(slots=True)
class Draft:
    node: TextNode
    fields: tuple[Field, ...]
    finder: Finder
    vocabulary: Vocabulary
    typing: bool = False
    """The next key is near, so a large index gets fewer completions."""
    is_wanted: bool = True
    is_meant: bool = False
    """It is required or a cue, so nothing else may be searched in its place."""
    is_found: bool = False
    """Some document has it, or something that means the same."""
    synonyms: tuple[tuple[str, str], ...] = ()
    """Typed words that begin with this one, each with a synonym of theirs."""
    loosely: Pattern | None = None
    """If its pattern was narrowed to what was typed, the pattern before that."""
    guesses: list[Expansion] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def forms(self) -> FormsOf:
        """Quotes turn stemming off."""
        return as_typed if self.node.quoted else self.vocabulary.forms

    @property
    def in_names(self) -> bool:
        return NAME_FIELDS.issuperset(self.fields)

    def exists(self, pattern: Pattern) -> bool:
        return self.finder.exists(pattern, self.fields)

    def count(self, pattern: Pattern) -> int:
        """Of the documents that have it."""
        return int(np.count_nonzero(self.finder.mask((pattern,), self.fields)))

    def has(self, spelling: str, written: bool = False) -> bool:
        return self.finder.has(spelling, self.fields, written=written)

    def commonest(self, spellings: Callable[[int], list[str]], first: int) -> Iterator[str]:
        """The `spellings(limit)` of the lexicons, with a higher limit once the `first` are used up.

        A lexicon also lists the words of deleted documents, which the caller must pass over.
        """
        seen: set[str] = set()
        for limit in first, MAX_CANDIDATES:
            words = spellings(limit)
            yield from (w for w in words if w not in seen)
            if len(words) < limit:
                return
            seen.update(words)
        self.note_cap(MAX_CANDIDATES)

    def note_cap(self, count: int = 0, event: Event = Event.CAPPED) -> None:
        self.notes.append(Remark(event, (self.node.text,), count))
