"""How often the one wanted file comes first, by kind of search, beside Recoll and bm25s.

The folder holds `files/` and `queries.tsv`, with the columns kind, query and targets. Targets are
separated by " | ", and one that ends in "/" stands for any file below that folder. With a
`times.tsv` (path and date), a copy of the files is given those dates. Searches such as "last month"
then need the day that the set was made for: run this under faketime.
"""

import argparse
import csv
import os
import re
import shutil
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import mean

from benchmarks import comparison, product, ranked
from benchmarks.collection import Collection
from benchmarks.ranked import Run
from benchmarks.recoll import Recoll
from benchmarks.relevance import with_bm25s
from desktop_search.extraction.reading import read

DEPTH = 10


def with_recoll(files: Path, place: Path, queries: list[str]) -> Run:
    """With any of the words, as the others search. By default it requires them all."""
    recoll = Recoll(files, place)
    recoll.index()
    return [recoll.search(" OR ".join(re.findall(r"\w+", query)), DEPTH) for query in queries]


def with_paths_in_bm25s(files: Path, queries: list[str]) -> Run:
    """It is given each file's path, and all that our readers find in it."""
    documents = {
        str(path): (
            re.sub(r"[\W_]", " ", str(path.relative_to(files))),
            " ".join(f"{d.title or ''} {d.author or ''} {d.text}" for d in read(path)),
        )
        for path in sorted(files.rglob("*"))
        if path.is_file()
    }
    run = with_bm25s(Collection("", documents, dict(enumerate(queries)), {}))
    return [list(map(Path, paths)) for paths in run.values()]


def reciprocal_rank(results: list[Path], files: Path, targets: str) -> float:
    wanted = [files / target for target in targets.split(" | ")]
    ranks = (
        n for n, path in enumerate(results[:DEPTH], 1) if any(map(path.is_relative_to, wanted))
    )
    return 1 / next(ranks, float("inf"))


def table_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def dated_files(folder: Path, place: Path) -> Path:
    """The set's files, each with its date at noon if the set gives dates."""
    if not (times := folder / "times.tsv").exists():
        return (folder / "files").resolve()
    if not (files := place / "files").exists():
        shutil.copytree(folder / "files", files, copy_function=shutil.copyfile)
        for row in table_of(times):
            noon = datetime.fromisoformat(row["date"]).replace(hour=12).timestamp()
            os.utime(files / row["path"], (noon, noon))
    return files.resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--meaning", action="store_true", help="also with search by meaning on")
    parser.add_argument("--keep", type=Path, help="keep the index here, and reuse one there")
    parser.add_argument("--no-peers", action="store_true", help="leave out Recoll and bm25s")
    arguments = parser.parse_args()
    rows = table_of(arguments.folder / "queries.tsv")
    queries = [row["query"] for row in rows]
    with comparison.workplace(arguments.keep) as (kept, scratch):
        files = dated_files(arguments.folder, kept)
        product.run(home := kept / "home", "index", files)
        runs = ranked.runs(home, queries, DEPTH, arguments.meaning)
        if not arguments.no_peers:
            runs["Recoll"] = with_recoll(files, scratch / "recoll", queries)
            runs["bm25s"] = with_paths_in_bm25s(files, queries)

    by_kind = defaultdict(list)
    for row, *results in zip(rows, *runs.values(), strict=True):
        by_kind[row["kind"]].append([reciprocal_rank(r, files, row["targets"]) for r in results])
    by_kind["All"] = [scores for kind in by_kind.values() for scores in kind]
    print("| MRR@10 |", " | ".join(runs), "|")
    print("|---" * (len(runs) + 1) + "|")
    for kind, scores in by_kind.items():
        means = (f"{mean(column):.3f}" for column in zip(*scores, strict=True))
        print(f"| {kind} |", " | ".join(means), "|")


if __name__ == "__main__":
    main()
