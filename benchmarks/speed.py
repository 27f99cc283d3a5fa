"""Indexes and searches a folder of text files with the product, Recoll, SQLite FTS5 and tantivy."""

import argparse
import json
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import comparison, product
from benchmarks.comparison import Figures, Table, running
from benchmarks.freshness import watching
from benchmarks.meter import Cost, cost_of, median_ms, size_of
from benchmarks.peers import PEERS, visible_files
from benchmarks.recoll import Recoll

QUERIES = 200
PARTS = ("search", "catch-up", "save", "Recoll", *PEERS)
PRESENTING, RANKING = "Top 20 with snippets, ms", "Top 20, ranking alone, ms"
PIPED = "The same as JSON through a pipe, ms"
ONE_SHOT = "One search command from a cold start, ms"
_ONE_SHOT_QUERIES = 21


def some_queries(files: list[Path]) -> list[str]:
    """One to four words that follow one another in a random file, so common words are common."""
    chance, queries = random.Random(0), {}
    while len(queries) < QUERIES:
        text = chance.choice(files).read_bytes()[:100_000].decode(errors="replace")
        if words := re.findall(r"\b[a-z]{4,}\b", text):
            start = chance.randrange(len(words))
            queries[" ".join(words[start : start + chance.randint(1, 4)])] = None
    return list(queries)


def of_indexing(cost: Cost, documents: int, place: Path, text_size: int) -> Figures:
    return {
        "Documents": documents,
        "First index, wall time, s": cost.wall,
        "First index, CPU time, s": cost.cpu,
        "Peak memory, MB": cost.memory / 1e6,
        "Index size over text size": size_of(place) / text_size,
    }


def of_first_index(folder: Path, home: Path, text_size: int) -> Figures:
    if home.exists():
        product.run(home, "index")  # finishes a run that was cut short
        return {}
    cost = cost_of([*product.COMMAND, "index", folder], product.environment(home))
    documents = json.loads(product.run(home, "status", "--json"))["documents"]
    return of_indexing(cost, documents, home, text_size)


def of_searching(home: Path, queries: list[str]) -> Figures:
    command = [sys.executable, "-m", "benchmarks.speed_probe", home, *queries]
    presenting, ranking = json.loads(subprocess.check_output(command))
    with product.searching(home) as ask:
        piped = median_ms(ask, queries)
    one_shot = median_ms(partial(product.run, home, "search"), queries[:_ONE_SHOT_QUERIES])
    return {PRESENTING: presenting, PIPED: piped, RANKING: ranking, ONE_SHOT: one_shot}


def of_catching_up(command: list[str | Path], environment: dict[str, str] | None = None) -> Figures:
    return {"Catch-up scan, s": median(cost_of(command, environment).wall for _ in range(5))}


def of_freshness(folder: Path, home: Path, scratch: Path) -> Figures:
    with watching(home, scratch) as saves:
        resting = saves()
        with subprocess.Popen(["cp", "-r", folder, scratch / "copy"]) as copy:
            copying = saves()
            copy.terminate()
    return {
        f"Save to searchable{when}, {name}, s": summary(seconds)
        for when, seconds in (("", resting), (" during a copy", copying))
        for name, summary in (("median", median), ("worst", max))
    }


def of_peer(name: str, folder: Path, place: Path, queries: list[str], text_size: int) -> Figures:
    figures = {}
    if not place.exists():
        place.mkdir()
        cost = cost_of([sys.executable, "-m", "benchmarks.peers", name, folder, place])
        figures = of_indexing(cost, PEERS[name](place).documents(), place, text_size)
    if queries:
        peer = PEERS[name](place)
        figures[PRESENTING] = median_ms(peer.present, queries)
        figures[RANKING] = median_ms(peer.rank, queries)
    return figures


def of_recoll(folder: Path, place: Path, queries: list[str], text_size: int) -> Figures:
    figures, is_new = {}, not place.exists()
    recoll = Recoll(folder, place)
    recoll.read_all_as_text(list(visible_files(folder)))
    if is_new:
        figures = of_indexing(cost_of(recoll.indexing), recoll.documents(), place, text_size)
    if queries:  # our time through a pipe is compared with Recoll's inside its process
        figures[PRESENTING] = figures[PIPED] = recoll.median_ms(queries)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--save", type=Path, help="write the figures as JSON")
    comparison.add_options(parser, PARTS)
    arguments = parser.parse_args()
    folder, parts = arguments.folder.resolve(), set(PARTS) - set(arguments.skip)
    files = list(visible_files(folder))
    text_size = sum(len(path.read_bytes()) for path in files)  # so that every engine reads a cache
    queries = some_queries(files) if "search" in parts else []
    checkouts = comparison.checkouts(arguments.baseline)
    table: Table = {}

    with comparison.workplace(arguments.keep) as (indexes, scratch):
        for name, checkout in checkouts.items():
            with running(checkout):
                table[name] = of_first_index(folder, indexes / name, text_size)
        if "Recoll" in parts:
            table["Recoll"] = of_recoll(folder, indexes / "Recoll", queries, text_size)
        for name in (name for name in PEERS if name in parts):
            table[name] = of_peer(name, folder, indexes / name, queries, text_size)
        for name, checkout in checkouts.items():
            home = indexes / name
            with running(checkout):
                if queries:
                    table[name] |= of_searching(home, queries)
                if "catch-up" in parts:
                    command = [*product.COMMAND, "index", folder]
                    table[name] |= of_catching_up(command, product.environment(home))
                if "save" in parts:
                    table[name] |= of_freshness(folder, home, scratch / name)
    if "catch-up" in parts:
        table["find"] = of_catching_up(["find", folder, "-printf", "%p %s %T@\n"])

    comparison.print_table(f"{len(files):,} files, {text_size / 1e6:,.0f} MB", table)
    if arguments.save:
        arguments.save.write_text(json.dumps(table, indent=1))


if __name__ == "__main__":
    main()
