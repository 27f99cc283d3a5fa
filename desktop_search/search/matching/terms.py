"""A planned query: its terms, each a pattern to search for with its expansions."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Near, Pattern
from desktop_search.common.arrays import NOTHING, Indices, Mask
from desktop_search.query.ast import CueKind, Filter, Group, TextNode, asks_for_folders
from desktop_search.query.cues import Cue
from desktop_search.ranking.parts import Variant
from desktop_search.search.notes import Absent, Note
from desktop_search.search.request import Query

ALL_FIELDS = (
    Field.CONTENT,
    Field.NAME,
    Field.TITLE,
    Field.FOLDER,
    Field.AUTHOR,
    Field.RECIPIENTS,
    Field.LABEL,
)


@dataclass(frozen=True, slots=True)
class Expansion:
    """Something else to search for with a term, which may overlap the term's own pattern."""

    label: str
    variant: Variant
    pattern: Pattern
    discount: float
    examples: tuple[str, ...] = ()
    """The words that a label such as kett… stands for, the commonest first."""


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """While a query is typed, a word that has not changed keeps the same object."""

    label: str
    pattern: Pattern
    typed: Pattern
    """The occurrences of `pattern` that are in the form that was typed, without stemming."""
    fields: tuple[Field, ...]
    boosts: tuple[float, ...]
    """One for each time that the query has it."""
    expansions: tuple[Expansion, ...] = ()
    pieces: tuple[Expansion, ...] = ()
    """The words of a hyphenated term. They add to a match's score, but never cause a match."""
    cue: CueKind | None = None

    @property
    def boost(self) -> float:
        return sum(self.boosts) / len(self.boosts)

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        return (self.pattern, *[each.pattern for each in self.expansions])

    @property
    def absence(self) -> Absent:
        only = self.fields[0] if len(self.fields) == 1 else None
        return Absent(self.label, only, isinstance(self.pattern, Near))


@dataclass(frozen=True, slots=True)
class Selection:
    """What a name pattern or a dir: filter stands for in one snapshot."""

    docs: Mask
    has_folder: Callable[[str], bool] = lambda _: True


@dataclass(frozen=True, eq=False)
class Plan:
    query: Query
    tree: Group
    """Without the ignored words."""
    terms: tuple[Term, ...]
    """The wanted ones, by `term_index`."""
    by_text: Mapping[tuple[TextNode, bool], Term]
    """The term of each text in the tree, by the text and whether it is wanted."""
    covered: Mapping[Term, list[Indices]]
    """Docs that match a term through a whole name or a longer term. They get no score for it."""
    selections: Mapping[tuple[Filter, bool], Selection]
    pairs: tuple[tuple[Term, Term, int], ...]
    """Consecutive terms, and how many ignored words lie between them."""
    sentence: str
    """The words that are searched for in every field, as typed and with their stop words."""
    whole_name: str
    named_docs: Indices
    """The docs whose whole name is `whole_name`."""
    cues: tuple[Cue, ...]
    notes: tuple[Note, ...]
    kept: Mapping[Hashable, Any]
    """What the plan of the next key may reuse."""
    admitted: Indices = field(default_factory=lambda: NOTHING)
    """Docs that match with none of the optional words, for their meaning."""

    @property
    def lists_folders(self) -> bool:
        return any(map(asks_for_folders, self.tree.nodes))
