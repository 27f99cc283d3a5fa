"""Times the real window: launch, keystroke to paint, slider to repaint, stalls and memory.

    python -m benchmarks.window FOLDER    indexes the folder, with the window open and in use
    python -m benchmarks.window HOME      uses the index in a DESKTOP_SEARCH_HOME folder

It needs a display. Under `xvfb-run`, give it one of 1400 by 900 pixels or more.
"""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import desktop_search
from benchmarks import product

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


def probe(home: Path, task: str, *arguments: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "benchmarks.window_probe", task, *arguments]
    return json.loads(subprocess.check_output(command, env=product.environment(home)))


def launches(home: Path) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {"bare": [], "window": [], "results": []}
    for _ in range(LAUNCHES):
        began = time.time()
        painted = subprocess.check_output([sys.executable, "-c", BARE_WINDOW]).split()[0]
        seconds["bare"].append(float(painted) - began)
        began = time.time()
        for name, moment in probe(home, "launch").items():
            seconds[name].append(moment - began)
    return seconds


def spread(seconds: list[float]) -> str:
    high = quantiles(seconds, n=20, method="inclusive")[-1]
    figures = (1000 * value for value in (median(seconds), high, max(seconds)))
    return "median {:.1f} ms, 95th percentile {:.1f}, worst {:.1f}".format(*figures)


def show(name: str, figures: str) -> None:
    print(f"{name:<42}{figures}", flush=True)


def measure_indexing(home: Path, folder: Path, queries: list[str]) -> None:
    product.run(home, "add", folder)
    found = probe(home, "bulk", *queries)
    stalls = found["stalls"]
    over = sum(stall > 0.05 for stall in stalls)
    show("GUI thread's longest stall, indexing", f"{1000 * max(stalls):.1f} ms; {over} over 50 ms")
    show("Keystroke to painted results, indexing", spread(found["keys"]))


def measure(home: Path, queries: list[str]) -> None:
    seconds = {name: median(values) for name, values in launches(home).items()}
    for name, title in (("window", "a window that takes keys"), ("results", "painted results")):
        ratio = f"{seconds[name] / seconds['bare']:.1f} times a bare Qt window"
        show(f"Launch to {title}", f"{seconds[name]:.2f} s, {ratio}")
    found = probe(home, "use", *queries)
    show("Files", f"{found['files']:,}")
    show("Keystroke to painted results", spread(found["keys"]))
    show("Slider move to repainted list", spread(found["moves"]))
    show("GUI thread's longest stall", f"{1000 * max(found['stalls']):.1f} ms")
    for when in ("before", "after"):
        window, indexer = (size / 1e6 for size in found[when])
        figures = f"{window + indexer:.0f} MB: window {window:.0f}, indexer {indexer:.0f}"
        show(f"Resident memory at rest, {when} use", figures)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("place", type=Path, help="a folder of files, or an indexed home")
    parser.add_argument("--queries", type=Path, help="a file with a query on each line")
    arguments = parser.parse_args()
    place, listed = arguments.place.resolve(), arguments.queries
    queries = listed.read_text(encoding="utf-8").splitlines() if listed else list(QUERIES)
    compileall.compile_dir(desktop_search.__path__[0], quiet=1)  # As an installer does.
    if (place / "index.sqlite").exists():
        measure(place, queries)
        return
    with tempfile.TemporaryDirectory() as home:
        measure_indexing(Path(home), place, queries)
        measure(Path(home), queries)


if __name__ == "__main__":
    main()
