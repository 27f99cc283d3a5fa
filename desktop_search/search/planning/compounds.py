"""Finds a word inside longer ones, and the words inside a longer one."""

import re
from collections.abc import Iterator
from itertools import islice

from desktop_search.analysis.folding import fold
from desktop_search.analysis.patterns import (
    BestOf,
    Forms,
    InLanguages,
    Near,
    Pattern,
    word_pattern,
)
from desktop_search.analysis.stems import COMPOUNDING
from desktop_search.analysis.stop_words import SENTENCE_WORDS, stop_words
from desktop_search.analysis.variants import without_digraphs
from desktop_search.analysis.words import words_of
from desktop_search.query.ast import SENTENCE_MARKS
from desktop_search.query.candidates import Candidate
from desktop_search.query.lexer import MAX_DISTANCE
from desktop_search.search.planning.draft import MAX_CANDIDATES, Draft
from desktop_search.search.planning.languages import other_languages

MAX_COMPOUNDS = 100
MAX_CONTAINING = 400
_MIN_PIECE = 4  # letters; a shorter word lies inside too many others by chance
_MIN_PIECE_OF_NAME = 3
_HYPHENATED = re.compile(r"[^\W\d_]+(?:[-‐‑–][^\W\d_]+)+")


def compounds(draft: Draft) -> Iterator[Candidate]:
    """Finding longer words scans a lexicon, and most are unrelated.

    So for a word that is spelled right, only names and some languages' compounds are searched.
    """
    if draft.in_names or (_compounding(draft) and draft.node.text.isalpha()):
        yield from _containing(draft, fold(draft.node.text), draft.in_names)


def longer_words(draft: Draft) -> Iterator[Candidate]:
    return _containing(draft, fold(draft.node.text), anywhere=True)


def _containing(draft: Draft, word: str, anywhere: bool) -> Iterator[Candidate]:
    shortest = _MIN_PIECE_OF_NAME if draft.in_names else _MIN_PIECE
    if len(word) < shortest or len(words_of(draft.node.text)) > 1:
        return
    known, piece = draft.vocabulary.forms(word), _without_ending(draft, word)

    def is_compound(other: str) -> bool:
        """Its other words have three letters or more."""
        return piece in other[3:] or other[:-3].startswith(word)

    longer = (
        each
        for each in draft.vocabulary.containing(piece, MAX_CANDIDATES, draft.in_names)
        if each not in known
        and ((anywhere and word in each) or is_compound(each))
        and draft.has(each, written=True)
    )
    words = tuple(islice(longer, MAX_CONTAINING if anywhere else MAX_COMPOUNDS))
    if words:
        if next(longer, None):
            draft.note_cap(len(words))
        label = words[0] if len(words) == 1 else f"…{word}…"
        pattern = BestOf(frozenset(words))
        yield Candidate(label, pattern if anywhere else _where_compounded(draft, pattern), words)
    elif _compounding(draft) and (umlauts := without_digraphs(word)) != word:
        yield from _containing(draft, umlauts, draft.in_names)


def _without_ending(draft: Draft, word: str) -> str:
    """Versicherung for Versicherungen, since a compound may have another form of the word."""
    base, stem = re.sub(r"(?<=.{5})(?:e[nr]?|[ns])$", "", word), draft.vocabulary.stems.stem
    is_form = any(len(set(stem(each, [base, word]))) == 1 for each in _compounding(draft))
    return base if is_form else word


def _compounding(draft: Draft) -> tuple[str, ...]:
    """The languages that the word may be of, and that write several words as one."""
    languages = *draft.vocabulary.stems.languages, *other_languages(draft)
    return tuple(each for each in languages if each in COMPOUNDING)


def _where_compounded(draft: Draft, pattern: Pattern) -> Pattern:
    """A language of the settings applies to every document, and another only to its own."""
    is_set = not COMPOUNDING.isdisjoint(draft.vocabulary.stems.languages)
    return pattern if is_set else InLanguages(pattern, _compounding(draft))


def compound_words(draft: Draft) -> Iterator[Candidate]:
    """For a compound that no document has: its two words together, and then each alone."""
    word, forms = fold(draft.node.text), draft.vocabulary.forms
    if not (_compounding(draft) and draft.node.text.isalpha()):
        return
    for cut in range(_MIN_PIECE, len(word) - _MIN_PIECE + 1):
        first, last = word[:cut], word[cut:]
        if draft.exists(head := Forms(forms(last))):
            # An s often joins the words, as in Arbeitsvertrag.
            modifier = Forms(forms(first) | forms(first.removesuffix("s")))
            both = Near((head, modifier), MAX_DISTANCE)
            yield Candidate(f"{first} + {last}", _where_compounded(draft, both))
            yield Candidate(last, _where_compounded(draft, head), share=0.5)
            yield Candidate(first, _where_compounded(draft, modifier), share=0.5)
            return


def hyphenated_words(draft: Draft) -> Iterator[Candidate]:
    """They share the term's weight, so the whole term scores more."""
    if _HYPHENATED.fullmatch(draft.node.text.strip(SENTENCE_MARKS)):
        common = stop_words(draft.vocabulary.stems.languages, SENTENCE_WORDS)
        written = words_of(draft.node.text)
        words = dict.fromkeys(w.lower() for w in written if len(w) > 2 and fold(w) not in common)
        for word in words:
            yield Candidate(word, word_pattern(word, draft.forms), share=1 / max(len(words), 2))
