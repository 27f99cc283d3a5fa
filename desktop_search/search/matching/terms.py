"""Turns the texts of a query into terms: each is a pattern to search for, and its expansions."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from desktop_search.analysis.folding import fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.stop_words import SENTENCE_WORDS, stop_words
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import Indices
from desktop_search.query.ast import QueryError, TextNode
from desktop_search.ranking.parts import Variant
from desktop_search.search.matching import expansion, patterns
from desktop_search.search.matching.expansion import Expander, Expansion, Synonyms, roots_of
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.patterns import Forms, FormsOf, Near, Pattern, as_typed
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.request import Query
from desktop_search.search.results import Substitution

MAX_TERMS = 500
MAX_WILDCARD_WORDS = 500
MAX_SUBSTITUTIONS = 12
"""Later words that are in no document are neither completed nor corrected."""

ALL_FIELDS = (
    Field.CONTENT,
    Field.NAME,
    Field.TITLE,
    Field.FOLDER,
    Field.AUTHOR,
    Field.RECIPIENTS,
    Field.LABEL,
)

_HYPHENATED = re.compile(r"[^\W\d_]+(?:[-‐‑–][^\W\d_]+)+")
_SENTENCE_MARKS = ".'‘’"


@dataclass(slots=True, eq=False)
class Term:
    label: str
    pattern: Pattern
    typed: Pattern
    """The occurrences of `pattern` that are in the form that was typed, without stemming."""
    fields: tuple[Field, ...]
    boosts: list[float] = field(default_factory=list)
    """One for each time that the query has it."""
    expansions: list[Expansion] = field(default_factory=list)
    pieces: dict[str, Pattern] = field(default_factory=dict)
    """The words of a hyphenated term. They add to a match's score, but never cause a match."""
    also: list[Indices] = field(default_factory=list)
    """Docs that match the term through a whole name or a synonym, with no score for it."""

    @property
    def boost(self) -> float:
        return sum(self.boosts) / len(self.boosts)

    @property
    def patterns(self) -> list[Pattern]:
        return [self.pattern, *(each.pattern for each in self.expansions)]

    def docs(self, finder: Finder) -> list[Indices]:
        """Lists of the docs that have the term or one of its expansions."""
        lists = [finder.find(p, field).docs for p in self.patterns for field in self.fields]
        return [docs for docs in (*lists, *self.also) if len(docs)]


