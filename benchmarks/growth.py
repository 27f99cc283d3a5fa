"""How time and memory grow with the number of short notes."""

import argparse
import random
import string
import tempfile
from itertools import accumulate
from pathlib import Path
from statistics import median

from benchmarks import product
from benchmarks.freshness import watching
from benchmarks.meter import cost_of, median_ms, size_of

VOCABULARY = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[20_000, 200_000, 1_000_000])
    chance = random.Random(0)
    letters = string.ascii_lowercase
    words = ["".join(chance.choices(letters, k=chance.randint(3, 9))) for _ in range(VOCABULARY)]
    zipf = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def some_words(count: int) -> str:
        return " ".join(chance.choices(words, cum_weights=zipf, k=count))

    print("| Notes | Index, s | Per note, µs | Peak, MB | Size, MB | Search, ms | One edit, ms |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as temporary:
        folder, written = Path(temporary, "notes"), 0
        for size in sorted(parser.parse_args().sizes):
            for number in range(written, size):
                path = folder / str(number // 500) / f"{some_words(2)} {number}.txt"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(some_words(60))
            written, home = size, Path(temporary, f"home {size}")
            cost = cost_of([*product.COMMAND, "index", folder], product.environment(home))
            stored = size_of(home)
            with product.searching(home) as ask:
                search = median_ms(ask, [some_words(2) for _ in range(100)])
            with watching(home, Path(temporary, f"scratch {size}")) as saves:
                edit = 1000 * median(saves())
            cells = cost.wall / size * 1e6, cost.memory / 1e6, stored / 1e6, search, edit
            rest = " | ".join(f"{cell:.0f}" for cell in cells)
            print(f"| {size:,} | {cost.wall:.1f} | {rest} |", flush=True)


if __name__ == "__main__":
    main()
