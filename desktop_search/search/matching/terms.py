"""Turns the texts of a query into terms: each is a pattern to search for, and its expansions."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from desktop_search.analysis.aliases import emoji_alias
from desktop_search.analysis.folding import fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.stop_words import SENTENCE_WORDS, stop_words
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import NOTHING, Indices, Mask, mask_of
from desktop_search.query.ast import QueryError, TextNode
from desktop_search.ranking.parts import Variant
from desktop_search.search.matching import expansion, patterns
from desktop_search.search.matching.expansion import Expander, Expansion, Synonyms, roots_of
from desktop_search.search.matching.finder import NAME_FIELDS, Finder
from desktop_search.search.matching.name_patterns import named_like
from desktop_search.search.matching.patterns import Forms, FormsOf, Near, Pattern, as_typed
from desktop_search.search.matching.spellings import Speller, may_be_one_term
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.request import Query
from desktop_search.search.results import Substitution

MAX_TERMS = 500
MAX_WILDCARD_WORDS = 500
_MAX_JOINED_WORDS = 9
_MAX_JOINS_TRIED = 12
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

_PLACES = {
    Field.CONTENT: " in its text",
    Field.NAME: " in its name",
    Field.TITLE: " in its title",
    Field.AUTHOR: " as its author or sender",
    Field.RECIPIENTS: " among its recipients",
    Field.LABEL: " as a label",
}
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
    """Docs that match it through a whole name or a longer term. They get no score for it."""

    @property
    def boost(self) -> float:
        return sum(self.boosts) / len(self.boosts)

    @property
    def patterns(self) -> list[Pattern]:
        return [self.pattern, *(each.pattern for each in self.expansions)]

    def mask(self, finder: Finder) -> Mask:
        """The docs that have the term or one of its expansions. Do not change it."""
        mask = finder.mask(tuple(self.patterns), self.fields)
        return mask | mask_of(np.concatenate(self.also), len(mask)) if self.also else mask


class Terms:
    def __init__(self, query: Query, vocabulary: Vocabulary, finder: Finder) -> None:
        self._query = query
        self._vocabulary = vocabulary
        self._finder = finder
        self._fields = (Field.CONTENT,) if query.plain else ALL_FIELDS
        self._by_identity: dict[Hashable, Term] = {}
        self._by_text: dict[tuple[TextNode, bool], Term] = {}
        self._by_glob: dict[str, Mask] = {}
        self._tries = 0
        self.wanted: list[Term] = []
        self.notes: list[str] = []
        self.substitutions: list[Substitution] = []
        self.replaced: list[str] = []
        """For each substitution, what was searched and why, to end a sentence with."""

    def of(self, text: TextNode, wanted: bool = True) -> Term:
        return self._by_text[text, wanted]

    def named_like(self, glob: str) -> Mask:
        if glob not in self._by_glob:
            self._by_glob[glob] = named_like(glob, self._finder, self._vocabulary)
        return self._by_glob[glob]

    def is_anywhere(self, text: TextNode) -> bool:
        pattern = self._pattern(text, self._forms_for(text))
        return self._finder.exists(pattern, self._fields) or bool(self._equivalents(text))

    def add(self, text: TextNode, wanted: bool, also: Sequence[Indices] = ()) -> None:
        is_alias = not self._query.plain and (text.is_hashtag or text.is_emoji)
        exact = text.quoted or text.wildcard or is_alias
        words = text.text.casefold() if exact else roots_of(text.text, self._vocabulary.stems)
        identity = (words, text.quoted, text.distance, text.field, wanted)
        if (term := self._by_identity.get(identity)) is None:
            if len(self._by_identity) == MAX_TERMS:
                raise QueryError(f"A search can have at most {MAX_TERMS} different words.")
            pattern = self._pattern(text, self._forms_for(text))
            typed = pattern if exact else self._pattern(text)
            term = Term(_label(text), pattern, typed, self._fields_of(text))
            self._by_identity[identity] = term
            term.also += [docs for docs in also if len(docs)]
            if wanted:
                self.wanted.append(term)
                term.expansions += self._expansions(text, term)
                term.pieces = {} if exact or self._query.plain else self._pieces(text.text)
        elif not exact and (typed := self._pattern(text)) != term.typed:
            term.typed = patterns.any_of([term.typed, typed])
        term.boosts.append(text.boost)
        self._by_text[text, wanted] = term

    def joins(self, texts: Sequence[TextNode]) -> Iterator[tuple[TextNode, slice, Indices]]:
        """Consecutive words that documents spell differently as a whole: 020 7946 0958, 5 May 2024.

        Gives a text for the whole, its place in `texts`, and the docs with such a spelling.
        """
        tried = covered = 0
        for first, text in enumerate(texts):
            for stop in range(
                min(first + _MAX_JOINED_WORDS, len(texts)), max(first + 1, covered), -1
            ):
                members = texts[first:stop]
                words = " ".join(each.text for each in members)
                if tried == _MAX_JOINS_TRIED or not may_be_one_term(words):
                    continue
                if any(
                    each.quoted or each.wildcard or each.field != text.field for each in members
                ):
                    continue
                tried += 1
                whole = TextNode(words, text.field, boost=text.boost * len(members), literal=True)
                others = [each.pattern for each in self._equivalents(whole)]
                docs = self._docs(others, whole)
                if len(np.setdiff1d(docs, self._docs([self._pattern(whole)], whole))):
                    yield whole, slice(first, stop), docs
                    covered = stop
                    break

    def absence(self, term: Term) -> str:
        """What follows "No" in a sentence that says that the term is absent."""
        what = f"“{term.label}”"
        if isinstance(term.pattern, Near):
            what = f"the words of {what} that close together"
        elif "*" in term.label:
            what = f"a word that fits {what}"
        elif term.label.isalpha() and len(words_of(term.label)) == 1:
            what = f"the word {what}"
        elif not words_of(term.label):
            what += " among its words"  # An emoji is indexed only in a text that has a word.
        return f"file has {what}{_PLACES[term.fields[0]] if len(term.fields) == 1 else ''}"

    def _fields_of(self, text: TextNode) -> tuple[Field, ...]:
        return (text.field,) if text.field else self._fields

    def _docs(self, sought: Sequence[Pattern], text: TextNode) -> Indices:
        lists = [
            self._finder.find(p, field).docs for p in sought for field in self._fields_of(text)
        ]
        return np.unique(np.concatenate([NOTHING, *lists]))

    def add_synonyms(self, texts: Sequence[TextNode], synonyms: Synonyms) -> None:
        """`texts` are the wanted ones, in order."""
        stems, forms = self._vocabulary.stems, self._vocabulary.forms
        roots = [
            (None,) if t.quoted or t.wildcard else roots_of(t.text, stems) or (None,) for t in texts
        ]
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
            return self._wildcard(text)
        if text.is_emoji:
            return Forms(as_typed(emoji_alias(text.text)))
        if hashtag := self._hashtag(text):
            return hashtag
        if text.quoted and text.distance and len(words := words_of(text.text)) > 1:
            members = tuple(patterns.word_pattern(word, as_typed) for word in words)
            return Near(members, text.distance + len(words) - 2)
        loose = not (text.quoted or self._query.plain)
        return patterns.joined_pattern(text.text, forms_of, loose)

    def _hashtag(self, text: TextNode) -> Pattern | None:
        """None if no document has it, so that #todo is then searched as todo."""
        if self._query.plain or not text.is_hashtag or not (words := words_of(text.text)):
            return None
        spellings = ["#" + fold(words[0]), *map(fold, words[1:])]
        pattern = patterns.phrase_of([Forms(as_typed(each)) for each in spellings])
        return pattern if self._finder.exists(pattern, self._fields_of(text)) else None

    def _wildcard(self, text: TextNode) -> Pattern:
        """Each star stands for any letters within one of the joined words."""
        typed, in_names = text.text, text.field in NAME_FIELDS and not self._query.plain
        placeholder = "ǂ"  # a letter that no text has, so that a star is part of its word
        written = words_of(typed.replace("*", placeholder))
        words = [word.replace(placeholder, "*") for word in written if word.strip(placeholder)]
        links = [
            self._wildcard_word(w, in_names) if "*" in w else Forms(as_typed(fold(w)))
            for w in words
        ]
        if len(links) == 1:
            return links[0]
        return patterns.any_of([patterns.phrase_of(links), self._wildcard_word(typed, in_names)])

    def _wildcard_word(self, typed: str, in_names: bool) -> Pattern:
        pieces = [fold_text(piece) for piece in typed.split("*")]
        limit = MAX_WILDCARD_WORDS + 1
        words = self._vocabulary.wildcard(pieces, limit, in_names) if any(pieces) else []
        if len(words) > MAX_WILDCARD_WORDS:
            self.notes.append(
                f"“{typed}” fits more than {MAX_WILDCARD_WORDS} words, so only the commonest"
                " were searched. Type more of the word."
            )
        return Forms(frozenset(words[:MAX_WILDCARD_WORDS]))

    def _equivalents(self, text: TextNode) -> list[Expansion]:
        """The expansions that mean the same, and so count as the text being found."""
        if self._query.plain or text.wildcard or text.is_emoji or text.distance is not None:
            return []
        speller, forms_of = Speller(self._finder, self._fields_of(text)), self._forms_for(text)
        forms = [] if text.quoted else speller.forms(text.text, forms_of)
        return speller.spellings(text.text, forms_of) + forms

    def _expansions(self, text: TextNode, term: Term) -> list[Expansion]:
        if text.wildcard or text.is_emoji:
            return []
        if self._hashtag(text):
            word = patterns.joined_pattern(text.text, self._vocabulary.forms)
            untagged = Expansion(term.label[1:], Variant.PIECE, word, expansion.BESIDE)
            return [] if text.quoted else [untagged]
        expander = Expander(self._vocabulary, self._finder, term.fields, self._query.typing)
        expansions = self._equivalents(text)
        present = bool(expansions or term.also) or self._finder.exists(term.pattern, term.fields)
        discount = expansion.BESIDE if present else expansion.IN_PLACE
        if text.distance is not None:
            return (
                [] if text.quoted else expander.near_spellings(text.text, text.distance, discount)
            )
        literal = self._query.plain or self._query.literal or text.literal
        if literal or (text.quoted and not text.unfinished):
            return expansions
        if not present:
            return self._substitutes(text, term, expander)
        if self._query.typing and text.unfinished and len(fold(text.text)) > 1:
            expansions += expander.completions(text.text, self._forms_for(text), discount)
        if not text.quoted:
            expansions += expander.containing(text.text, discount, is_last_resort=False)
        return expansions

    def _substitutes(self, text: TextNode, term: Term, expander: Expander) -> list[Expansion]:
        """What to search for in place of a word that no document has."""
        self._tries += 1
        if self._tries > MAX_SUBSTITUTIONS:
            return []
        typed = text.text
        chosen = expander.completions(typed, self._forms_for(text), expansion.IN_PLACE)
        if not text.quoted:
            is_last_resort = not chosen
            if is_last_resort:
                chosen = expander.corrections(typed) + Speller(self._finder, term.fields).apart(
                    typed
                )
            discount = expansion.BESIDE if chosen else expansion.IN_PLACE
            chosen += expander.containing(typed, discount, is_last_resort)
            chosen = chosen or expander.pieces(typed)
        if chosen:
            searched = ", ".join(each.label for each in chosen)
            self.substitutions.append(Substitution(typed, searched, chosen[0].variant))
            words = list(dict.fromkeys(w for each in chosen for w in each.examples or [each.label]))
            listed = ", ".join(words[:3]) + " and other words" * (len(words) > 3)
            self.replaced.append(f"{listed}: no {self.absence(term)}.")
        return chosen


def _label(text: TextNode) -> str:
    label = " ".join(text.text.lower().split())
    return label if label.count(".") > 1 else label.rstrip(_SENTENCE_MARKS)
