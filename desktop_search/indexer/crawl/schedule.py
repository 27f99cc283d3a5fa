"""When to run routine scans, which find the changes that raised no event."""

import time

from desktop_search.common.system.current import system

PARTIAL_SCAN_SECONDS = 10.0
"""The least time between scans of folders that raise no events, such as network shares."""
FULL_SCAN_SECONDS = 3600.0
UNSURE_SCAN_SECONDS = 300.0
"""The least time between full scans on a system that does not say when it loses events."""
_SLEEP_SECONDS = 30.0  # a jump of the wall clock by this much means that the computer slept
_DELAY_PER_SECOND_SCANNED = 100


class Schedule:
    def __init__(self) -> None:
        self._clock = time.time()
        self._fully_scanned_at = time.monotonic()
        self._longest_scan = 0.0
        self._partial_scan_at = 0.0

    def take_full_scan(self) -> bool:
        """Whether all folders are due for a scan: hourly, and after sleep. Call it every second."""
        slept, self._clock = abs(time.time() - self._clock) > _SLEEP_SECONDS, time.time()
        interval = FULL_SCAN_SECONDS
        if not system.reports_lost_events:
            affordable = _DELAY_PER_SECOND_SCANNED * self._longest_scan
            interval = min(interval, max(UNSURE_SCAN_SECONDS, affordable))
        if due := slept or time.monotonic() > self._fully_scanned_at + interval:
            self._fully_scanned_at = time.monotonic()
        return due

    def is_partial_scan_due(self) -> bool:
        return time.monotonic() > self._partial_scan_at

    def note_scan(self, seconds: float) -> None:
        """Delays the next partial scan, so that scanning takes at most 1% of a core."""
        self._longest_scan = max(self._longest_scan, seconds)
        delay = max(PARTIAL_SCAN_SECONDS, _DELAY_PER_SECOND_SCANNED * seconds)
        self._partial_scan_at = time.monotonic() + delay
