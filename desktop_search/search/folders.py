"""Folders as results. They are not indexed: they are found from the folder words of their files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Indices
from desktop_search.common.documents import Address, Kind
from desktop_search.common.paths import split_at_root
from desktop_search.common.wording import counted
from desktop_search.query import ast
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.scoring import Scorer
from desktop_search.ranking.weighting import QueryTerm, Weighting
from desktop_search.ranking.word import Form, Place, Postings, Word
from desktop_search.search.fetch import without_separators
from desktop_search.search.highlight.highlighter import Highlighter, split_texts
from desktop_search.search.matching.conditions import is_under
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.notes import Event, Remark, Source
from desktop_search.search.request import Page, Sort
from desktop_search.search.results import DocumentInfo, Highlight, Result, Snippet
from desktop_search.search.searcher import Searcher, as_indexed


@dataclass(slots=True)
class _Folder:
    """A folder whose name has a query term, with totals over the documents below it."""

    path: str
    doc: int
    """Any one of those documents."""
    terms: set[int]
    """The query terms in its path."""
    named_terms: set[int]
    above: "_Folder | None"
    has_match: bool = False
    """A document below it meets the query's conditions."""
    documents: int = 0
    size: int = 0
    date: float = -np.inf

    def add(self, documents: int, size: float, date: float, has_match: bool) -> None:
        self.documents += documents
        self.size += int(size)
        self.date = max(self.date, date)
        self.has_match |= has_match


def _nearest(
    folders: dict[str, _Folder], root: str, below: str, doc: int, by_level: dict[int, set[int]]
) -> _Folder | None:
    """The deepest named folder on a path. Adds it and those above it, as far as they are new."""
    names, new, above = below.split(os.sep), [], None
    for level in sorted(by_level, reverse=True):
        if above := folders.get(path := root + os.sep.join(names[: level + 1])):
            break
        new.append((path, by_level[level]))
    for path, named in reversed(new):
        terms = above.terms | named if above else named
        above = folders[path] = _Folder(path, doc, terms, named, above)
    return above


