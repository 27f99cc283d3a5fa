"""Mailboxes in one file, streamed, and resumed where the last read ended."""

import hashlib
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction import limits
from desktop_search.extraction.detection import MBOX_SEPARATOR
from desktop_search.extraction.formats import mail
from desktop_search.extraction.source import Item, Member, Source, require_size

_TOKEN_VERSION = 2
_TOKEN = re.compile(rf"{_TOKEN_VERSION}:(\d+):(\d+):(\w+)")
_KEY = re.compile(r"message (\d+)@(\d+)")
_NEXT_MESSAGE = re.compile(b"\n" + MBOX_SEPARATOR.pattern)
_DELETED = re.compile(
    rb"""\n(?:X-Mozilla-Status:\ *[0-9a-f]{3}[89a-f]  # 0x8: expunged
    | X-Mozilla-Status2:\ *[0-9a-f]{2}[2367abef][0-9a-f]{5}  # 0x200000: deleted on the server
    | X-Status:\ *(?-i:[A-Z$]{0,7}D[A-Z$]{0,7})
    | X-Evolution:\ *[0-9a-f]{8}-[0-9a-f]{3}[2367abef](?:;.*)?  # 0x2
    )\ *\r?\n""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADERS_END = re.compile(rb"\n\r?\n")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_LEAD = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+")
_CHUNK = limits.MB
_SEPARATOR_BYTES = 1024
_HEADER_BYTES = 64 * 1024


def read(source: Source) -> Iterator[Item]:
    resaved = mail.is_resaved(source.head)
    stream = io.BytesIO(mail.as_sent(source.data())) if resaved else source.stream()
    size = stream.seek(0, io.SEEK_END)
    start = count = 0
    digest = ""
    if source.wanted and (key := _KEY.match(source.wanted)):
        count, start = int(key[1]) - 1, int(key[2])
    elif not source.wanted:
        token = _TOKEN.fullmatch(source.resume or "")
        old_size = int(token[1]) if token else 0
        # Hash before reading, so that the next read notices a rewrite during this one.
        old_digest, digest = _digests(stream, min(old_size, size), size)
        if token and token[3] == old_digest and _ends_a_message(stream, old_size):
            source.appended = True
            start, count = old_size, int(token[2])
    yield Document(Kind.MAIL)
    for begin, end in _spans(stream, start, size):
        count += 1
        stream.seek(begin)
        headers = _HEADERS_END.split(stream.read(min(end - begin, _HEADER_BYTES)), 1)[0]
        if not _DELETED.search(headers + b"\n"):
            # The offset in the key lets one message be fetched without a scan.
            fetch = partial(_message, stream, begin, end)
            yield Member(
                f"message {count}@{begin}", "message.eml", fetch, end - begin, named_by_title=True
            )
        if source.wanted:
            return
    source.next_resume = f"{_TOKEN_VERSION}:{size}:{count}:{digest}"


def _ends_a_message(stream: IO[bytes], offset: int) -> bool:
    """Anything but the end or a new message at `offset` means that the last was half written."""
    stream.seek(max(0, offset - 1))
    boundary = stream.read(_SEPARATOR_BYTES)
    first = _NEXT_MESSAGE.search(boundary)
    return len(boundary) == 1 or not boundary[: first.start() if first else None].strip(b"\r\n")


def _digests(stream: IO[bytes], *ends: int) -> Iterator[str]:
    """A hash of every byte up to each end. A message is deleted by changing a single byte."""
    digest, offset = hashlib.sha256(), stream.seek(0)
    for end in ends:
        while chunk := stream.read(min(_CHUNK, end - offset)):
            digest.update(chunk)
            offset += len(chunk)
        yield digest.hexdigest()[:32]


def _spans(stream: IO[bytes], start: int, size: int) -> Iterator[tuple[int, int]]:
    """Where each message from `start` on begins and ends."""
    begin = None
    for offset in range(start, size, _CHUNK):
        stream.seek(max(0, offset - 1))
        chunk = stream.read(min(_CHUNK + _SEPARATOR_BYTES, size - offset + (offset > 0)))
        if offset == 0:
            chunk = b"\n" + _LEAD.sub(lambda lead: b"\n" * len(lead[0]), chunk)
        for separator in _NEXT_MESSAGE.finditer(chunk):
            if separator.start() < _CHUNK:
                if begin is not None:
                    yield begin, offset + separator.start()
                begin = offset + separator.start()
    if begin is not None:
        yield begin, size


def _message(stream: IO[bytes], begin: int, end: int) -> IO[bytes]:
    require_size(end - begin, limits.WHOLE_FILE_BYTES)
    stream.seek(begin)
    separator = stream.readline()
    return io.BytesIO(_ESCAPED_FROM.sub(rb"\n\1", stream.read(end - begin - len(separator))))
