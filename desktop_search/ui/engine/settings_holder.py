"""The window's copy of the settings, kept in step with the file."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_search.ranking.parameters import Parameters
from desktop_search.settings import file
from desktop_search.settings.follower import SettingsFollower
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.ui.engine.background import Failed, JobThread

T = TypeVar("T")

POLL_MS = 500
SAVE_DELAY_MS = 400
SAVE_WAIT_SECONDS = 1.0


class SettingsHolder(QObject):
    """While the file has a mistake, the last good settings stay in use, and saves are refused."""

    changed = Signal(object)
    tuned = Signal()
    """`parameters` has changed."""
    mistaken = Signal(object)
    """The mistake's message, or None once it is put right."""
    failed = Signal(object)

    def __init__(self, home: Home, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.home = home
        self.settings = Settings()
        self.parameters = self.settings.ranking
        """The ranking in use. While a slider is moving, it is ahead of `settings`."""
        self._saves = 0
        self._save_timer = QTimer(self, singleShot=True, interval=SAVE_DELAY_MS)
        self._save_timer.timeout.connect(self._save_parameters)
        self.mistake: str | None = None
        self._follower = SettingsFollower(home)
        self._adopt(self._load_if_changed())
        self._jobs = JobThread(self)
        self._jobs.failed.connect(self.failed)
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    @property
    def idle(self) -> bool:
        return self._jobs.idle

    def change(
        self,
        change: Callable[[Settings], Settings],
        done: Callable[[], None] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Apply `change` to the settings in the file, and save them."""
        self.perform(lambda home: file.update(home, change), done, failed)

    def perform(
        self,
        job: Callable[[Home], object],
        done: Callable[[], None] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Run anything that writes the settings, then load them."""

        def work() -> Settings | str | None:
            job(self.home)
            return self._load_if_changed()

        def finish(loaded: Settings | str | None) -> None:
            self._adopt(loaded)
            if done:
                done()

        self._jobs.run(None, work, finish, failed)

    def tune(self, parameters: Parameters) -> None:
        """Use them now, and save them once they stop changing."""
        if parameters != self.parameters:
            self.parameters = parameters
            self._save_timer.start()
            self.tuned.emit()

    def look_up(self, job: Callable[[], T], done: Callable[[T], None]) -> None:
        """Run a short job that reads the disk, in turn with the saves."""
        self._jobs.run(None, job, done)

    def close(self) -> None:
        self._timer.stop()
        if self._save_timer.isActive():
            self._save_timer.stop()
            self._save_parameters()
        self._jobs.close(SAVE_WAIT_SECONDS)

    def _save_parameters(self) -> None:
        chosen = self.parameters

        def finish(message: str | None = None) -> None:
            self._saves -= 1
            if message and not self.mistake:
                self.failed.emit(message)

        self._saves += 1
        self.change(lambda settings: replace(settings, ranking=chosen), finish, finish)

    def _poll(self) -> None:
        if self.idle:
            self._jobs.run(None, self._load_if_changed, self._adopt)

    def _load_if_changed(self) -> Settings | str | None:
        """The settings, or the mistake in them; None if the file is as it was."""
        if not self._follower.poll():
            return None
        return str(self._follower.error) if self._follower.error else self._follower.settings

    def _adopt(self, loaded: Settings | str | None) -> None:
        if loaded is None:
            return
        mistake = loaded if isinstance(loaded, str) else None
        if mistake != self.mistake:
            self.mistake = mistake
            self.mistaken.emit(mistake)
        if isinstance(loaded, Settings) and loaded != self.settings:
            before, self.settings = self.settings, loaded
            if loaded.ranking != before.ranking and not (
                self._saves or self._save_timer.isActive()
            ):
                self.parameters = loaded.ranking  # They were changed elsewhere.
                self.tuned.emit()
            self.changed.emit(loaded)
