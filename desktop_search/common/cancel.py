"""Lets long work end at its next step once its answer is no longer wanted."""

from collections.abc import Callable
from contextvars import ContextVar

is_stale: ContextVar[Callable[[], bool]] = ContextVar("is_stale", default=bool)
"""A thread sets this for the job that it is running."""


class Cancelled(BaseException):
    """Not an `Exception`, so that nothing takes it for a failure."""


def checkpoint() -> None:
    """Call it where stopping leaves every cache consistent."""
    if is_stale.get()():
        raise Cancelled
