"""Runs the window's own command, works the window from inside, and prints what it timed."""

import json
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from desktop_search.cli.main import main
from desktop_search.ui.look.formatting import is_indexing
from desktop_search.ui.main_window import MainWindow
from desktop_search.ui.quick.summoning import Summoning

KEY_GAP, FRAME, REST = 0.1, 1 / 60, 8.0
"""In seconds: between an answer and the next key, between moves of a slider, and at rest."""
TICK_MS = 2
SUMMONS = 20


class Probe(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.stalls: list[float] = []
        """The gaps between the ticks of a quick timer."""
        self._painted: object = None
        """The answer that was last painted."""
        self._last_tick = 0.0
        self._ticker = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self._exposed: set[QObject] = set()
        """The widgets that have been painted."""
        for reply in (self.session.answered, self.session.refused):  # Even with the same words.
            reply.connect(lambda _: window.results.notice.update())
        for widget in (window.box, window.results.view.viewport(), window.results.notice):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The paint is done and flushed by the time that `until` looks again."""
        if event.type() == QEvent.Type.Paint:
            self._exposed.add(watched)
            if watched is not self.window.box:
                self._painted = self.session.answer
        return False

    def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def pause(self, seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()

    def timed(self, act: Callable[[], object]) -> float:
        """From an act until its answer is on the screen."""
        began, session = time.perf_counter(), self.session
        act()

        def answered() -> bool:
            if session.answer is None:
                return self.window.search_runner.idle
            is_tuned = session.answer.context.response.parameters == session.parameters
            return session.is_answered and is_tuned

        self.until(lambda: answered() and self._painted is session.answer)
        return time.perf_counter() - began

    def type(self, text: str) -> list[float]:
        box, seconds = self.window.box, []
        box.take_focus()
        for letter in text:
            key = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
            seconds.append(self.timed(lambda key=key: QApplication.sendEvent(box, key)))
            self.pause(KEY_GAP)
        return seconds

    def drag(self) -> list[float]:
        """Each slider to 0, to its top and back, in jumps of a tenth."""
        seconds, before = [], self.session.parameters
        for name in ("k1", "b"):
            slider = self.window.tuning.sliders[name].slider
            for tenth in (*range(5, 0, -1), *range(11)):
                if (to := slider.maximum() * tenth // 10) != slider.value():
                    seconds.append(self.timed(lambda s=slider, to=to: s.setValue(to)))
                    self.pause(FRAME)
            self.timed(lambda: self.session.set_parameters(before))
        return seconds

    def summon(self) -> list[float]:
        """From a real press of the hotkey until the small window is painted and has the keys."""
        if QApplication.platformName() != "xcb" or not shutil.which("xdotool"):
            return []
        holder, seconds = self.window.holder, []
        before = holder.settings.hotkey
        holder.change(lambda settings: replace(settings, hotkey="Ctrl+Alt+F"))
        self.pause(2)
        box = self.window.findChild(Summoning).quick.box
        box.installEventFilter(self)
        with subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, bufsize=0) as keyboard:
            for _ in range(SUMMONS):
                self.pause(3 * KEY_GAP)
                began = time.perf_counter()
                keyboard.stdin.write(b"key --delay 0 ctrl+alt+f\n")
                self.until(lambda: box in self._exposed and box.hasFocus())
                seconds.append(time.perf_counter() - began)
                box.window().hide()
                self._exposed.clear()
        holder.change(lambda settings: replace(settings, hotkey=before))
        return seconds

    def watch_for_stalls(self) -> None:
        self._last_tick = time.perf_counter()
        self._ticker.start()

    def _tick(self) -> None:
        before, self._last_tick = self._last_tick, time.perf_counter()
        self.stalls.append(self._last_tick - before)

    def memory(self) -> tuple[int, int]:
        """Of the window, and of the indexer with its workers, once they have rested."""
        import psutil

        own, worked = psutil.Process(), -REST
        # An index that was built just now is still being merged, and then the indexer restarts.
        while abs((now := sum(c.cpu_times().user for c in own.children())) - worked) > REST / 50:
            worked = now
            self.pause(REST)
        children = own.children(recursive=True)
        return own.memory_info().rss, sum(child.memory_info().rss for child in children)

    def launch(self, _: list[str]) -> dict[str, Any]:
        self.until(lambda: self._exposed)
        shown = time.time()
        self.until(lambda: self._painted)
        return {"window": shown, "results": time.time()}

    def use(self, queries: list[str]) -> dict[str, Any]:
        before, keys, moves = self.memory(), [], []
        self.watch_for_stalls()
        for text in queries:
            keys += self.type(text)
            moves += self.drag()
        self._ticker.stop()
        found = {"keys": keys, "moves": moves, "stalls": self.stalls, "before": before}
        found |= {"after": self.memory(), "files": self.window.watch.status.files}
        return found | {"summons": self.summon()}

    def bulk(self, queries: list[str]) -> dict[str, Any]:
        """Types for as long as the first index takes."""
        self.launch(queries)
        self.watch_for_stalls()
        keys, texts, watch = [], cycle(queries), self.window.watch
        while not keys or is_indexing(watch.status) or not watch.status.files:
            keys += self.type(next(texts))
        return {"keys": keys, "stalls": self.stalls}


def run(task: str, *queries: str) -> int:
    start = MainWindow.start

    def start_and_probe(window: MainWindow, query: str | None) -> None:
        def work() -> None:
            for number in (signal.SIGINT, signal.SIGTERM):  # The window would wait for the task.
                signal.signal(number, signal.SIG_DFL)
            try:
                print(json.dumps(getattr(probe, task)(list(queries))), flush=True)
            finally:
                window.quit_wanted.emit()

        probe = Probe(window)
        start(window, query)
        QTimer.singleShot(0, work)

    MainWindow.start = start_and_probe
    return main([])


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]))
