"""Runs an earlier release beside this checkout, and prints their figures as ratios."""

import argparse
import compileall
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

OURS, BASELINE = "Desktop Search", "Baseline"

Figures = dict[str, float]
Table = dict[str, Figures]
"""Each engine's figures, by the name of the measure."""


def add_options(parser: argparse.ArgumentParser, parts: Iterable[str]) -> None:
    def absolute(path: str) -> Path:
        return Path(path).resolve()

    parser.add_argument("--baseline", type=absolute, help="a checkout of an earlier release")
    parser.add_argument("--keep", type=absolute, help="keep the indexes here, and reuse any there")
    parser.add_argument("--skip", nargs="+", default=[], choices=list(parts), help="leave out")


def checkouts(baseline: Path | None) -> dict[str, Path]:
    """By engine. Each is compiled first, as an installer does."""
    folders = {OURS: Path(__file__).parents[1]} | ({BASELINE: baseline} if baseline else {})
    for folder in folders.values():
        if not (folder / "desktop_search").is_dir():
            raise SystemExit(f"{folder} is not a checkout.")
        compileall.compile_dir(folder / "desktop_search", quiet=1)
    return folders


@contextmanager
def running(checkout: Path) -> Iterator[None]:
    """The processes that are started meanwhile import the product and benchmarks from there."""
    with chdir(checkout), patch.dict(os.environ, PYTHONPATH=str(checkout)):
        yield


@contextmanager
def workplace(kept: Path | None) -> Iterator[tuple[Path, Path]]:
    """A folder for the indexes, and one for everything else."""
    with tempfile.TemporaryDirectory() as temporary:
        indexes = kept or Path(temporary, "indexes")
        indexes.mkdir(parents=True, exist_ok=True)
        yield indexes, Path(temporary)


def print_table(title: str, table: Table) -> None:
    """Beside each peer's figure stands ours divided by it."""
    print(f"| {title} |", " | ".join(table), "|")
    print("|---" * (len(table) + 1) + "|")
    for measure, ours in table[OURS].items():
        peers = (figures.get(measure) for name, figures in table.items() if name != OURS)
        cells = [_rounded(ours), *(_with_ratio(ours, theirs) for theirs in peers)]
        print(f"| {measure} |", " | ".join(cells), "|")
    if len(table) > 1:
        print("\nIn brackets: our figure over the peer's, then the peer's over ours.")
    print(flush=True)


def _with_ratio(ours: float, theirs: float | None) -> str:
    if theirs is None:
        return ""
    ratios = f" ({ours / theirs:.2f}, {theirs / ours:.2f})" if ours and theirs else ""
    return _rounded(theirs) + ratios


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
