"""The indexer as the window's child. It ends when its standard input does."""

import os
import sys
import threading
from pathlib import Path

import psutil

from desktop_search.common.process import give_way
from desktop_search.indexer.service import watch
from desktop_search.settings.home import Home

_GRACE_SECONDS = 1.5
_NICENESS = 5


def _stop_with_parent(stop: threading.Event) -> None:
    while os.read(0, 1):
        pass
    stop.set()
    threading.Timer(_GRACE_SECONDS, os._exit, [0]).start()


if __name__ == "__main__":
    give_way(psutil.Process(), _NICENESS)
    stop = threading.Event()
    threading.Thread(target=_stop_with_parent, args=[stop], daemon=True).start()
    watch(Home(*map(Path, sys.argv[1:])), stop, stand_by=False)
