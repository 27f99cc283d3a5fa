"""Finds the near spellings of a word."""

import re
from collections.abc import Iterator

from desktop_search.analysis.folding import fold
from desktop_search.analysis.patterns import Forms, joined_pattern, word_pattern
from desktop_search.analysis.typos import MIN_LETTERS, is_likely_typo
from desktop_search.analysis.words import words_of
from desktop_search.query.candidates import Candidate
from desktop_search.search.notes import Event
from desktop_search.search.planning.draft import Draft

MAX_CORRECTIONS = 3
MAX_NEAR_SPELLINGS = 12
_MIN_LETTERS_FOR_TWO_EDITS = 7


def corrections(draft: Draft) -> Iterator[Candidate]:
    text, forms = draft.node.text, draft.vocabulary.forms
    if len(words := words_of(text)) == 1:
        yield from (Candidate(each, Forms(forms(each))) for each in _corrected(draft, text))
        return
    for word in words:
        if not draft.exists(word_pattern(word, forms)):
            text = text.replace(word, next(iter(_corrected(draft, word)), word), 1)
    if text != draft.node.text:
        yield Candidate(text.lower(), joined_pattern(text, forms))


def near_spellings(draft: Draft) -> Iterator[Candidate]:
    """For word~."""
    word = fold(draft.node.text)
    near = draft.vocabulary.fuzzy(word, min(draft.node.distance or 0, len(word) // 3))
    chosen = _distinct(draft, word, [each for each, _ in near], MAX_NEAR_SPELLINGS + 1)
    if len(chosen) > MAX_NEAR_SPELLINGS:
        draft.note_cap(MAX_NEAR_SPELLINGS, Event.NEAREST_ONLY)
    for each in chosen[:MAX_NEAR_SPELLINGS]:
        yield Candidate(each, Forms(draft.vocabulary.forms(each)))


def _corrected(draft: Draft, written: str) -> list[str]:
    """Codes and short words are left alone: one edit leads from them to many others."""
    word = fold(re.sub(r"['’]s$", "", written))
    if len(word) < MIN_LETTERS or any(map(str.isdigit, word)):
        return []
    near = draft.vocabulary.fuzzy(word, 2 if len(word) >= _MIN_LETTERS_FOR_TWO_EDITS else 1)
    near = [(each, edits) for each, edits in near if is_likely_typo(word, each)]
    one_edit = [each for each, edits in near if edits == 1]
    two_edits = [each for each, edits in near if edits == 2]
    # Two edits reach many unrelated words, and the first letter is seldom the mistyped one.
    same_start = [each for each in two_edits if each[0] == word[0]]
    for candidates in (one_edit, same_start, two_edits):
        if chosen := _distinct(draft, word, candidates, MAX_CORRECTIONS):
            return chosen
    return []


def _distinct(draft: Draft, word: str, candidates: list[str], limit: int) -> list[str]:
    """The first that are live and are not forms of the word, or of one another."""
    chosen: list[str] = []
    seen = set(draft.vocabulary.forms(word))
    for each in candidates:
        if len(chosen) < limit and each not in seen and draft.has(each):
            chosen.append(each)
            seen |= draft.vocabulary.forms(each)
    return chosen
