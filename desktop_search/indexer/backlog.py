"""The files that wait to be read, and the order in which they go."""

import heapq
import time
from dataclasses import dataclass
from enum import Enum, auto

from desktop_search.common.documents import Reason

_MINUTE_NS = 60 * 10**9
_BURST_SECONDS = 30.0
_MAX_WAIT_SECONDS = 120.0
_REST_PER_SECOND_READ = 20

SkippedMembers = tuple[tuple[int, Reason, str], ...]
"""The members that a worker died over, by number, with what to tell the user."""


class Priority(Enum):
    """The most pressing first."""

    SAVED = auto()
    """What a person has just saved. Short plain text is read from here without a worker."""
    URGENT = auto()
    """The rest of what was just saved."""
    BULK = auto()
    OCR = auto()


@dataclass(slots=True, eq=False)
class Task:
    path: str
    size: int
    modified: int
    priority: Priority
    known: bool
    """The index has an earlier reading."""
    required_reads: int = 0
    """How many readings a catch-up waits for, should the file keep changing."""
    crash_score: int = 0
    """Grows when a worker dies over it. With any, it is read alone."""
    skipped_members: SkippedMembers = ()
    begun: bool = False
    """A share of it has been recorded."""
    disturbed: bool = False
    """It was written to while it was being read."""


class Backlog:
    def __init__(self) -> None:
        self.waiting: dict[str, Task] = {}
        self.reading: dict[str, Task] = {}
        self.required_count = 0
        """The tasks that a catch-up waits for."""
        # A heap's entry counts only while `waiting` has a task for it in that lane.
        self._heaps: dict[Priority, list[tuple[int, str]]] = {each: [] for each in Priority}
        self._resting: list[tuple[float, str]] = []
        self._rested_at: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self.waiting) + len(self.reading)

    def add(self, task: Task) -> None:
        """A file that is being read is not added: it is compared with the disk afterwards."""
        earlier = self.reading.get(task.path) or self.waiting.get(task.path)
        if earlier is None:
            self.waiting[task.path] = task
            self.required_count += bool(task.required_reads)
            self._enter(task)
            return
        promoted = bool(task.required_reads and not earlier.required_reads)
        self.required_count += promoted
        earlier.required_reads = max(earlier.required_reads, task.required_reads)
        if task.path in self.waiting:
            earlier.size, earlier.known = task.size, task.known
            if task.priority.value < earlier.priority.value:
                earlier.priority, earlier.modified, promoted = task.priority, task.modified, True
            if promoted:
                self._enter(earlier)

    def drop(self, path: str) -> None:
        if task := self.waiting.pop(path, None):
            self.required_count -= bool(task.required_reads)

    def has(self, priority: Priority) -> bool:
        return self._next(priority) is not None

    def take(self, priority: Priority, most_files: int, most_bytes: int) -> list[Task]:
        """The most recently modified files go first."""
        tasks: list[Task] = []
        while len(tasks) < most_files and (task := self._next(priority)):
            most_bytes -= task.size
            if tasks and (most_bytes < 0 or task.crash_score or tasks[0].crash_score):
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

    def charge(self, path: str, seconds: float) -> None:
        """Each reading earns a rest, which is taken once the rests add up to more than a burst.

        So a few saves in a row are all read at once, and a busy log takes a twentieth of a core.
        """
        now = time.monotonic()
        until = max(now, self._rested_at.get(path, now)) + 1 + _REST_PER_SECOND_READ * seconds
        self._rested_at[path] = min(until, now + _BURST_SECONDS + _MAX_WAIT_SECONDS)

    def wake_rested(self) -> None:
        now = time.monotonic()
        while self._resting and self._resting[0][0] <= now:
            if task := self.waiting.get(heapq.heappop(self._resting)[1]):
                self._enter(task)
        if not self.waiting:
            self._rested_at = {path: at for path, at in self._rested_at.items() if at > now}
            self.waiting = {}  # a dict that was once large stays so

    def _enter(self, task: Task) -> None:
        due = self._rested_at.get(task.path)
        if due and not task.required_reads and due - _BURST_SECONDS > time.monotonic():
            heapq.heappush(self._resting, (due - _BURST_SECONDS, task.path))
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
