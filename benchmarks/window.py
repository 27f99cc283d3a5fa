"""Times the real window: launch, keystroke to paint, slider to repaint, stalls and memory.

It indexes the folder with the window open and in use, unless `--keep` already holds an index,
from this benchmark or from `speed`.

Except with `--skip launch use` and an index to reuse, it needs a display.
Under `xvfb-run`, give it one of 1400 by 900 pixels or more.
The global key is timed only on X11, where xdotool presses it.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks import comparison, product
from benchmarks.comparison import Figures, Table, running

LAUNCHES = 5
QUERIES = (
    "memory barrier",
    "interrupt handler latency",
    "how to write a device driver",
    "schedular load balancing",
    "page cache writeback",
    "spin_lock_irqsave",
    '"copy on write" fork',
    "the file system is full",
    "bluetoth power managment",
    "return value of the function",
    "usb -serial ext:rst",
    "ethern* checksum offload",
)
"""Typed a key at a time, so that every prefix is searched. Three words are misspelt."""
BARE_WINDOW = """
import time
from PySide6.QtWidgets import QApplication, QWidget
class Bare(QWidget):
    def paintEvent(self, event):
        print(time.time())
        app.exit()
app = QApplication([])
window = Bare()
window.show()
app.exec()
"""
# Each checkout has its own probe. This adds a task to it: the first index, and then a rest.
PROBE = """
import sys
from benchmarks.window_probe import Probe, run
Probe.first_index = lambda probe, queries: probe.bulk(queries) | {"after": probe.memory()}
sys.exit(run(*sys.argv[1:]))
"""
# The searches that the window asks for first at each key, in any checkout, with no window.
ENGINE = """
import json, sys, time
from pathlib import Path
from desktop_search.query.ast import QueryError
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query, Sort
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
home, seconds = Home.at(Path(sys.argv[1])), []
settings = load(home)
page = Page(settings.ranking, Sort.BEST, 0, 9, True)  # 9 rows, folded; the flag was renamed.
with Index(home.index_file) as index:
    index.search(Query(""), page, settings)
    index.warm_up()
    for text in sys.argv[2:]:
        began = time.process_time()
        try:
            index.search(Query(text, typing=True, meaning=False), page, settings)
        except QueryError:  # An unfinished filter.
            continue
        seconds.append(time.process_time() - began)
print(json.dumps(seconds))
"""


def probe(home: Path, task: str, *arguments: str) -> dict[str, Any]:
    command = [sys.executable, "-c", PROBE, task, *arguments]
    return json.loads(subprocess.check_output(command, env=product.environment(home)))


def of_spread(name: str, seconds: list[float]) -> Figures:
    high = quantiles(seconds, n=20, method="inclusive")[-1]
    values = {"median": median(seconds), "95th percentile": high, "slowest": max(seconds)}
    return {f"{name}, {which}, ms": 1000 * value for which, value in values.items()}


def of_stalls(when: str, seconds: list[float]) -> Figures:
    figures = {f"GUI thread's longest stall {when}, ms": 1000 * max(seconds)}
    for limit in (16, 50):
        figures[f"Stalls over {limit} ms {when}"] = sum(1000 * each > limit for each in seconds)
    return figures


def of_memory(when: str, window: int, indexer: int) -> Figures:
    return {
        f"Memory at rest {when}, MB": (window + indexer) / 1e6,
        f"The indexer's share {when}, MB": indexer / 1e6,
    }


def of_first_index(home: Path, folder: Path, queries: list[str]) -> Figures:
    product.run(home, "add", folder)
    timed = probe(home, "first_index", *queries)
    return (
        of_stalls("in a bulk index", timed["stalls"])
        | of_spread("Keystroke in a bulk index", timed["keys"])
        | of_memory("right after the first index", *timed["after"])
    )


def of_launches(checkouts: dict[str, Path], indexes: Path) -> Table:
    """The bare window and each engine take turns."""
    seconds: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(LAUNCHES):
        began = time.time()
        painted = subprocess.check_output([sys.executable, "-c", BARE_WINDOW]).split()[0]
        seconds["A bare Qt window", "window"].append(float(painted) - began)
        for name, checkout in checkouts.items():
            with running(checkout):
                began = time.time()
                for event, moment in probe(indexes / name, "launch").items():
                    seconds[name, event].append(moment - began)
    titles = {"window": "a window that takes keys", "results": "painted results"}
    table: Table = defaultdict(dict)
    for (name, event), values in seconds.items():
        table[name][f"Launch to {titles[event]}, s"] = median(values)
    return table


def typed(queries: list[str]) -> list[str]:
    """The text in the box after each key."""
    return [query[: end + 1] for query in queries for end in range(len(query))]


def of_engine(home: Path, queries: list[str]) -> Figures:
    output = subprocess.check_output([sys.executable, "-c", ENGINE, home, *typed(queries)])
    return of_spread("The engine's share of a keystroke, CPU", json.loads(output))


def of_use(name: str, home: Path, queries: list[str]) -> Figures:
    """Also prints the slowest keys, each with the text that it completed."""
    timed = probe(home, "use", *queries)
    summons = timed.get("summons")
    slowest = sorted(zip(timed["keys"], typed(queries), strict=True), reverse=True)[:5]
    print(f"{name}, slowest keys:", "; ".join(f"`{t}` {1000 * s:.0f} ms" for s, t in slowest))
    return (
        {"Files": timed["files"]}
        | of_spread("Keystroke to painted results", timed["keys"])
        | of_spread("Slider move to repainted list", timed["moves"])
        | (of_spread("Global key to a box that takes keys", summons) if summons else {})
        | of_stalls("in use", timed["stalls"])
        | of_memory("before use", *timed["before"])
        | of_memory("after use", *timed["after"])
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=Path, help="a file with a query on each line")
    parser.add_argument("--rounds", type=int, default=1, help="how often each engine is used")
    comparison.add_options(parser, ("launch", "engine", "use"))
    arguments = parser.parse_args()
    folder, listed = arguments.folder.resolve(), arguments.queries
    queries = listed.read_text(encoding="utf-8").splitlines() if listed else list(QUERIES)
    checkouts = comparison.checkouts(arguments.baseline)
    table: Table = {name: {} for name in checkouts}
    with comparison.workplace(arguments.keep) as (indexes, _):
        for name, checkout in checkouts.items():
            if not (indexes / name).exists():
                with running(checkout):
                    table[name] = of_first_index(indexes / name, folder, queries)
        if "launch" not in arguments.skip:
            for name, figures in of_launches(checkouts, indexes).items():
                table[name] = table.get(name, {}) | figures
        rounds = defaultdict(list)
        for _ in range(arguments.rounds):
            for name, checkout in checkouts.items():
                with running(checkout):
                    figures = (
                        {} if "engine" in arguments.skip else of_engine(indexes / name, queries)
                    )
                    if "use" not in arguments.skip:
                        figures |= of_use(name, indexes / name, queries)
                    rounds[name].append(figures)
    for name, runs in rounds.items():
        table[name] |= {measure: median(run[measure] for run in runs) for measure in runs[0]}
    comparison.print_table(folder.name, table)


if __name__ == "__main__":
    main()
