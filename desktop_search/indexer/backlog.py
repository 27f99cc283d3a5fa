"""The files that wait to be read, and their order."""

import heapq
import time
from dataclasses import dataclass
from enum import Enum, auto

from desktop_search.common.documents import Reason

_MINUTE_NS = 60 * 10**9
_BURST_SECONDS = 30.0
_MAX_WAIT_SECONDS = 120.0
_DELAY_PER_SECOND_READ = 20

SkippedMembers = tuple[tuple[int, Reason, str], ...]
"""The members that crashed a worker, by number, with a reason and a message."""


class Priority(Enum):
    """The highest first."""

    SAVED = auto()
    """Just saved by the user. Short plain text is read without a worker; the rest turns URGENT."""
    URGENT = auto()
    BULK = auto()
    OCR = auto()


@dataclass(slots=True, eq=False)
class Task:
    path: str
    size: int
    modified: int
    priority: Priority
    known: bool
    """The index has an earlier version of the file."""
    required_reads: int = 0
    """How many more reads a catch-up waits for, if the file keeps changing."""
    crash_score: int = 0
    """Grows when a worker dies while reading it. Above 0, the file gets a job of its own."""
    skipped_members: SkippedMembers = ()
    begun: bool = False
    """Some of its documents have been stored."""
    disturbed: bool = False
    """It was written to while it was being read."""


class Backlog:
    def __init__(self) -> None:
        self.waiting: dict[str, Task] = {}
        self.reading: dict[str, Task] = {}
        self.required_count = 0
        """The number of tasks that a catch-up waits for."""
        # A heap entry is stale unless `waiting` has a task for its path with that priority.
        self._heaps: dict[Priority, list[tuple[int, str]]] = {each: [] for each in Priority}
        self._throttled: list[tuple[float, str]] = []
        self._delayed_until: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self.waiting) + len(self.reading)

    def add(self, task: Task) -> None:
        """A file that is being read is not added: it is compared with the disk afterwards."""
        earlier = self.reading.get(task.path) or self.waiting.get(task.path)
        if earlier is None:
            self.waiting[task.path] = task
            self.required_count += bool(task.required_reads)
            self._enqueue(task)
            return
        promoted = bool(task.required_reads and not earlier.required_reads)
        self.required_count += promoted
        earlier.required_reads = max(earlier.required_reads, task.required_reads)
        if task.path in self.waiting:
            earlier.size, earlier.known = task.size, task.known
            if task.priority.value < earlier.priority.value:
                earlier.priority, earlier.modified, promoted = task.priority, task.modified, True
            if promoted:
                self._enqueue(earlier)

    def drop(self, path: str) -> None:
        if task := self.waiting.pop(path, None):
            self.required_count -= bool(task.required_reads)

    def has(self, priority: Priority) -> bool:
        return self._next(priority) is not None

    def take(self, priority: Priority, max_files: int, max_bytes: int) -> list[Task]:
        """The most recently modified files go first."""
        tasks: list[Task] = []
        while len(tasks) < max_files and (task := self._next(priority)):
            max_bytes -= task.size
            if tasks and (max_bytes < 0 or task.crash_score or tasks[0].crash_score):
                break
            heapq.heappop(self._heaps[priority])
            self.reading[task.path] = self.waiting.pop(task.path)
            tasks.append(task)
        return tasks

    def finish(self, task: Task) -> None:
        del self.reading[task.path]
        self.required_count -= bool(task.required_reads)

    def put_back(self, task: Task) -> None:
        self.finish(task)
        task.begun = task.disturbed = False
        self.add(task)

    def throttle(self, path: str, seconds: float) -> None:
        """Rate-limits a file that keeps changing, so that a busy log takes 5% of a core.

        Each read adds 1 s plus 20 times its duration. The file waits while the total exceeds 30 s.
        """
        now = time.monotonic()
        until = max(now, self._delayed_until.get(path, now)) + 1 + _DELAY_PER_SECOND_READ * seconds
        self._delayed_until[path] = min(until, now + _BURST_SECONDS + _MAX_WAIT_SECONDS)

    def release_throttled(self) -> None:
        now = time.monotonic()
        while self._throttled and self._throttled[0][0] <= now:
            if task := self.waiting.get(heapq.heappop(self._throttled)[1]):
                self._enqueue(task)
        if not self.waiting:
            self._delayed_until = {path: at for path, at in self._delayed_until.items() if at > now}
            self.waiting = {}  # a dict never shrinks

    def _enqueue(self, task: Task) -> None:
        due = self._delayed_until.get(task.path)
        if due and not task.required_reads and due - _BURST_SECONDS > time.monotonic():
            heapq.heappush(self._throttled, (due - _BURST_SECONDS, task.path))
        else:
            heapq.heappush(self._heaps[task.priority], (-task.modified // _MINUTE_NS, task.path))

    def _next(self, priority: Priority) -> Task | None:
        heap = self._heaps[priority]
        while heap:
            task = self.waiting.get(heap[0][1])
            if task and task.priority is priority:
                return task
            heapq.heappop(heap)
        return None
