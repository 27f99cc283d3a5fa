"""The window opens what any released format stored. `tests/kept/make.py` made these."""

import json
import shutil

import pytest
from PySide6.QtWidgets import QSplitter, QWidget

from desktop_search.ui.desktop import lifecycle


@pytest.fixture
def kept(kept_home, home):
    shutil.copytree(kept_home, home.data_folder, dirs_exist_ok=True)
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
    lifecycle.restore(kept, window, [window])
    assert (window.width(), window.height()) == (611, 433)
    assert window.sizes()[1] / window.sizes()[0] == pytest.approx(3, abs=0.05)


@pytest.mark.parametrize(
    ("stored", "tab"),
    [("Why this rank", "Why"), ("Compare", "Why"), ("Models", "Why"), ("Similar", "Similar")],
)
def test_a_tab_of_an_earlier_release_comes_back(home, stored, tab, qtbot):
    home.window_file.write_text(json.dumps({"version": 1, "tab": stored, "table": True}))
    qtbot.addWidget(window := QWidget())
    state = lifecycle.restore(home, window, [])
    assert (state["tab"], state["table"]) == (tab, True)
