"""Each result's snippet, and the highlights in its name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Indices
from desktop_search.common.documents import Kind, Location, Role
from desktop_search.search.highlight.highlighter import SNIPPET_WORDS, Highlighter, MatchPositions
from desktop_search.search.results import Highlight, Snippet
from desktop_search.store.records import DocumentRow
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.stretches import decode_stretches
from desktop_search.store.texts import CHUNK_WORDS, LANDMARK_WORDS, location_at

_LEAD_WORDS = 8
_LEAD_CHARACTERS = 60
_MAX_WORDS = 90  # reached only in scripts where a character is a word
_CHARACTERS = 200
_MAX_PIECE = 300  # characters between highlights, or within one
# Any run of white space and control characters, except a lone space.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f](?:[\s\x00-\x1f\x7f-\x9f]+|(?<! ))")
_QUOTE_MARKS = re.compile(r"^ {0,3}>[> ]*", re.MULTILINE)
_SENTENCE_END = re.compile(r"\n|[.!?]\s|[。！？]")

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
    docs: Indices,
    documents: Sequence[DocumentRow],
    anchors: Mapping[int, int] | None = None,
) -> Iterator[Snippet]:
    """Each doc's best passage, or the one at the word position that `anchors` gives for it."""
    hits = highlighter.positions(docs, Field.CONTENT)
    best = highlighter.best_passages(hits)
    places = {doc: int(hits.starts[hit]) & 0xFFFFFFFF for doc, hit in best.items()}
    places.update(anchors or {})
    excerpts = [_excerpt(snapshot, doc, places.get(doc, 0)) for doc in docs.tolist()]
    all_words = words_in([excerpt.text for excerpt in excerpts])
    for excerpt, words, document in zip(excerpts, all_words, documents, strict=True):
        snippet = _snippet(highlighter, hits, excerpt, words, document) if len(words) else Snippet()
        yield snippet if excerpt.doc in places else replace(snippet, location=None)


def _snippet(
    highlighter: Highlighter,
    hits: MatchPositions,
    excerpt: _Excerpt,
    words: Indices,
    document: DocumentRow,
) -> Snippet:
    doc, anchor, text, base = excerpt.doc, excerpt.anchor, excerpt.text, excerpt.position
    near = hits.between(doc, anchor, anchor + SNIPPET_WORDS)
    covered = max((position + width for position, width, _ in near), default=1) - base
    first, stop = _extent(text, words, anchor - base, covered)
    highlights = [
        highlighter.highlight(text, words[at - base : min(at - base + n, stop)].tolist(), term)
        for at, n, term in hits.between(doc, base + first, base + stop)
    ]
    cut_before, cut_after = base + first > 0, base + stop < excerpt.doc_length
    start = int(words[first, 0]) if cut_before else 0
    end = int(words[stop - 1, 1]) if cut_after else len(text)
    shown, moved = _on_one_line(
        _without_marks(excerpt, document, highlights), start, end, highlights
    )
    location = _location(document, excerpt, int(words[anchor - base, 0]))
    return Snippet(shown, moved, location, cut_before, cut_after)


def _without_marks(excerpt: _Excerpt, document: DocumentRow, highlights: list[Highlight]) -> str:
    """The text with spaces for mail's `>` marks, and for links' addresses that have no match."""
    text = excerpt.text
    if document.kind == Kind.MAIL:
        text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
    for start, end in _links(document.stretches) if "(" in text else ():
        start, end = max(start - excerpt.offset, 0), min(end - excerpt.offset, len(text))
        if start < end and not any(start <= each.start < end for each in highlights):
            text = text[:start] + " " * (end - start) + text[end:]
    return text


@lru_cache(256)  # The next keystroke mostly shows the same documents.
def _links(stretches: bytes | None) -> list[Span]:
    return [(start, end) for start, end, role in decode_stretches(stretches) if role is Role.LINK]


def name_highlights(
    highlighter: Highlighter, docs: Indices, names: Sequence[str], field: Field = Field.NAME
) -> Iterator[tuple[Highlight, ...]]:
    matches = highlighter.positions(docs, field)
    spans = [
        matches.between(doc, 0, len(name)) for doc, name in zip(docs.tolist(), names, strict=True)
    ]
    all_words = iter(words_in(list(compress(names, spans))) if any(spans) else ())
    for name, in_name in zip(names, spans, strict=True):
        words = next(all_words).tolist() if in_name else []
        yield _disjoint(
            [
                highlighter.highlight(name, words[a : a + n], t)
                for a, n, t in in_name
                if a < len(words)
            ]
        )


def words_in(texts: Sequence[str]) -> list[Indices]:
    """The start and end of each word of each text, scan in one pass."""
    scan = find_words("\n".join(texts))
    offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
    edges = scan.starts.searchsorted(offsets).tolist()
    spans = np.column_stack([scan.starts, scan.ends])
    return [spans[edges[n] : edges[n + 1]] - offsets[n] for n in range(len(texts))]


def _excerpt(snapshot: Snapshot, doc: int, anchor: int) -> _Excerpt:
    """The shortest excerpt that holds any snippet around the word at `anchor`."""
    length = int(snapshot.column("length")[doc])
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


def _disjoint(highlights: list[Highlight]) -> tuple[Highlight, ...]:
    """In order, and cut so that none overlaps another."""
    result: list[Highlight] = []
    for each in sorted(highlights, key=lambda each: (each.start, -each.end)):
        start = max(each.start, result[-1].end if result else 0)
        if start < each.end:
            result.append(Highlight(start, each.end, each.term_index))
    return tuple(result)


def _on_one_line(
    text: str, start: int, end: int, highlights: list[Highlight]
) -> tuple[str, tuple[Highlight, ...]]:
    def shortened(first: int, stop: int) -> str:
        piece = _BLANKS.sub(" ", text[first:stop])
        half = _MAX_PIECE // 2
        return piece if len(piece) <= _MAX_PIECE else f"{piece[:half]}…{piece[-half:]}"

    shown, moved = "", []
    for each in _disjoint(highlights):
        shown = (shown + shortened(start, each.start)).lstrip()
        marked = shortened(each.start, each.end)
        moved.append(Highlight(len(shown), len(shown) + len(marked), each.term_index))
        shown, start = shown + marked, each.end
    return (shown + shortened(start, end)).strip(), tuple(moved)


def _location(document: DocumentRow, excerpt: _Excerpt, offset: int) -> Location | None:
    if document.numbered_lines:
        return Location(f"line {excerpt.line + excerpt.text.count(chr(10), 0, offset)}")
    return location_at(document.locations, excerpt.offset + offset)
