"""The results of a search. Offsets count code points."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from desktop_search.common.documents import Address, Kind, Location, Stretch
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.parts import Row, ScorePart
from desktop_search.search.notes import Note, Substitution

if TYPE_CHECKING:  # The window imports this, and must paint before NumPy has loaded.
    from desktop_search.query.cues import Cue


class Highlight(NamedTuple):
    start: int
    end: int
    term_index: int


@dataclass(frozen=True, slots=True)
class Snippet:
    """The passage that best covers the query, on one line."""

    text: str = ""
    highlights: tuple[Highlight, ...] = ()
    location: Location | None = None
    cut_before: bool = False
    cut_after: bool = False
    is_only_page: bool = False
    """The location is the one page, or slide, that the document has."""
    passage: tuple[int, int] | None = None
    """If it was chosen by meaning: that passage's start and end in the whole text."""


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """What the index knows about a document, whatever the query."""

    address: Address
    name: str
    """The file's name, or the member's. Bytes that are not UTF-8 show as U+FFFD."""
    title: str | None
    author: str | None
    kind: Kind
    date: float
    size: int
    length: int
    offline: bool
    reason: str | None
    message: str | None
    """Why it has no text, or what is missing from it."""
    folder: str = ""
    """The path of its folder, from below the added folder."""
    recipients: str | None = None
    has_attachments: bool = False
    parent: "DocumentInfo | None" = None
    """For an attachment, its message."""


class Relation(Enum):
    COPY = auto()
    CONVERSATION = auto()
    FAMILY = auto()
    """Near-identical files, such as drafts or a monthly series."""


class Fold(NamedTuple):
    """The other matches that a row stands for."""

    relation: Relation
    others: int
    newer: int
    """How many of them are newer than the row's own file, and not a copy of it."""
    is_open: bool


@dataclass(frozen=True, slots=True)
class Result:
    rank: int
    document: DocumentInfo
    score: float
    rows: tuple[Row, ...]
    snippet: Snippet
    name_highlights: tuple[Highlight, ...]
    missing: tuple[str, ...]
    """The query terms that it lacks."""
    folder_highlights: tuple[Highlight, ...] = ()
    """In `document.folder`."""
    title_highlights: tuple[Highlight, ...] = ()
    moved: int = 0
    """Places gained since the baseline; negative for places lost."""
    fold: Fold | None = None
    is_inside: bool = False
    """It is listed as part of the open fold above it."""

    @property
    def parts(self) -> list[ScorePart]:
        return [part for row in self.rows for part in row.formula.parts(row)]

    @property
    def by_meaning(self) -> bool:
        """It has none of the words, and is a result for its meaning alone."""
        first = self.rows[0] if self.rows else None
        return bool(first and first.term_index is None and first.parts[0].similarity is not None)


@dataclass(frozen=True, slots=True)
class Counts:
    """How many matches each of the window's filter chips would leave."""

    by_kind: dict[Kind, int]
    """Whatever `Query.kinds` is."""
    every_word: int
    any_word: int = 0
    """These two are the same whatever `Query.all_words` is."""


@dataclass(frozen=True, slots=True)
class Response:
    parameters: Parameters
    documents: int
    average_length: float
    total: int
    results: tuple[Result, ...]
    terms: tuple[str, ...]
    """The query's terms, by `term_index`."""
    notes: tuple[Note, ...]
    """Substitutions, ignored words, limits, and with no results the cause."""
    cues: "tuple[Cue, ...]"
    counts: Counts
    generation: int
    """Changes whenever the indexed documents do."""
    has_more: bool = False
    """Rows follow this page. With folds there are fewer rows than `total`."""
    opened: int = 0
    """This many of the first ranks are there for having been opened lately."""
    folders: tuple[Result, ...] = ()
    """The folders whose paths have the most of the words, to show above the list."""

    @property
    def substitutions(self) -> tuple[Substitution, ...]:
        return tuple(note for note in self.notes if isinstance(note, Substitution))


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a document's text, of about 4,000 words."""

    offset: int
    text: str
    highlights: tuple[Highlight, ...]
    """Relative to `text`."""
    line: int = 1
    """The line that it starts on."""


@dataclass(frozen=True, slots=True)
class Outline:
    """What a preview needs before it loads any text."""

    document: DocumentInfo
    matches_by_piece: tuple[int, ...]
    """How many highlights each piece has."""
    best_first: tuple[int, ...]
    """The highlights that start the best passages, each by its number over the whole text."""
    locations: tuple[tuple[int, Location], ...]
    """Offsets in the whole text, with labels such as "page 3"."""
    numbered_lines: bool = False
    """Whether a line of the text is that line of the file."""
    attachments: tuple[DocumentInfo, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    """Its headings, quotes and the like."""
    boxes: bytes | None = None
    """Where the words that OCR read are, for `store.boxes.decode_boxes`."""
