"""The entry points: a file's documents, and the bytes of one of its members."""

import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from desktop_search.common.documents import Document, Kind, Reason, kind_by_name
from desktop_search.common.errors import UserError
from desktop_search.common.system.current import system
from desktop_search.extraction import detection, limits, members, secrets
from desktop_search.extraction.source import (
    HEAD_BYTES,
    Allowance,
    Member,
    Options,
    RefusedError,
    Source,
)

_DEFAULTS = Options()


class Reading:
    """A file's document and then its members', read lazily. Iterate it once."""

    def __init__(self, path: Path, options: Options, resume: str | None) -> None:
        self.appended = False
        """Whether the file has only grown since `resume`, so that only new members follow."""
        self.resume: str | None = None
        """After iterating, the token for the next read of this file."""
        self.crc: int | None = None
        """After iterating, the CRC-32 of the file's bytes, if they were read in one piece."""
        self._documents = self._read(path, options, resume)
        if resume is not None:
            first = next(self._documents, None)
            if first and not self.appended:
                self._documents = chain([first], self._documents)

    def __iter__(self) -> Iterator[Document]:
        return self._documents

    def _read(self, path: Path, options: Options, resume: str | None) -> Iterator[Document]:
        if detection.is_ignored(path.name):
            return
        try:
            with _opened(path, options) as source:
                source.resume = resume
                self.crc = zlib.crc32(source.head) if source.whole is None else None
                for document in members.documents(source):
                    self.appended = source.appended
                    safe = secrets.screened(document, document.name or path.name)
                    is_let_in = safe is not document and options.is_let_in(document.member)
                    yield document if is_let_in else safe
                self.resume = source.next_resume
        except (OSError, RefusedError) as error:
            yield members.failure(kind_by_name(path.name), error)


def read(path: Path, options: Options = _DEFAULTS, resume: str | None = None) -> Reading:
    """Read a file. A bad one does not raise: its document has a `reason` and a `message`.

    A file that `detection.is_ignored` has no document at all.
    """
    return Reading(path, options, resume)


@contextmanager
def _opened(path: Path, options: Options) -> Iterator[Source]:
    status = os.stat(system.native(path))
    if not stat.S_ISREG(status.st_mode):
        raise RefusedError(Reason.UNSUPPORTED, "It is not an ordinary file.")
    if system.is_online_only(status):
        raise RefusedError(
            Reason.ONLINE_ONLY, "It is stored online only. Keep it on this device to search it."
        )
    name, size = path.name, status.st_size
    at_once = size < HEAD_BYTES or (size < 4 * limits.MB and kind_by_name(name) is Kind.TEXT)
    with system.open_for_reading(path) as file:
        head = file.read(size + 1 if at_once else HEAD_BYTES) or b""
        complete = at_once and len(head) == size
        yield Source(name, head, None if complete else lambda: file, options, Allowance(size))
        if not complete and not file.closed:
            file.seek(0, os.SEEK_END)  # Raises if the file went away, which a library may hide.


def member_bytes(path: Path, member: str) -> tuple[str, bytes]:
    """A safe file name for a member, and its bytes. Raises `UserError`."""
    try:
        with _opened(path, _DEFAULTS) as source:
            return _take(source, member)
    except UserError:
        raise
    except Exception as error:
        why = members.failure(Kind.OTHER, error).message
        raise UserError(f"“{member}” could not be taken out of {path.name}. {why}") from error


def _take(source: Source, place: str) -> tuple[str, bytes]:
    source.wanted = place
    for member in members.distinct(members.items_of(source)):
        if place == member.key or place.startswith(f"{member.key}/"):
            with members.opened(member, source) as inner:
                if place != member.key:
                    return _take(inner, place[len(member.key) + 1 :])
                return _file_name(member, inner), inner.data(limits.MEMBER_BYTES)
    raise UserError(f"“{place}” is no longer in {source.name}.")


def _file_name(member: Member, source: Source) -> str:
    name = member.name
    if member.named_by_title:
        subject = next(members.documents(source)).title
        name = subject + os.path.splitext(name)[1] if subject else name
    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069\ud800-\udfff]', "_", name)
    stem, extension = os.path.splitext(name.strip(" ."))
    if not extension:
        with suppress(RefusedError):
            module = detection.format_of(name, source.head)
            saved_as = next(entry.saved_as for entry in detection.FORMATS if entry.module == module)
            if usual := saved_as.get(next(members.documents(source)).kind):
                extension = f".{usual}"
    stem = stem.encode()[:150].decode(errors="ignore").lstrip("-") or "member"
    if re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", stem):
        stem = f"_{stem}"
    return stem + extension[:20]
