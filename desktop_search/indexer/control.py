"""How other processes start, stop and ask things of the indexer. It imports nothing heavy."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_search.indexer import requests
from desktop_search.settings.home import Home

if TYPE_CHECKING:
    from filelock import BaseFileLock

_STOP_SECONDS = 1.0


def take_lock(home: Home, patience: float) -> "BaseFileLock | None":
    """The right to write the index, unless another has it. It ends with its process."""
    from filelock import FileLock, Timeout

    lock = FileLock(home.lock_file, mode=0o600)
    try:
        lock.acquire(timeout=patience, poll_interval=0.01)
    except Timeout:
        return None
    return lock


def is_running(home: Home) -> bool:
    if not home.data_folder.is_dir():
        return False
    # Some patience, so that another process that is asking the same is not taken for an indexer.
    if lock := take_lock(home, 0.005):
        lock.release()
    return lock is None


def start_module(name: str, *arguments: str | Path, output: int) -> subprocess.Popen[bytes]:
    """Runs one of our modules, out of reach of the terminal's Ctrl-C. It ends with its input."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name, *arguments],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        process_group=None if sys.platform == "win32" else 0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def start_child(home: Home) -> subprocess.Popen[bytes]:
    """Starts an indexer that ends when this process does, or at once if another is running."""
    folders = home.settings_folder, home.data_folder, home.log_folder
    return start_module("desktop_search.indexer", *folders, output=subprocess.DEVNULL)


def stop_child(child: subprocess.Popen[bytes]) -> None:
    """Takes a second at most: a kill loses nothing that the next start does not find again."""
    assert child.stdin
    child.stdin.close()
    try:
        child.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def request_retry(home: Home, paths: Iterable[Path] | None = None) -> None:
    """Has these files read again, or all that have a problem, now or when an indexer next runs."""
    requests.post(home, requests.Wish.RETRY, None if paths is None else list(map(str, paths)))


def request_rebuild(home: Home) -> None:
    """Has the index built afresh, now or when an indexer next runs."""
    requests.post(home, requests.Wish.REBUILD)
