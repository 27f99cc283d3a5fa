"""Drops a query's stop words, splits unspaced text, and finds words that belong together."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import groupby, islice, pairwise

from desktop_search.analysis import characters
from desktop_search.analysis.folding import fold
from desktop_search.analysis.words import words_of
from desktop_search.query.ast import And, Group, Node, Or, Syntax, TextNode, texts, wanted_texts
from desktop_search.query.numbers import may_be_one_term

_MAX_JOINED_WORDS = 9
_MAX_JOINS_TRIED = 12


def without_caps_lock(tree: Group) -> Group:
    """In a query of several words that is all in capitals, they do not mark an acronym."""
    typed = [text.text for text, _ in texts(tree) if text.text.isalpha()]
    if not all(map(str.isupper, typed)) or len(typed) < 2 or len("".join(typed)) < 7:
        return tree
    lowered = (
        replace(n, text=n.text.lower()) if isinstance(n, TextNode) else n for n in tree.nodes
    )
    return Group(tuple(lowered))


def without_stop_words(tree: Group, stop_words: Collection[str]) -> tuple[Group, tuple[str, ...]]:
    """Also gives the words that were left out. They stay if nothing else would be searched."""
    ignored: list[str] = []

    def is_ignored(node: Node) -> bool:
        if not isinstance(node, TextNode) or node.syntax is not Syntax.WORD:
            return False
        is_acronym = len(node.text) > 1 and node.text.isupper()  # IT, US and WHO
        if node.field or (node.boost != 1 and not node.cue) or is_acronym:
            return False
        return len(words := words_of(node.text)) == 1 and fold(words[0]) in stop_words

    def visit(node: Node) -> Node:
        if not isinstance(node, And | Or | Group):
            return node
        common = [n for n in node.nodes if isinstance(n, TextNode) and is_ignored(n)]
        kept = tuple(n for n in node.nodes if n not in common)
        if common and isinstance(node, Group) and wanted_texts(Group(kept)):
            ignored.extend(text.text.lower() for text in common if not text.cue)
            return Group(tuple(map(visit, kept)))
        return replace(node, nodes=tuple(map(visit, node.nodes)))

    rewritten = visit(tree)
    assert isinstance(rewritten, Group)
    return rewritten, tuple(dict.fromkeys(ignored))


def neighbours(typed: Group, rewritten: Group) -> Iterator[tuple[TextNode, TextNode, int]]:
    """Consecutive wanted texts of `rewritten`, and how many of `typed` lay between them."""
    written, at, before = wanted_texts(typed), 0, None
    for text in wanted_texts(rewritten):
        gap = 0
        if text in written[at:]:
            gap = written.index(text, at) - at
            at += gap + 1
        is_in_content = not (text.field or text.literal)
        if before and is_in_content:
            yield before, text, gap
        before = text if is_in_content else None


def joinable(words: list[TextNode]) -> Iterator[tuple[TextNode, list[TextNode]]]:
    """Consecutive words that may be one number, code or date, the longest first: 5 May 2024.

    Gives a text for the whole, and its words.
    """
    if all(word.text.isascii() and word.text.isalpha() for word in words):
        return
    runs = (
        words[first:stop]
        for first in range(len(words))
        for stop in range(min(first + _MAX_JOINED_WORDS, len(words)), first + 1, -1)
    )
    texts = ((" ".join(word.text for word in run), run) for run in runs if _is_uniform(run))
    for text, run in islice((each for each in texts if may_be_one_term(each[0])), _MAX_JOINS_TRIED):
        boost = run[0].boost * len(run)
        yield TextNode(text, run[0].field, boost=boost, literal=True, cue=run[0].cue), run


def _is_uniform(words: list[TextNode]) -> bool:
    return not any(w.quoted or w.wildcard or w.field != words[0].field for w in words)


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
