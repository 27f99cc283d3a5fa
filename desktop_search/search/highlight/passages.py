"""Which passage of a document shows best why it was found."""

import math

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import find_words
from desktop_search.common.arrays import Floats, Indices, Mask, run_lengths
from desktop_search.common.documents import QUOTED_ROLES
from desktop_search.search.highlight.highlighter import MatchPositions
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.matching.terms import Term
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.texts import CHUNK_WORDS, decode_stretches

SNIPPET_WORDS = 22
"""A passage's matches lie within this many words."""
_IN_NAME = 0.1  # the share of its weight that a term keeps where the name, title or sender has it
_IN_QUOTE = 0.2  # the share of its score that a passage keeps in a quote or signature
_BY_DISTANCE = np.append(1 - np.arange(SNIPPET_WORDS) / 200, 0)  # so a tight passage wins
_BEYOND = np.array([1 << 62])


def passage_scores(matches: MatchPositions, matcher: Matcher) -> Floats:
    """For each match, the worth of the passage that it starts.

    Each term in it adds its rarity. So do two neighbours of the query that stand side by side.
    """
    starts, term_of, terms = matches.starts, matches.terms, matcher.plan.terms
    count = starts.searchsorted(starts + SNIPPET_WORDS) - np.arange(len(starts))
    scores: Floats = 1 + np.minimum(count, 4) / 1000

    def nearness(places: Indices) -> Floats:
        following = np.concatenate((places, _BEYOND)).take(places.searchsorted(starts))
        return _BY_DISTANCE.take(following - starts, mode="clip")

    if len(present := np.bincount(term_of).nonzero()[0].tolist()) > 1:
        weights = {index: _weights(terms[index], starts >> 32, matcher.finder) for index in present}
        touches_next = starts[1:] == (starts + matches.widths)[:-1]
        pairs = (touches_next & (term_of[1:] - term_of[:-1] == 1)).nonzero()[0]
        for index, weight in weights.items():
            scores += weight * nearness(starts[term_of == index])
            if len(own := pairs[term_of[pairs] == index]):
                scores += np.maximum(weight, weights[index + 1]) * nearness(starts[own])
    if (quoted := _quoted(starts, matcher.snapshot)) is not None:
        scores[quoted] *= _IN_QUOTE
    return scores


def best_passages(matches: MatchPositions, scores: Floats) -> dict[int, int]:
    """By doc: the position where its best passage starts. Of equals, the first."""
    docs, sizes = run_lengths(matches.starts >> 32)
    firsts = sizes.cumsum() - sizes
    winners = (scores == np.maximum.reduceat(scores, firsts).repeat(sizes)).nonzero()[0]
    positions = matches.starts[winners[winners.searchsorted(firsts)]] & 0xFFFFFFFF
    return dict(zip(docs.tolist(), positions.tolist(), strict=True))


def _weights(term: Term, docs: Indices, finder: Finder) -> Floats:
    df = sum([len(finder.find(pattern, Field.CONTENT).docs) for pattern in term.patterns])
    rarity = 1 + math.log1p(finder.snapshot.doc_count / max(df, 1))
    is_named = finder.mask(term.patterns, (Field.NAME, Field.TITLE, Field.AUTHOR)).take(docs)
    return np.where(is_named, rarity * _IN_NAME, rarity)


def _quoted(starts: Indices, snapshot: Snapshot) -> Mask | None:
    """Which of the matches lie in a quote or a signature. None if no doc has either."""
    if not (has_quotes := snapshot.column("quoted_length").take(starts >> 32) > 0).any():
        return None
    quoted, chunk_starts = np.zeros(len(starts), np.bool_), starts - starts % CHUNK_WORDS
    for first in set(chunk_starts[has_quotes].tolist()):
        doc, inside = first >> 32, chunk_starts == first
        stretches = decode_stretches(snapshot.lookup.document(int(snapshot.ids[doc])).stretches)
        edges = sorted(edge for each in stretches if each.role in QUOTED_ROLES for edge in each[:2])
        if chunk := snapshot.chunk(doc, (first & 0xFFFFFFFF) // CHUNK_WORDS):
            offsets = find_words(chunk.text).starts.take(starts[inside] - first, mode="clip")
            quoted[inside] = np.searchsorted(edges, chunk.offset + offsets, "right") % 2
    return quoted
