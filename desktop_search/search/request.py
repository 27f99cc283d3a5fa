"""What is asked of a search."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from desktop_search.common.documents import Address, Kind
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.part_kinds import PartKind


class Sort(StrEnum):
    BEST = "best"
    NEWEST = "newest"
    NAME = "name"
    SIZE = "size"
    FOLDER = "folder"
    SENDER = "sender"


@dataclass(frozen=True, slots=True)
class Query:
    """Decides which documents match, and on which features. An empty text lists recent files."""

    text: str
    plain: bool = False
    """The formula alone over stems: no extras, no expansions, no ignored words."""
    typing: bool = False
    """The last word may be unfinished, so it is completed too."""
    literal: bool = False
    """No completions and no corrections."""
    meaning: bool = False
    """Also search by meaning, if that is on in the settings."""
    history: bool = True
    """What the user opened or marked counts. A ranking that marks are to judge goes without."""
    began: float = field(default=math.inf, compare=False)
    """Later openings do not count, so a list keeps its order while its files are opened."""
    all_words: bool = False
    cues_off: frozenset[str] = frozenset()
    """The `text` of each cue whose words are to be only words."""
    kinds: frozenset[Kind] = frozenset()
    since: float | None = None
    until: float | None = None
    folder: Path | None = None

    def under(self, parameters: Parameters) -> "Query":
        """With a weight of 0, meaning adds no points, so it must add no results either."""
        return self if parameters.weights.of(PartKind.MEANING) else replace(self, meaning=False)


@dataclass(frozen=True, slots=True)
class Page:
    """Decides the order, and which results are fetched."""

    parameters: Parameters
    sort: Sort = Sort.BEST
    offset: int = 0
    limit: int = 20
    folds: bool = False
    """One row for a conversation, a family of files or copies. `offset` and `limit` count rows."""
    unfolded: frozenset[Address] = frozenset()
    """The folds that hold one of these are open: their other files follow, newest first."""
    reverse: bool = False
    """The opposite order: the worst, oldest or smallest first, or names from Z."""
    folders: int = 0
    """How many of the best folders to put in `Response.folders`."""
    baseline: Parameters | None = None
    """Other parameters to rank under, so that each result can say how far it moved."""
