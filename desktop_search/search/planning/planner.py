"""Makes a query's `Plan`: parse, rewrite, find what spans several words, and plan each term."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from desktop_search.analysis.folding import fold_name
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import (
    Forms,
    Pattern,
    as_typed,
    joined_pattern,
    loose_word_pattern,
)
from desktop_search.analysis.stop_words import stop_words
from desktop_search.analysis.synonyms import Synonyms, roots_of
from desktop_search.common.arrays import NOTHING, Indices
from desktop_search.common.documents import Kind
from desktop_search.query import ast, rewrite
from desktop_search.query.ast import QueryError, Syntax, TextNode
from desktop_search.query.cues import Cue, with_cues
from desktop_search.query.parser import parse
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.terms import Plan, Selection, Term
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.notes import Event, Note, Remark, Substitution
from desktop_search.search.planning import filters, rules, words
from desktop_search.search.planning.draft import Draft
from desktop_search.search.request import Query

T = TypeVar("T")
MAX_TERMS = 500
MAX_SUBSTITUTIONS = 12
"""Later words that are in no document are neither completed nor corrected."""


@dataclass(frozen=True, slots=True)
class Setup:
    """The settings that decide what matches."""

    roots: tuple[Path, ...]
    hidden: tuple[Path, ...]
    """Offline folders whose files are not to be shown."""
    synonyms: Synonyms


def plan(
    query: Query, finder: Finder, vocabulary: Vocabulary, setup: Setup, earlier: Plan | None = None
) -> Plan:
    """`earlier` is the plan of the key before, on the same snapshot."""
    return _Planner(query, finder, vocabulary, setup, earlier).plan()


class _Planner:
    def __init__(
        self, query: Query, finder: Finder, vocabulary: Vocabulary, setup: Setup, last: Plan | None
    ) -> None:
        self._query, self._finder, self._vocabulary, self._setup = query, finder, vocabulary, setup
        self._earlier = last.kept if last and last.query.typing == query.typing else {}
        self._kept: dict[Hashable, Any] = {}
        self._notes: list[Note] = []
        self._cues: tuple[Cue, ...] = ()
        self._covered: dict[TextNode, list[Indices]] = defaultdict(list)
        self._synonyms: dict[TextNode, tuple[tuple[str, str], ...]] = defaultdict(tuple)
        self._joined: list[TextNode] = []
        self._neighbours: list[tuple[TextNode, TextNode, int]] = []
        self._whole_name, self._named_docs = "", NOTHING
        self._mode = (
            words.PLAIN if query.plain else words.LITERAL if query.literal else words.DEFAULT
        )
        self._tree = self._typed = parse(query.text, query.plain, self._fits_a_name)

    def plan(self) -> Plan:
        if not self._query.plain:
            self._rewrite()
            self._find_whole_name()
            self._find_joined()
            self._find_synonyms()
            self._neighbours = list(rewrite.neighbours(self._typed, self._tree))
        by_text = self._terms()
        covered: dict[Term, list[Indices]] = {}
        for text, docs in self._covered.items():
            if term := by_text.get((text, True)):
                covered.setdefault(term, []).extend(docs)
        selections = dict(self._selections())
        terms = (
            (by_text[first, True], by_text[second, True], gap)
            for first, second, gap in self._neighbours
        )
        return Plan(
            self._query,
            self._tree,
            tuple(dict.fromkeys(term for (_, wanted), term in by_text.items() if wanted)),
            by_text,
            covered,
            selections,
            tuple(dict.fromkeys(pair for pair in terms if pair[0] is not pair[1])),
            " ".join(text.text for text in ast.wanted_texts(self._typed) if not text.field),
            self._whole_name,
            self._named_docs,
            self._cues,
            tuple(sorted(self._notes, key=lambda note: not isinstance(note, Substitution))),
            self._kept,
        )

    def _once(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """Calls a method, unless this plan or the one before has its result for these arguments."""
        key = (make.__name__, *arguments)
        result: T | None = self._kept.get(key)
        if result is None:
            result = self._earlier.get(key)
            result = self._kept[key] = make(*arguments) if result is None else result
        return result

    def _named_like(self, glob: str) -> Selection:
        return filters.named_like(glob, self._finder, self._vocabulary)

    def _fits_a_name(self, glob: str) -> bool:
        if not (fits := bool(self._once(self._named_like, glob).docs.any())):
            self._notes.append(Remark(Event.NO_SUCH_NAME, (glob,)))
        return fits

    def _in_folder(self, value: str, wanted: bool) -> tuple[Selection, list[Note]]:
        return filters.in_folder(value, wanted, self._finder.snapshot, self._setup.roots)

    def _selections(self) -> Iterator[tuple[tuple[ast.Filter, bool], Selection]]:
        for leaf, wanted in ast.leaves(self._tree):
            if isinstance(leaf, ast.NamePattern):
                yield (leaf, wanted), self._once(self._named_like, leaf.glob)
            elif isinstance(leaf, ast.InFolder):
                selection, notes = self._once(self._in_folder, leaf.value, wanted)
                self._notes += notes
                yield (leaf, wanted), selection
            elif isinstance(leaf, ast.Kinds) and Kind.FOLDER in leaf.values and wanted:
                lists_folders = any(map(ast.asks_for_folders, self._tree.nodes))
                self._notes += [] if lists_folders else [Remark(Event.FILES_ONLY)]

    def _rewrite(self) -> None:
        query, languages = self._query, self._vocabulary.stems.languages
        self._typed, self._cues = with_cues(
            self._typed, query.text, date.today(), self._is_sender, query.cues_off
        )
        self._typed = rewrite.without_caps_lock(self._typed)
        common = stop_words(languages, len(list(ast.texts(self._typed))))
        self._tree, ignored = rewrite.without_stop_words(self._typed, common)
        if ignored:
            self._notes.append(Remark(Event.IGNORED, ignored))
        if not query.literal:
            self._tree, split = rewrite.with_unspaced_split(self._tree, self._is_anywhere)
            self._notes += [Remark(Event.SPLIT, (text,)) for text in split]

    def _is_sender(self, name: str) -> bool:
        return self._finder.exists(joined_pattern(name, as_typed), [Field.AUTHOR])

    def _is_anywhere(self, text: TextNode) -> bool:
        term, *_ = self._once(self._term, words.LITERAL, (text,), True, False, False, ())
        return bool(self._finder.mask(term.patterns, term.fields).any())

    def _find_whole_name(self) -> None:
        """The words under no operator and in no other field may together be a file's name."""
        nodes = ast.name_texts(self._typed)
        if nodes and not any(node.wildcard or node.is_hashtag for node in nodes):
            self._whole_name = " ".join(node.text for node in nodes).lower()
            pattern = Forms(as_typed(fold_name(self._whole_name)))
            self._named_docs = self._finder.find(pattern, Field.WHOLE_NAME).docs
            named = [n for n in ast.name_texts(self._tree) if not (n.quoted or n.is_emoji)]
            self._cover(named, self._named_docs)

    def _find_joined(self) -> None:
        """Consecutive words that documents spell differently as a whole: 020 7946 0958."""
        taken: set[TextNode] = set()
        for whole, members in rewrite.joinable(ast.wanted_texts(self._typed)):
            if taken.isdisjoint(members[-1:]) and len(docs := self._once(self._respelled, whole)):
                self._joined.append(whole)
                self._cover(members, docs)
                taken.update(members)

    def _respelled(self, text: TextNode) -> Indices:
        """The docs with another spelling of it, if any of them lacks the one that was typed."""
        draft = self._draft(text)
        others = [each.pattern for rule in rules.SPELLINGS for each in rule.expansions(draft)]
        if not others:
            return NOTHING
        docs = self._docs(others, text)
        typed = self._docs([joined_pattern(text.text, as_typed, loose_word_pattern)], text)
        return docs if len(np.setdiff1d(docs, typed)) else NOTHING

    def _find_synonyms(self) -> None:
        """A synonym of several words expands the first of them, and covers the others."""
        texts = ast.wanted_texts(self._tree)
        entries = [None if text.quoted or text.wildcard else text.text for text in texts]
        for place, synonym in self._setup.synonyms.of(entries):
            first, *rest = texts[place]
            self._synonyms[first] += ((" ".join(text.label for text in texts[place]), synonym),)
            self._cover(rest, self._docs([joined_pattern(synonym, self._vocabulary.forms)], first))

    def _cover(self, texts: Sequence[TextNode], docs: Indices) -> None:
        """These docs count as having each of the texts."""
        for text in texts if len(docs) else ():
            self._covered[text].append(docs)

    def _docs(self, patterns: list[Pattern], text: TextNode) -> Indices:
        return np.flatnonzero(self._finder.mask(tuple(patterns), self._draft(text).fields))

    def _draft(self, text: TextNode) -> Draft:
        fields = (text.field,) if text.field else self._mode.fields
        return Draft(text, fields, self._finder, self._vocabulary, self._query.typing)

    def _terms(self) -> dict[tuple[TextNode, bool], Term]:
        """Texts that differ only in the forms of their words are one term."""
        groups: dict[tuple[Hashable, bool], list[TextNode]] = defaultdict(list)
        for text, wanted in (*ast.texts(self._tree), *((each, True) for each in self._joined)):
            groups[self._identity(text), wanted].append(text)
        if len(groups) > MAX_TERMS:
            raise QueryError(f"A search can have at most {MAX_TERMS} different words.")
        required, by_text, absent = ast.required_texts(self._tree), {}, 0
        for (_, wanted), texts in groups.items():
            first = texts[0]
            is_over = absent >= MAX_SUBSTITUTIONS and bool(self._mode.guesses)
            mode = words.LITERAL if is_over else self._mode
            is_meant = bool(first.cue) or not required.isdisjoint(texts)
            context = is_meant, first in self._covered, self._synonyms.get(first, ())
            term, notes, is_found = self._once(self._term, mode, tuple(texts), wanted, *context)
            self._notes += notes
            if wanted and not is_found:
                absent += 1
                if is_over:
                    self._notes.append(Remark(Event.NOT_CORRECTED, count=MAX_SUBSTITUTIONS))
            by_text.update({(text, wanted): term for text in texts})
        return by_text

    def _identity(self, text: TextNode) -> Hashable:
        is_tag = text.syntax is Syntax.HASHTAG and not self._query.plain
        is_exact = text.quoted or text.wildcard or text.is_emoji or is_tag
        roots = text.text.casefold() if is_exact else roots_of(text.text, self._vocabulary.stems)
        return roots, text.quoted, text.distance, text.field

    def _term(
        self,
        mode: words.Mode,
        texts: tuple[TextNode, ...],
        wanted: bool,
        is_meant: bool,
        is_covered: bool,
        synonyms: tuple[tuple[str, str], ...],
    ) -> tuple[Term, list[Note], bool]:
        draft = self._draft(texts[0])
        draft.is_wanted, draft.is_meant, draft.is_found = wanted, is_meant, is_covered
        draft.synonyms = synonyms
        return words.term_of(draft, mode, texts), draft.notes, draft.is_found
