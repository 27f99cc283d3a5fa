"""Turns whatever goes wrong into one line and an exit status."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

from desktop_search.cli import terminal
from desktop_search.common.errors import UsageError, UserError
from desktop_search.common.files import write_atomically
from desktop_search.settings.home import APPLICATION, Home

DONE, FAILED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130


def exit_status(work: Callable[[], None]) -> int:
    try:
        try:
            work()
        finally:
            print(end="", flush=True)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        _drop_output()
    except Exception as error:
        _drop_output()
        return report(error)
    return DONE


def report(error: BaseException) -> int:
    """Say what went wrong, and return the status that it calls for."""
    status, message = FAILED, str(error)
    if isinstance(error, UsageError):
        status = WRONG_USAGE
    elif isinstance(error, OSError):
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str) else ""
        message = f"{place}{error.strerror or error}"
    elif isinstance(error, UnicodeEncodeError) and error.encoding != "utf-8":
        message = f'This locale cannot name "{error.object}". Set LC_ALL to a UTF-8 locale.'
    elif not isinstance(error, UserError):
        message = f"Something unexpected went wrong ({error!r:.200}).{_keep_details(error)}"
    terminal.note(f"{APPLICATION}: {message}")
    return status


def _keep_details(error: BaseException) -> str:
    import traceback

    with suppress(OSError):
        file = Home.locate().log_folder / "last-failure.log"
        details = "".join(traceback.format_exception(error))
        write_atomically(file, details.encode(errors="backslashreplace"))
        return f" The details are in {file}."
    return ""


def _drop_output() -> None:
    """Python would try again to write what could not be written, and complain, as it exits."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
