"""Long work that pauses often, so that a save can go between."""

import time
from collections.abc import Iterator

Steps = Iterator[bool]


def run_until(steps: Steps, end: float) -> bool:
    """Takes steps until the time is up. Returns whether any may be left."""
    return any(time.monotonic() > end for _ in steps)
