"""The files beside the index: a damaged one that was set aside, and notes of trouble.

A note is an empty file, because it must be left when the index itself cannot be written.
"""

from contextlib import suppress
from pathlib import Path

from desktop_search.store.errors import StoreError

DISK_FULL = "The disk that holds the index is full. Indexing goes on when there is room."


def _beside(index: Path, ending: str) -> Path:
    return index.with_name(index.name + ending)


def set_aside(index: Path) -> None:
    """Makes way for a new index. Readers notice that the file is another."""
    try:
        with suppress(FileNotFoundError):
            index.replace(_beside(index, ".damaged"))
        for ending in ("-wal", "-shm"):
            _beside(index, ending).unlink(missing_ok=True)
    except OSError as cause:
        raise StoreError(f"The index cannot be replaced: {cause.strerror}.") from cause


def discard(index: Path) -> None:
    set_aside(index)
    delete_set_aside(index)


def delete_set_aside(index: Path) -> None:
    _beside(index, ".damaged").unlink(missing_ok=True)


def note_full_disk(index: Path, full: bool) -> None:
    with suppress(OSError):
        if full:
            _beside(index, ".full").touch(mode=0o600)
        else:
            _beside(index, ".full").unlink()


def is_disk_full(index: Path) -> bool:
    return _beside(index, ".full").exists()
