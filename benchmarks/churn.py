"""Rewrites the same files again and again under the live indexer, and watches size and memory.

python -m benchmarks.churn [--files 1000] [--rounds 100]
"""

import argparse
import random
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

import psutil

from benchmarks import product
from benchmarks.contents import differences
from benchmarks.operations import WORDS
from benchmarks.stress import start
from desktop_search.indexer import control
from desktop_search.indexer.service import catch_up
from desktop_search.settings.home import Home

MAX_GROWTH = 2.0
MAX_MEMORY_GROWTH = 1.25
VOCABULARY = [first + second for first in WORDS for second in WORDS[:80]]
FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def megabytes(home: Path, pattern: str) -> float:
    return sum(path.stat().st_size for path in home.glob(pattern)) / 1e6


def churn(place: Path, files: int, rounds: int) -> list[str]:
    """Returns what went wrong."""
    home, fresh, root = place / "home", place / "fresh", place / "root"
    root.mkdir()
    product.run(home, "add", root)
    chance, memory, largest = random.Random(1), [], 0.0
    indexer = start(home)
    try:
        while not control.is_running(Home.at(home)):
            if indexer.poll() is not None:
                return ["The indexer did not start."]
        for number in range(1, rounds + 1):
            for file in range(files):
                words = chance.choices(VOCABULARY, cum_weights=FREQUENCIES, k=400)
                (root / f"{file}.txt").write_text(" ".join(words))
            catch_up(Home.at(home))
            memory.append(psutil.Process(indexer.pid).memory_info().rss / 1e6)
            size = megabytes(home, "index.sqlite*")
            largest = max(largest, size)
            if number % 10 == 0:
                print(f"round {number}: index and log {size:.1f} MB, memory {memory[-1]:.0f} MB")
    finally:
        indexer.terminate()
        indexer.wait()
    product.run(fresh, "index", root)
    fresh_size = megabytes(fresh, "index.sqlite*")
    growth, end = largest / fresh_size, megabytes(home, "index.sqlite*") / fresh_size
    quarter = max(1, rounds // 4)
    memory_growth = max(memory[-quarter:]) / max(memory[:quarter])
    print(f"Size over a fresh index's: {growth:.2f} after the worst round, {end:.2f} at the end.")
    print(f"Memory in the last quarter over the first: {memory_growth:.2f}.")
    faults = differences(Home.at(home).index_file, Home.at(fresh).index_file)
    if growth > MAX_GROWTH:
        faults.append("The index grew too much.")
    if memory_growth > MAX_MEMORY_GROWTH:
        faults.append("Memory grew.")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=100)
    with tempfile.TemporaryDirectory() as place:
        faults = churn(Path(place).resolve(), **vars(parser.parse_args()))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
