"""A worker's end of the pipes to the indexer. The worker ends when they close."""

import ctypes
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NoReturn

_PR_SET_PDEATHSIG = 1


def _leave() -> NoReturn:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # tesseract is in this group too
    os._exit(0)


def _listen(source: IO[bytes], jobs: SimpleQueue[Any]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(source))
    _leave()


def die_with_parent(wanted: bool) -> None:
    """A reader that is stuck in C code can keep `_listen` from ever running."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL if wanted else 0)


def connect() -> tuple[SimpleQueue[Any], Callable[[object], None]]:
    """The jobs as they arrive, and a function that sends a message."""
    source, sink = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # Whatever a library prints or reads must not mix with the messages.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def send(message: object) -> None:
        try:
            pickle.dump(message, sink, pickle.HIGHEST_PROTOCOL)
            sink.flush()
        except OSError:
            _leave()

    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[source, jobs], daemon=True).start()
    return jobs, send
