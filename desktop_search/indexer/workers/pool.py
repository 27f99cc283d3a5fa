"""The worker processes, and the limits on their time and memory."""

import pickle
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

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

SILENT_SECONDS = 180.0
"""How long a worker may spend on one document, or on one page of OCR."""
MEMORY_BYTES = 2048 * 1024 * 1024
_MAX_TICK_SECONDS = 1.0  # of a longer gap between checks, the rest may have been spent suspended

Message = Batch | Ready | Exited | ModelLoaded | ModelRefused | Embedded


class WorkerKind(NamedTuple):
    module: str
    niceness: int
    idle_seconds: float
    """How long it is kept without a job."""


READER = WorkerKind("desktop_search.indexer.workers.main", 15, 10.0)
EMBEDDER = WorkerKind("desktop_search.indexer.workers.embedding_main", 19, 60.0)


class WorkerProcess:
    def __init__(self, kind: WorkerKind, wake: Callable[[], None], *arguments: Path) -> None:
        self.kind = kind
        self._child = start_module(kind.module, *arguments, output=subprocess.PIPE)
        self._process = psutil.Process(self._child.pid)
        give_way(self._process, kind.niceness)
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self.free = False
        """It has started, and has no job."""
        self.started = False
        self.priority: Priority | None = None
        """That of the files that it is reading, if any."""
        self.tasks: list[Task] = []
        self.position = UNKNOWN
        self.began = self.last_message_at = time.monotonic()
        self.exceeded: Reason | None = None
        self.taken = threading.Semaphore()
        """Released for each batch that is stored, so that batches never pile up."""
        self._listener = threading.Thread(target=self._listen, args=[wake], daemon=True)
        self._listener.start()

    @property
    def was_killed(self) -> bool:
        return self._child.returncode == -9

    def messages(self) -> list[Message]:
        return [self._inbox.get() for _ in range(self._inbox.qsize())]

    def release(self) -> None:
        """Call it when the worker reports that it has started, or has finished its job."""
        self.started, self.free, self.priority, self.tasks = True, True, None, []

    def give(self, priority: Priority, tasks: list[Task], job: Job) -> None:
        self.priority, self.tasks, self.position = priority, tasks, UNKNOWN
        self.send(job)

    def send(self, job: Job | EmbeddingJob) -> None:
        assert self._child.stdin
        self.free = False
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

    def _listen(self, wake: Callable[[], None]) -> None:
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
                    self._inbox.put(message)
                    wake()
                del message
        self._inbox.put(Exited())
        wake()


class WorkerPool:
    """Workers are started when there is work, and end soon after it does."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.workers: list[WorkerProcess] = []
        self._wake = wake
        self._supervised = time.monotonic()

    def of(self, kind: WorkerKind) -> list[WorkerProcess]:
        return [worker for worker in self.workers if worker.kind is kind]

    def busy_in(self, priority: Priority) -> list[WorkerProcess]:
        return [worker for worker in self.workers if worker.priority is priority]

    def start(self, kind: WorkerKind, *arguments: Path) -> None:
        self.workers.append(WorkerProcess(kind, self._wake, *arguments))

    def supervise(self) -> None:
        now = time.monotonic()
        away, self._supervised = now - self._supervised - _MAX_TICK_SECONDS, now
        for worker in list(self.workers):
            if away > 0:
                worker.last_message_at = min(now, worker.last_message_at + away)
            if not worker.free:
                worker.enforce_limits(now)
            elif now - worker.last_message_at > worker.kind.idle_seconds:
                self.dismiss(worker)

    def dismiss(self, *workers: WorkerProcess) -> None:
        for worker in workers:
            self.workers.remove(worker)
            worker.end()
