"""Search by meaning in the window, with the real model."""

import os
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from desktop_search.embedding.encoder import Encoder
from desktop_search.indexer.service import catch_up
from desktop_search.settings.file import load
from desktop_search.settings.values import MULTILINGUAL_MODEL
from tests.meaning_model import model_folder, serving_hub

hub = pytest.fixture(serving_hub)

LEAVE = "Bereavement leave: staff may take five paid days after the death of a family member."
FILES = {
    "policy.txt": LEAVE,
    "oven.txt": "Switch the oven off after baking.",
    **{f"{name}.txt": f"Notes about {name}." for name in ("roses", "pasta", "trains", "chess")},
}


def test_meaning_is_turned_on_and_arrives_after_the_words(
    indexed, home, drive, qtbot, tmp_path, monkeypatch
):
    indexed(FILES)
    app = drive(home)
    window, pane = app.window, app.window.results
    app.choose(window.commands.menu, "Search by meaning")
    dialog = window.dialogs.open["meaning"]
    assert not dialog.model.isVisible()
    app.click(dialog.advanced)
    assert dialog.model.isVisible()
    dialog.model.setText(str(tmp_path / "nowhere"))
    app.click(dialog.go)
    qtbot.waitUntil(dialog.go.isEnabled, timeout=30_000)
    assert "nowhere" in dialog.message.text() and not load(home).meaning
    dialog.model.setText(str(model_folder()))
    with qtbot.waitSignal(dialog.accepted, timeout=30_000):
        dialog.go.click()
    catch_up(home, lambda progress: None)
    with qtbot.waitActive(window):
        window.activateWindow()
    window.watch.poll()
    app.settle()

    gate, typing_thread, model_threads, encode = threading.Event(), [], set(), Encoder.query
    window.search_runner.run("which", lambda _: threading.get_ident(), typing_thread.append)

    def noting_thread(*arguments):
        model_threads.add(threading.get_ident())
        return encode(*arguments)

    monkeypatch.setattr(Encoder, "query", noting_thread)
    window.meaning_runner.run("hold", lambda _: gate.wait(), lambda _: None)
    window.look_for("time off when a relative dies")
    qtbot.waitUntil(lambda: app.names == ["oven.txt"])
    pane.view.viewport().setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    gate.set()
    qtbot.waitUntil(pane.meaning.isVisible, timeout=30_000)
    assert app.names == ["oven.txt"]
    QApplication.sendEvent(pane.view.viewport(), QEvent(QEvent.Type.Leave))
    app.pick("policy.txt")
    assert pane.view.selected[0].by_meaning and not pane.meaning.isVisible()
    preview = window.tabs.tab("Preview")
    assert preview.count.text().startswith("Closest in meaning")
    assert preview.viewer.text.extraSelections()[0].cursor.selectedText() in (LEAVE, LEAVE[:-1])
    assert len(model_threads) == 1 and model_threads != {*typing_thread}
    app.press(Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    assert LEAVE[:-1] in window.tabs.tab("Why", "Score").passage.text()

    app.choose(window.commands.menu, "Search by meaning")
    app.click(window.dialogs.open["meaning"].off)
    assert app.names == ["oven.txt"]


def test_a_cancelled_download_stops_and_leaves_nothing(indexed, home, drive, qtbot, hub):
    hub.stall = threading.Event()
    indexed({"a.txt": "a"})
    app = drive(home)
    app.choose(app.window.commands.menu, "Search by meaning")
    dialog = app.window.dialogs.open["meaning"]
    dialog.go.click()
    qtbot.waitUntil(lambda: "(24 MB) from 127.0.0.1" in dialog.message.text(), timeout=30_000)
    dialog.go.click()
    qtbot.waitUntil(lambda: dialog.progress.value() > 50, timeout=30_000)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    hub.stall.set()
    qtbot.waitUntil(lambda: not os.listdir(home.data_folder / "models"), timeout=30_000)
    assert not load(home).meaning


def test_the_first_run_offers_it_with_its_size(home, drive, qtbot, hub):
    welcome = drive(home).window.welcome
    assert "24 MB" in welcome.meaning.text() and not welcome.meaning.isChecked()
    welcome.meaning.setChecked(True)
    welcome.hotkey.setChecked(False)
    welcome.sample.click()
    qtbot.waitUntil(lambda: load(home).meaning, timeout=60_000)


@pytest.mark.parametrize("is_german", [False, True])
def test_a_multilingual_model_is_offered_for_a_folder_in_other_languages(
    indexed, home, drive, qtbot, hub, is_german
):
    letter = "Wir haben die Wohnung im zweiten Stock gemietet." if is_german else LEAVE
    indexed(FILES | {"letter.txt": letter, "copy.txt": letter})
    app = drive(home)
    app.choose(app.window.commands.menu, "Search by meaning")
    dialog = app.window.dialogs.open["meaning"]
    assert dialog.multilingual.isVisible() is is_german
    if is_german:
        dialog.multilingual.click()
        qtbot.waitUntil(lambda: MULTILINGUAL_MODEL in dialog.message.text(), timeout=30_000)
        assert f"/api/models/{MULTILINGUAL_MODEL}" in hub.asked
