"""The table of expansions. To add a kind, write a function like those in `RULES` and add a row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from desktop_search.analysis.folding import fold
from desktop_search.query import candidates
from desktop_search.query.ast import Syntax
from desktop_search.query.candidates import Candidate
from desktop_search.ranking.parts import Variant
from desktop_search.search.matching.terms import Expansion
from desktop_search.search.planning import (
    completion,
    compounds,
    correction,
    languages,
    spellings,
)
from desktop_search.search.planning.draft import Draft

RESPELLED = 0.9
"""The discount of another spelling of the same thing."""
IN_PLACE = 0.7
"""The discount of an expansion of a word that no document has, and of every synonym."""
BESIDE = 0.4
"""The discount when some document has the word itself."""


def always(_: Draft) -> bool:
    return True


def numeric(draft: Draft) -> bool:
    return any(map(str.isdigit, draft.node.text))


def found(draft: Draft) -> bool:
    return draft.is_found


def absent(draft: Draft) -> bool:
    return not draft.is_found


def typing(draft: Draft) -> bool:
    return (
        draft.typing and draft.node.unfinished and len(fold(draft.node.text)) > 1 and found(draft)
    )


def incomplete(draft: Draft) -> bool:
    """A required word or a cue is completed only while it is being typed."""
    return absent(draft) and (not draft.is_meant or (draft.typing and draft.node.unfinished))


def misspelled(draft: Draft) -> bool:
    is_completed = any(each.variant is Variant.COMPLETION for each in draft.guesses)
    return not (draft.is_found or draft.is_meant or is_completed)


def well_spelled(draft: Draft) -> bool:
    return not misspelled(draft)


def corrected(draft: Draft) -> bool:
    return misspelled(draft) and bool(draft.guesses)


def last_resort(draft: Draft) -> bool:
    return misspelled(draft) and not draft.guesses


@dataclass(frozen=True, slots=True)
class Rule:
    candidates: Callable[[Draft], Iterable[Candidate]]
    variant: Variant
    discount: float
    when: Callable[[Draft], bool] = always
    syntax: tuple[Syntax, ...] = (Syntax.WORD,)
    """The kinds of text that it applies to."""

    def expansions(self, draft: Draft) -> list[Expansion]:
        if draft.node.syntax not in self.syntax or not self.when(draft):
            return []
        return [
            Expansion(label, self.variant, pattern, self.discount * share, examples)
            for label, pattern, examples, share in self.candidates(draft)
            if draft.exists(pattern)
        ]


def _of_text(rule: Callable[[str], Iterable[Candidate]]) -> Callable[[Draft], Iterable[Candidate]]:
    return lambda draft: rule(draft.node.text)


_UNCLOSED = (Syntax.WORD, Syntax.OPEN_PHRASE)
ANY = (*_UNCLOSED, Syntax.PHRASE)

# The rules run in order. A file is scored for the best expansion that it has.
NEAR_SPELLINGS = (
    Rule(correction.near_spellings, Variant.CORRECTION, BESIDE, found, (Syntax.FUZZY,)),
    Rule(correction.near_spellings, Variant.CORRECTION, IN_PLACE, absent, (Syntax.FUZZY,)),
)
SPELLINGS = (
    Rule(_of_text(candidates.dates), Variant.SPELLING, RESPELLED, numeric, ANY),
    Rule(spellings.respelled, Variant.SPELLING, RESPELLED, syntax=ANY),
    Rule(_of_text(candidates.amounts), Variant.SPELLING, RESPELLED, numeric, ANY),
    Rule(spellings.groupings, Variant.SPELLING, RESPELLED, syntax=ANY),
    Rule(_of_text(candidates.short_dates), Variant.SPELLING, RESPELLED, numeric, ANY),
    Rule(_of_text(candidates.ampersands), Variant.SPELLING, RESPELLED, syntax=ANY),
    Rule(spellings.surname_first, Variant.SPELLING, RESPELLED, syntax=ANY),
    Rule(_of_text(candidates.irregular_plurals), Variant.FORM, RESPELLED),
    Rule(spellings.joined_short_words, Variant.FORM, IN_PLACE),
)
RULES = (
    *SPELLINGS,
    Rule(languages.forms, Variant.FORM, RESPELLED),
    Rule(spellings.loosely, Variant.FORM, IN_PLACE, syntax=ANY),
    *NEAR_SPELLINGS,
    Rule(spellings.synonyms, Variant.SYNONYM, IN_PLACE, syntax=(Syntax.WORD, Syntax.FUZZY)),
    Rule(spellings.untagged, Variant.PIECE, BESIDE, syntax=(Syntax.HASHTAG,)),
)
"""What means the same or was asked for. A word with one of these counts as found."""
GUESSES = (
    Rule(spellings.initials, Variant.SPELLING, IN_PLACE),
    Rule(completion.completions, Variant.COMPLETION, BESIDE, typing, _UNCLOSED),
    Rule(completion.completions, Variant.COMPLETION, IN_PLACE, incomplete, _UNCLOSED),
    Rule(compounds.compounds, Variant.CONTAINS, BESIDE, well_spelled),
    Rule(correction.corrections, Variant.CORRECTION, IN_PLACE, misspelled),
    Rule(_of_text(candidates.written_apart), Variant.SPELLING, IN_PLACE, misspelled),
    Rule(compounds.longer_words, Variant.CONTAINS, BESIDE, corrected),
    Rule(compounds.longer_words, Variant.CONTAINS, IN_PLACE, last_resort),
    Rule(compounds.compound_words, Variant.PIECE, IN_PLACE, last_resort),
)
"""What may have been meant. For a word that is not found, a note names them."""
PIECES = (Rule(compounds.hyphenated_words, Variant.PIECE, 1.0),)
"""What adds to the score of a document that matches, but makes none match."""
