"""What the indexer is doing. docs/indexing.md has these states as a table."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol


class Phase(Enum):
    """The first that applies."""

    PAUSED = auto()
    ON_BATTERY = auto()
    """Some work waits for mains power."""
    BULK = auto()
    """A scan or a bulk job is under way, so more segments are about to arrive."""
    BACKGROUND = auto()
    """Only saved files, a routine scan or the idle lanes are left."""
    AT_REST = auto()


@dataclass(frozen=True, slots=True)
class Activity:
    """The outcome of one turn, from which the loop decides to commit, maintain, sleep or finish."""

    phase: Phase
    has_more: bool = False
    """There is more to do at once."""
    stored_a_save: bool = False
    request_met: bool = False


class IdleLane(Protocol):
    """Slow work that waits for the end of a bulk job, and for mains power: OCR or embedding."""

    @property
    def has_work(self) -> bool: ...

    def dispatch(self, awaited: bool) -> bool:
        """Hands out its next job. Returns whether there is more to do at once.

        `awaited`: a command waits for the end.
        """

    def stop(self) -> None:
        """Ends its worker. What that had goes back to the queue."""