class Terms:
    def __init__(self, query: Query, vocabulary: Vocabulary, finder: Finder) -> None:
        self._query = query
        self._vocabulary = vocabulary
        self._finder = finder
        self._fields = (Field.CONTENT,) if query.plain else ALL_FIELDS
        self._by_identity: dict[Hashable, Term] = {}
        self._by_text: dict[tuple[TextNode, bool], Term] = {}
        self._tries = 0
        self.wanted: list[Term] = []
        self.notes: list[str] = []
        self.substitutions: list[Substitution] = []

    def of(self, text: TextNode, wanted: bool = True) -> Term:
        return self._by_text[text, wanted]

    def is_anywhere(self, text: TextNode) -> bool:
        return self._finder.exists(self._pattern(text, self._forms_for(text)), self._fields)

    def add(self, text: TextNode, wanted: bool, named: Indices | None = None) -> None:
        """`named` are the docs whose whole name is the query."""
        exact = text.quoted or text.wildcard
        words = text.text.casefold() if exact else roots_of(text.text, self._vocabulary.stems)
        identity = (words, text.quoted, text.distance, text.field, wanted)
        if (term := self._by_identity.get(identity)) is None:
            if len(self._by_identity) == MAX_TERMS:
                raise QueryError(f"A search can have at most {MAX_TERMS} different words.")
            fields = (text.field,) if text.field else self._fields
            pattern = self._pattern(text, self._forms_for(text))
            term = Term(_label(text), pattern, pattern if exact else self._pattern(text), fields)
            self._by_identity[identity] = term
            if named is not None and len(named) and not text.quoted:
                term.also.append(named)
            if wanted:
                self.wanted.append(term)
                term.expansions += self._expansions(text, term)
                term.pieces = {} if exact or self._query.plain else self._pieces(text.text)
        elif not exact and (typed := self._pattern(text)) != term.typed:
            term.typed = patterns.any_of([term.typed, typed])
        term.boosts.append(text.boost)
        self._by_text[text, wanted] = term

    def add_synonyms(self, texts: Sequence[TextNode], synonyms: Synonyms) -> None:
        """`texts` are the wanted ones, in order."""
        stems, forms = self._vocabulary.stems, self._vocabulary.forms
        roots = [(None,) if t.quoted or t.wildcard else roots_of(t.text, stems) for t in texts]
        for covered, synonym in synonyms.of(roots):
            first, *rest = map(self.of, texts[covered])
            pattern = patterns.joined_pattern(synonym, forms)
            docs = [self._finder.find(pattern, field).docs for field in first.fields]
            known = [t.pattern for t in self.wanted] + [s.pattern for s in first.expansions]
            if any(map(len, docs)) and pattern not in known:
                label = synonym.lower()
                first.expansions.append(
                    Expansion(label, Variant.SYNONYM, pattern, expansion.IN_PLACE)
                )
                for term in rest:
                    term.also += docs
                typed = " ".join(term.label for term in (first, *rest))
                self.notes.append(f"Also searched for “{label}”, your synonym of “{typed}”.")

    def _pieces(self, text: str) -> dict[str, Pattern]:
        if not _HYPHENATED.fullmatch(text.strip(_SENTENCE_MARKS)):
            return {}
        forms = self._vocabulary.forms
        common = stop_words(self._vocabulary.stems.languages, SENTENCE_WORDS)
        words = [w.lower() for w in words_of(text) if len(w) > 2 and fold(w) not in common]
        return {word: patterns.word_pattern(word, forms) for word in words}

    def _forms_for(self, text: TextNode) -> FormsOf:
        return as_typed if text.quoted else self._vocabulary.forms

    def _pattern(self, text: TextNode, forms_of: FormsOf = as_typed) -> Pattern:
        if text.wildcard:
            return self._wildcard(text.text)
        if text.quoted and text.distance and len(words := words_of(text.text)) > 1:
            members = tuple(patterns.word_pattern(word, as_typed) for word in words)
            return Near(members, text.distance + len(words) - 2)
        loose = not (text.quoted or self._query.plain)
        return patterns.joined_pattern(text.text, forms_of, loose)

    def _wildcard(self, typed: str) -> Pattern:
        """Each star stands for any letters within one of the joined words."""
        placeholder = "ǂ"  # a letter that no text has, so that a star is part of its word
        written = words_of(typed.replace("*", placeholder))
        words = [word.replace(placeholder, "*") for word in written if word.strip(placeholder)]
        links = [self._wildcard_word(w) if "*" in w else Forms(as_typed(fold(w))) for w in words]
        if len(links) == 1:
            return links[0]
        return patterns.any_of([patterns.phrase_of(links), self._wildcard_word(typed)])

    def _wildcard_word(self, typed: str) -> Pattern:
        pieces = [fold_text(piece) for piece in typed.split("*")]
        words = self._vocabulary.wildcard(pieces, MAX_WILDCARD_WORDS + 1) if any(pieces) else []
        if len(words) > MAX_WILDCARD_WORDS:
            self.notes.append(
                f"“{typed}” fits more than {MAX_WILDCARD_WORDS} words, so only the commonest"
                " were searched. Type more of the word."
            )
        return Forms(frozenset(words[:MAX_WILDCARD_WORDS]))

    def _expansions(self, text: TextNode, term: Term) -> list[Expansion]:
        literal = self._query.plain or self._query.literal or text.literal
        if text.wildcard or (literal and text.distance is None):
            return []
        expander = Expander(self._vocabulary, self._finder, term.fields)
        present = bool(term.also) or self._finder.exists(term.pattern, self._fields)
        discount = expansion.BESIDE if present else expansion.IN_PLACE
        if text.distance is not None:
            return (
                [] if text.quoted else expander.near_spellings(text.text, text.distance, discount)
            )
        if text.quoted and not text.unfinished:
            return []
        forms_of = self._forms_for(text)
        if present:
            typing = self._query.typing and text.unfinished and len(fold(text.text)) > 1
            return expander.completions(text.text, forms_of, discount) if typing else []
        self._tries += 1
        if self._tries > MAX_SUBSTITUTIONS:
            return []
        expansions = expander.completions(text.text, forms_of, discount)
        if not expansions and not text.quoted:
            expansions = expander.corrections(text.text)
        if expansions:
            self._announce(text.text, expansions)
        return expansions

    def _announce(self, typed: str, expansions: list[Expansion]) -> None:
        searched = ", ".join(each.label for each in expansions)
        self.substitutions.append(Substitution(typed, searched, expansions[0].variant))
        if examples := expansions[0].examples:
            more = " and other words" if len(examples) > 3 else ""
            searched = ", ".join(examples[:3]) + more
        self.notes.append(f"Showing results for {searched}: no file has “{typed}”.")


def _label(text: TextNode) -> str:
    label = " ".join(text.text.lower().split())
    return label if label.count(".") > 1 else label.rstrip(_SENTENCE_MARKS)
