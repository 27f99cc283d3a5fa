"""What the indexer tells its readers about itself."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Progress:
    """The indexer's last report. It is stale when no indexer holds the lock."""

    scanning: bool = False
    pending: int = 0
    """Files that wait to be read."""
    done: int = 0
    """Files read since the queue was last empty."""
    pending_ocr: int = 0
    paused: str | None = None
    """Why work waits, as a sentence."""
    warnings: tuple[str, ...] = ()
    """Sentences that say what is wrong, and what to do about it."""


@dataclass(frozen=True, slots=True)
class FolderStatus:
    path: Path
    offline: bool
    documents: int


@dataclass(frozen=True, slots=True)
class Problem:
    """A document whose contents could not be read."""

    path: Path
    member: str | None
    reason: str
    message: str


@dataclass(frozen=True, slots=True)
class IndexState:
    """What a window polls for. It costs one small read."""

    generation: int
    progress: Progress
    offline: frozenset[Path]


@dataclass(frozen=True, slots=True)
class Status:
    index_state: IndexState
    folders: tuple[FolderStatus, ...]
    files: int
    documents: int
    problem_count: int
