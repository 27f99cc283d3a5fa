"""Loads what is shown of the top docs: results with snippets, and the pieces of a preview."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Indices
from desktop_search.common.cancel import checkpoint
from desktop_search.common.documents import Address, Kind, Reason
from desktop_search.ranking.scoring import Scorer
from desktop_search.search.highlight.highlighter import Highlighter, MatchPositions
from desktop_search.search.highlight.snippets import name_highlights, snippets, words_in
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.meaning.by_meaning import Meaning
from desktop_search.search.results import DocumentInfo, Outline, Piece, Result
from desktop_search.search.searcher import Searcher
from desktop_search.store.embeddings import Place
from desktop_search.store.records import DocumentRow, Placement
from desktop_search.store.stretches import decode_stretches
from desktop_search.store.texts import CHUNK_WORDS, decode_locations

_MAX_REMEMBERED = 2000


def without_separators(path: str) -> str:
    return path.replace(os.sep, " ")


class Fetcher:
    """Caches what no parameter changes, so that a slider fetches only the docs that are new."""

    def __init__(self, searcher: Searcher, matcher: Matcher, meaning: Meaning | None) -> None:
        self._meaning = meaning
        self._searcher, self._matcher, self._snapshot = searcher, matcher, searcher.snapshot
        self._highlighter = Highlighter(matcher.plan.terms, matcher.finder)
        self._unscored: dict[int, Result] = {}
        self._previewed: tuple[int, MatchPositions] | None = None

    def results(self, docs: Indices, ranks: Iterable[int], scorer: Scorer) -> list[Result]:
        if len(self._unscored) > _MAX_REMEMBERED:
            self._unscored.clear()
        if new := [doc for doc in docs.tolist() if doc not in self._unscored]:
            self._fetch(np.array(new))
        return [
            replace(self._unscored[doc], rank=rank, score=score, rows=rows)
            for doc, rank, (score, rows) in zip(
                docs.tolist(), ranks, scorer.rows(docs), strict=True
            )
        ]

    def _fetch(self, docs: Indices) -> None:
        snapshot, highlighter = self._snapshot, self._highlighter
        checkpoint()
        documents = self._rows(docs)
        infos = self._infos(docs, documents)
        folders = [without_separators(info.folder) for info in infos]
        missing = self._matcher.missing(docs)
        closest = map(self._place_by_meaning, docs.tolist(), missing)
        places = {doc: place for doc, place in zip(docs.tolist(), closest, strict=True) if place}
        anchors = {doc: place.position for doc, place in places.items()}
        for doc, info, snippet, *shown in zip(
            docs.tolist(),
            infos,
            snippets(snapshot, highlighter, docs, documents, anchors),
            name_highlights(highlighter, docs, [info.name for info in infos], Field.NAME),
            missing,
            name_highlights(highlighter, docs, folders, Field.FOLDER),
            strict=True,
        ):
            if place := places.get(doc):
                snippet = replace(snippet, passage=(place.offset, place.offset + place.characters))
            self._unscored[doc] = Result(0, info, 0.0, (), snippet, *shown)

    def _place_by_meaning(self, doc: int, missing: tuple[str, ...]) -> Place | None:
        return self._meaning.place_to_show(doc, len(missing)) if self._meaning else None

    def _rows(self, docs: Indices) -> list[DocumentRow]:
        return list(map(self._snapshot.lookup.document, self._snapshot.ids[docs].tolist()))

    def _infos(self, docs: Indices, rows: list[DocumentRow] | None = None) -> list[DocumentInfo]:
        places, lengths = self._snapshot.placements(docs), self._snapshot.column("length")[docs]
        return list(map(self._info, places, rows or self._rows(docs), lengths.tolist()))

    def _info(self, place: Placement, document: DocumentRow, length: int) -> DocumentInfo:
        return DocumentInfo(
            address=Address(path := Path(place.path), place.member),
            name=place.name,
            title=document.title,
            author=document.author,
            kind=Kind(place.kind),
            date=place.date,
            size=place.size,
            length=length,
            offline=any(map(path.is_relative_to, self._searcher.offline)),
            # A photo with a caption has text, though its picture is not read.
            reason=None if length and document.reason == Reason.UNSUPPORTED else document.reason,
            message=document.message,
            folder=self._searcher.folder_text(place.folder, place.path),
            recipients=document.recipients,
            has_attachments=bool(document.has_attachments),
            parent=self._message_of(place.path, place.member) if place.member else None,
        )

    def _message_of(self, path: str, member: str) -> DocumentInfo | None:
        """The message that a member is attached to, if it is."""
        lookup, outer = self._snapshot.lookup, None
        while member and outer is None:
            member = member.rpartition("/")[0]
            outer = lookup.document_at(path, member or None)
        if outer is None or not lookup.document(outer).has_attachments:
            return None
        return self._infos(self._snapshot.docs_of([outer]))[0]

    def _attachments(self, message: DocumentInfo) -> tuple[DocumentInfo, ...]:
        address = message.address
        inside = f"{address.member}/" if address.member else ""
        members = self._snapshot.lookup.members_of(str(address.path), inside)
        direct = [key for key, member, *_ in members if "/" not in member[len(inside) :]]
        return tuple(self._infos(self._snapshot.docs_of(direct)))

    def summary(self, doc: int) -> DocumentInfo:
        if doc not in self._unscored:
            self._fetch(np.array([doc]))
        return self._unscored[doc].document

    def outline(self, doc: int) -> Outline:
        info, marks = self.summary(doc), self._marks(doc)
        pieces = -(-info.length // CHUNK_WORDS) or int(bool(self._snapshot.chunk(doc, 0)))
        counts = np.bincount((marks.starts & 0xFFFFFFFF) // CHUNK_WORDS, minlength=pieces)
        document = self._snapshot.lookup.document(int(self._snapshot.ids[doc]))
        best = self._highlighter.best_passages(marks).get(doc)
        attachments = self._attachments(info) if info.has_attachments else ()
        locations = decode_locations(document.locations)
        return Outline(
            info,
            tuple(counts.tolist()),
            best,
            locations,
            document.numbered_lines,
            attachments,
            stretches=decode_stretches(document.stretches),
            boxes=document.boxes,
        )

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
            self._previewed = doc, self._highlighter.positions(np.array([doc]), Field.CONTENT)
        return self._previewed[1]
