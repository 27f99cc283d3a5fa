"""Time and memory of a command, with every process that it starts."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    memory: int
    """The greatest sum of resident sizes, in bytes, sampled every 50 ms."""


def cost_of(command: Sequence[str | Path], environment: dict[str, str] | None = None) -> Cost:
    peak, done = 0, threading.Event()

    def sample(process: psutil.Process) -> None:
        nonlocal peak
        while not done.wait(0.05):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    before, began = os.times(), time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, **quiet) as process:
        threading.Thread(target=sample, args=[psutil.Process(process.pid)]).start()
        status = process.wait()
    wall, after = time.perf_counter() - began, os.times()
    done.set()
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed with status {status}")
    return Cost(wall, sum(after[2:4]) - sum(before[2:4]), peak)


def median_ms(ask: Callable[[str], object], queries: Iterable[str]) -> float:
    """Each query is asked once. The first only starts the engine."""
    seconds = []
    for query in queries:
        began = time.perf_counter()
        ask(query)
        seconds.append(time.perf_counter() - began)
    return 1000 * median(seconds[1:])


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
