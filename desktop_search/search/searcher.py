"""One snapshot under one set of settings, and what is known of it whatever the query."""

import os
import time
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.folding import fold_all
from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Floats, Indices, Mask
from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.files import shown
from desktop_search.common.paths import split_at_root
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.weighting import Norms
from desktop_search.ranking.word import Place
from desktop_search.search.choices import Choices
from desktop_search.search.folds import Labels
from desktop_search.search.matching.conditions import under
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.meaning.closeness import MeaningIndex
from desktop_search.search.norms import document_norms
from desktop_search.search.planning.planner import Setup
from desktop_search.search.request import Sort
from desktop_search.search.results import DocumentInfo
from desktop_search.store.lookup import readable
from desktop_search.store.records import DocumentRow
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS

_DAY = 86_400
T = TypeVar("T")

Described = tuple[DocumentInfo, DocumentRow]


def as_indexed(path: str) -> str:
    """A path as its words were indexed: bytes that are not UTF-8 show as U+FFFD."""
    return readable(os.fsencode(path))


class Searcher:
    """Use it only inside `Index.searcher`."""

    def __init__(
        self,
        snapshot: Snapshot,
        vocabulary: Vocabulary,
        setup: Setup,
        offline: frozenset[Path],
        meaning: MeaningIndex | None,
    ) -> None:
        self.snapshot = snapshot
        self.vocabulary = vocabulary
        self.setup = setup
        self.offline = offline
        self._by_age: dict[object, tuple[float, object]] = {}
        self._below_root: dict[str, str] = {}
        self.described: dict[int, Described] = {}
        """The docs that were shown lately. The next key mostly shows them again."""
        self.choices = Choices([], snapshot, vocabulary.stems)
        self.labels = Labels()
        self.meaning = meaning
        """None while search by meaning is off."""

    @cached_property
    def places(self) -> dict[Field, Place]:
        """Where a word counts, for each field that a query can look in."""

        def measured(kind: PartKind, name: str, column: str) -> Place:
            lengths, average = self.snapshot.column(column), self.snapshot.average(column)
            return Place(kind, name, 1.0, lengths, average)

        recipients = Place(PartKind.PEOPLE, "list of recipients", 0.2)
        return dict.fromkeys((Field.RECIPIENTS, Field.CC, Field.BCC), recipients) | {
            Field.CONTENT: measured(PartKind.CONTENT, "text", "length"),
            Field.QUOTED: measured(PartKind.QUOTED, "greeting, quotes or signature", "length"),
            Field.NAME: measured(PartKind.NAME, "name", "name_length"),
            Field.TITLE: measured(PartKind.TITLE, "title", "title_length"),
            Field.FOLDER: Place(PartKind.FOLDER, "folder name"),
            Field.AUTHOR: Place(PartKind.PEOPLE, "author or sender"),
            Field.LABEL: Place(PartKind.LABEL, "mail label"),
        }

    def by_age(self, make: Callable[[Floats], T]) -> T:
        """Passes each doc's age in whole days, and keeps the result until the day changes."""
        today = time.time() // _DAY
        if make not in self._by_age or self._by_age[make][0] != today:
            ages = (today - np.floor(self.snapshot.column("date") / _DAY)).clip(0)
            self._by_age[make] = today, make(ages)
        return cast(T, self._by_age[make][1])

    @cached_property
    def norms(self) -> Norms:
        return document_norms(self.snapshot, self.vocabulary.stems)

    def sort_values(self, sort: Sort) -> NDArray[Any]:
        """By doc: what an order other than by score goes by. The highest come first."""
        snapshot = self.snapshot
        if sort is Sort.FOLDER:
            folders = {key: path.casefold().split(os.sep) for key, path in snapshot.folders.items()}
            return _descending(folders, max(folders, default=0) + 1).take(snapshot.column("folder"))
        if sort is Sort.SENDER:
            return self._sender_values
        if sort is Sort.NAME:
            return np.zeros(snapshot.max_doc)
        return snapshot.column("size" if sort is Sort.SIZE else "date")

    @cached_property
    def _sender_values(self) -> Indices:
        authors = self.snapshot.lookup.authors()
        docs = self.snapshot.docs_of([document for document, _ in authors]).tolist()
        names = (author.strip("\"'< ").casefold() for _, author in authors)
        return _descending(dict(zip(docs, names, strict=True)), self.snapshot.max_doc)

    def below_root(self, folder: str) -> str:
        """A folder's path from below the outermost added folder, as it was indexed."""
        if folder not in self._below_root:
            self._below_root[folder] = as_indexed(split_at_root(folder, self.setup.roots)[1])
        return self._below_root[folder]

    def doc_of(self, address: Address) -> int | None:
        return self.snapshot.doc_at(str(address.path), address.member)

    def doc_at(self, address: Address) -> int:
        if (doc := self.doc_of(address)) is None:
            place = f"“{shown(address.member)}” in " if address.member else ""
            raise UserError(f"{place}{shown(address.path)} is not in the index.")
        return doc

    def visible(self) -> Mask:
        """The docs that may be shown: not deleted, and not in a folder that hides while offline."""
        return self.snapshot.live_docs & ~under(self.snapshot, self.setup.hidden)

    def words_in(self, doc: int, most_chunks: int) -> Counter[str]:
        """The folded words of the content. Of a longer one, of chunks spread evenly through it."""
        chunks = -(-int(self.snapshot.column("length")[doc]) // CHUNK_WORDS)
        numbers = np.linspace(0, chunks, min(chunks, most_chunks), endpoint=False, dtype=int)
        read = (self.snapshot.chunk(doc, number) for number in numbers.tolist())
        text = "\n".join(chunk.text for chunk in read if chunk)
        return Counter(filter(None, fold_all(find_words(text).written())))

    def addresses(self, docs: Indices) -> list[Address]:
        return [Address(Path(each.path), each.member) for each in self.snapshot.placements(docs)]


def _descending(keys: dict[int, Any], size: int) -> Indices:
    """A number for each index that is highest for the smallest key, and 0 without a key."""
    values, value = np.zeros(size, np.int64), 0
    for _, indices in groupby(sorted(keys, key=keys.__getitem__, reverse=True), keys.__getitem__):
        values[list(indices)] = value = value + 1
    return values
