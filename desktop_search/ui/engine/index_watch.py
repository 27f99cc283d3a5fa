"""Polls the index's status, and signals when it changes."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from desktop_search.store.status import Status
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder

if TYPE_CHECKING:
    from desktop_search.search.index import Index

POLL_MS = 100
BULK_POLL_MS = 700
"""Slower while many files are being indexed, so that the list stays readable."""
BULK_FILES = 50
HIDDEN_POLL_MS = 3000
NOTICE_SECONDS = 2.0
"""The indexer may take this long to notice a new folder, which counts as being scanned."""


class IndexWatch(QObject):
    reported = Signal(object)
    """A new `Status`."""
    changed = Signal()
    """A search may now give other results."""
    failed = Signal(object)
    """Why the index cannot be read, or None once it can."""

    def __init__(self, runner: Runner, holder: SettingsHolder, window: QWidget) -> None:
        super().__init__(window)
        self._runner, self._holder, self._window = runner, holder, window
        self.status: Status | None = None
        self._folders = holder.settings.folders
        self._added_at = time.monotonic()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.poll)
        holder.changed.connect(self.poll)

    def poll(self) -> None:
        """Read the status now, and schedule the next poll."""
        settings = self._holder.settings
        known = self.status if settings.folders == self._folders else None

        def job(index: "Index") -> Status:
            is_current = known and index.index_state() == known.index_state
            return known if known and is_current else index.status(settings, serious=True)

        def receive(status: Status) -> None:
            if settings.folders != self._folders:
                self._folders, self._added_at = settings.folders, time.monotonic()
            unread = any(not (folder.documents or folder.offline) for folder in status.folders)
            if unread and time.monotonic() < self._added_at + NOTICE_SECONDS:
                progress = replace(status.index_state.progress, scanning=True)
                status = replace(status, index_state=replace(status.index_state, progress=progress))
            self._receive(status)

        self._runner.run("status", job, receive, self._fail)

    def stop(self) -> None:
        self._timer.stop()

    def _receive(self, status: Status) -> None:
        before, self.status = self.status, status
        if before is None:
            self.failed.emit(None)
        if status != before:
            self.reported.emit(status)
        now, then = status.index_state, before.index_state if before else None
        if not then or (now.generation, now.offline) != (then.generation, then.offline):
            self.changed.emit()
        if not self._window.isVisible() or self._window.isMinimized():
            self._timer.start(HIDDEN_POLL_MS)
        else:
            self._timer.start(BULK_POLL_MS if now.progress.pending > BULK_FILES else POLL_MS)

    def _fail(self, message: str) -> None:
        self.status = None
        self.failed.emit(message)
        self._timer.start(BULK_POLL_MS)
