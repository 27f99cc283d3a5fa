"""How other processes start and stop the indexer, and send it requests. Quick to import."""

import json
import os
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from desktop_search.common.files import JsonFile, UserFileError, shown, write_atomically
from desktop_search.common.process import start_module
from desktop_search.settings.home import Home

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 1
RESTART_STATUS = 75
"""The exit status of a child indexer that asks to be started again."""
_STOP_SECONDS = 1.0
_FOLDER = "requests"


class RequestKind(StrEnum):
    CATCH_UP = "catch-up"
    FORGET = "forget"
    RETRY = "retry"
    REBUILD = "rebuild"


class Request(NamedTuple):
    file: Path
    kind: RequestKind
    paths: list[str] | None

    def close(self) -> None:
        self.file.unlink(missing_ok=True)


def post(home: Home, kind: RequestKind, paths: list[str] | None = None) -> Request:
    file = home.data_folder / _FOLDER / f"{time.time_ns()}-{os.urandom(4).hex()}.json"
    text = json.dumps({"version": VERSION, "wish": kind, "paths": paths})
    try:
        home.create()
        write_atomically(file, text.encode())
    except OSError as cause:
        raise UserFileError(f"{shown(file.parent)} cannot be written: {cause.strerror}") from cause
    return Request(file, kind, paths)


def waiting(home: Home) -> list[Request]:
    """Oldest first. One that is damaged, or from a newer version, is skipped."""
    requests = []
    folder = home.data_folder / _FOLDER
    names = os.listdir(folder) if os.path.isdir(folder) else []
    for file in (folder / name for name in sorted(names) if name.endswith(".json")):
        with suppress(UserFileError, KeyError, ValueError):
            data = JsonFile(file, VERSION).read()
            requests.append(Request(file, RequestKind(data["wish"]), data["paths"]))
    return requests


def take_lock(home: Home, seconds: float) -> "BaseFileLock | None":
    """The lock for writing the index, or None if it is held. It is released on exit."""
    from filelock import FileLock, Timeout

    lock = FileLock(home.lock_file, mode=0o600)
    try:
        lock.acquire(timeout=seconds, poll_interval=0.01)
    except Timeout:
        return None
    return lock


def is_running(home: Home) -> bool:
    if not home.data_folder.is_dir():
        return False
    # Wait briefly: another process may hold the lock only to ask the same question.
    if lock := take_lock(home, 0.005):
        lock.release()
    return lock is None


def start_child(home: Home) -> subprocess.Popen[bytes]:
    """Starts an indexer that ends when this process does, or at once if another is running."""
    folders = home.settings_folder, home.data_folder, home.log_folder
    return start_module("desktop_search.indexer", *folders, output=subprocess.DEVNULL)


def stop_child(child: subprocess.Popen[bytes]) -> None:
    """Waits a second, then kills it. The next start redoes any uncommitted work."""
    assert child.stdin
    child.stdin.close()
    try:
        child.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def request_retry(home: Home, paths: Iterable[Path] | None = None) -> None:
    """Has these files read again, or all that have a problem, now or when an indexer next runs."""
    post(home, RequestKind.RETRY, None if paths is None else list(map(str, paths)))


def request_rebuild(home: Home) -> None:
    """Has every file read again, now or when an indexer next runs."""
    post(home, RequestKind.REBUILD)
