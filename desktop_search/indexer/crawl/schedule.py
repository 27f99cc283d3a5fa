"""When to run routine scans, which find the changes that raised no event."""

import time

PARTIAL_SCAN_SECONDS = 10.0
"""The least time between scans of folders that raise no events, such as network shares."""
FULL_SCAN_SECONDS = 3600.0
_SLEEP_SECONDS = 30.0  # a jump of the wall clock by this much means that the computer slept
_DELAY_PER_SECOND_SCANNED = 100


class Schedule:
    def __init__(self) -> None:
        self._clock = time.time()
        self._full_scan_at = time.monotonic() + FULL_SCAN_SECONDS
        self._partial_scan_at = 0.0

    def take_full_scan(self) -> bool:
        """Whether all folders are due for a scan: hourly, and after sleep. Call it every second."""
        slept, self._clock = abs(time.time() - self._clock) > _SLEEP_SECONDS, time.time()
        if due := slept or time.monotonic() > self._full_scan_at:
            self._full_scan_at = time.monotonic() + FULL_SCAN_SECONDS
        return due

    def is_partial_scan_due(self) -> bool:
        return time.monotonic() > self._partial_scan_at

    def note_scan(self, seconds: float) -> None:
        """Delays the next partial scan, so that scanning takes at most 1% of a core."""
        delay = max(PARTIAL_SCAN_SECONDS, _DELAY_PER_SECOND_SCANNED * seconds)
        self._partial_scan_at = time.monotonic() + delay
