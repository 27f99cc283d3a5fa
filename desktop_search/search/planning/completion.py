"""Completes a word, or the last word of a phrase, and fills in a wildcard."""

import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from desktop_search.analysis.folding import fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import (
    BestOf,
    Forms,
    Pattern,
    any_of,
    as_typed,
    phrase_of,
    word_pattern,
)
from desktop_search.analysis.variants import without_digraphs
from desktop_search.analysis.words import words_of
from desktop_search.query.ast import QueryError
from desktop_search.query.candidates import Candidate
from desktop_search.search.matching.terms import ALL_FIELDS
from desktop_search.search.notes import Event
from desktop_search.search.planning.draft import MAX_CANDIDATES, Draft

MAX_WILDCARD_WORDS = 500
MAX_COMPLETIONS = 40
MAX_BESIDE = 16
"""Completions of what is a word itself, which are searched only while it is being typed."""
MAX_POSTINGS = (40_000, 40_000, 100_000, math.inf)
"""Of the completions of 1, 2, 3 or more letters. A short prefix begins the commonest words."""
_MAX_FOLLOWERS = 400
_SAMPLED_PLACES = 48


def completions(draft: Draft) -> Iterator[Candidate]:
    """One candidate that holds all completions of the last word."""
    *earlier, last = words_of(draft.node.text)
    label = f"{draft.node.text.lower()}…"
    if earlier:
        yield Candidate(label, _joined_completions(draft, earlier, fold(last)))
    elif words := _endings(draft, fold(last)) or _umlaut_endings(draft, fold(last)):
        if draft.vocabulary.forms(words[0]).issuperset(words):
            yield Candidate(words[0], Forms(frozenset(words)))
        else:  # Only the note about a word that no document has shows examples.
            written = [] if draft.is_found else [w for w in words if draft.has(w, written=True)]
            yield Candidate(label, BestOf(frozenset(words)), tuple(written or words))


def _endings(draft: Draft, prefix: str) -> list[str]:
    known, postings, words = draft.forms(prefix), 0, list[str]()
    most = MAX_BESIDE if draft.is_found else MAX_COMPLETIONS
    most_postings = MAX_POSTINGS[min(len(prefix), len(MAX_POSTINGS)) - 1]
    with_prefix = partial(draft.vocabulary.prefix, prefix, names_only=draft.in_names)
    for word in draft.commonest(with_prefix, 2 * most):
        is_full = len(words) == most or (draft.typing and postings > most_postings)
        if word not in known and (count := draft.finder.postings_in(word, draft.fields)):
            if is_full:
                draft.note_cap(
                    len(words), Event.PARTLY_COMPLETED if draft.is_found else Event.CAPPED
                )
                break
            words.append(word)
            postings += count
    return words


def _umlaut_endings(draft: Draft, prefix: str) -> list[str]:
    """Gebühren for gebueh."""
    shorter = without_digraphs(prefix)
    return (
        [] if draft.is_found or shorter == prefix or len(shorter) < 5 else _endings(draft, shorter)
    )


def _joined_completions(draft: Draft, earlier: list[str], prefix: str) -> Pattern:
    text = draft.node.text
    beginning = frozenset(draft.vocabulary.prefix(fold(text), MAX_COMPLETIONS))
    closed = BestOf(beginning - draft.forms(fold(text)))
    # After spin_lock_, one letter would need the positions of a tenth of all words.
    if draft.typing and re.fullmatch(r"\S+[-_.][a-zA-Z]", text) and draft.exists(closed):
        draft.note_cap(event=Event.PARTLY_COMPLETED)
        return closed
    links = [word_pattern(word, draft.forms) for word in earlier]
    return any_of([phrase_of([*links, BestOf(_followers(draft, links, prefix))]), closed])


def _followers(draft: Draft, links: list[Pattern], prefix: str) -> frozenset[str]:
    """The longer spellings with this prefix that may follow the links.

    The text after each occurrence of a rare head is read. For a common one, a sample of them
    is, and the commonest words with the prefix are added.
    """
    head, known = phrase_of(links), draft.forms(prefix)
    counts = {field: draft.finder.find(head, field).tf.sum() for field in draft.fields}
    if not any(counts.values()):
        return frozenset()
    commonest = draft.vocabulary.prefix(prefix, _MAX_FOLLOWERS, draft.in_names)
    candidates, in_content = frozenset(commonest) - known, counts.pop(Field.CONTENT, 0)
    is_rare = in_content <= _MAX_FOLLOWERS
    if not (is_rare or draft.typing) and len(commonest) == _MAX_FOLLOWERS:
        draft.note_cap(_MAX_FOLLOWERS)
    is_few = len(commonest) <= min(in_content, MAX_COMPLETIONS)
    if is_few or not in_content or not (is_rare or draft.typing):
        return candidates
    words = draft.finder.spellings_after(head, _MAX_FOLLOWERS if is_rare else _SAMPLED_PLACES)
    followers = frozenset(word for word in words if word.startswith(prefix)) - known
    if is_rare:
        return followers | candidates if any(counts.values()) else followers
    followers |= frozenset(commonest[: 12 if len(prefix) > 1 else 4]) - known
    phrases = (phrase_of([*links, last]) for last in (BestOf(followers), Forms(known)))
    if not any(map(draft.exists, phrases)):
        followers |= candidates
    if len(commonest) == _MAX_FOLLOWERS or candidates - followers:
        draft.note_cap(event=Event.PARTLY_COMPLETED)
    return followers


def wildcard(draft: Draft) -> Pattern:
    """Each star stands for any letters within one of the joined words."""
    placeholder = "ǂ"  # a letter that no text has, so that a star is part of its word
    written = words_of(draft.node.text.replace("*", placeholder))
    words = [word.replace(placeholder, "*") for word in written if word.strip(placeholder)]
    links = [_fitting(draft, w) if "*" in w else Forms(as_typed(fold(w))) for w in words]
    if len(links) == 1:
        return links[0]
    return any_of([phrase_of(links), _fitting(draft, draft.node.text)])


def _fitting(draft: Draft, typed: str) -> Pattern:
    pieces = [fold_text(piece) for piece in typed.split("*")]
    fitting = partial(draft.vocabulary.wildcard, pieces, names_only=draft.in_names)
    if not any(pieces):
        return Forms(frozenset())
    if not draft.is_wanted:  # With a cap, files that fit would stay in the results.
        if len(words := fitting(MAX_CANDIDATES + 1)) > MAX_CANDIDATES:
            raise QueryError(f"“{typed}” fits too many words to exclude. Type more of the word.")
        return BestOf(frozenset(words))
    fields, most = draft.fields if draft.in_names else ALL_FIELDS, MAX_WILDCARD_WORDS + 1
    live = (each for each in draft.commonest(fitting, most) if draft.finder.has(each, fields))
    words = list(islice(live, most))
    if len(words) > MAX_WILDCARD_WORDS:
        draft.note_cap(MAX_WILDCARD_WORDS)
    return Forms(frozenset(words[:MAX_WILDCARD_WORDS]))
