"""The window opens what any released format stored. `tests/kept/make.py` made these."""

import shutil
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QSplitter, QWidget

from desktop_search.ui.desktop import window_state

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="they hold POSIX paths")

KEPT = sorted(file.parent for file in Path(__file__).parents[1].glob("kept/*/settings.toml"))


@pytest.fixture(params=KEPT, ids=lambda folder: folder.name)
def kept(request, home):
    shutil.copytree(request.param, home.data_folder, dirs_exist_ok=True)
    return home


def test_the_history_and_the_results_come_back(kept, drive, qtbot):
    app = drive(kept)
    qtbot.waitUntil(lambda: app.window.box.history.searches == ["café", "boiler warranty"])
    app.search("boiler")
    assert app.names == ["boiler.txt", "café.md"]


def test_the_size_and_the_divider_come_back(kept, qtbot):
    qtbot.addWidget(window := QSplitter())
    for _ in range(2):
        window.addWidget(QWidget())
    window.show()
    window_state.restore(kept, window, [window])
    assert (window.width(), window.height()) == (611, 433)
    assert window.sizes()[1] / window.sizes()[0] == pytest.approx(3, abs=0.05)
