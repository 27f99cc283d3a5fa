"""The files beside the index: a damaged index that was set aside, and marker files.

A marker (`Note`) is an empty file, so that it can be made when the index itself cannot be written.
"""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from desktop_search.common.system.current import system
from desktop_search.store.errors import StoreError


def _beside(index: Path, ending: str) -> Path:
    return index.with_name(index.name + ending)


def set_aside_path(index: Path) -> Path:
    return _beside(index, ".damaged")


def set_aside(index: Path) -> None:
    """Renames the index, so that a new one is made. Readers notice the change of inode."""
    leave(index, Note.REPLACING)
    try:
        with suppress(FileNotFoundError):
            system.replace(index, aside := set_aside_path(index))
            delete_journals(aside)
            system.replace(_beside(index, "-wal"), _beside(aside, "-wal"))  # the newest commits
        delete_journals(index)
    except OSError as cause:
        raise StoreError(f"The index cannot be replaced: {cause.strerror}.") from cause
    finally:
        withdraw(index, Note.REPLACING)


def delete_journals(index: Path) -> None:
    """A reader of the old index may still have them open, so a new one must not share them."""
    for ending in ("-wal", "-shm"):
        _beside(index, ending).unlink(missing_ok=True)


def journal_size(index: Path) -> int:
    """At 0, every commit is in the index file itself."""
    try:
        return _beside(index, "-wal").stat().st_size
    except FileNotFoundError:
        return 0


def has_indexer(index: Path) -> bool:
    """Whether the lock that the indexers of all releases take stays held for a moment."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(index.with_name("indexer.lock"), timeout=0.1, mode=0o600):
            return False
    except Timeout:
        return True


def discard(index: Path) -> None:
    set_aside(index)
    delete_set_aside(index)


def delete_set_aside(index: Path) -> None:
    set_aside_path(index).unlink(missing_ok=True)
    delete_journals(set_aside_path(index))


class Note(StrEnum):
    FULL = ".full"
    """The last write failed for want of room."""
    DOUBTED = ".doubted"
    """A reader met what looks like damage."""
    REPLACING = ".replacing"
    """Readers should close the index, because Windows cannot rename it while they have it open."""
    SOUND = ".sound"
    """The indexer closed the index cleanly. The note has the index's modification time."""


def leave(index: Path, note: Note) -> None:
    with suppress(OSError):
        _beside(index, note).touch(mode=0o600)
        modified = index.stat().st_mtime_ns
        os.utime(_beside(index, note), ns=(modified, modified))


def has(index: Path, note: Note) -> bool:
    return os.access(f"{index}{note}", os.F_OK)  # the quickest way, since each search asks


def withdraw(index: Path, note: Note) -> bool:
    """Returns whether the note was there."""
    try:
        _beside(index, note).unlink()
    except OSError:
        return False
    return True


def is_as_left(index: Path) -> bool:
    """Whether nothing, not even a crash, has touched the index since it was known to be sound."""
    try:
        return _beside(index, Note.SOUND).stat().st_mtime_ns == index.stat().st_mtime_ns
    except OSError:
        return False
