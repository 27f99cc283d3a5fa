"""Draws docs/images/window.png: the real window, on the sample folder, after a move of b."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.5"}

from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from desktop_search.common.resources import SAMPLE_FOLDER, sample_queries
from desktop_search.indexer.service import catch_up
from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.style import Look
from desktop_search.ui.main_window import MainWindow
from desktop_search.ui.side_tabs import WHY
from desktop_search.ui.wiring import build_window

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "window.png"
SIZE = (1360, 900)
HEIGHT = 852
"""Ends the picture between two charts."""
B = 0.4


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


@contextmanager
def sample_window() -> Iterator[MainWindow]:
    """The window, with the sample folder indexed and its first search answered."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(folder)
        add_folders(home, [SAMPLE_FOLDER])
        catch_up(home, lambda progress: None)
        app = QApplication([])
        app.setFont(QFont(["Inter", "Noto Sans", "Segoe UI", "Helvetica Neue"], 10))
        Look(app).apply("light")
        window = build_window(holder := SettingsHolder(home))
        window.resize(*SIZE)
        window.tabs.bring_up(WHY)
        window.show()
        window.start(sample_queries()[0])
        wait_until(lambda: window.settled)
        PICTURE.parent.mkdir(parents=True, exist_ok=True)
        yield window
        window.stop()
        holder.close()


def main() -> None:
    with sample_window() as window:
        window.resize(SIZE[0], HEIGHT)
        window.session.set_parameters(replace(window.session.parameters, b=B))
        wait_until(lambda: window.settled)
        window.grab().save(str(PICTURE))
    print(PICTURE)


if __name__ == "__main__":
    main()
