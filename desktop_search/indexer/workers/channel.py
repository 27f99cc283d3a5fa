"""A worker's end of the pipes to the indexer. The worker ends when they close."""

import os
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from desktop_search.common.system.current import system


def _listen(source: IO[bytes], jobs: SimpleQueue[Any]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(source))
    system.exit_with_children()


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
            system.exit_with_children()

    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[source, jobs], daemon=True).start()
    return jobs, send
