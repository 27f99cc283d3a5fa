"""Builds a query's tree. AND binds tightest, then OR, then a space."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from desktop_search.analysis.keys import Field
from desktop_search.query import ast
from desktop_search.query.ast import And, Group, Node, Not, Or, QueryError, Required, TextNode
from desktop_search.query.lexer import MAX_BOOST, Token, tokens

MAX_QUERY = 5000  # characters
MAX_NESTING = 32
MAX_EXPANDED = 16  # words with * or ~
_ONLY_WORDS = re.compile("[a-z0-9]+(?: [a-z0-9]+)*")


def parse(
    query: str, plain: bool = False, fits_a_name: Callable[[str], bool] = lambda _: True
) -> Group:
    """A plain query has no emoji and no name patterns.

    A text such as np.* could also be a wildcard. It is a name pattern if it `fits_a_name`.
    """
    if len(query) > MAX_QUERY:
        raise QueryError(f"A search can have at most {MAX_QUERY:,} characters.")
    if _ONLY_WORDS.fullmatch(query):  # Most queries need no lexer.
        *words, last = query.split(" ")
        return Group((*map(TextNode, words), TextNode(last, unfinished=True)))
    tree = _Parser(tokens(query, plain, fits_a_name)).group(depth=0)
    expanded = {t for t, _ in ast.texts(tree) if t.wildcard or (t.distance and not t.quoted)}
    if len(expanded) > MAX_EXPANDED:
        raise QueryError(f"A search can have at most {MAX_EXPANDED} words with * or ~.")
    if any(map(ast.asks_for_folders, tree.nodes)):
        return Group(tuple(map(_for_folders, tree.nodes)))
    return tree


def _for_folders(node: Node) -> Node:
    """In a search for folders, name: does not mean the names of their files."""
    if isinstance(node, TextNode) and node.field is Field.NAME:
        return Required(replace(node, field=None), has_sign=False)
    return node


class _Parser:
    def __init__(self, query: Iterable[Token | float]) -> None:
        self._left = list(query)[::-1]

    def _take(self, operator: str) -> bool:
        taken = bool(self._left) and self._left[-1] == operator
        if taken:
            self._left.pop()
        return taken

    def group(self, depth: int) -> Group:
        if depth > MAX_NESTING:
            raise QueryError(f"Brackets can be nested at most {MAX_NESTING} deep.")
        nodes: list[Node] = []
        while self._left:
            if self._take(")"):
                if depth:
                    break
            elif node := self._joined(Or, "OR", lambda: self._and(depth)):
                plain = isinstance(node, Group) and all(map(_is_plain_word, node.nodes))
                nodes += node.nodes if isinstance(node, Group) and plain else [node]
        return Group(_either_kind(nodes))

    def _and(self, depth: int) -> Node | None:
        return self._joined(And, "AND", lambda: self._signed(depth))

    def _joined(
        self, kind: type[And | Or], operator: str, operand: Callable[[], Node | None]
    ) -> Node | None:
        operands = [operand()]
        while self._take(operator):
            operands.append(operand())
        nodes = tuple(filter(None, operands))
        return kind(nodes) if len(nodes) > 1 else next(iter(nodes), None)

    def _signed(self, depth: int) -> Node | None:
        required = negated = False
        while (plus := self._take("+")) or self._take("NOT"):
            required, negated = required or plus, negated == plus
        node = self._operand(depth)
        if isinstance(node, ast.Kinds) and not negated:  # A filter is always required.
            return node
        return node and (Not(node) if negated else Required(node) if required else node)

    def _operand(self, depth: int) -> Node | None:
        if not self._left or self._left[-1] in (")", "AND", "OR"):
            return None
        token = self._left.pop()
        field = token if isinstance(token, Field) else None
        if token == "(" or (field and self._take("(")):
            group = self.group(depth + 1)
            boost = self._left[-1] if self._left and isinstance(self._left[-1], float) else 1.0
            if self._left and self._left[-1] is boost:
                self._left.pop()
            node = group.nodes[0] if len(group.nodes) == 1 else group
            return _applied(node, field, boost) if group.nodes else None
        return None if isinstance(token, str | float) else token


def _is_plain_word(node: Node) -> bool:
    return isinstance(node, TextNode) and not node.quoted and not node.field


def _applied(node: Node, field: Field | None, boost: float) -> Node:
    """Applies a bracket's field and boost to the texts inside it."""
    match node:
        case TextNode():
            boost = min(node.boost * boost, MAX_BOOST)
            return replace(node, field=node.field or field, boost=boost)
        case Required(inner) | Not(inner):
            return replace(node, node=_applied(inner, field, boost))
        case And(nodes) | Or(nodes) | Group(nodes):
            return replace(node, nodes=tuple(_applied(each, field, boost) for each in nodes))
    return node


def _either_kind(nodes: list[Node]) -> tuple[Node, ...]:
    """No file has two extensions, types or names, so ext:pdf ext:docx means either."""
    for kind in (ast.Extensions, ast.Kinds, ast.NamePattern):
        if len(filters := [node for node in nodes if isinstance(node, kind)]) > 1:
            nodes = [*(node for node in nodes if not isinstance(node, kind)), Or(tuple(filters))]
    return tuple(nodes)
