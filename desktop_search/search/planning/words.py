"""Plans one term: its pattern, and the expansions that the rules give it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from desktop_search.analysis import exact, patterns
from desktop_search.analysis.aliases import emoji_alias
from desktop_search.analysis.context import is_acronym
from desktop_search.analysis.folding import fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms, FormsOf, Near, Pattern, WordPattern, as_typed
from desktop_search.analysis.words import words_of
from desktop_search.query.ast import TextNode
from desktop_search.search.matching.terms import ALL_FIELDS, Expansion, Term
from desktop_search.search.notes import Substitution
from desktop_search.search.planning import completion, rules
from desktop_search.search.planning.draft import Draft
from desktop_search.search.planning.rules import Rule


def _written(
    draft: Draft, node: TextNode, forms_of: FormsOf, of_word: WordPattern = patterns.word_pattern
) -> Pattern:
    if node.wildcard:
        return completion.wildcard(draft)
    if node.quoted and node.distance and len(words := words_of(node.text)) > 1:
        members = tuple(of_word(word, as_typed) for word in words)
        return Near(members, node.distance + len(words) - 2)
    return patterns.joined_pattern(node.text, forms_of, of_word)


def _understood(draft: Draft, node: TextNode, forms_of: FormsOf) -> Pattern:
    """With emoji, hashtags, and the parts of a word such as XR2000."""
    if node.is_emoji:
        return Forms(as_typed(emoji_alias(node.text)))
    if node.is_hashtag:
        first, *rest = map(fold, words_of(node.text))
        if draft.exists(tag := patterns.words_pattern([w] for w in ("#" + first, *rest))):
            return tag
    ordinary = patterns.word_pattern if node.quoted else patterns.loose_word_pattern
    lookalikes = exact.Lookalikes(draft.exists)
    pattern = _written(draft, node, forms_of, partial(lookalikes.of_word, ordinary))
    return pattern if node.wildcard else lookalikes.of_text(node.text, pattern)


@dataclass(frozen=True, slots=True, eq=False)
class Mode:
    """All that differs between the terms of a default, a literal and a plain search."""

    fields: tuple[Field, ...]
    pattern: Callable[[Draft, TextNode, FormsOf], Pattern]
    rules: Sequence[Rule] = ()
    guesses: Sequence[Rule] = ()
    pieces: Sequence[Rule] = ()
    narrowed: Callable[[str, Pattern, FormsOf], Pattern | None] = lambda *_: None


DEFAULT = Mode(ALL_FIELDS, _understood, rules.RULES, rules.GUESSES, rules.PIECES, exact.as_written)
LITERAL = replace(DEFAULT, guesses=())
PLAIN = Mode((Field.CONTENT,), _written, rules.NEAR_SPELLINGS)


def term_of(draft: Draft, mode: Mode, nodes: Sequence[TextNode]) -> Term:
    """`nodes` are the term's texts in the query, which differ at most in their forms."""
    node = draft.node
    pattern = typed = mode.pattern(draft, node, draft.forms)
    if not (node.quoted or node.wildcard):
        each_typed = dict.fromkeys(mode.pattern(draft, each, as_typed) for each in nodes)
        typed = patterns.any_of(list(each_typed))
    boosts, label = tuple(each.boost for each in nodes), node.label
    if not draft.is_wanted:
        return Term(label, pattern, typed, draft.fields, boosts)
    # If some documents have it just as it was typed, the others become an expansion.
    narrow = mode.narrowed(node.text, pattern, draft.forms) if node.syntax in rules.ANY else None
    if narrow and 0 < draft.count(narrow) < draft.count(pattern):
        draft.loosely, pattern, typed = pattern, narrow, narrow
        label = node.text if is_acronym(node.text) else label
    draft.is_found = draft.is_found or draft.exists(pattern)
    same: dict[str, Expansion] = {}
    for rule in mode.rules:
        for each in rule.expansions(draft):
            if each.pattern != pattern:
                same.setdefault(each.label, each)
                draft.is_found = True
    for rule in () if node.literal else mode.guesses:
        draft.guesses += rule.expansions(draft)
    pieces = tuple(each for rule in mode.pieces for each in rule.expansions(draft))
    expansions = (*same.values(), *draft.guesses)
    term = Term(label, pattern, typed, draft.fields, boosts, expansions, pieces, node.cue)
    if (guesses := draft.guesses) and not draft.is_found:
        searched = ", ".join(each.label for each in guesses)
        examples = dict.fromkeys(w for each in guesses for w in each.examples or [each.label])
        note = Substitution(node.text, searched, guesses[0].variant, (*examples,), term.absence)
        draft.notes.insert(0, note)
    return term
