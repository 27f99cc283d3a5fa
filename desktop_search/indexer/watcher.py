"""Collects the paths that watchdog reports. An event is only a hint to look at a path."""

import errno
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from desktop_search.indexer.logs import log
from desktop_search.indexer.roots import is_under
from desktop_search.settings.stored import shown

QUIET_SECONDS = 0.03
"""The steps of one save come closer together than this."""
LONGEST_WAIT_SECONDS = 0.08
_MOST_PATHS = 50_000  # beyond which a scan is cheaper

# Concrete classes only: with no filter our own reads are reported, and a base class loses edits.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.FileAttribEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
_LIMIT_ADVICE = {
    errno.ENOSPC: "sudo sysctl fs.inotify.max_user_watches=1048576",
    errno.EMFILE: "sudo sysctl fs.inotify.max_user_instances=1024",
}


if sys.platform == "linux":
    from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

    # Every event waits this long behind the first half of a move. We need no pairs.
    InotifyMoveEventGrouper.delay = 0.05


class _LimitReports(logging.Handler):
    """Watchdog only logs it when a folder that is made later cannot be watched."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.failures: dict[str, int | None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        match record.args:
            case (bytes(path), OSError() as error):
                self.failures[os.fsdecode(path)] = error.errno


class Watcher(events.FileSystemEventHandler):
    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._paths: dict[str, bool] = {}
        self._first = self._last = 0.0
        self._lost = False
        self._watches: dict[str, ObservedWatch] = {}
        self.unwatched: dict[str, str] = {}
        """Folders whose changes only a scan will find, each with a warning for the user."""
        self._limit_reports = _LimitReports()
        logging.getLogger("watchdog").addHandler(self._limit_reports)
        self._observer = _observer()
        self._observer.start()

    def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._limit_reports)
        self._observer.stop()
        self._observer.join()

    def watch(self, root: str) -> None:
        """Starts afresh if the folder is being watched already."""
        self.unwatch(root)
        try:
            self._watches[root] = self._observer.schedule(
                self, root, recursive=True, event_filter=_EVENTS
            )
        except (OSError, RecursionError) as error:
            log.warning("Cannot watch %r: %s", root, error)
            self.unwatched[root] = _warning(root, getattr(error, "errno", None))

    def unwatch(self, root: str) -> None:
        self.unwatched.pop(root, None)
        if watch := self._watches.pop(root, None):
            with suppress(KeyError):
                self._observer.unschedule(watch)

    def keep_only(self, roots: Collection[str]) -> None:
        for root in [root for root in (*self._watches, *self.unwatched) if root not in roots]:
            self.unwatch(root)

    def broken(self) -> list[str]:
        """The folders whose watch has stopped, as it does when the folder is deleted."""
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        return [root for root, watch in self._watches.items() if watch not in alive]

    def note_limits(self) -> None:
        failures = self._limit_reports.failures
        while failures:
            path, code = failures.popitem()
            for root in self._watches:
                if is_under(path, root):
                    self.unwatched[root] = _warning(root, code)

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if event.is_synthetic:  # the scan of the folder that was moved finds these
            return
        with self._lock:
            self._last = time.monotonic()
            if first := not self._paths:
                self._first = self._last
            if isinstance(event, events.EventsLostEvent) or len(self._paths) > _MOST_PATHS:
                self._lost, self._paths = True, {}
            else:
                source = os.fsdecode(event.src_path)
                written = self._paths.get(source) or isinstance(event, events.FileModifiedEvent)
                self._paths[source] = written
                if event.dest_path:
                    self._paths[os.fsdecode(event.dest_path)] = written
        if first:
            self._wake()

    def due_in(self) -> float | None:
        """Seconds until `take` has paths to give."""
        if not self._paths:
            return None
        due = min(self._last + QUIET_SECONDS, self._first + LONGEST_WAIT_SECONDS)
        return max(0.0, due - time.monotonic())

    def take(self) -> dict[str, bool]:
        """Each path, with whether it was written to."""
        with self._lock:
            if self.due_in() != 0:
                return {}
            paths, self._paths = self._paths, {}
        return paths

    def take_loss(self) -> bool:
        """Whether events have been lost since the last call."""
        with self._lock:
            lost, self._lost = self._lost, False
        return lost


def _observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import read_directory_changes, winapi

        # Our own reads would otherwise come back as changes.
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return read_directory_changes.WindowsApiObserver(notify_filter=changes)
    return Observer()


def _warning(root: str, code: int | None) -> str:
    warning = f"{shown(root)} cannot be watched, so changes in it take a while to show."
    if advice := _LIMIT_ADVICE.get(code or 0):
        warning += f" The system's limit on watches is used up. To raise it: {advice}"
    return warning
