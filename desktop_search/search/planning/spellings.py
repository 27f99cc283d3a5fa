"""What means the same as what was typed. `analysis.variants` and `query.numbers` say what may."""

from collections.abc import Iterator

from desktop_search.analysis import variants
from desktop_search.analysis.context import AFTER_AMPERSAND
from desktop_search.analysis.english import other_number
from desktop_search.analysis.folding import MAX_WORD, fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import words_of
from desktop_search.query import numbers
from desktop_search.search.matching.patterns import (
    Forms,
    Near,
    Phrase,
    as_typed,
    joined_pattern,
    words_pattern,
)
from desktop_search.search.notes import Event, Remark
from desktop_search.search.planning.draft import Candidate, Draft

_MAX_GROUPINGS = 12


def respelled(draft: Draft) -> Iterator[Candidate]:
    """The text with other spellings allowed for each of its words."""
    text, forms_of = draft.node.text, draft.forms
    label, others, end = text, {}, len(text)
    for word in reversed(words_of(text) if not numbers.dates(text) else []):
        end = start = text.rindex(word, 0, end)
        spellings = variants.spellings(word, text, forms_of) + numbers.zero_padded(word, text)
        if live := [each for each in spellings if each != fold(word) and draft.has(each)]:
            others[fold(word)] = frozenset(live)
            label = label[:start] + variants.shown(live[0]) + label[start + len(word) :]
    if others:
        pattern = joined_pattern(text, lambda word: forms_of(word) | others.get(word, set()))
        yield Candidate(label.lower(), pattern)


def dates(draft: Draft) -> Iterator[Candidate]:
    for label, words in numbers.dates(draft.node.text).items():
        yield Candidate(label, words_pattern(words))


def short_dates(draft: Draft) -> Iterator[Candidate]:
    """The closed spelling tells 10/12/23 from the time 10:12:23, and its words from a number."""
    for label, closed, words in numbers.short_dates(draft.node.text):
        yield Candidate(label, Near((words_pattern([closed]), words_pattern(words)), 0))


def amounts(draft: Draft) -> Iterator[Candidate]:
    for text in (*numbers.amounts(draft.node.text), *numbers.regrouped(draft.node.text)):
        yield Candidate(text, joined_pattern(text, as_typed))


def groupings(draft: Draft) -> Iterator[Candidate]:
    """A phone or account number, or Persian words, with the spaces in other places."""
    text = draft.node.text
    for code in [fold_text(text)] if variants.is_in_arabic_script(text) else numbers.codes(text):
        yield from _groupings(draft, code)


def _groupings(draft: Draft, closed: str) -> list[Candidate]:
    """Built from the end, so that only a tail that some document has is extended."""
    size = len(closed)
    tails: dict[int, list[Candidate]] = {}
    for start in reversed(range(size if size <= MAX_WORD else 0)):
        longer = []
        for stop in range(size, start, -1):
            # Single digits are everywhere, but belong only to a dialling code or a check digit.
            may_be_single = closed[start].isdigit() and (start <= 3 or stop == size)
            if len(head := closed[start:stop]) > 1 or may_be_single:
                first = Forms(as_typed(head))
                longer += [Candidate(head, first)] if stop == size else []
                for tail in tails.get(stop, ()):
                    longer.append(Candidate(f"{head} {tail.label}", Phrase((first, tail.pattern))))
        tails[start] = [each for each in longer if draft.exists(each.pattern)][:_MAX_GROUPINGS]
    return tails.get(0, [])


def joined_short_words(draft: Draft) -> Iterator[Candidate]:
    """The word with or without the short words that some languages join to it."""
    text = draft.node.text
    if text.isascii() and text.isalnum():
        return
    if bare := variants.without_elision(text):
        yield Candidate(bare.lower(), joined_pattern(bare, draft.forms))
    elif bare := variants.without_particle(fold(text)):
        # One syllable is found inside many words, so it is searched only as a last resort.
        if len(bare) > 1 or not draft.is_found:
            yield Candidate(bare, joined_pattern(bare, as_typed))
    elif live := list(filter(draft.has, variants.with_hebrew_prefixes(fold(text)))):
        label = ", ".join(live[:3]) + ("…" if len(live) > 3 else "")
        yield Candidate(label, Forms(frozenset(live)))


def irregular_plurals(draft: Draft) -> Iterator[Candidate]:
    for word in other_number(fold(draft.node.text)):
        yield Candidate(word, Forms(as_typed(word)))


def ampersands(draft: Draft) -> Iterator[Candidate]:
    """Hart & Finch for "hart and finch", and the reverse."""
    text = draft.node.text
    if (
        "&" in text
        and len(sides := [words_of(side) for side in text.split("&")]) == 2
        and all(sides)
    ):
        before, after = ([[fold(word)] for word in side] for side in sides)
        label = " and ".join(map(" ".join, sides)).lower()
        yield Candidate(label, words_pattern([*before, variants.AND, *after]))
    words = list(map(fold, words_of(text))) if " " in text else []
    for at in (at for at in range(1, len(words) - 1) if words[at] in variants.AND):
        marked = [*words[:at], AFTER_AMPERSAND + words[at + 1], *words[at + 2 :]]
        yield Candidate(" ".join(marked).replace("&", "& "), words_pattern([w] for w in marked))


def surname_first(draft: Draft) -> Iterator[Candidate]:
    """Lowe, Kim for "Kim Lowe", and the reverse, if that is a sender or a recipient."""
    text = draft.node.text
    if draft.node.quoted and 1 < len(words := words_of(text)) <= 4 and words[-1].isalpha():
        cut = len(words_of(text.partition(",")[0])) if "," in text else len(words) - 1
        turned = " ".join(words[cut:] + words[:cut]).lower()
        patterns = [joined_pattern(each, as_typed) for each in (turned, text)]
        if any(draft.finder.exists(each, (Field.AUTHOR, Field.RECIPIENTS)) for each in patterns):
            yield Candidate(turned if "," in text else turned.replace(" ", ", ", 1), patterns[0])


def synonyms(draft: Draft) -> Iterator[Candidate]:
    for typed, synonym in draft.synonyms:
        if draft.exists(pattern := joined_pattern(synonym, draft.forms)):
            draft.notes.append(Remark(Event.SYNONYM, (synonym.lower(), typed)))
            yield Candidate(synonym.lower(), pattern)


def untagged(draft: Draft) -> Iterator[Candidate]:
    """The bare word for a hashtag."""
    yield Candidate(draft.node.label[1:], joined_pattern(draft.node.text, draft.forms))
