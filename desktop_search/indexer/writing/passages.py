"""Cuts the passages that stand for a document in search by meaning, from its stored text."""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Indices
from desktop_search.common.documents import QUOTED_ROLES, Kind
from desktop_search.common.paths import split_at_root
from desktop_search.store.embeddings import PASSAGE_WORDS, Cut, PassageSpan, Wanted, passage_count
from desktop_search.store.errors import decoding
from desktop_search.store.lookup import readable
from desktop_search.store.records import DocumentRow
from desktop_search.store.texts import CHUNK_WORDS, Chunk, decode_stretches
from desktop_search.store.writer import Writer

PASSAGE_VERSION = 2
"""Raise it when passages are cut or worded differently, so that all are embedded again."""
_MAX_CHARACTERS = 2000
_PLAIN_WORDS = r"\p{Lo}[\p{Lo}\p{M}]*|(?<!\S)\p{P}?\p{L}[\p{L}\p{M}'’-]*+\p{P}?(?!\S)"
"""A run of a script without letter case, or a word with at most one sign at either end."""
_PROSE_SHARE = 0.6
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,5}$")


class Passage(NamedTuple):
    wanted: Wanted
    cut: Cut
    text: str
    """What the model reads."""


@lru_cache(256)
def spread(length: int) -> list[range]:
    """The word positions of each passage: the opening first, and the others by halving.

    So the passages that have been read at any time are spread evenly over the text.
    """
    if (count := passage_count(length)) == 1:
        return [range(length)]
    numbers = sorted(range(count), key=lambda number: f"{number:b}"[::-1])
    starts = (number * (length - PASSAGE_WORDS) // (count - 1) for number in numbers)
    return [range(start, start + PASSAGE_WORDS) for start in starts]


def is_prose(text: str) -> bool:
    """Whether most of it is plain words, unlike code and tables of figures."""
    import regex  # slow to import, which a catch-up would pay

    in_plain_words = sum(map(len, regex.findall(_PLAIN_WORDS, text)))
    return in_plain_words >= _PROSE_SHARE * len("".join(text.split()))


def cut(writer: Writer, roots: Sequence[Path], wanted: Wanted) -> Passage:
    @cache
    def read(number: int) -> tuple[Chunk, Indices]:
        chunk = writer.embeddings.chunk(wanted.document, number)
        return chunk, find_words(chunk.text).starts

    with decoding("a document"):
        last_chunk = (wanted.blocks - 1) * PASSAGE_WORDS // CHUNK_WORDS
        length = last_chunk * CHUNK_WORDS + len(read(last_chunk)[1]) if wanted.blocks else 0
        passages = spread(length)
        words, text, offset = passages[wanted.number], "", 0
        for number in range(words.start // CHUNK_WORDS, -(-words.stop // CHUNK_WORDS)):
            (chunk, starts), base = read(number), number * CHUNK_WORDS
            start = int(starts[words.start - base]) if words.start >= base else 0
            end = int(starts[words.stop - base]) if words.stop - base < len(starts) else None
            offset = offset if text else chunk.offset + start
            text += chunk.text[start:end]
        text = text[:_MAX_CHARACTERS].rstrip()
        place = PassageSpan(words.start, len(words), offset, len(text))
        prose, document = is_prose(text), writer.lookup.document(wanted.document)
        text = _without_quotes(text, offset, document)
        if wanted.number == 0:
            text = f"{_heading(writer, roots, wanted.document, document)}\n{text}"
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    is_last = wanted.number == len(passages) - 1
    return Passage(wanted, Cut(place, int.from_bytes(digest, signed=True), prose, is_last), text)


def _without_quotes(text: str, offset: int, document: DocumentRow) -> str:
    """A reply is not about what it quotes, or about whom it greets."""
    for start, end, role in decode_stretches(document.stretches):
        start, end = max(start - offset, 0), min(end - offset, len(text))
        if role in QUOTED_ROLES and start < end:
            text = text[:start] + " " * (end - start) + text[end:]
    return " ".join(text.split()) if document.kind == Kind.MAIL else text


def _heading(writer: Writer, roots: Sequence[Path], number: int, document: DocumentRow) -> str:
    """The folders below the added one, the name, and a message's subject and sender."""
    placement = writer.lookup.placements([number])[number]
    below_root = split_at_root(os.path.dirname(placement.path), roots)[1]
    names = [readable(os.fsencode(name)) for name in Path(below_root).parts]
    names.append(_EXTENSION.sub("", placement.name))
    if placement.kind == Kind.MAIL:
        subject = document.title or ""
        names += [subject] if subject not in placement.name else []
        names += [f"from {document.author.partition('<')[0].strip()}"] if document.author else []
    return " / ".join(names).replace("_", " ")
