"""What a format's reader is given, and what it may yield or raise besides a document."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from desktop_search.common.documents import Document, Reason
from desktop_search.extraction import limits

HEAD_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Options:
    ocr: bool = False
    """Run OCR now, instead of reporting `needs-ocr`."""
    ocr_languages: tuple[str, ...] = ("eng",)
    """As tesseract names them."""
    ocr_photos: bool = True
    read_images: bool = False
    """Read every picture in full, with no quick look for text first."""
    recognised: frozenset[str] = frozenset()
    """Members that OCR has read before. They report `needs-ocr`, and keep their stored text."""
    on_progress: Callable[[], None] = lambda: None
    """Called as OCR makes progress."""
    on_member: Callable[[], None] = lambda: None
    """Called before each member is read. It may raise `RefusedError` to skip the member."""
    is_excluded: Callable[[str], bool] = lambda _: False
    """Whether the rules leave out the entry of an archive that is this member of the file."""
    is_let_in: Callable[[str | None], bool] = lambda _: False
    """Whether a rule asks for this member, or for the file itself, although it holds a secret."""


class RefusedError(Exception):
    """A reader declines a file or member. The message is for the user."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def unsupported() -> RefusedError:
    return RefusedError(Reason.UNSUPPORTED, "This type of file is found by its name only.")


def unknown_compression() -> RefusedError:
    return RefusedError(
        Reason.UNSUPPORTED, "It is packed with a compression method that is not read."
    )


def encrypted() -> RefusedError:
    return RefusedError(
        Reason.ENCRYPTED, "It is encrypted. Save a copy without a password to search its text."
    )


def require_size(size: int, limit: int) -> None:
    if size > limit:
        raise RefusedError(
            Reason.TOO_LARGE, f"It is larger than the limit of {limit // limits.MB:,} MB."
        )


class Allowance:
    """How many more bytes one file, with everything inside it, may unpack to."""

    def __init__(self, file_size: int) -> None:
        self._left = limits.EXPANSION_FLOOR + limits.EXPANSION_RATIO * file_size

    def spend(self, size: int) -> None:
        if size > self._left:
            raise RefusedError(
                Reason.TOO_LARGE,
                f"It unpacks to more than {limits.EXPANSION_RATIO} times the size of the file.",
            )
        self._left -= size


@dataclass(slots=True)
class Source:
    """The bytes of a file or a member."""

    name: str
    head: bytes
    """The first `HEAD_BYTES` at least."""
    whole: Callable[[], IO[bytes]] | None
    """Gives a seekable stream of everything. None when `head` is everything."""
    options: Options
    allowance: Allowance
    wanted: str | None = None
    """The one member that is being looked for, which lets a reader skip ahead."""
    resume: str | None = None
    """The `next_resume` of the last read, so that only what was appended need be read."""
    next_resume: str | None = None
    """Set, once it has finished, by a reader that can resume."""
    appended: bool = False
    """Set by a reader that did resume, and so yields only new members."""
    items: "Callable[[], Iterator[Item]] | None" = None
    """See `Member.items`."""
    member_size: int = 0
    """How much `whole` would have to unpack, if that is known."""
    place: str = ""
    """How the members of this source begin, within the file: empty, or ending in `/`."""

    def stream(self) -> IO[bytes]:
        """A seekable stream at the start. Readers do not close it."""
        if self.whole is None:
            return io.BytesIO(self.head)
        stream = self.whole()
        stream.seek(0)
        return stream

    def size(self) -> int:
        return self.stream().seek(0, io.SEEK_END)

    def data(self, limit: int = limits.WHOLE_FILE_BYTES) -> bytes:
        require_size(self.size(), limit)
        return self.head if self.whole is None else self.stream().read()


@dataclass(frozen=True, slots=True)
class Member:
    """Something inside a file, to be read as a document of its own."""

    key: str
    """Its place in its container."""
    name: str
    """A file name for it."""
    open: Callable[[], IO[bytes]]
    """Gives its bytes, until the container moves on to the next member."""
    size: int | None = None
    date: float | None = None
    named_by_title: bool = False
    """It has no file name of its own, so its subject or title names it."""
    is_object: bool = False
    """It is an embedded object, such as a chart, and is left out unless it has text."""
    items: "Callable[[], Iterator[Item]] | None" = None
    """Gives its document and members, if it is no file inside its container, as a note is not.

    `open` is then called only to make a file for the user to open.
    """


def member_of(name: str, data: bytes, *, named_by_title: bool = False) -> Member:
    """A member whose bytes are already in memory."""
    name = name.replace("\\", "/").rpartition("/")[2] or "attachment"
    return Member(name, name, lambda: io.BytesIO(data), len(data), named_by_title=named_by_title)


Item = Document | Member
