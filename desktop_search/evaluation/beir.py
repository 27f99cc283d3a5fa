"""Imports and exports judgments in BEIR's layout: queries.jsonl and a qrels table."""

import csv
import io
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import product
from pathlib import Path

import numpy as np

from desktop_search.common.documents import MEMBER_SEPARATOR, Address, readings
from desktop_search.common.errors import UserError
from desktop_search.common.files import escaped_path, shown, unescaped_path, write_atomically
from desktop_search.common.wording import counted, listed, searches
from desktop_search.evaluation.judgments import BAD, Judgment, JudgmentStore, query_key
from desktop_search.evaluation.tracking import DocumentFingerprint, identify
from desktop_search.extraction.charsets import decode
from desktop_search.search.searcher import Searcher

QUERIES = "queries.jsonl"
QRELS = ("qrels/test.tsv", "qrels.tsv")
"""The first is written, and either is read."""
_HEADER = ("query-id", "corpus-id", "score")


@dataclass(frozen=True, slots=True)
class Imported:
    marks: int
    queries: int
    unknown: tuple[str, ...]
    """Ids that name no indexed file, or more than one."""
    waiting: int
    """Marks on full paths that are not in the index."""

    @property
    def message(self) -> str:
        done = f"Imported {counted(self.marks, 'mark')} for {searches(self.queries)}."
        if self.waiting:
            done += f" The index lacks the files of {counted(self.waiting, 'mark')}."
        if not self.unknown:
            return done
        some = listed([f"“{each}”" for each in self.unknown[:3]])
        count = counted(len(self.unknown), "id")
        return f"{done} Left out {count} that no one indexed file answers to, such as {some}."


def export_marks(marks: Sequence[Judgment], folder: Path) -> str:
    """Returns a sentence. No file is written over."""
    if not marks:
        raise UserError("There are no marks to export.")
    if taken := [name for name in (QUERIES, *QRELS) if os.path.lexists(folder / name)]:
        raise UserError(f"{shown(folder / taken[0])} exists already. Choose another folder.")
    ids = {query: f"q{n}" for n, query in enumerate(dict.fromkeys(m.query for m in marks), 1)}
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t")
    writer.writerow(_HEADER)
    writer.writerows((ids[m.query], _document_id(m.document.address), m.grade) for m in marks)
    lines = "".join(json.dumps({"_id": key, "text": text}) + "\n" for text, key in ids.items())
    write_atomically(folder / QRELS[0], table.getvalue().encode())
    write_atomically(folder / QUERIES, lines.encode())
    return f"Exported {counted(len(marks), 'mark')} for {searches(len(ids))} to {shown(folder)}."


def _document_id(address: Address) -> str:
    inside = f"{MEMBER_SEPARATOR}{address.member}" if address.member else ""
    return escaped_path(f"{address.path}{inside}")


def import_marks(searcher: Searcher, marks: JudgmentStore, folder: Path) -> Imported:
    """Adds to the marks that there are. If a line is wrong, nothing is added."""
    table = next((folder / name for name in QRELS if (folder / name).is_file()), None)
    if table is None or not (folder / QUERIES).is_file():
        raise UserError(f"{shown(folder)} must hold {QUERIES}, and {listed(QRELS, 'or')}.")
    queries, document = dict(_queries(folder / QUERIES)), cache(_Documents(searcher).named)
    judgments, unknown = {}, {}
    for line, query, name, grade in _judgments(table):
        if query not in queries:
            raise _mistake(table, line, f"{QUERIES} has no query with the id “{shown(query)}”")
        if known := document(unescaped_path(name)):
            mark = Judgment(queries[query], known, grade)
            judgments[mark.key] = mark
        else:
            unknown[name] = True
    marks.locate(searcher)
    marks.add(judgments.values())
    waiting = sum(searcher.doc_of(address) is None for _, address in judgments)
    return Imported(len(judgments), len({query for query, _ in judgments}), tuple(unknown), waiting)


def _mistake(path: Path, line: int, problem: str) -> UserError:
    return UserError(f"{shown(path)}, line {line}: {problem}. Nothing was imported.")


def _queries(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(io.StringIO(decode(path.read_bytes()), newline=None), 1):
        if line.strip():
            try:
                entry = json.loads(line)
                yield str(entry["_id"]), query_key(entry["text"])
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise _mistake(path, number, 'expected {"_id": "…", "text": "…"}') from None


def _judgments(path: Path) -> Iterator[tuple[int, str, str, int]]:
    """Also reads TREC's four columns, and a table that was saved with commas or semicolons."""
    text = decode(path.read_bytes()).lstrip("\r\n")
    delimiter = next((each for each in "\t;," if each in text.partition("\n")[0]), " ")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    wrong = partial(_mistake, path, problem="expected a query's id, a file and a whole number")
    columns: list[int] = []
    try:
        for row in reader:
            row = [cell.strip() for cell in row]
            if reader.line_num == 1 and set(_HEADER) <= set(row):
                columns = [row.index(name) for name in _HEADER]
                continue
            if not any(row):
                continue
            cells = list(filter(None, [row[at] for at in columns] or row))
            if len(cells) not in (3, 4):
                raise wrong(reader.line_num)
            if not (reader.line_num == 1 and cells[-1][0].isalpha()):
                if not (grade := float(cells[-1])).is_integer():
                    raise wrong(reader.line_num)
                yield reader.line_num, cells[0], cells[-2], max(int(grade), BAD)
    except (ValueError, IndexError, csv.Error):
        raise wrong(reader.line_num) from None


class _Documents:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher

    def named(self, name: str) -> DocumentFingerprint | None:
        """By full path, by path from an added folder, or by a name that only one file has."""
        for root, address in product(self._searcher.setup.roots, readings(name)):
            doc = self._searcher.doc_of(Address(root / address.path, address.member))
            if doc is not None:
                return identify(self._searcher, doc)
        if os.path.isabs(name) and "\0" not in name:  # It counts once its file is indexed.
            return DocumentFingerprint(readings(name)[0])
        docs = self._by_name.get(name, ())
        return identify(self._searcher, docs[0]) if len(docs) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        snapshot, by_name = self._searcher.snapshot, defaultdict(list)
        docs = np.flatnonzero(snapshot.live_docs)
        for doc, place in zip(docs.tolist(), snapshot.placements(docs), strict=True):
            for name in {place.name, os.path.splitext(place.name)[0]}:
                by_name[name].append(doc)
        return by_name
