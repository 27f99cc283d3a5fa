"""Indexes and searches a folder of text files with the product, Recoll, SQLite FTS5 and tantivy."""

import argparse
import compileall
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import desktop_search
from benchmarks import product
from benchmarks.freshness import watching
from benchmarks.meter import Cost, cost_of, median_ms, size_of
from benchmarks.peers import PEERS, visible_files
from benchmarks.recoll import Recoll
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.search.search import Search
from desktop_search.settings.file import load
from desktop_search.settings.home import Home

OURS = "Desktop Search"
QUERIES = 200

Figures = dict[str, float]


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


def ours(folder: Path, home: Path, queries: list[str], text_size: int) -> Figures:
    command, environment = [*product.COMMAND, "index", folder], product.environment(home)
    cost = cost_of(command, environment)
    documents = json.loads(product.run(home, "status", "--json"))["documents"]
    figures = of_indexing(cost, documents, home, text_size)
    page, settings = Page(Parameters()), load(Home.at(home))
    # The peers are timed inside their own process too. This is the call that the window makes.
    with Index(Home.at(home).index_file) as opened:
        figures["Top 20 with snippets, ms"] = median_ms(
            lambda text: opened.search(Query(text), page, settings), queries
        )
    with product.searching(home) as ask:
        figures["The same as JSON through a pipe, ms"] = median_ms(ask, queries)
    with Index(Home.at(home).index_file) as opened:

        def rank(text: str) -> object:
            with opened.searcher(settings) as searcher:
                return Search(searcher, Query(text, plain=True)).top_docs(page).first(20)

        figures["Top 20, ranking alone, ms"] = median_ms(rank, queries)
    figures["Catch-up scan, s"] = median(cost_of(command, environment).wall for _ in range(5))
    return figures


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
    place.mkdir()
    cost = cost_of([sys.executable, "-m", "benchmarks.peers", name, folder, place])
    peer = PEERS[name](place)
    figures = of_indexing(cost, peer.documents(), place, text_size)
    figures["Top 20 with snippets, ms"] = median_ms(peer.present, queries)
    return figures | {"Top 20, ranking alone, ms": median_ms(peer.rank, queries)}


def of_recoll(recoll: Recoll, place: Path, queries: list[str], text_size: int) -> Figures:
    figures = of_indexing(cost_of(recoll.indexing), recoll.documents(), place, text_size)
    return figures | {"Top 20 with snippets, ms": recoll.median_ms(queries)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without-recoll", action="store_true", help="it is slow on gigabytes")
    parser.add_argument("--save", type=Path, help="write the figures as JSON, for the chart")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    files = list(visible_files(folder))
    text_size = sum(len(path.read_bytes()) for path in files)  # so that every engine reads a cache
    queries = some_queries(files)
    compileall.compile_dir(desktop_search.__path__[0], quiet=1)  # as an installer does

    with tempfile.TemporaryDirectory() as temporary:
        place = Path(temporary)
        table = {OURS: ours(folder, place / "home", queries, text_size)}
        table[OURS] |= of_freshness(folder, place / "home", place / "scratch")
        if not arguments.without_recoll:
            recoll = Recoll(folder, place / "recoll")
            recoll.read_all_as_text(files)
            table["Recoll"] = of_recoll(recoll, place / "recoll", queries, text_size)
        for name in PEERS:
            table[name] = of_peer(name, folder, place / name, queries, text_size)
    find = ["find", folder, "-printf", "%p %s %T@\n"]
    table["find"] = {"Catch-up scan, s": median(cost_of(find).wall for _ in range(5))}

    print(f"| {len(files):,} files, {text_size / 1e6:,.0f} MB |", " | ".join(table), "|")
    print("|---" * (len(table) + 1) + "|")
    for measure in table[OURS]:
        values = [figures.get(measure) for figures in table.values()]
        cells = ["" if v is None else f"{v:,.0f}" if v >= 100 else f"{v:.3g}" for v in values]
        print(f"| {measure} |", " | ".join(cells), "|")
    if arguments.save:
        arguments.save.write_text(json.dumps(table, indent=1))


if __name__ == "__main__":
    main()
