"""Child processes, their priority and memory, and long work done in steps."""

import math
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_search.common.cpu import numpy_environment
from desktop_search.common.system.current import system

if TYPE_CHECKING:
    import psutil

Steps = Iterator[bool]

_WAIT_SECONDS = 0.25


def run_until(steps: Steps, end: float) -> bool:
    """Takes steps until the time is up. Returns whether any may be left."""
    return any(time.monotonic() > end for _ in steps)


class Every:
    """A periodic deadline. It is due at first."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._next = seconds, -math.inf

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._next - time.monotonic())

    def due(self) -> bool:
        """Whether the period is over. If so, the next one starts."""
        if due := not self.seconds_left:
            self.restart()
        return due

    def restart(self) -> None:
        self._next = time.monotonic() + self._seconds

    def expire(self) -> None:
        self._next = -math.inf


def start_module(name: str, *arguments: str | Path, output: int) -> subprocess.Popen[bytes]:
    """Runs one of our modules, out of reach of the terminal's Ctrl-C. It ends when stdin closes."""
    environment = os.environ | numpy_environment() | {"OPENBLAS_NUM_THREADS": "1"}
    return system.start_python(["-P", "-m", name, *map(str, arguments)], output, environment)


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
            creationflags=system.creation_flags,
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
        system.lower_priority(process.pid, niceness)
