"""Random file operations, kills and suspensions against the live indexer, with searches running.

    python -m benchmarks.stress [--operations 10000] [--kills 50] [--seed 1]

Nothing asks the indexer to scan at the end: it must come to equal a fresh index by itself.
Meanwhile no unchanged file may drop out of the index, nor any message of a large mailbox whose
flags are edited. After a last `index`, no word of a deleted or edited-out text may be left in it.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import product
from benchmarks.contents import differences, leftovers
from benchmarks.operations import UNIQUE_WORD, WORDS, Operations, message, set_status
from desktop_search.indexer.disk import file_status
from desktop_search.search.index import Index
from desktop_search.settings.home import Home
from desktop_search.store.reader import Reader

QUIET_SECONDS = 15
KILLED_SHARE = 0.8
"""Kills fall in this first part of the run, so that no restart's scan hides a missed event."""
MESSAGES = 700
"""In the large mailbox, which takes two batches to read."""
_CHECK_EVERY, _EDIT_MAIL_EVERY, _SUSPEND_EVERY, _SUSPENDED_FOR = 20, 400, 500, 40  # operations


class Dropouts:
    """Finds the files that left the index though nothing touched them."""

    def __init__(self, home: Path, changes: Operations) -> None:
        self._reader, self._changes = Reader(Home.at(home).index_file), changes
        self._ctimes: dict[str, int] = {}
        self.paths: set[str] = set()

    def close(self) -> None:
        self._reader.close()

    def check(self) -> None:
        with self._reader.snapshot() as (snapshot, _):
            lookup = snapshot.lookup
            files = [file for path in lookup.folders().values() for file in lookup.files_in(path)]
            indexed = {file.path: file.ctime_ns for file in files if lookup.documents_of(file.id)}
        marked = tuple(os.path.join(folder, "") for folder in self._changes.ever_marked)
        unchanged = {
            path: ctime
            for path, ctime in [*self._ctimes.items(), *indexed.items()]
            if (status := file_status(path)) and status.st_ctime_ns == ctime
        }
        lost = unchanged.keys() - indexed.keys()
        self.paths.update(path for path in lost if not path.startswith(marked))
        self._ctimes = unchanged


def signal_family(indexer: subprocess.Popen[bytes], suspend: bool) -> None:
    parent = psutil.Process(indexer.pid)
    for process in [parent, *parent.children()]:
        with suppress(psutil.NoSuchProcess):
            process.suspend() if suspend else process.resume()


def start(home: Path) -> subprocess.Popen[bytes]:
    command = [*product.COMMAND, "watch"]
    with (Home.at(home).log_folder / "stderr.log").open("w") as errors:
        return subprocess.Popen(command, env=product.environment(home), stderr=errors)


def kill_one(
    indexer: subprocess.Popen[bytes],
    home: Path,
    chance: random.Random,
    killed: Counter[str],
    orphans: list[psutil.Process],
) -> subprocess.Popen[bytes]:
    """Kills a worker, or the indexer, which it starts again. Returns the running indexer."""
    signal_family(indexer, suspend=False)
    workers = psutil.Process(indexer.pid).children()
    if workers and chance.random() < 0.4:
        with suppress(psutil.NoSuchProcess):
            chance.choice(workers).kill()
        killed["workers"] += 1
        return indexer
    indexer.kill()
    indexer.wait()
    orphans += workers
    killed["indexers"] += 1
    return start(home)


def keep_searching(home: Path, stop: threading.Event, outcomes: Counter[str]) -> None:
    chance = random.Random(0)
    with product.searching(home) as ask:
        while not stop.wait(0.05):
            answer = ask(" ".join(chance.sample(WORDS, 2)))
            outcomes[answer.get("error", "answered")] += 1
            if (total := ask("steadfast").get("total")) != MESSAGES:
                outcomes[f"{total} of {MESSAGES} messages were found"] += 1


def wait_until_quiet(home: Path) -> None:
    with Index(Home.at(home).index_file) as opened:
        last, since = None, time.monotonic()
        while time.monotonic() - since < QUIET_SECONDS:
            index_state = opened.index_state()
            if index_state != last or index_state.progress.pending or index_state.progress.scanning:
                last, since = index_state, time.monotonic()
            time.sleep(0.1)


def stress(place: Path, operations: int, kills: int, seed: int) -> list[str]:
    """Returns what went wrong."""
    home, fresh, root, outside = (place / name for name in ("home", "fresh", "root", "outside"))
    root.mkdir()
    outside.mkdir()
    mailbox = place / "mail" / "Inbox"
    mailbox.parent.mkdir()
    mailbox.write_text(message("steadfast " + "and so on\n" * 1000) * MESSAGES)
    product.run(home, "index", root, mailbox.parent)
    chance, changes = random.Random(seed), Operations(root, outside, seed)
    kill_at = set(chance.sample(range(int(operations * KILLED_SHARE)), kills))
    outcomes: Counter[str] = Counter()
    killed: Counter[str] = Counter()
    faults, orphans, stop = [], [], threading.Event()
    searches = threading.Thread(target=keep_searching, args=[home, stop, outcomes])
    indexer, dropouts = start(home), Dropouts(home, changes)
    searches.start()
    try:
        for number in range(operations):
            changes.step()
            time.sleep(chance.choice([0, 0, 0.002, 0.03]))
            if indexer.poll() is not None:
                logs = (log.read_text() for log in Home.at(home).log_folder.glob("*.log"))
                return [f"The indexer ended ({indexer.returncode}) at operation {number}.", *logs]
            if number % _CHECK_EVERY == 0:
                dropouts.check()
            if number % _EDIT_MAIL_EVERY == 1:
                set_status(mailbox, b"000%d" % chance.randrange(8), chance)
            if number % _SUSPEND_EVERY in (200, 200 + _SUSPENDED_FOR):
                signal_family(indexer, suspend=number % _SUSPEND_EVERY == 200)
            if number in kill_at:
                indexer = kill_one(indexer, home, chance, killed, orphans)
        signal_family(indexer, suspend=False)
        wait_until_quiet(home)
        dropouts.check()
    finally:
        dropouts.close()
        stop.set()
        searches.join()
        indexer.terminate()
        if indexer.wait():
            faults.append(f"The indexer ended with status {indexer.returncode}.")
    product.run(fresh, "index", root, mailbox.parent)
    faults += differences(Home.at(home).index_file, Home.at(fresh).index_file)
    product.run(home, "index")
    left = leftovers(Home.at(home).index_file, UNIQUE_WORD, Home.at(fresh).index_file)
    faults += [f"The word {word} is in no file, and is still in the index." for word in left]
    faults += [f"A search failed: {error}" for error in outcomes if error != "answered"]
    faults += [
        f"Process {process.pid} was left behind."
        for process in orphans
        if process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    ]
    faults += [f"{path} dropped out, though it was unchanged." for path in dropouts.paths]
    log = Home.at(home).log_folder / "indexer.log"
    if any(home.glob("*.damaged")) or (log.exists() and "Damaged" in log.read_text()):
        faults.append("The index was damaged.")
    files = sum(path.is_file() for path in root.rglob("*"))
    print(
        f"{operations:,} operations left {files:,} files. Killed {killed['indexers']} indexers and"
        f" {killed['workers']} workers. {outcomes['answered']:,} searches were answered."
    )
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as place:
        faults = stress(Path(place).resolve(), **vars(arguments))
    if faults:
        sys.exit("\n".join(faults))
    print("The index is identical to a fresh one: every document, text, term and position.")
    print("No deleted or edited-out word is left in it.")


if __name__ == "__main__":
    main()
