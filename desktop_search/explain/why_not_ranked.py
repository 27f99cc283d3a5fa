"""An indexed file's rank in a search, however low, or the conditions that it fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from desktop_search.analysis.folding import fold, fold_all
from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import words_of
from desktop_search.common.wording import listed, ordinal
from desktop_search.explain.breakdown import points
from desktop_search.explain.causes import advantages
from desktop_search.explain.notes import named
from desktop_search.explain.remedy import Improvement, best_remedy
from desktop_search.query import ast
from desktop_search.search.matching.conditions import Condition
from desktop_search.search.notes import Source
from desktop_search.search.request import Page, Sort
from desktop_search.search.results import Response, Result
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher

_MAX_CHUNKS = 100
_MAX_NEAR = 4
_MAX_NAMED = 6
_FIELDS = {
    Field.NAME: "name",
    Field.TITLE: "title",
    Field.AUTHOR: "author or sender",
    Field.LABEL: "list of labels",
    Field.CC: "Cc",
    Field.BCC: "Bcc",
    Field.RECIPIENTS: "list of recipients",
}


@dataclass(frozen=True, slots=True)
class Obstacle:
    message: str
    is_control: bool = False
    """It comes from the window's filters, not from the text of the search."""


@dataclass(frozen=True, slots=True)
class RankDiagnosis:
    result: Result
    """Its rank is 0 if it does not match. For a mailbox or an archive, its best member."""
    response: Response
    """With the first result only."""
    headline: str
    obstacles: tuple[Obstacle, ...]
    near_words: dict[str, tuple[str, ...]]
    """For each query word that it lacks, similar words that it has."""
    remarks: tuple[str, ...]
    """For one that matches: what is listed in its place, and why the first result is ahead."""
    remedy: Improvement | None

    @property
    def sentences(self) -> list[str]:
        near = (
            f"In place of “{word}” it has {listed([f'“{each}”' for each in alike])}."
            for word, alike in self.near_words.items()
        )
        return [*self.remarks, *(each.message for each in self.obstacles), *near]


def diagnose_rank(search: Search, page: Page, docs: Sequence[int]) -> RankDiagnosis:
    """`docs` are a file's documents, its own first."""
    searcher = search.searcher
    doc = _best_of(search, page, docs)
    result = search.result_for(page, doc)
    response = search.response(replace(page, limit=1))
    headline, remarks = "It is not among the results", []
    if doc != docs[0]:
        remarks.append(f"The nearest match inside it is “{result.document.name}”.")
    if result.rank:
        headline = f"It is {ordinal(result.rank)} of {response.total:,}"
    if result.rank and result.rows:
        headline += f", with {points(result.score, page.parameters.model)} points"
    if result.rank > 1 and page.sort is Sort.BEST and not page.reverse:
        first = response.results[0]
        for _, cause in advantages(first, result)[:1]:
            remarks.append(
                f"The first result, {first.document.name}, is ahead mainly because {cause}."
            )
    in_the_way = tuple(obstacles(search, doc))
    return RankDiagnosis(
        result,
        response,
        headline,
        in_the_way,
        _near_words(searcher, doc, result),
        tuple(remarks),
        best_remedy(search, page, doc, result.rank),
    )


def _best_of(search: Search, page: Page, docs: Sequence[int]) -> int:
    """The one that ranks highest. If none matches, the one that scores most."""
    if len(matching := np.intersect1d(docs, search.matcher.docs)):
        return search.first_of(page, matching)
    return docs[int(search.scorer(page.parameters).scores_of(np.array(docs)).argmax())]


def obstacles(search: Search, doc: int) -> Iterator[Obstacle]:
    for condition in search.matcher.conditions:
        if not condition.mask[doc]:
            is_control = condition.node is None and condition.source is not Source.OFFLINE
            yield Obstacle(_failure(search.searcher, condition, doc), is_control)


def _failure(searcher: Searcher, condition: Condition, doc: int) -> str:
    node, (name,) = condition.node, named([condition.subject])
    while isinstance(node, ast.Required):
        node = node.node
    match node:
        case None if condition.source is Source.OFFLINE:
            return "Its folder is offline, and is set to be hidden while it is."
        case None:
            return f"{name.capitalize()} above the list rules it out."
        case ast.TextNode(field=Field() as field):
            return f"Its {_FIELDS[field]} does not have “{node.text}”."
        case ast.TextNode():
            return _lacks_text(searcher, node, doc)
        case ast.Not(ast.TextNode() as inner):
            return f"It has “{inner.text}”, which the search rules out with {name}."
        case ast.Group(nodes) if condition.source is Source.WORDS:
            return _lacks_words(nodes)
        case ast.And() | ast.Or() | ast.Group() | ast.Not():
            return f"It does not meet {name}."
    return f"The filter {name} rules it out."


def _lacks_words(nodes: Sequence[ast.Node]) -> str:
    if not nodes:
        return "The search has no word yet."
    if len(nodes) > _MAX_NAMED:
        return f"It has none of the {len(nodes)} words."
    verb = "have" if all(isinstance(each, ast.TextNode) for each in nodes) else "meet"
    return f"It does not {verb} {listed(named(map(ast.written, nodes)), 'or')}."


def _lacks_text(searcher: Searcher, text: ast.TextNode, doc: int) -> str:
    words = fold_all(words_of(text.text))
    if text.wildcard or (len(words) < 2 and not text.quoted):
        return f"It does not have “{text.text}”, which the search requires."
    doc_words = searcher.words_in(doc, _MAX_CHUNKS)
    if absent := [word for word in words if word not in doc_words]:
        forms = [
            form for word in absent for form in searcher.vocabulary.forms(word) if form in doc_words
        ]
        if forms and text.quoted:
            why = f". It has “{min(forms)}”, but quotes ask for words as typed"
        else:
            why = f": it lacks “{absent[0]}”" if len(words) > 1 and not forms else ""
        return f"It does not have “{text.text}”{why}."
    how = "together in that order" if text.distance is None else "close enough together"
    return f"It has each word of “{text.text}”, but not {how}."


def _near_words(searcher: Searcher, doc: int, result: Result) -> dict[str, tuple[str, ...]]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    if not result.missing:
        return {}
    doc_words = searcher.words_in(doc, _MAX_CHUNKS)
    doc_words.update(fold_all(words_of(f"{result.document.name} {result.document.title or ''}")))
    spellings, by_word = list(doc_words), {}
    lacking = dict.fromkeys(fold(word) for term in result.missing for word in words_of(term))
    for word in [word for word in lacking if word not in doc_words and len(word) > 2][:_MAX_NAMED]:
        edits = 2 if len(word) > 5 else 1
        close = extract(word, spellings, scorer=OSA.distance, score_cutoff=edits, limit=None)
        near = [
            *sorted(searcher.vocabulary.forms(word).intersection(doc_words)),
            *(each for each, *_ in sorted(close, key=lambda c: (c[1], -doc_words[c[0]]))),
            *(each for each in spellings if _overlap(word, each)),
        ]
        if near:
            by_word[word] = tuple(dict.fromkeys(near))[:_MAX_NEAR]
    return by_word


def _overlap(word: str, other: str) -> bool:
    """As boiler and boilerhouse, or warranty and warrant."""
    return len(word) > 3 and (word in other or (len(other) > 4 and word.startswith(other)))
