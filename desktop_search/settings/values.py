"""Every setting, with its default."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_EXCLUSIONS: tuple[str, ...] = (".*", "node_modules")


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder that the user added."""

    path: Path
    hide_offline: bool = False
    """Hide its files while it is offline, as for a locked vault."""
    read_images: bool = False
    """Read the text in its images with OCR."""


@dataclass(frozen=True, slots=True)
class Weights:
    """How much each extra counts beside the content. Zero turns one off."""

    name: float = 0.5
    folder: float = 0.15
    title: float = 0.3
    proximity: float = 1.0
    recency: float = 0.0


@dataclass(frozen=True, slots=True)
class SavedSearch:
    name: str
    query: str


@dataclass(frozen=True, slots=True)
class Settings:
    folders: tuple[Folder, ...] = ()
    exclude: tuple[str, ...] = DEFAULT_EXCLUSIONS

    model: str = "bm25"
    k1: float = 1.5
    b: float = 0.75
    slope: float = 0.75
    weights: Weights = field(default_factory=Weights)

    languages: tuple[str, ...] = ("english", "system")
    """Snowball stemmers by name. "system" stands for the language of the user's locale."""
    synonyms: tuple[tuple[str, ...], ...] = ()
    """Groups of words or phrases that stand for each other."""

    ocr: bool = True
    ocr_languages: tuple[str, ...] = ("eng",)
    paused: bool = False
    wait_on_battery: bool = True

    theme: str = "system"
    close_to_tray: bool = False
    start_at_login: bool = False
    keep_history: bool = True
    saved_searches: tuple[SavedSearch, ...] = ()
