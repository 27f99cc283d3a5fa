"""Loads what is shown of the top docs: results with snippets, and the pieces of a preview."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Indices
from desktop_search.common.documents import Address, Kind
from desktop_search.ranking.scoring import Scorer
from desktop_search.search.highlight.highlighter import Highlighter, MatchPositions
from desktop_search.search.highlight.snippets import name_highlights, snippets, words_in
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.results import DocumentInfo, Highlight, Outline, Piece, Result, Snippet
from desktop_search.store.texts import CHUNK_WORDS, decode_locations

_MAX_REMEMBERED = 2000

_Shown = tuple[DocumentInfo, Snippet, tuple[Highlight, ...], tuple[str, ...]]


class Fetcher:
    """Caches what no parameter changes, so that a slider fetches only the docs that are new."""

    def __init__(self, matcher: Matcher, offline: Iterable[Path]) -> None:
        self._matcher = matcher
        self._snapshot = matcher.snapshot
        self._offline = tuple(offline)
        self._highlighter = Highlighter(matcher.terms.wanted, matcher.finder)
        self._shown: dict[int, _Shown] = {}
        self._previewed: tuple[int, MatchPositions] | None = None

    def results(self, docs: Indices, ranks: Iterable[int], scorer: Scorer) -> list[Result]:
        if len(self._shown) > _MAX_REMEMBERED:
            self._shown.clear()
        if new := [doc for doc in docs.tolist() if doc not in self._shown]:
            self._fetch(np.array(new))
        results = []
        for doc, rank, parts in zip(docs.tolist(), ranks, scorer.parts(docs), strict=True):
            info, snippet, in_name, missing = self._shown[doc]
            score = 0.0
            for part in parts:  # From Python 3.12, `sum` rounds differently from the scorer.
                score += part.score
            results.append(Result(rank, info, score, parts, snippet, in_name, missing))
        return results

    def _fetch(self, docs: Indices) -> None:
        snapshot, highlighter = self._snapshot, self._highlighter
        documents = [snapshot.lookup.document(each) for each in snapshot.ids[docs].tolist()]
        infos = [
            DocumentInfo(
                address=Address(path := Path(place.path), place.member),
                name=place.name,
                title=document.title,
                author=document.author,
                kind=Kind(place.kind),
                date=place.date,
                size=place.size,
                length=length,
                offline=any(map(path.is_relative_to, self._offline)),
                reason=document.reason,
                message=document.message,
            )
            for place, document, length in zip(
                snapshot.placements(docs),
                documents,
                snapshot.column("length")[docs].tolist(),
                strict=True,
            )
        ]
        shown = zip(
            infos,
            snippets(snapshot, highlighter, docs, documents),
            name_highlights(highlighter, docs, [info.name for info in infos]),
            self._matcher.missing(docs),
            strict=True,
        )
        self._shown.update(zip(docs.tolist(), shown, strict=True))

    def summary(self, doc: int) -> DocumentInfo:
        if doc not in self._shown:
            self._fetch(np.array([doc]))
        return self._shown[doc][0]

    def outline(self, doc: int) -> Outline:
        info, marks = self.summary(doc), self._marks(doc)
        pieces = -(-info.length // CHUNK_WORDS) or int(bool(self._snapshot.chunk(doc, 0)))
        counts = np.bincount((marks.starts & 0xFFFFFFFF) // CHUNK_WORDS, minlength=pieces)
        document = self._snapshot.lookup.document(int(self._snapshot.ids[doc]))
        best = self._highlighter.best_passages(marks).get(doc)
        locations = decode_locations(document.locations)
        return Outline(info, tuple(counts.tolist()), best, locations, document.numbered_lines)

    def piece(self, doc: int, number: int) -> Piece | None:
        if (chunk := self._snapshot.chunk(doc, number)) is None:
            return None
        base, words = number * CHUNK_WORDS, words_in([chunk.text])[0].tolist()
        highlights = tuple(
            self._highlighter.highlight(chunk.text, words[at - base : at - base + width], term)
            for at, width, term in self._marks(doc).between(doc, base, base + CHUNK_WORDS)
        )
        return Piece(chunk.offset, chunk.text, highlights, chunk.line)

    def _marks(self, doc: int) -> MatchPositions:
        if self._previewed is None or self._previewed[0] != doc:
            self._previewed = doc, self._highlighter.marks(np.array([doc]), Field.CONTENT)
        return self._previewed[1]
