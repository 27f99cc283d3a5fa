"""What can go wrong with the index file. Each message is written for the user."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from desktop_search.common.errors import UserError


class StoreError(UserError):
    """The index cannot be used at the moment."""


class NewerIndexError(StoreError):
    """The index was written by a later version. It is left untouched."""


class DamagedIndexError(StoreError):
    """The index must be repaired or rebuilt."""

    def __init__(self, cause: object) -> None:
        super().__init__(
            f"The index is damaged ({cause}). It will be repaired when the indexer next runs; "
            "your settings and marks are kept."
        )


class DiskFullError(StoreError):
    """A write failed for want of space. What was committed is intact."""


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Around code that decodes stored values: one of the wrong type or shape means damage."""
    try:
        yield
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        raise DamagedIndexError(f"{what} cannot be read") from error


@contextmanager
def store_errors() -> Iterator[None]:
    """Turns the errors of SQLite into ours."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
        # SQLITE_ERROR means a table or a column is missing: the statements themselves are fixed.
        if code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise DamagedIndexError(error) from error
        # A quota or a file-size limit arrives as a failed write.
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE):
            raise DiskFullError("The disk that holds the index is full.") from error
        raise StoreError(f"The index cannot be used: {error}.") from error
