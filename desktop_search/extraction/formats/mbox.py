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

_TOKEN_VERSION = 1
_TOKEN = re.compile(rf"{_TOKEN_VERSION}:(\d+):(\d+):(\w+)")
_KEY = re.compile(r"message (\d+)@(\d+)")
_NEXT_MESSAGE = re.compile(b"\n" + MBOX_SEPARATOR.pattern)
_EXPUNGED = re.compile(rb"\nX-Mozilla-Status: [0-9a-f]{3}[89a-f]\r?\n", re.IGNORECASE)
_HEADERS_END = re.compile(rb"\n\r?\n")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_LEAD = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+")
_CHUNK = limits.MB
_SEPARATOR_BYTES = 1024
_HASHED_WHOLE = 16 * limits.MB
_SAMPLES, _SAMPLE_BYTES = 512, 4096


def read(source: Source) -> Iterator[Item]:
    resaved = mail.is_resaved(source.head)
    stream = io.BytesIO(mail.as_sent(source.data())) if resaved else source.stream()
    size = stream.seek(0, io.SEEK_END)
    start = count = 0
    if source.wanted and (key := _KEY.match(source.wanted)):
        count, start = int(key[1]) - 1, int(key[2])
    elif (token := _TOKEN.fullmatch(source.resume or "")) and _has_only_grown(
        stream, int(token[1]), token[3], size
    ):
        source.appended = True
        start, count = int(token[1]), int(token[2])
    # Hash before reading, so that the next read notices a rewrite during this one.
    digest = "" if source.wanted else _fingerprint(stream, size)
    yield Document(Kind.MAIL)
    for begin, end in _spans(stream, start, size):
        count += 1
        stream.seek(begin)
        headers = _HEADERS_END.split(stream.read(min(end - begin, _SEPARATOR_BYTES)), 1)[0]
        if not _EXPUNGED.search(headers + b"\n"):
            # The offset in the key lets one message be fetched without a scan.
            fetch = partial(_message, stream, begin, end)
            yield Member(
                f"message {count}@{begin}", "message.eml", fetch, end - begin, is_message=True
            )
        if source.wanted:
            return
    source.next_resume = f"{_TOKEN_VERSION}:{size}:{count}:{digest}"


def _has_only_grown(stream: IO[bytes], old_size: int, digest: str, size: int) -> bool:
    # An edit that keeps the size could fall between the samples of a large file.
    if size < old_size or not old_size or (size == old_size and size > _HASHED_WHOLE):
        return False
    stream.seek(old_size - 1)
    boundary = stream.read(_SEPARATOR_BYTES)
    # Anything but a new message here means that the last one was half written.
    first = _NEXT_MESSAGE.search(boundary)
    clean_boundary = not boundary[: first.start() if first else None].strip(b"\r\n")
    return (size == old_size or clean_boundary) and _fingerprint(stream, old_size) == digest


def _fingerprint(stream: IO[bytes], size: int) -> str:
    """A hash of the first `size` bytes: all of them, or both ends and samples in between."""
    if size <= _HASHED_WHOLE:
        spans = [(0, size)]
    else:
        samples = [(size // _SAMPLES * index, _SAMPLE_BYTES) for index in range(_SAMPLES)]
        spans = [(0, _CHUNK), *samples, (size - _CHUNK, _CHUNK)]
    digest = hashlib.blake2b(digest_size=16)
    for offset, length in spans:
        stream.seek(offset)
        digest.update(stream.read(length))
    return digest.hexdigest()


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
