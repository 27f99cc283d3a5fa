"""One snapshot under one set of settings, and what is known of it whatever the query."""

from collections import Counter
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import fold_all
from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Indices, Mask
from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.files import shown
from desktop_search.ranking.parts import Norms
from desktop_search.search.features import document_norms
from desktop_search.search.matching.conditions import under
from desktop_search.search.matching.matcher import Setup
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS


class Searcher:
    """Use it only inside `Index.searcher`."""

    def __init__(
        self, snapshot: Snapshot, vocabulary: Vocabulary, setup: Setup, offline: frozenset[Path]
    ) -> None:
        self.snapshot = snapshot
        self.vocabulary = vocabulary
        self.setup = setup
        self.offline = offline

    @cached_property
    def norms(self) -> Norms:
        return document_norms(self.snapshot, self.vocabulary.stems)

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
