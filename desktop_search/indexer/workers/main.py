"""A worker process: jobs come in on standard input, and batches go out on standard output."""

import ctypes
import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, NoReturn

from desktop_search.indexer.workers.jobs import Job, run_job
from desktop_search.indexer.workers.messages import Failed, Ready

_PR_SET_PDEATHSIG = 1


def _leave() -> NoReturn:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # tesseract is in this group too
    os._exit(0)


def _listen(source: IO[bytes], jobs: SimpleQueue[Job]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(source))
    _leave()


def _die_with_parent(wanted: bool) -> None:
    """A reader that is stuck in C code can keep `_listen` from ever running."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL if wanted else 0)


def main() -> None:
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

    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_listen, args=[source, jobs], daemon=True).start()
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        while True:
            send(Ready())
            job = jobs.get()
            _die_with_parent(not job.ocr)  # in OCR, `_leave` must run to end tesseract
            for batch in run_job(job, send):
                send(batch)
                del batch
    except Exception as error:
        from desktop_search.indexer.logs import trace

        send(Failed(trace(error)))
        os._exit(1)


if __name__ == "__main__":
    main()
