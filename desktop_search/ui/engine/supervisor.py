"""Keeps an indexer process running while the window is open."""

import subprocess
import time
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_search.common.files import shown
from desktop_search.indexer import control
from desktop_search.settings.home import Home

CHECK_MS = 500
DEATHS_TO_REPORT = 3
HEALTHY_SECONDS = 30.0
"""After the indexer has run for this long, its earlier crashes are no longer counted."""
REST_SECONDS = 60.0
"""The wait between tries, once it keeps dying."""


class Supervisor(QObject):
    trouble = Signal(object)
    """A sentence when the indexer keeps dying, and None when it is well again."""

    def __init__(self, home: Home, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._home = home
        self.child: subprocess.Popen[Any] | None = None
        self._deaths = 0
        self._last_start = 0.0
        self._next_start = 0.0
        self._timer = QTimer(self, interval=CHECK_MS)
        self._timer.timeout.connect(self._check)

    def start(self) -> None:
        """Begin, or try again at once."""
        self._recover()
        self._timer.start()
        self._check()

    def stop(self) -> None:
        """End our own indexer. One that was started elsewhere is left running."""
        self._timer.stop()
        self._end_child()

    def _end_child(self) -> None:
        if self.child:
            control.stop_child(self.child)
            self.child = None

    def _check(self) -> None:
        try:
            self._keep_running()
        except OSError as cause:
            self._died(cause.strerror or str(cause))

    def _keep_running(self) -> None:
        now = time.monotonic()
        if self.child:
            status = self.child.poll()
            if status is None:
                if now - self._last_start >= HEALTHY_SECONDS:
                    self._recover()
                return
            self._end_child()
            if status != control.RESTART_STATUS and (status or not control.is_running(self._home)):
                self._died(f"signal {-status}" if status < 0 else f"exit status {status}")
        if control.is_running(self._home):
            self._recover()
        elif now >= self._next_start:
            self._last_start = now
            self.child = control.start_child(self._home)

    def _died(self, how: str) -> None:
        self._deaths += 1
        if self._deaths >= DEATHS_TO_REPORT:
            self._next_start = time.monotonic() + REST_SECONDS
            self.trouble.emit(
                f"The indexer keeps stopping ({how}), so new changes are not picked up."
                f" Search still works. Its log is in {shown(self._home.log_folder)}."
            )

    def _recover(self) -> None:
        if self._deaths >= DEATHS_TO_REPORT:
            self.trouble.emit(None)
        self._deaths = 0
        self._next_start = 0.0
