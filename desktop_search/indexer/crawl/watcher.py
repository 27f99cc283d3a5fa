"""Collects the paths that watchdog reports. An event is only a hint to look at a path."""

import errno
import logging
import os
import queue
import threading
import time
from collections.abc import Callable, Collection

from watchdog import events
from watchdog.observers.api import BaseObserver

from desktop_search.common.files import shown
from desktop_search.common.system.current import system
from desktop_search.indexer.crawl.roots import is_under
from desktop_search.indexer.logs import log

QUIET_SECONDS = 0.03
"""The steps of one save come closer together than this."""
MAX_WAIT_SECONDS = 0.08
RESHAPING_SECONDS = 1.0
_MAX_PATHS = 50_000  # beyond which a scan is cheaper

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
        self._first = self._last = self._last_folder_event = 0.0
        self._lost = False
        self._folder_events: set[tuple[str, str]] = set()
        self._watches: dict[str, tuple[BaseObserver, set[threading.Thread]]] = {}
        self.unwatched: dict[str, str] = {}
        """Folders whose changes only a scan will find, each with a warning for the user."""
        self._limit_reports = _LimitReports()
        logging.getLogger("watchdog").addHandler(self._limit_reports)

    def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._limit_reports)
        self.keep_only(())

    def watch(self, root: str) -> None:
        """Starts a watch on the root, or restarts it."""
        self._unwatch(root)
        before, observer = set(threading.enumerate()), system.observer()
        observer.start()
        try:
            observer.schedule(self, root, recursive=True, event_filter=_EVENTS)
            self._watches[root] = observer, set(threading.enumerate()) - before
        except (OSError, RecursionError, queue.Empty) as error:  # Windows gives the last
            observer.stop()
            log.warning("Cannot watch %r: %s", root, error)
            self.unwatched[root] = _warning(root, getattr(error, "errno", None))

    def _unwatch(self, root: str) -> None:
        self.unwatched.pop(root, None)
        if watch := self._watches.pop(root, None):
            watch[0].stop()
            watch[0].join()

    def keep_only(self, roots: Collection[str]) -> None:
        for root in [root for root in (*self._watches, *self.unwatched) if root not in roots]:
            self._unwatch(root)

    def broken(self) -> list[str]:
        """The folders whose watch has stopped, as it does when the folder is deleted."""
        watches = self._watches.items()
        return [root for root, (_, threads) in watches if not all(t.is_alive() for t in threads)]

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
            if event.is_directory and len(self._folder_events) < _MAX_PATHS:
                self._folder_events.add((event.event_type, os.fsdecode(event.src_path)))
                self._last_folder_event = self._last
            if first := not self._paths:
                self._first = self._last
            if isinstance(event, events.EventsLostEvent) or len(self._paths) > _MAX_PATHS:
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
        due = min(self._last + QUIET_SECONDS, self._first + MAX_WAIT_SECONDS)
        return max(0.0, due - time.monotonic())

    def take(self) -> dict[str, bool]:
        """Each path, with whether it was written to."""
        with self._lock:
            if self.due_in() != 0:
                return {}
            paths, self._paths = self._paths, {}
        return paths

    def take_reshaped(self, matters: Callable[[str], bool]) -> set[str]:
        """The folders whose subfolders were moved in quick succession, once that has stopped.

        Watchdog can lose track of a folder that moves before an earlier change has been dealt
        with. One rename, a copy or a deletion does not do that.
        """
        with self._lock:
            if time.monotonic() - self._last_folder_event < RESHAPING_SECONDS:
                return set()
            taken, self._folder_events = self._folder_events, set()
        dirs = {path for path in {os.path.dirname(path) for _, path in taken} if matters(path)}
        kinds = [kind for kind, path in taken if os.path.dirname(path) in dirs]
        risky = len(set(kinds)) > 1 or kinds.count(events.EVENT_TYPE_MOVED) > 1
        return dirs if risky else set()

    def take_loss(self) -> bool:
        """Whether events have been lost since the last call."""
        with self._lock:
            lost, self._lost = self._lost, False
        return lost


def _warning(root: str, code: int | None) -> str:
    warning = f"{shown(root)} cannot be watched, so changes in it take a while to show."
    if advice := _LIMIT_ADVICE.get(code or 0):
        warning += f" The system's limit on watches is used up. To raise it: {advice}"
    return warning
