"""Turns whatever goes wrong into one line and an exit status."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

from desktop_search.cli import terminal
from desktop_search.common.errors import UsageError, describe
from desktop_search.common.files import write_atomically
from desktop_search.settings.home import APPLICATION, Home

DONE, FAILED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130


def exit_status(work: Callable[[], None]) -> int:
    try:
        try:
            work()
        finally:
            terminal.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, closed the pipe early.
        _drop_output()
    except Exception as error:
        _drop_output()
        return report(error)
    return DONE


def report(error: BaseException) -> int:
    """Prints what went wrong, and returns the exit status."""
    if (message := describe(error)) is None:
        message = f"Something unexpected went wrong ({error!r:.200}).{_keep_details(error)}"
    terminal.note(f"{APPLICATION}: {message}")
    return WRONG_USAGE if isinstance(error, UsageError) else FAILED


def _keep_details(error: BaseException) -> str:
    import traceback

    with suppress(OSError):
        file = Home.locate().log_folder / "last-failure.log"
        details = "".join(traceback.format_exception(error))
        write_atomically(file, details.encode(errors="backslashreplace"))
        return f" The details are in {file}."
    return ""


def _drop_output() -> None:
    """Discards output that cannot be written. Python would retry it at exit, and print an error."""
    try:
        terminal.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
