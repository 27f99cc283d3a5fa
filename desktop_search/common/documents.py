"""Documents: their kinds, their addresses, and what a reader yields."""

import os
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote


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
    FOLDER = "folder"
    """A result that is a folder. It is never stored, and no reader yields it."""


STORED_KINDS = (
    Kind.OTHER, Kind.PDF, Kind.DOCUMENT, Kind.SPREADSHEET, Kind.PRESENTATION, Kind.MAIL,
    Kind.WEB, Kind.TEXT, Kind.IMAGE, Kind.AUDIO, Kind.VIDEO, Kind.ARCHIVE,
)  # fmt: skip
"""The index stores a kind as its position here, so new ones go at the end."""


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
    SECRET = "secret"


class Role(StrEnum):
    """What a stretch of a document's text is. The index stores these values."""

    QUOTE = "quote"
    """What a message quotes from an earlier one, with any `>` marks."""
    SIGNATURE = "signature"
    """A message's signature or footer."""
    HEADING = "heading"
    STRONG = "strong"
    EMPHASIS = "emphasis"
    LINK = "link"
    """A link's address, which the document does not show. It follows the link's sentence."""


QUOTED_ROLES = (Role.QUOTE, Role.SIGNATURE)
"""Stretches of these roles never overlap."""


class Stretch(NamedTuple):
    start: int
    end: int
    role: Role


class WordBox(NamedTuple):
    """Where OCR saw a word, in shares of its picture's width and height."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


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
    """Everyone that a message went to, including `cc` and `bcc`."""
    date: float | None = None
    """Seconds since the epoch, for mail, attachments, archive entries, notes and photos."""
    labels: tuple[str, ...] = ()
    """Gmail's labels, on a message and its attachments."""
    has_attachments: bool = False
    """Whether it is a message with an attachment."""
    size: int | None = None
    """A member's size in bytes."""
    locations: tuple[tuple[int, str], ...] = ()
    """Rising offsets in `text` with their labels, such as "page 3". Plain text has none."""
    numbered_lines: bool = False
    """Whether a line of `text` is that line of the file, so that "line 14" is its location."""
    boxes: dict[int, list[WordBox]] | None = None
    """The words that OCR read, by page from 0."""
    reason: Reason | None = None
    message: str | None = None
    """A sentence for the user: why there is no text, or what is missing from it."""
    cc: str | None = None
    bcc: str | None = None
    is_bulk: bool = False
    """Whether it is a message to a list of subscribers."""
    message_id: str | None = None
    thread: str | None = None
    """The earliest message that a message refers to, or else a name for the thread it starts."""
    stretches: tuple[Stretch, ...] = ()
    """In the order of their starts."""


GOOGLE_DRIVE_STUBS = "gdoc gsheet gslides gdraw gform gmap gsite gjam gscript gtable gnote gvid"
_EXTENSIONS = {
    Kind.PDF: "pdf",
    Kind.DOCUMENT: """doc dot docx docm dotx dotm odt ott fodt odg rtf epub pages wpd mobi djvu xps
        one enex vsdx vsdm vstx vstm vsd oxps hwp chm djv azw azw3 gdoc gform""",
    Kind.SPREADSHEET: "xls xlt xlsx xlsm xlsb xltx xltm ods ots fods csv tsv numbers gsheet",
    Kind.PRESENTATION: "ppt pps pptx pptm ppsx ppsm potx odp otp fodp key gslides",
    Kind.MAIL: "eml emlx mbox mbx msg pst ost",
    Kind.WEB: "html htm xhtml shtml mht mhtml webarchive webloc gsite",
    Kind.TEXT: """txt text md markdown rst adoc org tex bib log ini cfg conf toml yaml yml json
        jsonl ndjson xml ipynb srt vtt ics vcf sql diff patch c h cc cpp cxx hpp s cs java kt go rs
        py pyi rb pl php js mjs jsx ts tsx vue css scss sh bash zsh bat ps1 lua r swift scala hs
        dts dtsi mk cmake""",
    Kind.IMAGE: """jpg jpeg jpe jfif png gif bmp tif tiff webp heic heif hif avif svg ico psd xcf
        pbm pgm ppm raw dng cr2 cr3 nef arw orf rw2 raf pef gdraw""",
    Kind.AUDIO: "mp3 mp2 m4a m4b m4r aac flac wav ogg oga opus spx wma aif aiff aifc mka mid midi",
    Kind.VIDEO: "mp4 m4v mov avi mkv webm wmv asf flv mpg mpeg mts m2ts 3gp ogv",
    Kind.ARCHIVE: "zip tar gz tgz bz2 tbz tbz2 xz txz zst tzst 7z rar iso dmg cab",
}
KINDS = {extension: kind for kind, names in _EXTENSIONS.items() for extension in names.split()}


def extension_of(name: str) -> str:
    """The extension in lower case, without its dot."""
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem else ""


def decoded_name(name: str) -> str:
    """A file name without the percent escapes that a download may leave, as in My%20Plan.pdf."""
    if "%" not in name or " " in name:
        return name
    decoded = unquote(name)
    return (
        name
        if re.search(r"[\x00-\x1f\x7f/\\\u202a-\u202e\u2066-\u2069\ufffd]", decoded)
        else decoded
    )


@lru_cache(8)  # reading one file asks several times
def kind_by_name(name: str) -> Kind:
    return KINDS.get(extension_of(name), Kind.OTHER)


@dataclass(frozen=True, slots=True)
class Address:
    """Names a document across snapshots: the file on disk, and the place inside it."""

    path: Path
    member: str | None = None


class Location(str):
    """A place in a document, as it is shown: "page 3", "sheet Budget" or "comments"."""

    def __init__(self, label: str) -> None:
        unit, _, value = label.partition(" ")
        is_known = value and unit in ("page", "slide", "sheet", "chapter", "cell", "line")
        self.unit, self.value = (unit, value) if is_known else ("", label)

    @property
    def page(self) -> int | None:
        """Counted from 1. None unless it is a numbered page."""
        return int(self.value) if self.unit == "page" and self.value.isdecimal() else None


MEMBER_SEPARATOR = "!/"
THE_REST = "(the rest)"
"""The member that stands for those which a failed read did not reach."""


def readings(text: str) -> list[Address]:
    """What a text may name: a member, as in FILE!/MEMBER or as `search` prints it; or a file."""
    cuts = re.finditer(f"{MEMBER_SEPARATOR}| › ", text)
    members = (Address(Path(text[: cut.start()]), text[cut.end() :]) for cut in cuts)
    return [*(each for each in members if not os.path.isdir(each.path)), Address(Path(text))]


def address_named(text: str) -> Address:
    """The first of the `readings` whose file exists."""
    addresses = readings(text)
    return next((a for a in addresses if os.path.exists(os.path.expanduser(a.path))), addresses[0])
