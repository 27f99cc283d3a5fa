"""A worker process: jobs come in on standard input, and batches go out on standard output."""

import gc
import os

from desktop_search.common.system.current import system
from desktop_search.indexer.workers.channel import connect
from desktop_search.indexer.workers.jobs import run_job
from desktop_search.indexer.workers.messages import Failed, Ready


def main() -> None:
    jobs, send = connect()
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        while True:
            send(Ready())
            job = jobs.get()
            system.end_with_parent(not job.ocr)  # in OCR, it must live to end tesseract
            for batch in run_job(job, send):
                send(batch)
                del batch
    except Exception as error:
        from desktop_search.indexer.logs import trace

        send(Failed(trace(error)))
        os._exit(1)


if __name__ == "__main__":
    main()
