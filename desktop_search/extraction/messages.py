"""A mail message's document, whichever program stored it."""

import io
import math
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction.quoting import is_forward, with_quotes_found
from desktop_search.extraction.source import Member, member_of
from desktop_search.extraction.text import TextBuilder, one_line

_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_BULK_HEADERS = ("list-unsubscribe", "list-id", "list-post", "x-campaign", "x-campaignid")
_BULK_PRECEDENCE = ("bulk", "list", "junk")
_OPT_OUT = re.compile(
    r"\b(unsubscribe|abbestellen|(hier|newsletter) abmelden|d[ée]sabonne[rz]|d[ée]sinscri[rv]e"
    r"|dar[ts]e de baja|cancelar (la |tu |su |a )?(suscripción|inscrição)|descadastr"
    r"|disiscriv|annulla l['’]iscrizione|uitschrijven)",
    re.IGNORECASE,
)
_WAY_OUT = re.compile(
    r"https?:|www\.|[@|·•]|\b(click|here|link|reply|any ?time|hier|jederzeit|ici|lien|a?qu[ií])\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(I|me|[Ii]ch|mich|[Jj]e (?:me|veux|vais)|[Ii]k)\b")
_FOOTER_CHARACTERS = 1000
_LOGO_PIXELS = 150_000
_PASSED_ON = re.compile(r"\w{1,3}: ")
"""Re:, Fwd:, AW: and the like."""


def mail_document(
    header: Callable[[str], str], date: float | None, body: str, outlook_thread: bytes
) -> Document:
    """`header` gives the decoded value for a name in lower case, or "" if there is none.

    `outlook_thread` is Outlook's conversation index, whose first 22 bytes are the same in a thread.
    """
    with TextBuilder() as text:
        text.add(body)
    document, subject = text.document(Kind.MAIL), one_line(header("subject"))
    to, cc, bcc = (one_line(header(name)) for name in ("to", "cc", "bcc"))
    own_id = _first_id(header("message-id"))
    earliest_id = _first_id(header("references")) or _first_id(header("in-reply-to"))
    is_answer = earliest_id or _PASSED_ON.match(subject or "")
    offers_opt_out = _offers_opt_out(document.text) and not (
        is_answer or is_forward(document.text, subject or "")
    )
    return replace(
        document,
        title=subject,
        author=one_line(header("from")),
        recipients=", ".join(filter(None, (to, cc, bcc))) or None,
        cc=cc,
        bcc=bcc,
        date=date,
        is_bulk=offers_opt_out
        or any(map(header, _BULK_HEADERS))
        or header("precedence").strip().lower() in _BULK_PRECEDENCE,
        message_id=own_id,
        thread=earliest_id or outlook_thread[:22].hex() or own_id,
        stretches=with_quotes_found(document.text, subject or "", to or "", document.stretches),
    )


def _offers_opt_out(text: str) -> bool:
    """Many senders of adverts set no header, but the law makes their footer offer a way out.

    A person who writes about unsubscribing gives no link for it, or speaks of themselves.
    """
    footer = text.partition("\n")[2][-_FOOTER_CHARACTERS:]
    return any(
        (_WAY_OUT.search(line) or not found[0].islower()) and not _FIRST_PERSON.search(line)
        for line in footer.split("\n")
        if not line.startswith(">") and (found := _OPT_OUT.search(line))
    )


def pasted_picture(name: str, data: bytes) -> Iterator[Member]:
    """A picture in a message's body, unless it is as small as a logo. It may be a scan."""
    from PIL import Image  # Slow to import.

    pixels = 0
    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # It may be damaged.
        pixels = math.prod(Image.open(io.BytesIO(data)).size)
    if pixels >= _LOGO_PIXELS:
        yield replace(member_of(name, data), is_object=True)


def _first_id(value: str) -> str | None:
    """Some programs leave out the angle brackets."""
    found = _MESSAGE_ID.search(value)
    return found[1] if found else next((word for word in value.split() if "@" in word), None)
