"""What Linux and macOS have in common."""

import os
import signal
import sys
from typing import IO, NoReturn

from desktop_search.common.system.interface import AnyPath, System

assert sys.platform != "win32"


class Posix(System):
    def open_for_reading(self, path: AnyPath) -> IO[bytes]:
        # Without O_NONBLOCK, a file that was swapped for a pipe would block the open for ever.
        return open(path, "rb", opener=lambda target, flags: os.open(target, flags | os.O_NONBLOCK))

    def lower_priority(self, pid: int, niceness: int) -> None:
        import psutil

        psutil.Process(pid).nice(niceness)

    def kill_tree(self, pid: int) -> None:
        os.killpg(pid, signal.SIGKILL)

    def exit_with_children(self) -> NoReturn:
        if os.getpgrp() == os.getpid():
            self.kill_tree(os.getpid())
        os._exit(0)

    def enable_colour(self) -> bool:
        return os.environ.get("TERM", "dumb") != "dumb"

    def ask_window(self, address: str, message: bytes, seconds: float) -> bool:
        import socket

        with socket.socket(socket.AF_UNIX) as window:
            window.settimeout(seconds)
            window.connect(address)
            window.sendall(message)
            return bool(window.recv(1))
