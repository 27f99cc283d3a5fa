"""What the indexer tells its readers about itself."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

MULTILINGUAL_SHARE = 0.15


class PauseReason(StrEnum):
    """The names are stored in the index, and the values are shown to the user."""

    USER = "Indexing is paused."
    ON_BATTERY = "Indexing waits for mains power."
    DISK_FULL = "The disk that holds the index is full. Indexing goes on when there is room."


@dataclass(frozen=True, slots=True)
class Progress:
    """The indexer's last report. It is stale when no indexer holds the lock."""

    scanning: bool = False
    pending: int = 0
    """Files that wait to be read."""
    done: int = 0
    """Files read since the queue was last empty."""
    pending_ocr: int = 0
    paused: PauseReason | None = None
    warnings: tuple[str, ...] = ()
    """Sentences that say what is wrong, and what to do about it."""
    pending_meaning: int = 0
    """Passages that wait for their vectors."""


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
    """What the window polls for. It costs one small read."""

    generation: int
    progress: Progress
    offline: frozenset[Path]
    locked: frozenset[Path] = frozenset()
    """The offline folders that are in an encrypted vault."""


@dataclass(frozen=True, slots=True)
class Status:
    index_state: IndexState
    folders: tuple[FolderStatus, ...]
    files: int
    documents: int
    problem_count: int
    not_english: float = 0.0
    """Of the documents whose language is known, the share that are not in English."""

    @property
    def is_multilingual(self) -> bool:
        return self.not_english >= MULTILINGUAL_SHARE
