"""Changes to a query's tree that make it mean what was meant. Plain mode makes none of them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import groupby, pairwise

from desktop_search.analysis import characters
from desktop_search.analysis.folding import fold
from desktop_search.analysis.words import words_of
from desktop_search.query.ast import And, Group, Node, Or, TextNode, texts


def without_stop_words(tree: Group, stop_words: Collection[str]) -> tuple[Group, list[str]]:
    """Also gives the words that were left out. They stay if nothing else would be searched."""
    ignored: list[str] = []

    def is_ignored(node: Node) -> bool:
        if not isinstance(node, TextNode) or node != TextNode(
            node.text, unfinished=node.unfinished
        ):
            return False
        words = words_of(node.text)
        # IT, US and WHO are names, unless the whole query is in capitals.
        acronym = len(node.text) > 1 and node.text.isupper() and not shouted
        return (
            len(words) == 1 and not node.wildcard and not acronym and fold(words[0]) in stop_words
        )

    def visit(node: Node) -> Node:
        if not isinstance(node, And | Or | Group):
            return node
        own = [n for n in node.nodes if isinstance(n, TextNode) and is_ignored(n)]
        kept = tuple(n for n in node.nodes if n not in own)
        if isinstance(node, Group) and any(wanted for _, wanted in texts(Group(kept))):
            ignored.extend(text.text for text in own)
            return Group(tuple(map(visit, kept)))
        return replace(node, nodes=tuple(map(visit, node.nodes)))

    typed = [text.text for text, _ in texts(tree)]
    shouted = len(typed) > 2 and all(map(str.isupper, typed))
    tidy = visit(tree)
    assert isinstance(tidy, Group)
    return tidy, ignored


def with_runs_split(tree: Group, is_found: Callable[[TextNode], bool]) -> tuple[Group, list[str]]:
    """Chinese, Japanese and Thai are typed without spaces, so a run may be several words.

    One that no document has whole is searched as its pairs of characters. Also gives those runs.
    """
    nodes: list[Node] = []
    runs = []
    for node in tree.nodes:
        if isinstance(node, TextNode) and not (node.quoted or node.wildcard or node.field):
            pieces = _pairs(node.text)
            if len(pieces) > 1 and not is_found(node):
                runs.append(node.text)
                nodes += [TextNode(piece, boost=node.boost, literal=True) for piece in pieces]
                continue
        nodes.append(node)
    return Group(tuple(nodes)), runs


def _pairs(text: str) -> list[str]:
    if text.isascii():
        return []
    pieces = []
    for unspaced, group in groupby(words_of(text), _is_unspaced):
        words = list(group)
        if not unspaced:
            pieces.append("-".join(words))
        else:
            pieces += [first + second for first, second in pairwise(words)] or words
    return pieces


def _is_unspaced(word: str) -> bool:
    return characters.class_of(word[0]) == characters.SOLO