class FolderSearch:
    def __init__(self, searcher: Searcher, matcher: Matcher) -> None:
        self._searcher, self._matcher, self._snapshot = searcher, matcher, searcher.snapshot
        self._terms = matcher.plan.terms
        self._highlighter = Highlighter(self._terms, matcher.finder)
        self._unscored: dict[str, Result] = {}

    def __len__(self) -> int:
        return len(self._folders)

    def results(self, page: Page) -> list[Result]:
        """A page of all the matching folders."""
        return self._results(page, self._folders, page.offset, page.offset + page.limit)

    def best(self, page: Page) -> list[Result]:
        """The first of the folders that have the most terms, whatever the page's order."""
        folders = self._folders if self._terms else []
        most = max((len(folder.terms) for folder in folders), default=0)
        folders = [folder for folder in folders if len(folder.terms) == most]
        return self._results(Page(page.parameters), folders, 0, page.folders)

    def notes(self) -> list[Remark]:
        """Why a query that asks for folders lists none."""
        if not self._matcher.plan.lists_folders or self._folders:
            return []
        is_unsearched = any(term.fields == (Field.CONTENT,) for term in self._terms)
        return [Remark(Event.FOLDERS_NOT_SEARCHED if is_unsearched else Event.NO_FOLDER)]

    @cached_property
    def _folders(self) -> list[_Folder]:
        conditions, within = self._matcher.conditions, self._matcher.query.folder
        nodes = [c.node for c in conditions if c.source is Source.TEXT or not ast.is_any_of(c.node)]
        is_within = is_under([within]) if within else lambda _: True
        return [
            folder
            for folder in self._named_folders()
            if folder.has_match
            and all(self._meets(folder, node) for node in nodes)
            and is_within(folder.path + os.sep)
        ]

    def _named_folders(self) -> list[_Folder]:
        """Each folder's documents are added to the nearest named one, and from there upward."""
        snapshot, docs = self._snapshot, self._docs()
        ids, first, of_doc = np.unique(snapshot.column("folder")[docs], True, True)
        dates = np.full(len(ids), -np.inf)
        np.maximum.at(dates, of_doc, snapshot.column("date")[docs])
        sizes = np.bincount(of_doc, snapshot.column("size")[docs].astype(np.float64))
        has_match = np.bincount(of_doc, self._matcher.passing_for_folders()[docs]) > 0
        columns = np.bincount(of_doc), sizes, dates, has_match
        totals = zip(*(column.tolist() for column in columns), strict=True)
        paths = [
            split_at_root(snapshot.folders[n], self._searcher.setup.roots) for n in ids.tolist()
        ]
        levels = self._terms_by_level(docs[first], [as_indexed(below) for _, below in paths])
        folders: dict[str, _Folder] = {}
        for path, doc, by_level, total in zip(
            paths, docs[first].tolist(), levels, totals, strict=True
        ):
            if nearest := _nearest(folders, *path, doc, by_level):
                nearest.add(*total)
        for folder in reversed(folders.values()):  # A folder was made after those above it.
            if folder.above:
                folder.above.add(folder.documents, folder.size, folder.date, folder.has_match)
        return list(folders.values())

    def _meets(self, folder: _Folder, node: ast.Node | None) -> bool:
        """Required words and dir: must hold for its own path, not just for a document below it."""
        match node:
            case ast.TextNode(field=None):
                term = self._matcher.plan.by_text[node, True]
                return any(self._terms[index] is term for index in folder.terms)
            case ast.Required(inner):
                return self._meets(folder, inner)
            case ast.And(nodes):
                return all(self._meets(folder, each) for each in nodes)
            case ast.Or(nodes) | ast.Group(nodes):
                return any(self._meets(folder, each) for each in nodes)
            case ast.InFolder():
                return self._matcher.plan.selections[node, True].has_folder(folder.path + os.sep)
        return True

    def _docs(self) -> Indices:
        """The documents that have a term in a folder's name."""
        in_named_folder = np.full(self._snapshot.max_doc, not self._terms)
        for term in self._terms:
            for pattern in term.patterns if Field.FOLDER in term.fields else ():
                in_named_folder[self._matcher.finder.find(pattern, Field.FOLDER).docs] = True
        return np.flatnonzero(in_named_folder & self._snapshot.live_docs)

    def _terms_by_level(self, docs: Indices, paths: list[str]) -> Iterator[dict[int, set[int]]]:
        """For each path: the terms in each folder name that has any."""
        if not self._terms:
            yield from ({n: set[int]() for n in range(p.count(os.sep) + bool(p))} for p in paths)
            return
        matches = self._highlighter.positions(docs, Field.FOLDER)
        all_words = split_texts(list(map(without_separators, paths)))
        for doc, path, words in zip(docs.tolist(), paths, all_words, strict=True):
            by_level: dict[int, set[int]] = {}
            for position, width, term in matches.between(doc, 0, len(words.ends)):
                end = words.ends[min(position + width, len(words.ends)) - 1]
                by_level.setdefault(path.count(os.sep, 0, end), set()).add(term)
            yield by_level

    def _scorer(self, folders: list[_Folder], page: Page) -> Scorer:
        """A term counts for being in the path, and again for being in the folder's own name."""
        names = [as_indexed(os.path.basename(folder.path)) for folder in folders]
        lengths = np.array([len(name.starts) for name in split_texts(names)]).clip(1)
        name = Place(PartKind.NAME, "name", 1.0, lengths, float(lengths.mean()))
        terms, words, find = [], [], self._matcher.finder.find
        for index, term in enumerate(self._terms):
            fields = Field.CONTENT, Field.FOLDER
            df = max(len(find(pattern, f).docs) for pattern in term.patterns for f in fields)
            terms.append(QueryTerm(df, term.boost, len(term.boosts)))
            places = (
                (name, [index in each.named_terms for each in folders]),
                (self._searcher.places[Field.FOLDER], [index in each.terms for each in folders]),
            )
            found = [(place, np.flatnonzero(has)) for place, has in places if any(has)]
            if postings := [Postings(place, at, np.ones(len(at))) for place, at in found]:
                form = Form(term.label, postings, len(folders), df=(df, "text or folder name"))
                words.append(Word(term.label, index, [form], terms[-1], len(folders)))
        return Scorer(words, Weighting(page.parameters, self._snapshot.doc_count, terms))

    def _results(self, page: Page, folders: list[_Folder], start: int, stop: int) -> list[Result]:
        if not folders:
            return []
        scorer = self._scorer(folders, page)
        scores = scorer.scores_of(np.arange(len(folders))).tolist()

        def key(at: int) -> tuple[float | str, str]:
            folder = folders[at]
            keys: dict[Sort, float | str] = {
                Sort.BEST: -scores[at] if self._terms else -folder.date,
                Sort.NEWEST: -folder.date,
                Sort.SIZE: -folder.size,
                Sort.NAME: os.path.basename(folder.path).casefold(),
            }
            return keys.get(page.sort, 0), folder.path

        order = sorted(range(len(folders)), key=key, reverse=page.reverse)[start:stop]
        scored = scorer.rows(np.array(order, np.int64))
        return [
            replace(self._described(folders[at]), rank=rank, score=score, rows=rows)
            for rank, (at, (score, rows)) in enumerate(zip(order, scored, strict=True), start + 1)
        ]

    def _described(self, folder: _Folder) -> Result:
        """Without a rank or a score. It is kept, since no parameter changes it."""
        if folder.path in self._unscored:
            return self._unscored[folder.path]
        path, below = Path(folder.path), self._searcher.below_root(folder.path)
        parent, _, name = below.rpartition(os.sep)
        docs, texts = np.array([folder.doc]), [without_separators(below)]
        highlights = self._highlighter.in_names(docs, texts, Field.FOLDER).get(folder.doc, ())
        start = len(below) - len(name)
        in_name = tuple(
            Highlight(max(first - start, 0), end - start, term)
            for first, end, term in highlights
            if end > start
        )
        offline = any(map(path.is_relative_to, self._searcher.offline))
        info = DocumentInfo(
            Address(path), name, None, None, Kind.FOLDER, folder.date, folder.size, 0, offline,
            reason=None, message=None, folder=parent,
        )  # fmt: skip
        lacks = tuple(t.label for n, t in enumerate(self._terms) if n not in folder.terms)
        snippet = Snippet(counted(folder.documents, "document"))
        in_parent = tuple(each for each in highlights if each.end <= start)
        result = Result(0, info, 0.0, (), snippet, in_name, lacks, in_parent)
        return self._unscored.setdefault(folder.path, result)
