"""Cuts each result's snippet out of its stored text, and puts it on one line."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from desktop_search.common.documents import Kind, Location, Role
from desktop_search.search.highlight.highlighter import (
    Highlighter,
    MatchPositions,
    SplitText,
    disjoint,
    split_texts,
)
from desktop_search.search.highlight.passages import SNIPPET_WORDS
from desktop_search.search.results import Highlight, Snippet
from desktop_search.store.records import DocumentRow
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import (
    CHUNK_WORDS,
    LANDMARK_WORDS,
    decode_locations,
    decode_stretches,
    location_at,
)

_LEAD_WORDS = 8
_LEAD_CHARACTERS = 60
_MAX_WORDS = 90  # reached only in scripts where a character is a word
_CHARACTERS = 200
_MAX_PIECE = 300  # characters between highlights, or within one
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f]")  # that are not white space
_QUOTE_MARKS = re.compile(r"^ {0,3}>[> ]*", re.MULTILINE)
_TO_SENTENCE_END = re.compile(r".*(?:[\n。！？]|[.!?]\s)", re.DOTALL)

Span = tuple[int, int]


class _Excerpt(NamedTuple):
    """A piece of a document's text that starts at a landmark: a word whose offset is stored."""

    doc: int
    doc_length: int
    anchor: int
    """The position of the word that the snippet is built around."""
    text: str = ""
    position: int = 0
    offset: int = 0
    line: int = 1


def snippets(
    snapshot: Snapshot,
    highlighter: Highlighter,
    matches: MatchPositions,
    documents: Mapping[int, DocumentRow],
    anchors: Mapping[int, int],
) -> Iterator[Snippet]:
    """For each doc: the text around the word position in `anchors`, or else its beginning."""
    lengths = snapshot.column("length")
    excerpts = [_excerpt(snapshot, d, lengths.item(d), anchors.get(d, 0)) for d in documents]
    for excerpt, words in zip(excerpts, split_texts([e.text for e in excerpts]), strict=True):
        doc, base, document = excerpt.doc, excerpt.position, documents[excerpt.doc]
        if not words.starts:
            yield Snippet()
            continue
        anchor = excerpt.anchor - base
        near = matches.between(doc, excerpt.anchor, excerpt.anchor + SNIPPET_WORDS)
        first, stop = _extent(words, anchor, max([at + n - base for at, n, _ in near], default=1))
        highlights = highlighter.highlights(
            words, matches.between(doc, base + first, base + stop), base
        )
        cut_before, cut_after = base + first > 0, base + stop < excerpt.doc_length
        start = words.starts[first] if cut_before else 0
        end = words.ends[stop - 1] if cut_after else len(words.text)
        text = _without_marks(excerpt, document, highlights)
        location = _location(document, excerpt, words.starts[anchor]) if doc in anchors else None
        line = _on_one_line(text, start, end, highlights)
        yield Snippet(*line, location, cut_before, cut_after, _is_only_page(document, location))


def _without_marks(excerpt: _Excerpt, document: DocumentRow, highlights: list[Highlight]) -> str:
    """The text with spaces for mail's `>` marks, and for links' addresses that have no match."""
    text = excerpt.text
    if document.kind == Kind.MAIL:
        text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
    for start, end in _links(document.stretches) if document.stretches and "(" in text else ():
        start, end = max(start - excerpt.offset, 0), min(end - excerpt.offset, len(text))
        if start < end and not any(start <= each.start < end for each in highlights):
            text = text[:start] + " " * (end - start) + text[end:]
    return text


@lru_cache(256)  # The next keystroke mostly shows the same documents.
def _links(stretches: bytes | None) -> list[Span]:
    return [(start, end) for start, end, role in decode_stretches(stretches) if role is Role.LINK]


def _excerpt(snapshot: Snapshot, doc: int, length: int, anchor: int) -> _Excerpt:
    """The shortest excerpt that holds any snippet around the word at `anchor`."""
    anchor = max(min(anchor, length - 1), 0)
    first, stop = max(anchor - _LEAD_WORDS, 0), anchor + _MAX_WORDS
    number, inside = divmod(first, CHUNK_WORDS)
    if (chunk := snapshot.chunk(doc, number)) is None:
        return _Excerpt(doc, length, anchor)
    text, landmarks = chunk.text, chunk.landmarks
    last = -((number * CHUNK_WORDS - stop) // LANDMARK_WORDS)
    if last * LANDMARK_WORDS > CHUNK_WORDS and (following := snapshot.chunk(doc, number + 1)):
        landmarks = landmarks + [len(text) + each for each in following.landmarks]
        text += following.text
    landmark = inside // LANDMARK_WORDS
    start = landmarks[landmark] if landmark else 0
    end = landmarks[last] if last < len(landmarks) else len(text)
    position = number * CHUNK_WORDS + landmark * LANDMARK_WORDS
    line = chunk.line + text.count("\n", 0, start)
    return _Excerpt(doc, length, anchor, text[start:end], position, chunk.offset + start, line)


def _extent(words: SplitText, anchor: int, covered: int) -> Span:
    """The words to show: from the start of the sentence, if that is near, to fill the line."""
    text, starts, ends = words
    first = bisect_left(
        starts, starts[anchor] - _LEAD_CHARACTERS, max(anchor - _LEAD_WORDS, 0), anchor
    )
    if earlier := _TO_SENTENCE_END.match(text, starts[first], starts[anchor]):
        first = bisect_left(starts, earlier.end(), first, anchor)
    filled = bisect_left(ends, starts[first] + _CHARACTERS)
    return first, min(max(filled, covered, anchor + 1), len(ends), anchor + _MAX_WORDS)


def _on_one_line(
    text: str, start: int, end: int, found: list[Highlight]
) -> tuple[str, tuple[Highlight, ...]]:
    """Cuts the text at the edges of the highlights, and shortens the pieces."""
    highlights = disjoint(found)
    cuts = [edge for each in highlights for edge in each[:2]]
    if cuts:
        start, end = min(start, cuts[0]), max(end, cuts[-1])
    text = _CONTROLS.sub(" ", text[start:end])
    parted = "\0".join([text[a - start : b - start] for a, b in pairwise((start, *cuts, end))])
    half = _MAX_PIECE // 2
    pieces = [
        piece if len(piece) <= _MAX_PIECE else f"{piece[:half]}…{piece[-half:]}"
        for piece in " ".join(parted.split()).split("\0")
    ]
    cuts = list(accumulate(map(len, pieces)))
    moved = map(Highlight, cuts[::2], cuts[1::2], [each.term_index for each in highlights])
    return "".join(pieces), tuple(moved)


def _location(document: DocumentRow, excerpt: _Excerpt, offset: int) -> Location | None:
    if document.numbered_lines:
        return Location(f"line {excerpt.line + excerpt.text.count(chr(10), 0, offset)}")
    return location_at(document.locations, excerpt.offset + offset)


def _is_only_page(document: DocumentRow, location: Location | None) -> bool:
    if not location or location.value != "1":
        return False
    return sum(each.unit == location.unit for _, each in decode_locations(document.locations)) == 1
