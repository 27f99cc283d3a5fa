"""The two ways to run the indexer, and how it recovers when the index cannot be written."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from desktop_search.indexer import control
from desktop_search.indexer.control import RequestKind
from desktop_search.indexer.logs import log, logging_to
from desktop_search.indexer.loop import IndexDeleted, Loop
from desktop_search.indexer.writing.recovery import recover
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.store import health
from desktop_search.store.errors import DamagedIndexError, DiskFullError, StoreError, store_errors
from desktop_search.store.reader import Reader
from desktop_search.store.status import PauseReason, Progress
from desktop_search.store.writer import Writer

FULL_DISK_SECONDS = 5.0
"""The first wait for room on a full disk. Each further one is twice as long."""
_MAX_WAIT_SECONDS = 60.0
_LOCK_SECONDS = 0.2
_POLL_SECONDS = 0.05
_REBUILD_SECONDS = 600.0  # damage twice within this time points to the disk, so it is reported

Report = Callable[[Progress], None]


def _ignore(progress: Progress) -> None:
    pass


def watch(
    home: Home,
    stop: threading.Event | None = None,
    stand_by: bool = True,
    report: Report = _ignore,
    after_bulk: Callable[[], None] | None = None,
) -> None:
    """Keeps the index current until `stop` is set, or SIGINT or SIGTERM arrives.

    If another indexer is running, it waits to take over, or without `stand_by` returns.
    `after_bulk` is called when it has written much and has nothing left to do.
    """
    stop = stop or threading.Event()
    home.create()
    with _stopped_by_signals(stop):
        while not (lock := control.take_lock(home, _LOCK_SECONDS)):
            if not stand_by or stop.wait(1):
                return
        try:
            with logging_to(home):
                _retry_on_full_disk(home, stop, report, after_bulk)
        finally:
            lock.release()


def catch_up(home: Home, report: Report = _ignore) -> None:
    """Brings the index up to date, OCR included, or waits while the running indexer does.

    Raises `StoreError` or `UserFileError`, whose text is for the user.
    """
    _request(home, RequestKind.CATCH_UP, report)


def forget_removed(home: Home) -> None:
    """Erases the text of folders that are no longer added, and reads nothing."""
    if home.index_file.exists():
        _request(home, RequestKind.FORGET, _ignore)


def _request(home: Home, kind: RequestKind, report: Report) -> None:
    load(home)
    home.create()
    lock = control.take_lock(home, _POLL_SECONDS)
    if lock is None:
        request = control.post(home, kind)
        health.withdraw(home.index_file, health.Note.FULL)  # so that it tries again at once
        with closing(request), closing(Reader(home.index_file)) as reader:
            while not (lock := control.take_lock(home, _POLL_SECONDS)):
                if not request.file.exists():
                    return
                load(home)
                _relay_progress(reader, report)
    try:
        with logging_to(home):
            _run(home, kind, threading.Event(), report)
    finally:
        lock.release()


def _relay_progress(reader: Reader, report: Report) -> None:
    try:
        progress = reader.index_state().progress
    except StoreError:  # it is being rebuilt or upgraded
        return
    if progress.paused is PauseReason.DISK_FULL:
        raise DiskFullError(PauseReason.DISK_FULL)
    report(progress)


def _retry_on_full_disk(
    home: Home, stop: threading.Event, report: Report, after_bulk: Callable[[], None] | None
) -> None:
    wait = FULL_DISK_SECONDS
    while not stop.is_set():
        began = time.monotonic()
        try:
            _run(home, None, stop, report, after_bulk)
        except DiskFullError:
            log.warning("The disk is full")
            report(Progress(paused=PauseReason.DISK_FULL))
            if time.monotonic() - began > _MAX_WAIT_SECONDS:
                wait = FULL_DISK_SECONDS
            until = time.monotonic() + wait
            while time.monotonic() < until and health.has(home.index_file, health.Note.FULL):
                if stop.wait(_LOCK_SECONDS):
                    return
            stop.wait(_LOCK_SECONDS)  # on some full disks not even the note can be left
            wait = min(2 * wait, _MAX_WAIT_SECONDS)


def _run(
    home: Home,
    goal: RequestKind | None,
    stop: threading.Event,
    report: Report,
    after_bulk: Callable[[], None] | None = None,
) -> None:
    path = home.index_file
    checked_at = damaged_at = -math.inf
    while not stop.is_set():
        try:
            loop = Loop(home, goal, stop, report, after_bulk)
            with store_errors(), closing(Writer(path)) as writer:
                recover(writer, health.set_aside_path(path))
                loop.run(writer)
                sound = loop.verified and writer.checkpoint()
            if sound:
                health.leave(path, health.Note.SOUND)
        except IndexDeleted:
            log.info("The index was deleted, and is built again")
            health.discard(path)
        except DamagedIndexError as damage:
            if time.monotonic() - checked_at > _REBUILD_SECONDS:  # a check may be able to repair it
                checked_at = time.monotonic()
                health.leave(path, health.Note.DOUBTED)
                continue
            if time.monotonic() - damaged_at < _REBUILD_SECONDS:
                raise
            damaged_at = time.monotonic()
            log.error("%s", damage)
            health.set_aside(path)
        except DiskFullError:
            health.leave(path, health.Note.FULL)
            raise


@contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    # The handler could otherwise interrupt `stop.wait` while that holds the event's lock.
    earlier = [
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
        for number in numbers
    ]
    try:
        yield
    finally:
        for number, handler in zip(numbers, earlier, strict=True):
            signal.signal(number, handler)
