"""The worker processes, and the limits on their time and memory."""

import pickle
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import psutil

from desktop_search.common.documents import Reason
from desktop_search.common.process import give_way, start_module
from desktop_search.common.system.current import system
from desktop_search.indexer.backlog import Priority, Task
from desktop_search.indexer.logs import log
from desktop_search.indexer.workers.jobs import Job
from desktop_search.indexer.workers.messages import (
    UNKNOWN,
    Embedded,
    EmbeddingJob,
    Exited,
    Failed,
    ModelLoaded,
    ModelRefused,
    Position,
    Ready,
)
from desktop_search.indexer.writing.batches import Batch

WORKER_MODULE = "desktop_search.indexer.workers.main"
SILENT_SECONDS = 180.0
"""How long a worker may spend on one document, or on one page of OCR."""
MEMORY_BYTES = 2048 * 1024 * 1024
IDLE_SECONDS = 10.0
_NICENESS = 15
_MAX_TICK_SECONDS = 1.0  # of a longer gap between checks, the rest may have been spent suspended

Message = Batch | Ready | Exited | ModelLoaded | ModelRefused | Embedded


class WorkerProcess:
    def __init__(
        self,
        post: Callable[["WorkerProcess", Message], None],
        module: str,
        *arguments: Path,
        niceness: int = _NICENESS,
    ) -> None:
        self._child = start_module(module, *arguments, output=subprocess.PIPE)
        self._process = psutil.Process(self._child.pid)
        give_way(self._process, niceness)
        self.started = False
        self.priority: Priority | None = None
        """None while it has no job."""
        self.tasks: list[Task] = []
        self.position = UNKNOWN
        self.began = self.last_message_at = time.monotonic()
        self.exceeded: Reason | None = None
        self.taken = threading.Semaphore()
        """Released for each batch that is stored, so that batches never pile up."""
        self._listener = threading.Thread(target=self._listen, args=[post], daemon=True)
        self._listener.start()

    @property
    def was_killed(self) -> bool:
        return self._child.returncode == -9

    def give(self, priority: Priority, tasks: list[Task], job: Job) -> None:
        self.priority, self.tasks, self.position = priority, tasks, UNKNOWN
        self.send(job)

    def send(self, job: Job | EmbeddingJob) -> None:
        assert self._child.stdin
        self.began = self.last_message_at = time.monotonic()
        with suppress(OSError):  # `_listen` reports that it has exited
            pickle.dump(job, self._child.stdin)
            self._child.stdin.flush()

    def enforce_limits(self, now: float) -> None:
        with suppress(psutil.Error):
            if now - self.last_message_at > SILENT_SECONDS:
                self.exceeded = Reason.TIMEOUT
            elif self._process.memory_info().rss > MEMORY_BYTES:
                self.exceeded = Reason.TOO_LARGE
        if self.exceeded:
            self._kill()

    def end(self) -> None:
        assert self._child.stdin
        self._kill()
        self.taken.release(1000)
        with suppress(OSError):
            self._child.stdin.close()
        self._listener.join(0.5)
        with suppress(subprocess.TimeoutExpired):  # a dead network drive can hold it
            self._child.wait(0.5)

    def _kill(self) -> None:
        with suppress(OSError, psutil.Error):
            system.kill_tree(self._child.pid)

    def _listen(self, post: Callable[["WorkerProcess", Message], None]) -> None:
        assert self._child.stdout
        with self._child.stdout as source, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                message = pickle.load(source)
                self.last_message_at = time.monotonic()
                if isinstance(message, Position):
                    self.position = message
                elif isinstance(message, Failed):
                    log.error("A worker failed with %s", message.trace)
                else:
                    if isinstance(message, Batch):
                        self.taken.acquire()
                    post(self, message)
                del message
        post(self, Exited())


class WorkerPool:
    """Workers are started when there is work, and end soon after it does."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.workers: list[WorkerProcess] = []
        self._wake = wake
        self._supervised = time.monotonic()
        self._messages: SimpleQueue[tuple[WorkerProcess, Message]] = SimpleQueue()

    def messages(self) -> Iterator[tuple[WorkerProcess, Message]]:
        for _ in range(self._messages.qsize()):
            worker, message = self._messages.get()
            if worker in self.workers:
                yield worker, message

    def busy_in(self, priority: Priority) -> list[WorkerProcess]:
        return [worker for worker in self.workers if worker.priority is priority]

    def free_worker(self) -> WorkerProcess | None:
        return next((w for w in self.workers if w.started and w.priority is None), None)

    def prepare(self, wanted: int) -> None:
        """Starts workers until this many are free or starting."""
        for _ in range(wanted - sum(worker.priority is None for worker in self.workers)):
            self.workers.append(WorkerProcess(self._post, WORKER_MODULE))

    def supervise(self) -> None:
        now = time.monotonic()
        away, self._supervised = now - self._supervised - _MAX_TICK_SECONDS, now
        for worker in list(self.workers):
            if away > 0:
                worker.last_message_at = min(now, worker.last_message_at + away)
            if worker.priority is not None or not worker.started:
                worker.enforce_limits(now)
            elif now - worker.last_message_at > IDLE_SECONDS:
                self.dismiss(worker)

    def dismiss(self, worker: WorkerProcess) -> None:
        self.workers.remove(worker)
        worker.end()

    def _post(self, worker: WorkerProcess, message: Message) -> None:
        self._messages.put((worker, message))
        self._wake()
