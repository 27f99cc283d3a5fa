"""Child processes, their priority and memory, and long work done in steps."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_search.common.cpu import numpy_environment

if TYPE_CHECKING:
    import psutil

Steps = Iterator[bool]

_WAIT_SECONDS = 0.25


def run_until(steps: Steps, end: float) -> bool:
    """Takes steps until the time is up. Returns whether any may be left."""
    return any(time.monotonic() > end for _ in steps)


def trim_heap() -> None:
    """Returns freed memory to the system, which glibc otherwise keeps after a merge or search."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def start_module(name: str, *arguments: str | Path, output: int) -> subprocess.Popen[bytes]:
    """Runs one of our modules, out of reach of the terminal's Ctrl-C. It ends when stdin closes."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name, *arguments],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.DEVNULL,
        env=os.environ | numpy_environment() | {"OPENBLAS_NUM_THREADS": "1"},
        process_group=None if sys.platform == "win32" else 0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def run_for(seconds: float, command: list[str], data: bytes, env: dict[str, str]) -> bytes:
    """Like `subprocess.check_output`, but time spent suspended does not count against the limit."""
    from tempfile import TemporaryFile

    # From a file, because `communicate` stops sending its input after the first timeout.
    with TemporaryFile() as source:
        source.write(data)
        source.seek(0)
        with subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=env,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process:
            try:
                for _ in range(math.ceil(seconds / _WAIT_SECONDS)):  # a suspension ends one wait
                    with suppress(subprocess.TimeoutExpired):
                        output = process.communicate(timeout=_WAIT_SECONDS)[0]
                        if process.returncode:
                            raise subprocess.CalledProcessError(process.returncode, command)
                        return output
            finally:
                process.kill()
    raise subprocess.TimeoutExpired(command, seconds)


def give_way(process: "psutil.Process", niceness: int) -> None:
    """Lowers the process's CPU priority."""
    import psutil

    with suppress(psutil.Error):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", niceness))
