"""Evaluates a plan's tree as conditions, each a mask of the docs that meet it."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms, as_typed, joined_pattern
from desktop_search.common.arrays import Mask, mask_of
from desktop_search.common.documents import STORED_KINDS, Kind
from desktop_search.query import ast
from desktop_search.query.ast import And, Group, Node, Not, Or, Required, TextNode
from desktop_search.query.cues import Cue
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.terms import Plan, Term
from desktop_search.search.notes import Source
from desktop_search.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that every result must meet. Do not change its mask."""

    source: Source
    mask: Mask
    node: Node | None = None
    """None unless it comes from the query's text."""

    @property
    def subject(self) -> str | Source:
        """For a note."""
        return ast.written(self.node) if self.node and self.source is Source.TEXT else self.source


class Selector:
    def __init__(self, plan: Plan, finder: Finder) -> None:
        self._plan, self._finder, self._snapshot = plan, finder, finder.snapshot
        self._cues = {
            word.lower(): cue for cue in plan.cues if not cue.is_off for word in cue.words
        }
        self._masks: dict[Term | ast.Filter, Mask] = {}

    def conditions(self, group: Group, all_words: bool, wanted: bool = True) -> Iterator[Condition]:
        """Phrases, +words, fields and filters must each hold. Of the other words, one must."""
        optional, has_search = [], False
        for node in group.nodes:
            if all_words or ast.is_required(node):
                has_search = has_search or ast.finds_by_words(node)
                yield Condition(Source.TEXT, self._mask(node, all_words, wanted), node)
            else:
                optional.append(node)
        # With +boiler, other words only affect the score. With only filters, one must match.
        if optional and not has_search:
            mask = reduce(np.logical_or, (self._mask(n, False, wanted) for n in optional))
            if group is self._plan.tree:
                mask = self._with_admitted(mask, optional)
            yield Condition(Source.WORDS, mask, Group(tuple(optional)))

    def _with_admitted(self, mask: Mask, words: list[Node]) -> Mask:
        """A query of nothing but cues, such as "last month", also finds the docs that fit them."""
        is_alone = len(self._plan.tree.nodes) == 1
        if not is_alone and all(isinstance(n, TextNode) and n.cue for n in words):
            mask = mask | all_of(self._snapshot, map(self.fitting, self._cues.values()))
        admitted = self._plan.admitted
        return mask | mask_of(admitted, len(mask)) if len(admitted) else mask

    def _mask(self, node: Node, all_words: bool, wanted: bool) -> Mask:
        match node:
            case TextNode():
                term = self._plan.by_text[node, wanted]
                # A spreadsheet need not say "spreadsheet" to have every word.
                cue = self._cues.get(node.text.lower()) if all_words and term.cue else None
                return self.having(term) | self.fitting(cue) if cue else self.having(term)
            case Required(inner):
                return self._mask(inner, all_words, wanted)
            case Not(inner):
                return ~self._mask(inner, False, not wanted)
            case Or(nodes) | And(nodes):
                masks = (self._mask(each, all_words, wanted) for each in nodes)
                return reduce(np.logical_or if isinstance(node, Or) else np.logical_and, masks)
            case Group():
                conditions = self.conditions(node, all_words, wanted)
                return all_of(self._snapshot, (each.mask for each in conditions))
        return self._passing(node, wanted)

    def having(self, term: Term) -> Mask:
        """The docs that have the term or one of its expansions. Do not change it."""
        if (mask := self._masks.get(term)) is None:
            mask = self._finder.mask(term.patterns, term.fields)
            for docs in self._plan.covered.get(term, ()):
                mask = mask | mask_of(docs, len(mask))
            self._masks[term] = mask
        return mask

    def fitting(self, cue: Cue) -> Mask:
        """The docs with a cue's time, type or sender. All docs fit "latest". Do not change it."""
        if isinstance(cue.value, TextNode):
            return self._finder.mask((joined_pattern(cue.value.text, as_typed),), (Field.AUTHOR,))
        return self._passing(cue.value, True) if cue.value else self._snapshot.live_docs

    def _passing(self, node: ast.Filter, wanted: bool) -> Mask:
        """The docs that pass a filter. `query.filters.FILTERS` makes the nodes."""
        match node:
            case ast.Extensions(values=values):
                return self._finder.mask((Forms(values),), (Field.EXTENSION,))
            case ast.Has(value=value):
                return self._finder.mask((Forms(as_typed(value)),), (Field.HAS,))
            case ast.NamePattern() | ast.InFolder():
                return self._plan.selections[node, wanted].docs
            case _ if node in self._masks:
                return self._masks[node]
            case ast.Kinds(values=kinds):
                return self._masks.setdefault(node, of_kinds(self._snapshot, kinds))
            case ast.Between(column=column, low=low, high=high):
                return self._masks.setdefault(node, between(self._snapshot, column, low, high))


def all_of(snapshot: Snapshot, masks: Iterable[Mask]) -> Mask:
    return reduce(np.logical_and, masks, snapshot.live_docs)


def of_kinds(snapshot: Snapshot, kinds: Collection[Kind]) -> Mask:
    return np.array([kind in kinds for kind in STORED_KINDS]).take(snapshot.column("kind"))


def between(snapshot: Snapshot, column: str, low: float, high: float) -> Mask:
    values = snapshot.column(column)
    return (values >= low) & (values < high)


def in_folders(snapshot: Snapshot, is_wanted: Callable[[str], bool]) -> Mask:
    ids = [folder for folder, path in snapshot.folders.items() if is_wanted(path)]
    return np.isin(snapshot.column("folder"), ids)


def is_under(folders: Iterable[Path]) -> Callable[[str], bool]:
    """A test for the paths, with a separator at the end, of these folders and those below them."""
    prefixes = tuple(os.path.normcase(os.path.join(folder, "")) for folder in folders)
    return lambda path: os.path.normcase(path).startswith(prefixes)


def under(snapshot: Snapshot, folders: Iterable[Path]) -> Mask:
    """The docs in these folders, at any depth."""
    return in_folders(snapshot, is_under(folders))
