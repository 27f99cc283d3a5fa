"""Which documents a query's tree lets through."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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
    """As a sentence would call it: “-gas”, or the date filter."""
    mask: Mask
    node: Node | None = None
    """None for a control of the window."""
    is_any_word: bool = False
    """One of the words of `node`, a group, is enough."""


class Selector:
    def __init__(
        self, snapshot: Snapshot, finder: Finder, terms: Terms, roots: Sequence[Path]
    ) -> None:
        self._snapshot = snapshot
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
        # Beside +boiler, other words only rank. Beside a filter, they are the search.
        if optional and not any(_is_a_search(node) for node in group.nodes):
            masks = (self._mask(node, all_words, wanted) for node in optional)
            yield Condition("the words", self._any(masks), Group(tuple(optional)), True)

    def _mask(self, node: Node, all_words: bool, wanted: bool) -> Mask:
        match node:
            case TextNode():
                mask = np.zeros(self._snapshot.max_doc, np.bool_)
                for docs in self._terms.of(node, wanted).docs(self._finder):
                    mask[docs] = True
                return mask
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
        match node:
            case ast.Extensions(values=values):
                found = self._finder.find(Forms(values), Field.EXTENSION)
                return mask_of(found.docs, self._snapshot.max_doc)
            case ast.Kinds(values=kinds):
                return self.of_kinds(kinds)
            case ast.InFolder(value=value):
                return self._in_folder(value)
            case ast.Between(column=column, low=low, high=high):
                return self.between(column, low, high)

    def all(self, masks: Iterable[Mask]) -> Mask:
        result = self._snapshot.live_docs.copy()
        for mask in masks:
            result &= mask
        return result

    def _any(self, masks: Iterable[Mask]) -> Mask:
        result = np.zeros(self._snapshot.max_doc, np.bool_)
        for mask in masks:
            result |= mask
        return result

    def of_kinds(self, kinds: Iterable[Kind]) -> Mask:
        return np.isin(self._snapshot.column("kind"), [STORED_KINDS.index(kind) for kind in kinds])

    def between(self, column: str, low: float, high: float) -> Mask:
        values = self._snapshot.column(column)
        return (values >= low) & (values < high)

    def _in_folder(self, value: str) -> Mask:
        """A full path, or the names of neighbouring folders. Failing that, a part of a name."""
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
        found = [folder for folder, own in paths.items() if wanted in own]
        found = found or [folder for folder, own in paths.items() if wanted.strip("/") in own]
        return np.isin(self._snapshot.column("folder"), found)


def under(snapshot: Snapshot, folders: Iterable[Path]) -> Mask:
    """The docs in these folders, at any depth."""
    prefixes = tuple(os.path.normcase(os.path.join(folder, "")) for folder in folders)
    found = [
        n for n, path in snapshot.folders.items() if os.path.normcase(path).startswith(prefixes)
    ]
    return np.isin(snapshot.column("folder"), found)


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
