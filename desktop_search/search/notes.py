"""What a search has to tell besides its results. `explain.notes` puts each into words."""

from dataclasses import dataclass
from enum import Enum, auto

from desktop_search.analysis.keys import Field
from desktop_search.ranking.parts import Variant


@dataclass(frozen=True, slots=True)
class Absent:
    """A term that no document has."""

    label: str
    field: Field | None
    """The one field that was searched, if it was only one."""
    is_near: bool = False


@dataclass(frozen=True, slots=True)
class Substitution:
    """A word that is in no document, and the completion or correction searched in its place."""

    typed: str
    searched: str
    variant: Variant
    examples: tuple[str, ...]
    absent: Absent


class Event(Enum):
    """What a `Remark` is about."""

    IGNORED = auto()
    SYNONYM = auto()
    SPLIT = auto()
    NO_SUCH_NAME = auto()
    FOLDER_GUESSED = auto()
    CAPPED = auto()
    PARTLY_COMPLETED = auto()
    NEAREST_ONLY = auto()
    NOT_CORRECTED = auto()
    FILES_ONLY = auto()
    NO_WORD = auto()
    MATCHES_WITHOUT = auto()
    NONE_MATCHES = auto()
    NONE_MATCHES_ALL = auto()
    NO_FOLDER = auto()
    FOLDERS_NOT_SEARCHED = auto()
    MEANING_FAILED = auto()


class Source(Enum):
    """Where a condition comes from."""

    TEXT = auto()
    """A word, phrase or filter of the query."""
    WORDS = auto()
    """The query's optional words, of which one is enough."""
    TYPE_CONTROL = auto()
    DATE_CONTROL = auto()
    FOLDER_CONTROL = auto()
    OFFLINE = auto()
    """A folder that is hidden while it is offline."""


@dataclass(frozen=True, slots=True)
class Remark:
    event: Event
    subjects: tuple[str | Source, ...] = ()
    """The words, names or conditions that it is about."""
    count: int = 0


Note = Absent | Substitution | Remark
