"""The indexer's log. It holds paths and tracebacks, and never a document's text."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from desktop_search.settings.home import Home
from desktop_search.store.errors import StoreError

LOG_BYTES = 500_000
OLD_LOGS = 2

log = logging.getLogger("desktop_search.indexer")
log.setLevel(logging.INFO)
log.propagate = False  # a program that uses the API keeps its own log to itself
log.addHandler(logging.NullHandler())


class _Handler(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported elsewhere, and not by a traceback on the terminal."""


def trace(error: BaseException) -> str:
    """Where an error arose, without its message, which could quote a document."""
    return "".join([f"{type(error).__name__}\n", *traceback.format_tb(error.__traceback__)])


def clear_log(home: Home) -> None:
    """It may name the files of a folder that was removed."""
    for path in home.log_folder.glob("indexer.log*"):
        with suppress(OSError):
            path.write_bytes(b"")


@contextmanager
def logging_to(home: Home) -> Iterator[None]:
    path = home.log_folder / "indexer.log"
    handler = _Handler(path, "a", LOG_BYTES, OLD_LOGS, "utf-8", True, "backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    loggers = log, logging.getLogger("watchdog")
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    except Exception as error:
        log.error("Stopped: %s", error if isinstance(error, StoreError) else trace(error))
        raise
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        with suppress(OSError):
            handler.close()
