"""Drives the real command, in a home folder of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

COMMAND = [sys.executable, "-m", "desktop_search"]


def environment(home: Path) -> dict[str, str]:
    return os.environ | {"DESKTOP_SEARCH_HOME": str(home), "PYTHONUTF8": "1"}


def run(home: Path, *arguments: str | Path) -> str:
    done = subprocess.run(
        [*COMMAND, *arguments], env=environment(home), capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"desktop-search {arguments[0]} failed: {done.stderr}")
    return done.stdout


@contextmanager
def searching(home: Path, *flags: str) -> Iterator[Callable[[str], dict[str, Any]]]:
    """One `search -` process, and a function that asks it a query."""
    with subprocess.Popen(
        [*COMMAND, "search", "-", "--json", *flags],
        env=environment(home),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:

        def ask(query: str) -> dict[str, Any]:
            print(query, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
