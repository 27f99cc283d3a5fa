"""Evernote exports, streamed. Each note is a member, and its files are members of the note."""

import base64
import mimetypes
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from html import escape
from io import BytesIO
from xml.etree.ElementTree import Element, XMLPullParser

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction import limits
from desktop_search.extraction.formats import html
from desktop_search.extraction.source import Item, Member, Source, member_of
from desktop_search.extraction.text import TextBuilder, one_line

_FORBIDDEN = bytes({*range(32)} - {*b"\t\n\r"})


def read(source: Source) -> Iterator[Item]:
    yield Document(Kind.DOCUMENT)
    for number, note in enumerate(_notes(source), 1):
        page = f'<meta charset="utf-8"><title>{escape(note.findtext("title", ""))}</title>'
        data = (page + _content(note)).encode()
        yield Member(
            f"note {number}",
            "note.html",
            partial(BytesIO, data),
            len(data),
            named_by_title=True,
            items=partial(_note, note),
        )
        note.clear()


def _notes(source: Source) -> Iterator[Element]:
    """Evernote writes control characters that XML forbids, so they are removed first."""
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    stream = source.stream()
    is_utf16 = b"\0" in source.head[:4]
    stream.seek(0 if is_utf16 else max(0, source.head.find(b"<")))
    while chunk := stream.read(limits.MB):
        parser.feed(chunk if is_utf16 else chunk.translate(None, _FORBIDDEN))
        for *_, element in parser.read_events():
            if isinstance(element, Element) and element.tag == "note":
                yield element
    parser.close()


def _content(note: Element) -> str:
    """The note's markup, without the passages that Evernote has encrypted."""
    markup = note.findtext("content", "")
    return markup.replace("<en-crypt", "<template").replace("</en-crypt", "</template")


def _note(note: Element) -> Iterator[Item]:
    with TextBuilder() as text:
        text.add(html.parse(_content(note), with_addresses=True).text)
        for path in "task/title", "tag", "note-attributes/source-url":
            text.add("\n".join(element.text or "" for element in note.iterfind(path)))
    date = None
    with suppress(ValueError):
        stamp = note.findtext("updated") or note.findtext("created") or ""
        date = datetime.fromisoformat(stamp.strip()).timestamp()
    document = text.document(Kind.DOCUMENT, author=note.findtext("note-attributes/author"))
    yield replace(document, title=one_line(note.findtext("title")), date=date)
    for resource in note.iterfind("resource"):
        extension = mimetypes.guess_extension(resource.findtext("mime", "")) or ""
        name = resource.findtext("resource-attributes/file-name")
        member = member_of(name or f"attachment{extension}", _data(resource))
        yield replace(member, is_object=not name)


def _data(resource: Element) -> bytes:
    return base64.b64decode(resource.findtext("data", "").encode() + b"==")
