"""Requests to the indexer. Each is a small file, which the indexer deletes once it is met."""

import json
import os
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from desktop_search.settings.home import Home
from desktop_search.settings.stored import JsonFile, StoredError, shown, write_atomically

VERSION = 1
_FOLDER = "requests"


class Wish(StrEnum):
    CATCH_UP = "catch-up"
    FORGET = "forget"
    RETRY = "retry"
    REBUILD = "rebuild"


class Request(NamedTuple):
    file: Path
    wish: Wish
    paths: list[str] | None

    def close(self) -> None:
        self.file.unlink(missing_ok=True)


def post(home: Home, wish: Wish, paths: list[str] | None = None) -> Request:
    file = home.data_folder / _FOLDER / f"{time.time_ns()}-{os.urandom(4).hex()}.json"
    text = json.dumps({"version": VERSION, "wish": wish, "paths": paths})
    try:
        home.create()
        write_atomically(file, text.encode())
    except OSError as cause:
        raise StoredError(f"{shown(file.parent)} cannot be written: {cause.strerror}") from cause
    return Request(file, wish, paths)


def waiting(home: Home) -> list[Request]:
    """Oldest first. One that is damaged, or from a newer version, is passed over."""
    found = []
    folder = home.data_folder / _FOLDER
    names = os.listdir(folder) if os.path.isdir(folder) else []
    for file in (folder / name for name in sorted(names) if name.endswith(".json")):
        with suppress(StoredError, KeyError, ValueError):
            data = JsonFile(file, VERSION).read()
            found.append(Request(file, Wish(data["wish"]), data["paths"]))
    return found
