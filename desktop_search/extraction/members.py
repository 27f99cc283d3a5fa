"""Reads a source and its members recursively. A failure affects only the member that failed."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import IO

from desktop_search.common.documents import (
    THE_REST,
    Document,
    Kind,
    Reason,
    extension_of,
    kind_by_name,
)
from desktop_search.common.system.current import system
from desktop_search.extraction import detection, limits
from desktop_search.extraction.source import (
    HEAD_BYTES,
    Item,
    Member,
    RefusedError,
    Source,
    require_size,
)
from desktop_search.extraction.text import one_line

_OBJECT_NAMES = {Kind.OTHER: "file", Kind.PDF: "PDF", Kind.WEB: "web page"}
_NOTHING_TO_READ = (None, Reason.EMPTY, Reason.UNSUPPORTED)
_SPOOL_IN_MEMORY = 32 * limits.MB


def failure(kind: Kind, error: Exception) -> Document:
    """The document that records something that could not be read."""
    if isinstance(error, RefusedError):
        reason, message = error.reason, str(error)
    elif isinstance(error, MemoryError):
        reason, message = Reason.TOO_LARGE, "Reading it needs too much memory."
    elif isinstance(error, PermissionError):
        reason, message = Reason.UNREADABLE, system.explain_denial(error)
    elif isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        # EINVAL is left out: it means that a damaged file gave an impossible offset.
        reason, message = Reason.UNREADABLE, f"It could not be read: {error.strerror}."
    else:
        # A library's error message can quote the document, so it is not shown.
        reason, message = Reason.DAMAGED, "It is damaged or incomplete. Try saving it again."
    return Document(kind, reason=reason, message=message)


def items_of(source: Source) -> Iterator[Item]:
    if source.items:
        return source.items()
    return detection.run_reader(detection.format_of(source.name, source.head), "read", source)


def documents(
    source: Source, depth: int = 0, message: Document | None = None
) -> Iterator[Document]:
    """The source's document, then its members', with `member` relative to it.

    `message` is the nearest mail message that the source is inside.
    """
    try:
        items = items_of(source)
        outer = next(items)
        assert isinstance(outer, Document)
    except Exception as error:
        yield _attached(failure(kind_by_name(source.name), error), message)
        return
    is_message = _is_message(outer)
    outer = _attached(outer, message)
    try:
        first = next(items, None)
    except Exception as error:
        problem = failure(outer.kind, error)
        yield replace(outer, reason=None if outer.text else problem.reason, message=problem.message)
        return
    if first is None:
        is_blank = not (outer.reason or outer.title) and (not outer.text or outer.text.isspace())
        yield replace(outer, reason=Reason.EMPTY, message="It has no text.") if is_blank else outer
        return
    yield replace(outer, has_attachments=True) if is_message else outer
    message = outer if is_message else message
    try:
        for member in distinct(chain([first], items)):
            if _is_wanted(member, source, outer.kind):
                yield from _member_documents(member, source, outer.date, depth + 1, message)
    except Exception as error:
        yield replace(failure(outer.kind, error), member=THE_REST, name=THE_REST)


def _is_wanted(member: Member, parent: Source, kind: Kind) -> bool:
    excluded = kind is Kind.ARCHIVE and parent.options.is_excluded(parent.place + member.key)
    return not (excluded or detection.is_ignored(member.name))


def _is_message(document: Document) -> bool:
    """A mailbox is also of the kind mail, but has no headers or text."""
    return document.kind is Kind.MAIL and any(
        (document.title, document.author, document.recipients, document.date, document.text)
    )


def _attached(document: Document, message: Document | None) -> Document:
    """A document with its message's sender, recipients, date and labels.

    An attached message keeps those that it has, and a file keeps its author after the sender.
    """
    if message is None:
        return document
    if document.kind is Kind.MAIL:
        author, date = document.author or message.author, document.date or message.date
    else:
        author, date = message.author or "", message.date or document.date
        if document.author and document.author not in author:
            author = f"{author}, {document.author}".removeprefix(", ")
    addressed = document if document.recipients else message
    return replace(
        document,
        author=author or None,
        recipients=addressed.recipients,
        cc=addressed.cc,
        bcc=addressed.bcc,
        date=date,
        labels=document.labels or message.labels,
    )


def distinct(items: Iterable[Item]) -> Iterator[Member]:
    """The members, with keys made unique: none equals a sibling's, or is a folder of one."""
    files: dict[str, int] = {THE_REST: 1}
    folders: set[str] = set()
    for member in items:
        if not isinstance(member, Member):
            continue
        steps = [one_line(step) for step in member.key.split("/") if step != "."]
        key = ""
        for step in filter(None, steps):
            if key:
                while key in files:
                    key += " (folder)"
                folders.add(key)
                key += "/"
            key += step
        key = plain = key or "unnamed"
        while key in files or key in folders:
            files[plain] = files.get(plain, 1) + 1
            key = f"{plain} ({files[plain]})"
        files[key] = 1
        yield replace(member, key=key)


def _member_documents(
    member: Member, parent: Source, parent_date: float | None, depth: int, message: Document | None
) -> Iterator[Document]:
    date = member.date or parent_date
    with ExitStack() as stack:
        inner: Iterable[Document]
        try:
            parent.options.on_member()
            if depth > limits.NESTING:
                raise RefusedError(
                    Reason.TOO_LARGE, f"It is nested more than {limits.NESTING} levels deep."
                )
            source = stack.enter_context(opened(member, parent))
            source.place = f"{parent.place}{member.key}/"
            inner = documents(source, depth, message)
        except Exception as error:
            inner = [_attached(failure(kind_by_name(member.name), error), message)]
        for document in inner:
            if document.member is None:
                if member.is_object and not document.text and document.reason in _NOTHING_TO_READ:
                    continue
                date = document.date or date
                name = _name(member, document)
                yield replace(document, member=member.key, name=name, size=member.size, date=date)
            else:
                place = f"{member.key}/{document.member}"
                yield replace(document, member=place, date=document.date or date)


def _name(member: Member, document: Document) -> str | None:
    if member.named_by_title:
        return document.title or "(no subject)"
    if member.is_object and extension_of(member.name) in ("", "bin"):
        return f"embedded {_OBJECT_NAMES.get(document.kind, document.kind)}"
    return one_line(member.name)


@contextmanager
def opened(member: Member, parent: Source) -> Iterator[Source]:
    """A member as a source. It is unpacked past its head only if its reader needs more."""
    options, allowance = parent.options, parent.allowance
    if member.items:
        yield Source(member.name, b"", cache(member.open), options, allowance, items=member.items)
        return
    with ExitStack() as stack:
        stream = stack.enter_context(member.open())
        head = stream.read(HEAD_BYTES)
        allowance.spend(len(head))

        @cache
        def whole() -> IO[bytes]:
            from tempfile import SpooledTemporaryFile

            require_size(member.size or 0, limits.MEMBER_BYTES)
            allowance.spend(member.size or 0)
            spool = stack.enter_context(SpooledTemporaryFile(_SPOOL_IN_MEMORY))
            spool.write(head)
            while chunk := stream.read(limits.MB):
                if member.size is None:
                    allowance.spend(len(chunk))
                spool.write(chunk)
                require_size(spool.tell(), limits.MEMBER_BYTES)
            return spool

        rest = None if len(head) < HEAD_BYTES else whole
        yield Source(member.name, head, rest, options, allowance, member_size=member.size or 0)
