"""Holds the hotkey, and answers it and any second launch with the right window."""

import os
import shlex
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from desktop_search.common.errors import describe
from desktop_search.common.system.current import system
from desktop_search.common.system.hotkey import Hotkey, HotkeyError, Listener, Release
from desktop_search.settings.launcher import this_program
from desktop_search.settings.summons import TOKEN_VARIABLE, Summons
from desktop_search.ui.desktop.lifecycle import Lifecycle, bring_forward
from desktop_search.ui.main_window import MainWindow

if TYPE_CHECKING:
    from desktop_search.ui.quick.window import QuickWindow

PREPARE_MS = 600
"""The small window is built this long after the key is set, so that the full one paints first."""


class Summoning(QObject):
    _pressed = Signal(str)
    _refused = Signal(str)

    def __init__(self, full: MainWindow, life: Lifecycle) -> None:
        super().__init__(full)
        self._full, self._life = full, life
        self._quick: QuickWindow | None = None
        self._hotkey: Hotkey | None = None
        self._release: Release | None = None
        self._prepare = QTimer(self, singleShot=True, interval=PREPARE_MS)
        self._prepare.timeout.connect(lambda: self.quick.winId())
        self._pressed.connect(self._press)
        self._refused.connect(self._warn)
        full.holder.changed.connect(self._follow)
        self._follow()

    @property
    def quick(self) -> "QuickWindow":
        if self._quick is None:
            from desktop_search.ui.quick.window import QuickWindow

            self._quick = QuickWindow(self._full)
            self._quick.expanded.connect(lambda text: self.answer(Summons(text)))
        return self._quick

    def answer(self, summons: Summons) -> None:
        """Until there are folders, the full window stands in for the small one."""
        if summons.quick and not (summons.chosen or self._hotkey):
            self._life.was_summoned = True
        if not (summons.quick and self._full.holder.settings.folders):
            self._life.raise_window()
            self._full.look_for(summons.query)
        elif summons.query is None and self.quick.isVisible() and self.quick.isActiveWindow():
            self.quick.hide()
        else:
            self.quick.present(summons.query or "", summons.chosen)
            bring_forward(self.quick)

    def stop(self) -> None:
        self._prepare.stop()
        self._grab(None)
        if self._quick:
            self._quick.stop()

    def _press(self, token: str) -> None:
        if token:
            os.environ[TOKEN_VARIABLE] = token
        self.answer(Summons(quick=True))

    def _follow(self) -> None:
        if (hotkey := Hotkey.parse(self._full.holder.settings.hotkey)) != self._hotkey:
            self._full.warning_bar.report("hotkey", None)
            self._grab(hotkey)

    def _grab(self, hotkey: Hotkey | None) -> None:
        if self._release:
            self._release()
        self._hotkey, self._release = hotkey, None
        if hotkey:
            self._prepare.start()
            listener = Listener(self._pressed.emit, self._refused.emit)
            display = QGuiApplication.platformName()
            try:
                self._release = system.grab_hotkey(hotkey, listener, display, this_program())
            except (HotkeyError, OSError) as refusal:
                self._warn(describe(refusal) or "")

    def _warn(self, refusal: str) -> None:
        advice = "Choose another key for quick search in Settings."
        if system.asks_about_hotkeys(QGuiApplication.platformName()):
            command = shlex.join(this_program("--quick").command)
            advice = (
                f"Clear the key in Settings, and have the desktop's own shortcut run: {command}"
            )
        self._full.warning_bar.report("hotkey", f"{refusal} {advice}")
