"""Rewrites a query's tree: drops stop words and splits unspaced text. Plain mode does neither."""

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
        if not isinstance(node, TextNode) or replace(node, unfinished=False) != TextNode(node.text):
            return False
        # IT, US and WHO are names, unless the whole query is in capitals.
        is_acronym = len(node.text) > 1 and node.text.isupper() and not all_capitals
        if node.wildcard or node.is_hashtag or is_acronym:
            return False
        return len(words := words_of(node.text)) == 1 and fold(words[0]) in stop_words

    def visit(node: Node) -> Node:
        if not isinstance(node, And | Or | Group):
            return node
        common = [n for n in node.nodes if isinstance(n, TextNode) and is_ignored(n)]
        kept = tuple(n for n in node.nodes if n not in common)
        if isinstance(node, Group) and any(wanted for _, wanted in texts(Group(kept))):
            ignored.extend(text.text for text in common)
            return Group(tuple(map(visit, kept)))
        return replace(node, nodes=tuple(map(visit, node.nodes)))

    typed = [text.text for text, _ in texts(tree)]
    all_capitals = len(typed) > 2 and all(map(str.isupper, typed))
    rewritten = visit(tree)
    assert isinstance(rewritten, Group)
    return rewritten, ignored


def with_unspaced_split(
    tree: Group, is_found: Callable[[TextNode], bool]
) -> tuple[Group, list[str]]:
    """Chinese, Japanese and Thai are typed without spaces, so one text may be several words.

    A text that no document has whole is searched as its bigrams. Also returns those texts.
    """
    nodes: list[Node] = []
    split_texts = []
    for node in tree.nodes:
        if isinstance(node, TextNode) and not (node.quoted or node.wildcard or node.field):
            pieces = _bigrams(node.text)
            if len(pieces) > 1 and not is_found(node):
                split_texts.append(node.text)
                nodes += [TextNode(piece, boost=node.boost, literal=True) for piece in pieces]
                continue
        nodes.append(node)
    return Group(tuple(nodes)), split_texts


def _bigrams(text: str) -> list[str]:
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
