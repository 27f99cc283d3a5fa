"""What a reader yields."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """The broad type of a document, as `type:` and the window's chips name it."""

    PDF = "pdf"
    DOCUMENT = "document"
    SPREADSHEET = "spreadsheet"
    PRESENTATION = "presentation"
    MAIL = "mail"
    WEB = "web"
    TEXT = "text"
    IMAGE = "image"
    AUDIO = "audio"
    VIDEO = "video"
    ARCHIVE = "archive"
    OTHER = "other"


class Reason(StrEnum):
    """Why a document can be found by its name only."""

    ENCRYPTED = "encrypted"
    NEEDS_OCR = "needs-ocr"
    DAMAGED = "damaged"
    TOO_LARGE = "too-large"
    TIMEOUT = "timeout"
    UNSUPPORTED = "unsupported"
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    ONLINE_ONLY = "online-only"


@dataclass(frozen=True, slots=True)
class Document:
    """A file, or a member of one: a message, an attachment or an archive entry."""

    kind: Kind
    text: str = ""
    member: str | None = None
    """The place inside the file, unique within it, with `/` between levels."""
    name: str | None = None
    """What a member is called: its file name, or a message's subject."""
    title: str | None = None
    author: str | None = None
    recipients: str | None = None
    date: float | None = None
    """Seconds since the epoch, for mail, its attachments and archive entries."""
    size: int | None = None
    """A member's size in bytes."""
    locations: tuple[tuple[int, str], ...] = ()
    """Rising offsets in `text` with their labels, such as "page 3". Plain text has none."""
    numbered_lines: bool = False
    """Whether a line of `text` is that line of the file, so that "line 14" is its location."""
    reason: Reason | None = None
    message: str | None = None
    """A sentence for the user: why there is no text, or what is missing from it."""
