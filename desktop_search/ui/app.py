"""Starts the window, or raises the one that is open."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from desktop_search.common.files import shown
from desktop_search.common.resources import RESOURCES
from desktop_search.common.system.current import system
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.settings.summons import Summons
from desktop_search.ui.desktop.instance import SingleInstance
from desktop_search.ui.look.style import Look

SWITCH_SECONDS = 0.0005
"""Painting retakes the GIL often. At the default 5 ms, it is slow while a search runs."""


def run(home: Home, summons: Summons, background: bool = False) -> int:
    app = application()
    app.setDesktopFileName(APPLICATION)
    instance = SingleInstance(home)
    if not instance.claim(None if background else summons):
        return 0
    log_to_file(home)
    try:
        return _show_window(app, instance, home, summons, background)
    finally:
        instance.release()


def log_to_file(home: Home) -> logging.Handler:
    """Keep the window's warnings, and the traceback of any bug in a background job."""
    handler = RotatingFileHandler(
        home.log_folder / "window.log", "a", 500_000, 1, "utf-8", True, "backslashreplace"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    # Python stops using its last resort, the terminal, once a logger has a handler.
    for each in filter(None, (handler, logging.lastResort)):
        logging.getLogger("desktop_search.ui").addHandler(each)
    return handler


def _show_window(
    app: QApplication, instance: SingleInstance, home: Home, summons: Summons, background: bool
) -> int:
    from desktop_search.ui.desktop.lifecycle import Lifecycle
    from desktop_search.ui.engine.settings_holder import SettingsHolder
    from desktop_search.ui.quick.summoning import Summoning
    from desktop_search.ui.wiring import build_window

    sys.setswitchinterval(SWITCH_SECONDS)
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / f"{APPLICATION}.png")))
    holder, look = SettingsHolder(home), Look(app)
    look.apply(holder.settings.theme)
    holder.changed.connect(lambda settings: look.apply(settings.theme))
    window = build_window(holder)
    life = Lifecycle(home, holder, window, [window.splitter], window.choices)
    life.restored.connect(window.restore_choices)
    life.said.connect(window.status_line.say)
    life.indexer_trouble.connect(window.show_indexer_trouble)
    window.state_changed.connect(life.tray.set_status)
    window.quit_wanted.connect(life.quit)
    summoning = Summoning(window, life)
    instance.summoned.connect(summoning.answer)
    life.was_summoned = summons.quick
    life.start(background or summons.quick)
    window.start(None if summons.quick else summons.query)
    if summons.quick:
        summoning.answer(summons)
    # Otherwise a full garbage collection scans all of Qt's and NumPy's objects, and typing stalls.
    gc.freeze()
    window.warmed.connect(lambda _: gc.freeze())
    try:
        return app.exec()
    finally:
        summoning.stop()
        window.hide()
        window.stop()
        holder.close()
        life.stop()


def application() -> QApplication:
    """Create the application. If Qt cannot start, say why and exit with status 1."""
    complaints: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            advice = f"To search from here, run: {APPLICATION} search QUERY"
            print(f"{APPLICATION}: {_cause(complaints or [message])} {advice}", file=sys.stderr)
            os._exit(1)
        complaints.append(message)

    usual = qInstallMessageHandler(listen)
    with _environment(system.qt_environment()):
        app = QApplication([APPLICATION])
    qInstallMessageHandler(usual)
    return app


@contextmanager
def _environment(changes: dict[str, str]) -> Iterator[None]:
    """The programs that the window opens later must get the user's own values."""
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    yield
    for name in changes:
        del os.environ[name]
    os.environ.update(before)


def _cause(complaints: list[str]) -> str:
    if any("connect to display" in complaint for complaint in complaints):
        return "There is no display to open the window on."
    return f"The window cannot open on this display ({shown(complaints[0])})."
