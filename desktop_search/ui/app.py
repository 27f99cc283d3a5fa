"""Starts the window, or raises the one that is open."""

import gc
import sys

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from desktop_search.settings.home import APPLICATION, Home
from desktop_search.ui.desktop.display import application
from desktop_search.ui.desktop.instance import SingleInstance
from desktop_search.ui.style import RESOURCES, Look

SWITCH_SECONDS = 0.0005
"""Qt gives up Python's lock on many calls. With the usual 5 ms, a paint beside a search crawls."""


def run(home: Home, query: str | None, background: bool = False) -> int:
    app = application()
    app.setDesktopFileName(APPLICATION)
    instance = SingleInstance(home)
    if not instance.claim(query, background):
        return 0
    try:
        return _show_window(app, instance, home, query, background)
    finally:
        instance.release()


def _show_window(
    app: QApplication, instance: SingleInstance, home: Home, query: str | None, background: bool
) -> int:
    from desktop_search.ui.desktop.life import DesktopLife
    from desktop_search.ui.main_window import MainWindow
    from desktop_search.ui.settings_holder import SettingsHolder

    sys.setswitchinterval(SWITCH_SECONDS)
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / f"{APPLICATION}.png")))
    holder, look = SettingsHolder(home), Look(app)
    look.apply(holder.settings.theme)
    holder.changed.connect(lambda settings: look.apply(settings.theme))
    window = MainWindow(holder)
    life = DesktopLife(home, holder, window, [window.splitter])
    life.said.connect(window.status_line.say)
    life.indexer_trouble.connect(window.show_indexer_trouble)
    window.state_changed.connect(life.set_status)
    window.quit_wanted.connect(life.quit)
    instance.summoned.connect(life.raise_window)
    instance.summoned.connect(window.look_for)
    life.start(background)
    window.start(query)
    # A full collection would otherwise walk all of Qt's and NumPy's classes, mid-keystroke.
    gc.freeze()
    window.warmed.connect(lambda _: gc.freeze())
    try:
        return app.exec()
    finally:
        window.hide()
        window.stop()
        holder.close()
        life.stop()
