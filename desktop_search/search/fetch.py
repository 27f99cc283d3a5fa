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
from desktop_search.search.highlight.highlighter import Highlighter, MatchPositions, split_texts
from desktop_search.search.highlight.passages import best_passages, passage_scores
from desktop_search.search.highlight.snippets import snippets
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.meaning.by_meaning import Meaning
from desktop_search.search.results import DocumentInfo, Highlight, Outline, Piece, Result, Snippet
from desktop_search.search.searcher import Described, Searcher
from desktop_search.store.records import DocumentRow, Placement
from desktop_search.store.texts import CHUNK_WORDS, decode_locations, decode_stretches

_MAX_REMEMBERED = 2000
_MAX_DESCRIBED = 256
_MAX_RANKED = 2000  # matches of a preview

_Highlights = tuple[Highlight, ...]
_Shown = tuple[Snippet, _Highlights, tuple[str, ...], _Highlights, _Highlights]
"""The fields of a `Result`, from `snippet` on, that depend on the query but on no parameter."""


def without_separators(path: str) -> str:
    return path.replace(os.sep, " ")


class Fetcher:
    """Caches what no parameter changes, so that a slider fetches only the docs that are new."""

    def __init__(self, searcher: Searcher, matcher: Matcher, meaning: Meaning | None) -> None:
        self._meaning = meaning
        self._searcher, self._matcher, self._snapshot = searcher, matcher, searcher.snapshot
        self._highlighter = Highlighter(matcher.plan.terms, matcher.finder)
        self._shown: dict[int, _Shown] = {}
        self._previewed: tuple[int, MatchPositions] | None = None

    def results(self, docs: Indices, ranks: Iterable[int], scorer: Scorer) -> list[Result]:
        checkpoint()
        numbers = docs.tolist()
        documents = self._documents(numbers)
        if len(shown := self._shown) > _MAX_REMEMBERED:
            shown.clear()
        if new := {doc: documents[doc] for doc in numbers if doc not in shown}:
            shown |= self._fetch(new)
        return [
            Result(rank, documents[doc][0], score, rows, *shown[doc])
            for doc, rank, (score, rows) in zip(numbers, ranks, scorer.rows(docs), strict=True)
        ]

    def _fetch(self, documents: dict[int, Described]) -> dict[int, _Shown]:
        highlighter, meaning, docs = self._highlighter, self._meaning, np.array([*documents])
        infos = [info for info, _ in documents.values()]
        in_name = highlighter.in_names(docs, [info.name for info in infos], Field.NAME)
        folders = [without_separators(info.folder) for info in infos]
        in_folder = highlighter.in_names(docs, folders, Field.FOLDER)
        titles = [info.title or "" for info in infos]
        in_title = highlighter.in_names(docs, titles, Field.TITLE) if any(titles) else {}
        missing = self._matcher.missing(docs)
        matches = highlighter.positions(docs, Field.CONTENT)
        closest = map(meaning.place_to_show, documents, map(len, missing)) if meaning else ()
        places = {doc: place for doc, place in zip(documents, closest, strict=False) if place}
        anchors = best_passages(matches, passage_scores(matches, self._matcher))
        anchors |= {doc: place.position for doc, place in places.items()}
        rows, shown = {doc: row for doc, (_, row) in documents.items()}, {}
        made = snippets(self._snapshot, highlighter, matches, rows, anchors)
        for doc, snippet, lacks in zip(documents, made, missing, strict=True):
            if place := places.get(doc):
                snippet = replace(snippet, passage=(place.offset, place.offset + place.characters))
            name, folder, title = (each.get(doc, ()) for each in (in_name, in_folder, in_title))
            shown[doc] = snippet, name, lacks, folder, title
        return shown

    def _documents(self, docs: list[int]) -> dict[int, Described]:
        snapshot, kept = self._snapshot, self._searcher.described
        documents = {doc: kept[doc] for doc in docs if doc in kept}
        if len(kept) > _MAX_DESCRIBED:
            kept.clear()
        if new := [doc for doc in docs if doc not in documents]:
            lengths, places = snapshot.column("length")[new].tolist(), snapshot.placements(new)
            rows = snapshot.lookup.documents([place.id for place in places]).values()
            for doc, place, row, length in zip(new, places, rows, lengths, strict=True):
                documents[doc] = kept[doc] = self._info(place, row, length), row
        return documents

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
            folder=self._searcher.below_root(os.path.dirname(place.path)),
            recipients=document.recipients,
            has_attachments=document.has_attachments,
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
        return self.summary(self._snapshot.docs_of([outer]).item())

    def _attachments(self, message: DocumentInfo) -> tuple[DocumentInfo, ...]:
        address = message.address
        inside = f"{address.member}/" if address.member else ""
        members = self._snapshot.lookup.members_of(str(address.path), inside)
        direct = [key for key, member, *_ in members if "/" not in member[len(inside) :]]
        return tuple(map(self.summary, self._snapshot.docs_of(direct).tolist()))

    def summary(self, doc: int) -> DocumentInfo:
        return self._documents([doc])[doc][0]

    def outline(self, doc: int) -> Outline:
        (info, document), matches = self._documents([doc])[doc], self._matches(doc)
        pieces = -(-info.length // CHUNK_WORDS) or int(bool(self._snapshot.chunk(doc, 0)))
        counts = np.bincount((matches.starts & 0xFFFFFFFF) // CHUNK_WORDS, minlength=pieces)
        best_first = np.argsort(-passage_scores(matches, self._matcher), kind="stable")
        return Outline(
            info,
            tuple(counts.tolist()),
            tuple(best_first[:_MAX_RANKED].tolist()),
            decode_locations(document.locations),
            document.numbered_lines,
            self._attachments(info) if info.has_attachments else (),
            decode_stretches(document.stretches),
            document.boxes,
        )

    def piece(self, doc: int, number: int) -> Piece | None:
        if (chunk := self._snapshot.chunk(doc, number)) is None:
            return None
        base, (words,) = number * CHUNK_WORDS, split_texts([chunk.text])
        matches = self._matches(doc).between(doc, base, base + CHUNK_WORDS)
        highlights = tuple(self._highlighter.highlights(words, matches, base))
        return Piece(chunk.offset, chunk.text, highlights, chunk.line)

    def _matches(self, doc: int) -> MatchPositions:
        if self._previewed is None or self._previewed[0] != doc:
            self._previewed = doc, self._highlighter.positions(np.array([doc]), Field.CONTENT)
        return self._previewed[1]
