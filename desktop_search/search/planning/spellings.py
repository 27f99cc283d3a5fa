"""What means the same as what was typed. `analysis.variants` and `query.numbers` say what may."""

from collections.abc import Iterator

from desktop_search.analysis import variants
from desktop_search.analysis.context import CAPITALS, INITIALS, INITIALS_SIZES
from desktop_search.analysis.folding import MAX_WORD, fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms, Phrase, as_typed, joined_pattern
from desktop_search.analysis.words import words_of
from desktop_search.query import numbers
from desktop_search.query.candidates import Candidate
from desktop_search.search.notes import Event, Remark
from desktop_search.search.planning.draft import Draft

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


def loosely(draft: Draft) -> Iterator[Candidate]:
    if draft.loosely:
        text = draft.node.text
        yield Candidate(fold(text) if text.isalpha() else f"…{text}…", draft.loosely)


def initials(draft: Draft) -> Iterator[Candidate]:
    """For a word that is typed in capitals, mostly written in them, or in no document."""
    text, word = draft.node.text, draft.node.text.lower()
    if draft.is_meant or not (len(text) in INITIALS_SIZES and text.isascii() and text.isalpha()):
        return
    if draft.is_found and not text.isupper():
        in_capitals = draft.count(Forms(as_typed(CAPITALS + word)))
        if not in_capitals or 2 * in_capitals < draft.count(Forms(draft.forms(word))):
            return
    share = 0.5 if draft.is_found and len(word) == 2 else 1.0  # Many names fit two letters.
    label, shown = "… ".join(word) + "…", f"words with the initials {word.upper()}"
    yield Candidate(label, Forms(as_typed(INITIALS + word)), (shown,), share)
