"""One query's search by meaning: the documents that it adds, its feature, and its passages."""

from collections.abc import Iterator

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Floats, Indices, Mask
from desktop_search.ranking import meaning
from desktop_search.ranking.parts import Formula
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.meaning.closeness import MeaningIndex
from desktop_search.store.embeddings import PassageSpan, passage_count

MAX_WITHOUT_WORDS = 5
LEAST_STRENGTH = 1.0
"""For a document that has none of the words to be a result."""


class Meaning:
    def __init__(self, index: MeaningIndex, matcher: Matcher) -> None:
        """Its own `matcher` also admits the closest documents. Raises `MeaningError`."""
        self._index, self.matcher = index, matcher
        self._closeness = index.closeness(matcher.plan.sentence)
        self._lengths = matcher.snapshot.column("length")
        if self._is_language():
            self.matcher = matcher.admitting(self._closest(matcher.lacking_words()))

    def _is_language(self) -> bool:
        """Random letters come close to any name or code that has the same scraps of words."""
        terms, find = self.matcher.plan.terms, self.matcher.finder.find
        return self._index.encoder.reads_as_language(self.matcher.plan.sentence) or any(
            len(find(term.pattern, Field.CONTENT).docs) for term in terms
        )

    def _closest(self, candidates: Mask) -> Indices:
        similarity, strength = self._closeness.similarity, self._closeness.strength
        docs = np.flatnonzero(candidates & (strength >= LEAST_STRENGTH))
        return docs[np.lexsort((-similarity[docs], -strength[docs]))[:MAX_WITHOUT_WORDS]]

    def formulas(self) -> Iterator[Formula]:
        docs = self.matcher.docs
        similarity, passages = self._closeness.similarity[docs], self._closeness.passages[docs]
        strength = self._closeness.strength[docs]
        if (close := strength > 0).any():
            columns = docs[close], strength[close], similarity[close], passages[close]
            sentence = self.matcher.plan.sentence
            yield meaning.Meaning(sentence, *columns, self.passage, self._is_waiting)
            if (is_unread := passages == 0).any():
                usual = self._usual_strength(strength, ~is_unread)
                if (lifted := is_unread & (usual > 0)).any():
                    yield meaning.Unread(sentence, docs[lifted], usual[lifted])

    def _usual_strength(self, strength: Floats, is_read: Mask) -> Floats:
        """For each match: the mean of those that are read and have as many of the words.

        With more words, it is never less.
        """
        matcher = self.matcher
        words = np.sum([matcher.mask(term)[matcher.docs] for term in matcher.plan.terms], axis=0)
        counts = np.bincount(words, is_read).clip(1)
        usual: Floats = np.maximum.accumulate(np.bincount(words, strength) / counts)[words]
        return usual

    def _is_waiting(self, doc: int) -> bool:
        return bool(self._closeness.passages[doc] < passage_count(int(self._lengths[doc])))

    def passage(self, doc: int) -> str:
        """The text of its closest passage, on one line."""
        place = self._closeness.place(doc)
        return " ".join(self._index.text(doc, place).split()) if place else ""

    def place_to_show(self, doc: int, missing: int) -> PassageSpan | None:
        """Its closest passage, if that tells more than its words do: it lacks half or more."""
        is_close = self._closeness.strength[doc] >= LEAST_STRENGTH
        place = self._closeness.place(doc) if is_close else None
        lacks_half = 2 * missing >= len(self.matcher.plan.terms)
        return place if place and place.words and lacks_half else None
