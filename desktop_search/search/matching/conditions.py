"""Evaluates a query's tree as conditions, each a mask of the docs that meet it."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path, PurePath

import numpy as np

from desktop_search.analysis.folding import fold_text
from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Mask, mask_of
from desktop_search.common.documents import STORED_KINDS, Kind
from desktop_search.common.files import real_path
from desktop_search.query import ast
from desktop_search.query.ast import And, Group, Node, Not, Or, Required, TextNode, written
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.patterns import Forms
from desktop_search.search.matching.terms import Terms
from desktop_search.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that every result must meet."""

    name: str
    """Its name in a message: “-gas”, or the date filter."""
    mask: Mask
    node: Node | None = None
    """None for a control of the window."""
    is_any_word: bool = False
    """One of the words of `node`, a group, is enough."""


class Selector:
    def __init__(
        self, finder: Finder, terms: Terms, roots: Sequence[Path], for_folders: bool = False
    ) -> None:
        """With `for_folders`, every doc passes a type filter that asks for folders."""
        self._for_folders = for_folders
        self._snapshot = finder.snapshot
        self._finder = finder
        self._terms = terms
        self._roots = roots
        self._filters: dict[ast.Filter, Mask] = {}

    def conditions(self, group: Group, all_words: bool, wanted: bool = True) -> Iterator[Condition]:
        """Phrases, +words, fields and filters must each hold. Of the other words, one must."""
        optional = [node for node in group.nodes if not (all_words or _is_required(node))]
        for node in group.nodes:
            if node not in optional:
                yield Condition(f"“{written(node)}”", self._mask(node, all_words, wanted), node)
        # With +boiler, other words only affect the score. With only filters, one must match.
        if optional and not any(_is_a_search(node) for node in group.nodes):
            masks = (self._mask(node, all_words, wanted) for node in optional)
            yield Condition("the words", self._any(masks), Group(tuple(optional)), True)

    def _mask(self, node: Node, all_words: bool, wanted: bool) -> Mask:
        match node:
            case TextNode():
                return self._terms.of(node, wanted).mask(self._finder)
            case Required(inner):
                return self._mask(inner, all_words, wanted)
            case Not(inner):
                return ~self._mask(inner, False, not wanted)
            case Or(nodes):
                return self._any(self._mask(each, all_words, wanted) for each in nodes)
            case And(nodes):
                return self.all(self._mask(each, all_words, wanted) for each in nodes)
            case Group():
                return self.all(each.mask for each in self.conditions(node, all_words, wanted))
        if node not in self._filters:
            self._filters[node] = self._filter(node)
        return self._filters[node]

    def _filter(self, node: ast.Filter) -> Mask:
        """The docs that pass a filter. `query.filters.FILTERS` makes the nodes."""
        match node:
            case ast.Extensions(values=values):
                return self._with_any(values, Field.EXTENSION)
            case ast.Has(value=value):
                return self._with_any([value], Field.HAS)
            case ast.Kinds(values=kinds) if self._for_folders and Kind.FOLDER in kinds:
                return self._snapshot.live_docs
            case ast.Kinds(values=kinds):
                return self.of_kinds(kinds)
            case ast.NamePattern(glob=glob):
                return self._terms.named_like(glob)
            case ast.InFolder(value=value):
                return self._in_folder(value)
            case ast.Between(column=column, low=low, high=high):
                return self.between(column, low, high)

    def _with_any(self, spellings: Iterable[str], field: Field) -> Mask:
        docs = self._finder.find(Forms(frozenset(spellings)), field).docs
        return mask_of(docs, self._snapshot.max_doc)

    def all(self, masks: Iterable[Mask]) -> Mask:
        return reduce(np.logical_and, masks, self._snapshot.live_docs.copy())

    def _any(self, masks: Iterable[Mask]) -> Mask:
        return reduce(np.logical_or, masks, np.zeros(self._snapshot.max_doc, np.bool_))

    def of_kinds(self, kinds: Collection[Kind]) -> Mask:
        stored = [number for number, kind in enumerate(STORED_KINDS) if kind in kinds]
        return np.isin(self._snapshot.column("kind"), stored)

    def between(self, column: str, low: float, high: float) -> Mask:
        values = self._snapshot.column(column)
        return (values >= low) & (values < high)

    def _in_folder(self, value: str) -> Mask:
        """Matches a full path, else consecutive folder names, else a part of a folder's name."""
        is_full = os.path.isabs(os.path.expanduser(value))
        if is_full and (mask := under(self._snapshot, [real_path(value)])).any():
            return mask
        wanted = _folded(PurePath(value.replace("\\", "/")))
        # One name is looked for from the indexed folder down: all files share the names above.
        tops = [os.path.join(root.parent, "") for root in self._roots if wanted.count("/") == 2]
        paths = {}
        for folder, text in self._snapshot.folders.items():
            top = min((top for top in tops if text.startswith(top)), key=len, default="")
            paths[folder] = _folded(PurePath(text[len(top) :]))
        ids = [folder for folder, path in paths.items() if wanted in path]
        ids = ids or [folder for folder, path in paths.items() if wanted.strip("/") in path]
        return np.isin(self._snapshot.column("folder"), ids)


def under(snapshot: Snapshot, folders: Iterable[Path]) -> Mask:
    """The docs in these folders, at any depth."""
    prefixes = tuple(os.path.normcase(os.path.join(folder, "")) for folder in folders)
    ids = [n for n, path in snapshot.folders.items() if os.path.normcase(path).startswith(prefixes)]
    return np.isin(snapshot.column("folder"), ids)


def _folded(path: PurePath) -> str:
    names = (fold_text(name) or name for name in path.parts if name != path.anchor)
    return f"/{'/'.join(names)}/"


def _is_required(node: Node) -> bool:
    match node:
        case TextNode():
            return node.quoted or node.field is not None
        case And(nodes) | Or(nodes) | Group(nodes):
            return all(map(_is_required, nodes))
    return True


def _is_a_search(node: Node) -> bool:
    """Whether it is required and finds documents by their words, rather than narrowing them."""
    return _is_required(node) and any(wanted and not t.field for t, wanted in ast.texts(node))
