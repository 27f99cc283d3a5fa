"""The indexer as the window's child. It ends when its standard input does."""

import os
import sys
import threading
from pathlib import Path

import psutil

from desktop_search.common.process import give_way
from desktop_search.indexer.control import RESTART_STATUS
from desktop_search.indexer.service import watch
from desktop_search.settings.home import Home

_GRACE_SECONDS = 1.5
_NICENESS = 5


def _stop_with_parent(pipe: int, stop: threading.Event) -> None:
    while os.read(pipe, 1):
        pass
    stop.set()
    threading.Timer(_GRACE_SECONDS, os._exit, [0]).start()


def main() -> int:
    give_way(psutil.Process(), _NICENESS)
    stop, status = threading.Event(), 0

    def restart() -> None:
        """A bulk index leaves the heap fragmented, and only a new process frees that memory."""
        nonlocal status
        status = RESTART_STATUS
        stop.set()

    # On Windows, a library that looks at standard input would hang while a thread waits on it.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_stop_with_parent, args=[pipe, stop], daemon=True).start()
    watch(Home(*map(Path, sys.argv[1:])), stop, stand_by=False, after_bulk=restart)
    return status


if __name__ == "__main__":
    sys.exit(main())
