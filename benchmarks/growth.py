"""How time and memory grow with the number of short notes."""

import argparse
import random
import string
from itertools import accumulate
from pathlib import Path
from statistics import median

from benchmarks import comparison, product
from benchmarks.comparison import Figures, Table, running
from benchmarks.freshness import watching
from benchmarks.meter import cost_of, median_ms, size_of

VOCABULARY = 100_000
EDIT = "One edit, ms"


class Words:
    """Random words, with the frequencies of a natural language."""

    def __init__(self) -> None:
        self._chance = chance = random.Random(0)
        letters, ranks = string.ascii_lowercase, range(1, VOCABULARY + 1)
        self._words = ["".join(chance.choices(letters, k=chance.randint(3, 9))) for _ in ranks]
        self._zipf = list(accumulate(1 / rank for rank in ranks))

    def some(self, count: int) -> str:
        return " ".join(self._chance.choices(self._words, cum_weights=self._zipf, k=count))


def write_notes(folder: Path, size: int) -> None:
    words, unfinished = Words(), folder.with_name("unfinished " + folder.name)
    for number in range(size):
        path = unfinished / str(number // 500) / f"{words.some(2)} {number}.txt"
        if number % 500 == 0:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(words.some(60))
    unfinished.rename(folder)


def of_first_index(folder: Path, home: Path, size: int) -> Figures:
    cost = cost_of([*product.COMMAND, "index", folder], product.environment(home))
    return {
        "First index, s": cost.wall,
        "For each note, µs": cost.wall / size * 1e6,
        "Peak memory, MB": cost.memory / 1e6,
        "Index size, MB": size_of(home) / 1e6,
    }


def of_searching(home: Path) -> Figures:
    words = Words()
    with product.searching(home) as ask:
        return {"Search, ms": median_ms(ask, [words.some(2) for _ in range(100)])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[20_000, 200_000, 1_000_000])
    comparison.add_options(parser, ("search", "edit"))
    arguments = parser.parse_args()
    checkouts, first_edits = comparison.checkouts(arguments.baseline), {}
    with comparison.workplace(arguments.keep) as (indexes, scratch):
        for size in (sizes := sorted(arguments.sizes)):
            if not (folder := indexes / f"{size} notes").exists():
                write_notes(folder, size)
            table: Table = {}
            for name, checkout in checkouts.items():
                home = indexes / f"{name} {size}"
                with running(checkout):
                    figures = {} if home.exists() else of_first_index(folder, home, size)
                    if "search" not in arguments.skip:
                        figures |= of_searching(home)
                    if "edit" not in arguments.skip:
                        with watching(home, scratch / home.name) as saves:
                            edit = figures[EDIT] = 1000 * median(saves())
                        growth = edit / first_edits.setdefault(name, edit)
                        figures[f"One edit, over one among {sizes[0]:,}"] = growth
                table[name] = figures
            comparison.print_table(f"{size:,} notes", table)


if __name__ == "__main__":
    main()
