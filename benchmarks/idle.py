"""What the indexer costs while nothing changes. It needs Linux's counters.

python -m benchmarks.idle FOLDER [--seconds 60] [--home FOLDER]
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import product
from benchmarks.stress import start, wait_until_quiet

MAX_SHARE = 0.005  # of a core


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--home", type=Path, help="a home folder to use, and to keep")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as place:
        home = arguments.home or Path(place)
        product.run(home, "index", arguments.folder)
        with start(home) as indexer:
            wait_until_quiet(home)
            process = psutil.Process(indexer.pid)
            used, written = sum(process.cpu_times()), process.io_counters().write_chars
            time.sleep(arguments.seconds)
            share = (sum(process.cpu_times()) - used) / arguments.seconds
            written = process.io_counters().write_chars - written
            memory, workers = process.memory_info().rss / 1e6, len(process.children())
            indexer.terminate()
    print(f"{share:.2%} of a core, {written} bytes written, {memory:.0f} MB, {workers} workers.")
    sys.exit(share > MAX_SHARE or written > 0)


if __name__ == "__main__":
    main()
