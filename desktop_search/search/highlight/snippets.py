"""Each result's snippet, and the highlights in its name."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Indices
from desktop_search.search.highlight.highlighter import PASSAGE_WORDS, Highlighter
from desktop_search.search.results import Highlight, Snippet
from desktop_search.store.records import DocumentRow
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS, LANDMARK_WORDS, decode_locations

_LEAD_WORDS = 8
_LEAD_CHARACTERS = 60
_MAX_WORDS = 90  # reached only in scripts where a character is a word
_CHARACTERS = 200
_MAX_STRETCH = 300  # between highlights, or within one
# Any run of white space and control characters, except a lone space.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f](?:[\s\x00-\x1f\x7f-\x9f]+|(?<! ))")
_SENTENCE_END = re.compile(r"\n|[.!?]\s|[。！？]")

Span = tuple[int, int]


class _Stretch(NamedTuple):
    """A piece of a document's text that starts at a landmark."""

    text: str = ""
    position: int = 0
    offset: int = 0
    line: int = 1


def snippets(
    snapshot: Snapshot, highlighter: Highlighter, docs: Indices, documents: Sequence[DocumentRow]
) -> Iterator[Snippet]:
    marks = highlighter.marks(docs, Field.CONTENT)
    best = highlighter.best_passages(marks)
    anchors = [int(marks.starts[best[r]]) & 0xFFFFFFFF if r in best else 0 for r in docs.tolist()]
    stretches = [
        _stretch(snapshot, doc, max(anchor - _LEAD_WORDS, 0), anchor + _MAX_WORDS)
        for doc, anchor in zip(docs.tolist(), anchors, strict=True)
    ]
    lengths = snapshot.column("length")[docs].tolist()
    all_words = words_in([stretch.text for stretch in stretches])
    for doc, anchor, stretch, words, document, length in zip(
        docs.tolist(), anchors, stretches, all_words, documents, lengths, strict=True
    ):
        text, base = stretch.text, stretch.position
        if not len(words):
            yield Snippet()
            continue
        near = marks.between(doc, anchor, anchor + PASSAGE_WORDS)
        covered = max((position + width for position, width, _ in near), default=1) - base
        first, stop = _extent(text, words, anchor - base, covered)
        found = [
            highlighter.highlight(
                text, words[at - base : min(at - base + width, stop)].tolist(), term
            )
            for at, width, term in marks.between(doc, base + first, base + stop)
        ]
        start = int(words[first, 0]) if base + first else 0
        end = int(words[stop - 1, 1]) if base + stop < length else len(text)
        shown, highlights = _on_one_line(text, start, end, found)
        location = _location(document, stretch, int(words[anchor - base, 0])) if near else None
        yield Snippet(shown, highlights, location, base + first > 0, base + stop < length)


def name_highlights(
    highlighter: Highlighter, docs: Indices, names: Sequence[str]
) -> Iterator[tuple[Highlight, ...]]:
    marks = highlighter.marks(docs, Field.NAME)
    for doc, name, words in zip(docs.tolist(), names, words_in(names), strict=True):
        found = marks.between(doc, 0, len(words))
        yield _apart(
            [highlighter.highlight(name, words[a : a + n].tolist(), t) for a, n, t in found]
        )


def words_in(texts: Sequence[str]) -> list[Indices]:
    """The start and end of each word of each text, found in one pass."""
    found = find_words("\n".join(texts))
    offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
    edges = found.starts.searchsorted(offsets).tolist()
    spans = np.column_stack([found.starts, found.ends])
    return [spans[edges[n] : edges[n + 1]] - offsets[n] for n in range(len(texts))]


def _stretch(snapshot: Snapshot, doc: int, first: int, stop: int) -> _Stretch:
    """The least that holds the words from `first` up to `stop`."""
    number, inside = divmod(first, CHUNK_WORDS)
    if (chunk := snapshot.chunk(doc, number)) is None:
        return _Stretch()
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
    return _Stretch(text[start:end], position, chunk.offset + start, line)


def _extent(text: str, words: Indices, anchor: int, covered: int) -> Span:
    """The words to show: from the start of the sentence, if that is near, to fill the line."""
    earliest = max(anchor - _LEAD_WORDS, 0)
    lead = words[earliest : anchor + 1].tolist()
    at = len(lead) - 1
    while at and lead[-1][0] - lead[at - 1][0] <= _LEAD_CHARACTERS:
        if _SENTENCE_END.search(text, lead[at - 1][1], lead[at][0]):
            break
        at -= 1
    filled = int(words[:, 1].searchsorted(lead[at][0] + _CHARACTERS))
    return earliest + at, min(max(filled, covered, anchor + 1), len(words), anchor + _MAX_WORDS)


def _apart(highlights: list[Highlight]) -> tuple[Highlight, ...]:
    """In order, and cut so that none overlaps another."""
    found: list[Highlight] = []
    for each in sorted(highlights, key=lambda each: (each.start, -each.end)):
        start = max(each.start, found[-1].end if found else 0)
        if start < each.end:
            found.append(Highlight(start, each.end, each.term_index))
    return tuple(found)


def _on_one_line(
    text: str, start: int, end: int, highlights: list[Highlight]
) -> tuple[str, tuple[Highlight, ...]]:
    def tidy(first: int, stop: int) -> str:
        piece = _BLANKS.sub(" ", text[first:stop])
        half = _MAX_STRETCH // 2
        return piece if len(piece) <= _MAX_STRETCH else f"{piece[:half]}…{piece[-half:]}"

    shown, moved = "", []
    for each in _apart(highlights):
        shown = (shown + tidy(start, each.start)).lstrip()
        marked = tidy(each.start, each.end)
        moved.append(Highlight(len(shown), len(shown) + len(marked), each.term_index))
        shown, start = shown + marked, each.end
    return (shown + tidy(start, end)).strip(), tuple(moved)


def _location(document: DocumentRow, stretch: _Stretch, offset: int) -> str | None:
    if document.numbered_lines:
        return f"line {stretch.line + stretch.text.count(chr(10), 0, offset)}"
    locations = decode_locations(document.locations)
    at = bisect_right(locations, stretch.offset + offset, key=itemgetter(0))
    return (locations[at - 1][1] or None) if at else None
