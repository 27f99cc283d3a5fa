"""Runs jobs off the GUI thread, and delivers their results on it."""

import logging
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from desktop_search.common.cancel import Cancelled, is_stale
from desktop_search.common.errors import UserError

if TYPE_CHECKING:
    from desktop_search.search.index import Index
    from desktop_search.search.matching.vocabulary import LexiconCache
    from desktop_search.search.meaning.closeness import MeaningCache

T = TypeVar("T")
IndexJob = Callable[["Index"], T]
Failed = Callable[[str], None]

QUIT_WAIT_SECONDS = 0.3
TRIM_DELAY_MS = 4000


def message_of(error: Exception) -> str:
    """One line for the user. An error that was not foreseen is logged as well."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, UserError):
        return str(error)
    logging.getLogger(__name__).error("Background work failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error})."


@dataclass(frozen=True, slots=True, eq=False)
class _Task:
    channel: Hashable
    job: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Failed


class JobThread(QObject):
    """One thread that runs jobs in turn. A new job replaces any earlier one on its channel."""

    failed = Signal(object)
    """The message of a job that was given no `failed` of its own."""
    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[Hashable, _Task] = {}
        self._waiting: dict[Hashable, _Task] = {}
        self._wake = threading.Condition()
        self._closed = False
        self._finished.connect(self._answer, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        return not self._wanted

    def run(
        self,
        channel: str | None,
        job: Callable[[], T],
        done: Callable[[T], None],
        failed: Failed | None = None,
    ) -> None:
        """A job with no channel is never dropped, not even by `close`."""
        task = _Task(channel or object(), job, done, failed or self.failed.emit)
        with self._wake:
            if not self._closed:
                self._wanted[task.channel] = self._waiting[task.channel] = task
                self._wake.notify()

    def cancel(self, channel: str) -> None:
        with self._wake:
            self._wanted.pop(channel, None)
            self._waiting.pop(channel, None)

    def close(self, wait: float = QUIT_WAIT_SECONDS) -> None:
        """Deliver no more results. A job that is still running after `wait` is abandoned."""
        with self._wake:
            self._closed = True
            self._wanted.clear()
            self._waiting = {c: t for c, t in self._waiting.items() if not isinstance(c, str)}
            self._wake.notify()
        self._thread.join(wait)

    def _work(self) -> None:
        while task := self._next():
            is_stale.set(partial(self._is_stale, task))
            try:
                answer = partial(task.done, task.job())
            except Cancelled:
                continue
            except Exception as error:
                answer = partial(task.failed, message_of(error))
            with self._wake:
                if not self._closed:
                    self._finished.emit((task, answer))

    def _is_stale(self, task: _Task) -> bool:
        """A job that was replaced or cancelled ends at the engine's next checkpoint."""
        return isinstance(task.channel, str) and self._wanted.get(task.channel) is not task

    def _next(self) -> _Task | None:
        with self._wake:
            self._wake.wait_for(lambda: self._waiting or self._closed)
            return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None

    def _answer(self, finished: tuple[_Task, Callable[[], None]]) -> None:
        task, answer = finished
        if self._wanted.get(task.channel) is task:
            del self._wanted[task.channel]
            answer()


class IndexOpener:
    """Opens the index once for each runner. They all share one copy of the large caches."""

    def __init__(self, index_file: Path) -> None:
        self._index_file = index_file
        self._lock = threading.Lock()
        self._caches: tuple[LexiconCache, MeaningCache] | None = None

    def open(self) -> "Index":
        """Call this off the GUI thread: it imports NumPy."""
        with self._lock:
            from desktop_search.search.index import Index
            from desktop_search.search.matching import vocabulary
            from desktop_search.search.meaning import closeness

            self._caches = self._caches or (vocabulary.LexiconCache(), closeness.MeaningCache())
            return Index(self._index_file, *self._caches)


class Runner(QObject):
    """A job thread with its own `Index`. Jobs on one runner never wait for another's."""

    failed = Signal(object)

    def __init__(self, opener: IndexOpener, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._opener = opener
        self._index: Index | None = None
        self._jobs = JobThread(self)
        self._jobs.failed.connect(self.failed)
        self._trim_timer = QTimer(self, singleShot=True, interval=TRIM_DELAY_MS)
        self._trim_timer.timeout.connect(self._trim_memory)

    @property
    def idle(self) -> bool:
        return self._jobs.idle

    def run(
        self,
        channel: str,
        job: IndexJob[T],
        done: Callable[[T], None],
        failed: Failed | None = None,
    ) -> None:
        self._jobs.run(channel, partial(self._with_index, job), done, failed)
        if not self.idle:  # A closed runner takes no job, and its timer must stay off.
            self._trim_timer.start()

    def cancel(self, *channels: str) -> None:
        for channel in channels:
            self._jobs.cancel(channel)

    def close(self) -> None:
        self._trim_timer.stop()
        self._jobs.run(None, self._close_index, lambda _: None)
        self._jobs.close()

    def _trim_memory(self) -> None:
        from desktop_search.common.system.current import system

        self._jobs.run("rest", system.trim_heap, lambda _: None)

    def _with_index(self, job: IndexJob[T]) -> T:
        self._index = self._index or self._opener.open()
        return job(self._index)

    def _close_index(self) -> None:
        if self._index is not None:
            self._index.close()


class JobSlot:
    """Finishes the running job, then runs only the newest of those that came meanwhile.

    If each job cancelled the one before, no answer would arrive while a slider is being dragged.
    """

    def __init__(self) -> None:
        self._channel = f"slot {id(self)}"
        self._next: Callable[[], None] | None = None
        self.runner: Runner | None = None
        """Where the job is running, or None if the slot is free."""

    def when_free(self, start: Callable[[], None]) -> None:
        if self.runner:
            self._next = start
        else:
            start()

    def run(
        self, runner: Runner, job: IndexJob[T], done: Callable[[T], None], failed: Failed
    ) -> None:
        """Start now, in place of whatever is running or waiting."""
        self.cancel()
        self.runner = runner
        runner.run(self._channel, job, partial(self._finish, done), partial(self._finish, failed))

    def cancel(self) -> None:
        if self.runner:
            self.runner.cancel(self._channel)
        self.runner = self._next = None

    def _finish(self, reply: Callable[[Any], None], answer: object) -> None:
        """The answer is shown first, since what the next job asks for may depend on it."""
        start, self.runner, self._next = self._next, None, None
        reply(answer)
        if start:
            start()
