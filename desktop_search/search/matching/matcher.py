"""Which documents a query matches in one snapshot. No parameter of the ranking changes that."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import fold_name
from desktop_search.analysis.keys import Field
from desktop_search.analysis.stop_words import stop_words
from desktop_search.common.arrays import NOTHING, Indices, Mask
from desktop_search.common.documents import STORED_KINDS, Kind
from desktop_search.query.ast import Group, Kinds, TextNode, is_any_of, leaves, texts
from desktop_search.query.parser import parse
from desktop_search.query.rewrite import with_unspaced_split, without_stop_words
from desktop_search.search.matching.conditions import Condition, Selector, under
from desktop_search.search.matching.expansion import Synonyms
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.patterns import Forms, as_typed
from desktop_search.search.matching.terms import Term, Terms
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.request import Query
from desktop_search.search.results import SHOWING_RESULTS_FOR, Counts
from desktop_search.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Setup:
    """The settings that decide what matches."""

    roots: tuple[Path, ...]
    hidden: tuple[Path, ...]
    """Offline folders whose files are not to be shown."""
    synonyms: Synonyms


class Matcher:
    def __init__(
        self,
        snapshot: Snapshot,
        vocabulary: Vocabulary,
        query: Query,
        setup: Setup,
        earlier: Finder | None = None,
    ):
        self.snapshot = snapshot
        self.query = query
        self._setup = setup
        self.finder = Finder(snapshot, earlier)
        self.terms = Terms(query, vocabulary, self.finder)
        self._selector = Selector(self.finder, self.terms, setup.roots)
        self._notes: list[str] = []
        self._admitted = NOTHING

        self._typed = self._tree = parse(query.text, query.plain, self._fits_a_name)
        self.whole_name, self.named_docs = "", NOTHING
        if not query.plain:
            self.whole_name, self.named_docs = self._whole_name()
            self._rewrite(vocabulary.stems.languages)
        self._add_terms()
        if not query.plain:
            self.terms.add_synonyms(
                [t for t, wanted in texts(self._tree) if wanted], setup.synonyms
            )

        self.wants_folders = any(
            wanted and isinstance(leaf, Kinds) and Kind.FOLDER in leaf.values
            for leaf, wanted in leaves(self._tree)
        )
        self.conditions = self._conditions(query.all_words)
        self.docs: Indices = np.flatnonzero(self._selector.all(c.mask for c in self.conditions))
        self._counts: dict[bool, Counts] = {}

    @property
    def sentence(self) -> str:
        """The words that are searched for in every field, as typed and with their stop words."""
        return " ".join(t.text for t, wanted in texts(self._typed) if wanted and not t.field)

    def admit(self, choose: Callable[[Mask], Indices]) -> None:
        """Lets docs match that have none of the optional words. Call it before anything is read.

        `choose` gets the docs that meet every other condition, and returns those to admit.
        """
        words = next((each for each in self.conditions if each.is_any_word), None)
        if words and self._typed.nodes and is_any_of(words.node):
            others = self._selector.all(each.mask for each in self.conditions if each is not words)
            self._admitted = choose(others & ~words.mask)
            words.mask[self._admitted] = True
            self.docs = np.flatnonzero(others & words.mask)

    def _fits_a_name(self, glob: str) -> bool:
        if not (fits := bool(self.terms.named_like(glob).any())):
            self._notes.append(f"No file's name fits “{glob}”, so it was searched for as text.")
        return fits

    def _add_terms(self) -> None:
        typed = [text for text, wanted in texts(self._typed) if wanted]
        joins = [] if self.query.plain else list(self.terms.joins(typed))
        in_name = self._name_nodes()
        for text, wanted in texts(self._tree):
            also = [docs for _, members, docs in joins if text in typed[members]]
            # A piece of a run without spaces is in the rewritten tree alone.
            is_piece = text not in typed and any(text.text in node.text for node in in_name)
            if (text in in_name or is_piece) and not (text.quoted or text.is_emoji):
                also.append(self.named_docs)
            self.terms.add(text, wanted, also if wanted else ())
        self.typed_terms = list(self.terms.wanted)
        """The wanted terms, without those that stand for several typed words."""
        for whole, _, _ in joins:
            self.terms.add(whole, wanted=True)

    def _name_nodes(self) -> list[TextNode]:
        """The words that may spell a file's name: those under no operator and in no other field."""
        nodes = (node for node in self._typed.nodes if isinstance(node, TextNode))
        return [node for node in nodes if node.field in (None, Field.NAME)]

    def _whole_name(self) -> tuple[str, Indices]:
        """The query's words, and the docs whose whole name they are."""
        nodes = self._name_nodes()
        if not nodes or any(node.wildcard or node.is_hashtag for node in nodes):
            return "", NOTHING
        name = " ".join(node.text for node in nodes)
        pattern = Forms(as_typed(fold_name(name)))
        return name.lower(), self.finder.find(pattern, Field.WHOLE_NAME).docs

    def _rewrite(self, languages: tuple[str, ...]) -> None:
        common = stop_words(languages, len(list(texts(self._tree))))
        self._tree, ignored = without_stop_words(self._tree, common)
        if words := list(dict.fromkeys(word.lower() for word in ignored)):
            them = "them" if len(words) > 1 else "it"
            listed = ", ".join(f"“{word}”" for word in words[:_MAX_CAUSES])
            listed += " and other common words" * (len(words) > _MAX_CAUSES)
            self._notes.append(f"Ignored {listed}: put {them} in quotes to search for {them}.")
        if not self.query.literal:
            self._tree, split = with_unspaced_split(self._tree, self.terms.is_anywhere)
            self._notes += [f"No file has all of “{t}”: searched for its parts." for t in split]

    def _conditions(
        self, all_words: bool, by_kind: bool = True, selector: Selector | None = None
    ) -> list[Condition]:
        query, selector, snapshot = self.query, selector or self._selector, self.snapshot
        conditions = list(selector.conditions(self._tree, all_words))
        for condition in conditions:
            if condition.is_any_word:
                condition.mask[self._admitted] = True
        if query.text.strip() and not self._typed.nodes:
            no_docs = np.zeros(snapshot.max_doc, np.bool_)
            conditions.append(Condition("the words", no_docs, self._typed, True))
        if by_kind and query.kinds:
            conditions.append(Condition("the type filter", selector.of_kinds(query.kinds)))
        if query.since is not None or query.until is not None:
            since = -math.inf if query.since is None else query.since
            until = math.inf if query.until is None else query.until
            conditions.append(Condition("the date filter", selector.between("date", since, until)))
        if query.folder:
            conditions.append(Condition("the folder filter", under(snapshot, [query.folder])))
        if self._setup.hidden:
            conditions.append(Condition(HIDDEN, ~under(snapshot, self._setup.hidden)))
        return conditions

    @cached_property
    def docs_for_folders(self) -> Indices:
        """The matches if every doc passed the type filters that ask for folders."""
        if not self.wants_folders:
            return self.docs
        selector = Selector(self.finder, self.terms, self._setup.roots, for_folders=True)
        return self._docs(self._conditions(self.query.all_words, selector=selector), False)

    def pairs(self) -> Iterator[tuple[Term, Term, int]]:
        """Consecutive terms of the query, and how many ignored words lie between them."""
        kept = [text for text, wanted in texts(self._tree) if wanted]
        typed = [text for text, wanted in texts(self._typed) if wanted]
        at, before = 0, None
        for text in kept:
            gap = typed.index(text, at) - at if text in typed[at:] else 0
            at += gap + (text in typed[at:])
            term = None if text.field or text.literal else self.terms.of(text)
            if term and before and term is not before:
                yield before, term, gap
            before = term

    def missing(self, docs: Indices) -> list[tuple[str, ...]]:
        """For each doc, the wanted terms that it lacks."""
        lacks: list[list[str]] = [[] for _ in docs]
        for term in self.terms.wanted:
            for at in np.flatnonzero(~term.mask(self.finder)[docs]).tolist():
                lacks[at].append(term.label)
        return list(map(tuple, lacks))

    def counts(self, collapse_duplicates: bool) -> Counts:
        if collapse_duplicates not in self._counts:
            any_kind = self._docs(
                self._conditions(self.query.all_words, False), collapse_duplicates
            )
            kinds = np.bincount(self.snapshot.column("kind")[any_kind]).tolist()
            self._counts[collapse_duplicates] = Counts(
                {Kind(STORED_KINDS[kind]): count for kind, count in enumerate(kinds) if count},
                len(self._docs(self._conditions(all_words=True), collapse_duplicates)),
                len(self._docs(self._conditions(all_words=False), collapse_duplicates)),
            )
        return self._counts[collapse_duplicates]

    def _docs(self, conditions: list[Condition], collapse_duplicates: bool) -> Indices:
        mask: Mask = self._selector.all(condition.mask for condition in conditions)
        if collapse_duplicates:
            copies = np.flatnonzero(mask & self.snapshot.has_copy)
            _, first = np.unique(self.snapshot.column("digest")[copies], return_index=True)
            mask[np.delete(copies, first)] = False
        return np.flatnonzero(mask)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        is_empty = not len(self.docs) and not self.wants_folders
        causes = self._causes() if is_empty and self.snapshot.live_docs.any() else ()
        verb = "Searched for" if is_empty else SHOWING_RESULTS_FOR
        replaced = [f"{verb} {what}" for what in self.terms.replaced]
        return tuple(dict.fromkeys((*replaced, *self.terms.notes, *self._notes, *causes)))

    def _causes(self) -> Iterator[str]:
        """Why nothing was found."""
        if self.query.text.strip() and not self._typed.nodes:
            yield "The search has no word yet. Signs and punctuation alone are not indexed."
            return
        absent = [term for term in self.terms.wanted if not term.mask(self.finder).any()]
        for term in absent[:_MAX_CAUSES]:
            yield f"No {self.terms.absence(term)}."
        named = 0
        for condition in self.conditions[:_MAX_CONDITIONS] if len(self.conditions) > 1 else ():
            others = [each for each in self.conditions if each is not condition]
            is_the_search = isinstance(condition.node, Group) or condition.name == HIDDEN
            if not is_the_search and (count := len(self._docs(others, collapse_duplicates=False))):
                named += 1
                files = "1 file matches" if count == 1 else f"{count:,} files match"
                yield f"{files} without {condition.name}."
        if not absent and not named and (shown := [c for c in self.conditions if c.name != HIDDEN]):
            empty = [each for each in shown if not (each.mask & self.snapshot.live_docs).any()]
            names = " and ".join(each.name for each in (empty or shown)[:_MAX_CAUSES])
            yield f"No file matches {names}{'' if empty or len(shown) == 1 else ' together'}."


HIDDEN = "its folder, which is hidden while offline"
_MAX_CAUSES = 5
_MAX_CONDITIONS = 20
