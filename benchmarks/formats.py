"""Indexes a folder of real files through the command, and looks for known phrases in each.

The folder holds `files/` and `expected.tsv`. Recoll reads the same files in the same run.
"""

import argparse
import csv
import json
import random
import string
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import openpyxl
from reportlab.pdfgen.canvas import Canvas

from benchmarks import product
from benchmarks.meter import cost_of
from benchmarks.recoll import Recoll

SHARE_TO_FIND = 0.98
MAX_MEMORY = 1024**3
PAGES, ROWS = 2_000, 200_000


@dataclass(frozen=True)
class Expected:
    path: Path
    outcome: str
    phrases: list[str]


def expectations(folder: Path) -> list[Expected]:
    with open(folder / "expected.tsv", encoding="utf-8-sig", newline="") as table:
        return [
            Expected(folder / "files" / row["path"], row["outcome"], row["must_find"].split(" | "))
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def missed(
    files: list[Expected], search: Callable[[str], Collection[Path]]
) -> dict[Path, list[str]]:
    """For each file that fails, the phrases that do not find it."""
    phrases = {f.path: [p for p in f.phrases if f.path not in search(f'"{p}"')] for f in files}
    return {path: lost for path, lost in phrases.items() if lost}


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def check_folder(folder: Path, place: Path) -> bool:
    expected, files, home = expectations(folder), folder / "files", place / "home"
    readable = [file for file in expected if file.outcome == "indexed"]
    scans = [file for file in expected if file.outcome == "needs-ocr"]
    locked = {file.path for file in expected if file.outcome == "encrypted"}
    unread = [file.path for file in expected if file.outcome == "unsupported"]

    with_ocr = timed(lambda: product.run(home, "index", files))
    with product.searching(home, "--limit", "10000") as ask:

        def search(query: str) -> set[Path]:
            return {Path(result["path"]) for result in ask(query)["results"]}

        lost, lost_scans = missed(readable, search), missed(scans, search)
    problems = json.loads(product.run(home, "status", "--json"))["problems"]
    reported = {Path(p["path"]) for p in problems if p["reason"] == "encrypted" and not p["member"]}
    for path, phrases in (lost | lost_scans).items():
        print(f"Missed in {path.relative_to(files)}: {' | '.join(phrases)}")
    found = len(readable) - len(lost)
    print(f"Phrases found in {found} of {len(readable)} files")
    print(f"Scans read: {len(scans) - len(lost_scans)} of {len(scans)}")
    print(f"Encrypted files reported: {len(locked & reported)} of {len(locked)}")
    reasons = [json.loads(product.run(home, "why", "--json", path))["reason"] for path in unread]
    refused = reasons.count("unsupported")
    print(f"Unsupported files reported: {refused} of {len(unread)}")

    # Recoll does no OCR unless it is set up to, so the times are compared without it.
    bare = place / "without OCR"
    bare.mkdir()
    (bare / "settings.toml").write_text("ocr = false\n")
    ours = timed(lambda: product.run(bare, "index", files))
    recoll = Recoll(files, place / "recoll")
    theirs = timed(recoll.index)
    lost_by_recoll = missed(readable, lambda query: recoll.search(query, 10_000))
    print(f"Recoll finds the phrases in {len(readable) - len(lost_by_recoll)} files")
    print(f"Indexing: {ours:.1f} s, Recoll {theirs:.1f} s (ratio {ours / theirs:.2f})")
    print(f"Indexing with OCR: {with_ocr:.1f} s")
    all_reported = reported == locked and refused == len(unread)
    return found >= SHARE_TO_FIND * len(readable) and not lost_scans and all_reported


def write_pdf(path: Path, words: Callable[[int], str]) -> None:
    canvas = Canvas(str(path))
    for page in range(1, PAGES + 1):
        for line in range(50):
            canvas.drawString(40, 800 - 15 * line, words(12))
        canvas.drawString(40, 30, "the very end" if page == PAGES else str(page))
        canvas.showPage()
    canvas.save()


def write_sheet(path: Path, words: Callable[[int], str]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in range(ROWS):
        day = date.fromordinal(735_000 + row % 5000)
        sheet.append([row, day, row / 7, row % 977, words(6), *words(5).split()])
    sheet.append(["the very end"])
    book.save(path)


def check_large(name: str, write: Callable[..., None], place: Path) -> bool:
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(30_000)]
    folder, home = place / name, place / f"{name} home"
    folder.mkdir()
    write(folder / name, lambda count: " ".join(chance.choices(vocabulary, k=count)))
    peak = cost_of([*product.COMMAND, "index", folder], product.environment(home)).memory
    results = json.loads(product.run(home, "search", "--json", '"the very end"'))["results"]
    end = f"found at {results[0]['location']}" if results else "not found"
    print(f"{name}: {peak / 1024**2:.0f} MB at most; its last words {end}")
    return bool(results) and peak <= MAX_MEMORY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--large", action="store_true", help="also measure memory on a long PDF and a long sheet"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        place = Path(temporary).resolve()
        passed = check_folder(arguments.folder.resolve(), place)
        if arguments.large:
            passed &= check_large(f"{PAGES} pages.pdf", write_pdf, place)
            passed &= check_large(f"{ROWS} rows.xlsx", write_sheet, place)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
