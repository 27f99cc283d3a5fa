"""The one change to a search that lifts a document most: a word, a filter or a weight."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from desktop_search.analysis.folding import fold, fold_all
from desktop_search.analysis.lexicon import Lexicon
from desktop_search.analysis.stop_words import SENTENCE_WORDS, stop_words
from desktop_search.analysis.words import words_of
from desktop_search.common.documents import Kind
from desktop_search.common.wording import ordinal
from desktop_search.query import ast
from desktop_search.query.parser import parse
from desktop_search.ranking.parameters import Parameters
from desktop_search.ranking.part_kinds import EXTRAS
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import DocumentInfo
from desktop_search.search.search import Search

_MAX_REMOVALS = 8
_WORDS_TRIED = 3
"""Of the name and title, and as many of the text."""


@dataclass(frozen=True, slots=True)
class Improvement:
    change: str
    """As a button would say it."""
    query: Query
    parameters: Parameters
    rank: int

    @property
    def sentence(self) -> str:
        return f"{self.change}, and it is {ordinal(self.rank)}."


def best_remedy(search: Search, page: Page, doc: int, rank: int) -> Improvement | None:
    """`rank` is 0 if it does not match. Of equal remedies, the first that is tried wins."""
    if rank == 1 or page.sort is not Sort.BEST or page.reverse:
        return None
    best = None
    for change, text, parameters in _changes(search, page.parameters, doc):
        query = search.query.under(parameters)
        if text != query.text:
            query = replace(query, text=text, typing=False)
        changed = search if query == search.query else Search(search.searcher, query, search)
        new_rank = changed.rank_of(replace(page, parameters=parameters), doc)
        if new_rank and (new_rank < rank or not rank):
            best, rank = Improvement(change, changed.query, parameters, new_rank), new_rank
        if rank == 1:
            break
    return best


def _changes(
    search: Search, parameters: Parameters, doc: int
) -> Iterator[tuple[str, str, Parameters]]:
    """Each change in words, with the query's text and the parameters after it."""
    text, document = search.query.text, search.fetcher.summary(doc)
    for node in parse(text).nodes[:_MAX_REMOVALS]:
        before, typed, after = f" {text} ".partition(f" {ast.written(node)} ")
        rest = f"{before.strip()} {after.strip()}".strip()
        if typed and ast.wanted_texts(parse(rest)):
            yield f"Remove “{typed.strip()}”", rest, parameters
    for each in _filters(document):
        yield f"Add the filter {each}", f"{each} {text}", parameters
    for word in _telling_words(search, doc, document):
        yield f"Add the word “{word}”", f"{text.strip()} {word}", parameters
    for kind, info in () if search.query.plain else EXTRAS.items():
        now = parameters.weights.of(kind)
        for value in (min(2 * now, 1e6), 0.0) if now else (info.default_weight or 1.0,):
            weights = replace(parameters.weights, **{kind.value: value})
            change = f"Set the weight of “{info.title}” to {value:g}"
            yield change, text, replace(parameters, weights=weights)


def _filters(document: DocumentInfo) -> Iterator[str]:
    if document.kind is not Kind.OTHER:
        yield f"type:{document.kind}"
    if (folder := os.path.basename(document.folder)) and words_of(folder) and '"' not in folder:
        yield f"dir:{folder}" if folder.isalnum() else f'dir:"{folder}"'
    for name in words_of(document.author or "")[:1]:
        yield f"from:{name.lower()}"
    if 0 < document.date < 2**33:
        yield f"date:{datetime.fromtimestamp(document.date).year}"


def _telling_words(search: Search, doc: int, document: DocumentInfo) -> Iterator[str]:
    """The rarest words of its name and title, then the rare ones that its text uses most."""
    vocabulary = search.searcher.vocabulary
    typed = {form for word in words_of(search.query.text) for form in vocabulary.forms(fold(word))}
    unwanted = typed.union(stop_words(vocabulary.stems.languages, SENTENCE_WORDS))
    heading = f"{os.path.splitext(document.name)[0]} {document.title or ''}"
    for counts in dict.fromkeys(fold_all(words_of(heading)), 1), search.searcher.words_in(doc, 1):
        words = [
            word for word in counts if word.isalpha() and len(word) > 2 and word not in unwanted
        ]
        sought, df = Lexicon.sought(words), np.ones(len(words))
        for lexicon in vocabulary.lexicons if words else ():
            df += lexicon.counts_of(sought)
        idf = np.log1p(search.searcher.snapshot.doc_count / df)
        value = idf * np.log1p([counts[word] for word in words])
        yield from (words[at] for at in np.argsort(-value, kind="stable")[:_WORDS_TRIED])
