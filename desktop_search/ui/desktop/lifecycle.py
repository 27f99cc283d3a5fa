"""Starts and stops the tray and the indexer, and saves the window's size and position."""

import logging
import signal
from collections.abc import Callable, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from desktop_search.common.files import JsonFile, Migrations, UserFileError
from desktop_search.common.system.current import system
from desktop_search.settings import launcher
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.ui.desktop.tray import Tray
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.engine.supervisor import Supervisor

SETTLE_MS = 300
"""The indexer starts this much later, so that it does not slow the first paint and search."""
VERSION = 2

log = logging.getLogger(__name__)


def _merge_tabs(state: MutableMapping[str, Any]) -> None:
    if state.get("tab") in ("Why this rank", "Compare", "Models"):
        state["tab"] = "Why"


MIGRATIONS: Migrations = {1: _merge_tabs}


class Lifecycle(QObject):
    indexer_trouble = Signal(object)
    """A sentence when the indexer keeps dying, and None when it is well again."""
    said = Signal(str)
    restored = Signal(object)
    """The saved state, which has what `choices` returned last time."""

    def __init__(
        self,
        home: Home,
        holder: SettingsHolder,
        window: QWidget,
        splitters: Sequence[QSplitter] = (),
        choices: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        super().__init__()
        self._home = home
        self._holder = holder
        self._window = window
        self._splitters, self._choices = splitters, choices
        self._at_login = holder.settings.start_at_login
        self._handlers: dict[int, Any] = {}
        self.quitting = False
        self.was_summoned = False
        """By `--quick`, which shows that the user has bound a key by hand."""
        self.supervisor = Supervisor(home, self)
        self.supervisor.trouble.connect(self.indexer_trouble)
        self.tray = Tray(self)
        self.tray.toggled.connect(self._toggle_window)
        self.tray.search.triggered.connect(self.raise_window)
        self.tray.pause.triggered.connect(self._pause)
        self.tray.quit.triggered.connect(self.quit)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._start_the_rest)

    def start(self, background: bool = False) -> None:
        QApplication.setQuitOnLastWindowClosed(False)
        # Python handles a signal only while running Python code, as the supervisor's timer does.
        for number in (signal.SIGINT, signal.SIGTERM):
            self._handlers[number] = signal.signal(number, lambda *_: self.quit())
        self.restored.emit(restore(self._home, self._window, self._splitters))
        self._window.installEventFilter(self)
        if not background:
            self._window.show()
        elif not (self._has_key or Tray.isSystemTrayAvailable()):
            self._window.showMinimized()
        self._holder.changed.connect(self._follow)
        # The file may have been edited, or the program moved, since the entry was written.
        started_at_login = background and not self.was_summoned
        if (self._at_login or started_at_login) and not self._holder.mistake:
            self._write_login_entry()
        self._settle.start()

    def raise_window(self) -> None:
        window = self._window
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        bring_forward(window)

    def quit(self) -> None:
        if not self.quitting:
            self.quitting = True
            QTimer.singleShot(0, QApplication.quit)

    def stop(self) -> None:
        self._settle.stop()
        self._window.removeEventFilter(self)
        self.tray.hide()
        save(self._home, self._window, self._splitters, **self._choices())
        self.supervisor.stop()
        while self._handlers:
            signal.signal(*self._handlers.popitem())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A close is never refused, since that would also hold up logging out."""
        if event.type() == QEvent.Type.Close:
            to_tray = self._holder.settings.close_to_tray and Tray.isSystemTrayAvailable()
            if to_tray or self._has_key:
                save(self._home, self._window, self._splitters, **self._choices())
            else:
                self.quit()
        return False

    @property
    def _has_key(self) -> bool:
        """The key must go on working, so closing the window then only hides it."""
        return self.was_summoned or bool(self._holder.settings.hotkey)

    def _start_the_rest(self) -> None:
        self.supervisor.start()
        self.tray.set_paused(self._holder.settings.paused)
        self.tray.show()  # With no tray yet, Qt adds the icon when one appears.
        if system.has_dock and isinstance(app := QApplication.instance(), QApplication):
            app.applicationStateChanged.connect(self._reopen)

    def _reopen(self, state: Qt.ApplicationState) -> None:
        """Qt reports a click on the Dock icon as the application becoming active."""
        away = not any(
            w.isVisible() and not w.isMinimized() for w in QApplication.topLevelWidgets()
        )
        if state == Qt.ApplicationState.ApplicationActive and away and not self.quitting:
            self.raise_window()

    def _follow(self, settings: Settings) -> None:
        self.tray.set_paused(settings.paused)
        if settings.start_at_login != self._at_login:
            self._at_login = settings.start_at_login
            self._write_login_entry()

    def _write_login_entry(self) -> None:
        enabled = self._at_login
        self._holder.perform(lambda _: launcher.set_start_at_login(enabled), failed=self.said.emit)

    def _pause(self) -> None:
        paused = self.tray.pause.isChecked()

        def refused(message: str) -> None:
            self.tray.set_paused(self._holder.settings.paused)
            self.raise_window()
            self.said.emit(message)

        self._holder.change(lambda settings: replace(settings, paused=paused), failed=refused)

    def _toggle_window(self) -> None:
        if self._window.isActiveWindow():
            self._window.hide()
        else:
            self.raise_window()


def bring_forward(window: QWidget) -> None:
    window.raise_()
    window.activateWindow()
    with suppress(OSError):
        system.bring_forward(window.winId(), QApplication.platformName())


def restore(home: Home, window: QWidget, splitters: Sequence[QSplitter]) -> dict[str, Any]:
    try:
        state = _file(home).read()
    except UserFileError as cause:
        log.warning("%s", cause)
        return {}
    window.restoreGeometry(_bytes(state.get("geometry")))  # Qt fits it to today's screen.
    if isinstance(saved := state.get("splitters"), list):
        for splitter, sizes in zip(splitters, saved, strict=False):
            splitter.restoreState(_bytes(sizes))
    return state


def save(home: Home, window: QWidget, splitters: Sequence[QSplitter], **choices: object) -> None:
    state = choices | {
        "geometry": _text(window.saveGeometry()),
        "splitters": [_text(splitter.saveState()) for splitter in splitters],
    }
    try:
        _file(home).update(lambda old: old | state)
    except UserFileError as cause:
        log.warning("%s", cause)


def _file(home: Home) -> JsonFile:
    return JsonFile(home.window_file, VERSION, MIGRATIONS)


def _text(data: QByteArray) -> str:
    return bytes(data.data()).hex()


def _bytes(text: object) -> QByteArray:
    return QByteArray.fromHex(ascii(text).encode())
