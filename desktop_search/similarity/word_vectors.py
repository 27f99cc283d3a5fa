"""Words as vectors. A word's weight in a document is log10(tf + 1) * log10(N / df)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from desktop_search.analysis.keys import PARTED, WORD, Field, key_range, suffix
from desktop_search.analysis.languages import STORED_LANGUAGES
from desktop_search.analysis.lexicon import Lexicon
from desktop_search.analysis.stop_words import SENTENCE_WORDS, stop_words
from desktop_search.common.arrays import NOTHING, Floats, Indices
from desktop_search.ranking import tfidf
from desktop_search.search.matching.spans import totals
from desktop_search.search.searcher import Searcher
from desktop_search.store.records import Family
from desktop_search.store.snapshot import BlockCache

MAX_BLOCKS = 700
_AS_WRITTEN = (suffix(Field.CONTENT, WORD), suffix(Field.CONTENT, PARTED))


def dot(one: Floats, other: Floats) -> float:
    """Not `@`, whose threads cost more than they save at this size."""
    return float(np.einsum("i,i", one, other))


@dataclass(frozen=True, slots=True)
class Vector:
    docs: Indices
    weights: Floats


@dataclass(frozen=True, slots=True)
class Bag:
    """A document's words, by stem."""

    stems: list[str]
    tf: Floats


class WordSpace:
    """Word vectors by stem. It caches all that it reads, so make a new one for each request."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self._snapshot = searcher.snapshot
        self._stop_words = stop_words(searcher.vocabulary.stems.languages, SENTENCE_WORDS)
        self._stem_of: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._uses: Counter[str] = Counter()
        self._vectors: dict[str, Vector] = {}
        self._blocks: BlockCache = {}

    @property
    def is_over_budget(self) -> bool:
        """Whether this request has read its limit of posting blocks, which bounds its time."""
        return len(self._blocks) > MAX_BLOCKS

    def stems_of(self, words: Sequence[str]) -> list[str]:
        """Each word's stem, in the first language that applies to it."""
        new = [word for word in words if word not in self._stem_of]
        new_stems = list(new)
        for _, indices, stems in reversed(list(self.searcher.vocabulary.stems.of_all(new))):
            for index, stem in zip(indices, stems, strict=True):
                new_stems[index] = stem
        self._stem_of.update(zip(new, new_stems, strict=True))
        for word, stem in zip(new, new_stems, strict=True):
            self._spellings.setdefault(stem, word)
        return list(map(self._stem_of.__getitem__, words))

    def spelling(self, stem: str) -> str:
        """The form that the documents read so far use most."""
        return self._spellings[stem]

    def is_content_word(self, stem: str) -> bool:
        """Worth listing: not a lone letter, a number, or a stop word of a text that was read."""
        word = self.spelling(stem)
        lone_letter = len(word) == 1 and word.isascii()
        return not (word in self._stop_words or lone_letter or word[0].isdigit())

    def bags(self, docs: Sequence[int], most_chunks: int) -> list[Bag]:
        word_counts = [self.searcher.words_in(doc, most_chunks) for doc in docs]
        for number in set(self._snapshot.column("language")[list(docs)].tolist()):
            self._stop_words |= stop_words((STORED_LANGUAGES[number],), SENTENCE_WORDS)
        for words in word_counts:
            self._uses.update(words)
        commonest_last = sorted(self._uses, key=self._uses.__getitem__)
        self._spellings.update(zip(self.stems_of(commonest_last), commonest_last, strict=True))
        return list(map(self._bag, word_counts))

    def _bag(self, words: Counter[str]) -> Bag:
        counts = dict.fromkeys(stems := list(map(self._stem_of.__getitem__, words)), 0)
        for stem, count in zip(stems, words.values(), strict=True):
            counts[stem] += count
        return Bag(list(counts), np.fromiter(counts.values(), np.float64, len(counts)))

    def rough_df(self, stems: Sequence[str]) -> Floats:
        """Estimated df. Lexicons count one spelling, in any field, and deleted documents too."""
        spellings = Lexicon.sought(map(self._spellings.__getitem__, stems))
        lexicons = self.searcher.vocabulary.lexicons[: len(self._snapshot.segments[Family.TEXT])]
        counts = np.zeros(len(stems))
        for lexicon in lexicons:
            counts += lexicon.counts_of(spellings)
        return counts.clip(1, max(self._snapshot.doc_count, 1))

    def vector(self, stem: str) -> Vector:
        """The exact vector, summed over every form of the word."""
        if stem not in self._vectors:
            lists = [
                postings.documents
                for form in self.searcher.vocabulary.forms(self._spellings[stem])
                for postings in self._snapshot.posting_lists(
                    self._snapshot.segments[Family.TEXT], *key_range(form), self._blocks
                )
                if postings.key.endswith(_AS_WRITTEN)
            ]
            docs, tf = totals([(NOTHING, NOTHING), *lists], self._snapshot.max_doc)
            idf = tfidf.vector_idf(self._snapshot.doc_count, len(docs)) if len(docs) else 0.0
            self._vectors[stem] = Vector(docs, tfidf.log_tf(tf.astype(np.float64)) * idf)
        return self._vectors[stem]

    def centroid(self, stems: Iterable[str]) -> Floats:
        """The mean of these words' vectors, by doc, scaled to a length of 1 unless it is 0."""
        total = np.zeros(self._snapshot.max_doc)
        for vector in map(self.vector, stems):
            total[vector.docs] += vector.weights
        return total / (dot(total, total) ** 0.5 or 1)
