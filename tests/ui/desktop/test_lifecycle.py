import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from desktop_search.indexer import control
from desktop_search.settings import launcher
from desktop_search.settings.file import load
from desktop_search.settings.summons import Summons
from desktop_search.ui.desktop import lifecycle
from desktop_search.ui.desktop import lifecycle as life_module
from desktop_search.ui.desktop.instance import SingleInstance
from desktop_search.ui.desktop.lifecycle import Lifecycle
from desktop_search.ui.desktop.tray import Tray
from desktop_search.ui.engine import supervisor as supervisor_module
from desktop_search.ui.engine.supervisor import Supervisor

SLOW = 20_000


@pytest.fixture
def supervisor(qapp, home, monkeypatch):
    monkeypatch.setattr(supervisor_module, "CHECK_MS", 20)
    yield (supervisor := Supervisor(home))
    supervisor.stop()


@pytest.fixture
def life(qtbot, home, holder, tmp_path, monkeypatch):
    """With no indexer, and a quit that leaves the tests' application running."""
    monkeypatch.setattr(life_module, "SETTLE_MS", 10 * SLOW)
    monkeypatch.setattr(QApplication, "quit", lambda: None)
    for variable in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "config"))
    life = Lifecycle(home, holder, window := QWidget())
    life.window = window
    yield life
    life.stop()
    window.hide()


def test_a_killed_indexer_is_replaced_and_ends_with_the_window(supervisor, home, qtbot):
    supervisor.start()
    first = supervisor.child
    first.kill()
    qtbot.waitUntil(lambda: supervisor.child not in (first, None), timeout=SLOW)
    qtbot.waitUntil(lambda: control.is_running(home), timeout=SLOW)
    second = supervisor.child
    supervisor.stop()
    assert second.poll() is not None and not control.is_running(home)


def test_an_indexer_that_asks_for_a_restart_is_no_trouble(supervisor, qtbot, monkeypatch):
    started, said = [], []

    def start_child(home):
        command = [sys.executable, "-S", "-c", f"raise SystemExit({control.RESTART_STATUS})"]
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE))
        return started[-1]

    monkeypatch.setattr(control, "start_child", start_child)
    supervisor.trouble.connect(said.append)
    supervisor.start()
    qtbot.waitUntil(lambda: len(started) > supervisor_module.DEATHS_TO_REPORT, timeout=SLOW)
    assert said == []


def test_an_indexer_that_keeps_dying_is_reported_and_left_to_rest(supervisor, home, qtbot):
    killed = set()

    def kill():
        if child := supervisor.child:
            killed.add(child.pid)
            child.kill()
        return bool(said)

    supervisor.trouble.connect((said := []).append)
    supervisor.start()
    qtbot.waitUntil(kill, timeout=SLOW)
    assert "keeps stopping" in said[0] and str(home.log_folder) in said[0]
    assert (len(killed), supervisor.child) == (3, None)


def test_a_running_indexer_is_left_alone_and_taken_over_when_it_ends(supervisor, home, qtbot):
    other = control.start_child(home)
    try:
        qtbot.waitUntil(lambda: control.is_running(home), timeout=SLOW)
        supervisor.start()
        assert supervisor.child is None
    finally:
        control.stop_child(other)
    qtbot.waitUntil(lambda: supervisor.child is not None)


@pytest.mark.parametrize(
    ("wanted", "tray", "quits"), [(True, True, False), (True, False, True), (False, True, True)]
)
def test_closing_quits_unless_there_is_a_tray_to_go_to(
    life, holder, qtbot, monkeypatch, wanted, tray, quits
):
    monkeypatch.setattr(Tray, "isSystemTrayAvailable", lambda: tray)
    holder.change(lambda settings: replace(settings, close_to_tray=wanted))
    qtbot.waitUntil(lambda: holder.idle)
    life.start()
    life.window.close()
    assert life.quitting is quits
    QApplication.processEvents()


def test_with_no_tray_a_background_start_can_still_be_reached(life):
    life.start(background=True)
    assert life.window.isVisible() and life.window.isMinimized()
    life.raise_window()
    assert not life.window.isMinimized()


def test_after_a_start_for_the_quick_search_the_window_stays_out_of_sight(life):
    life.was_summoned = True
    life.start(background=True)
    assert not life.window.isVisible()
    life.raise_window()
    life.window.close()
    assert not life.quitting


def test_the_tray_shows_the_state_and_pauses(life, home, qtbot):
    life.start()
    life.tray.set_status("Reading R&D")
    assert life.tray.status.text() == "Reading R&&D"
    life.tray.pause.trigger()
    qtbot.waitUntil(lambda: load(home).paused)
    life.tray.pause.trigger()
    qtbot.waitUntil(lambda: not load(home).paused)


def test_start_at_login_follows_the_setting(life, holder, tmp_path, qtbot):
    entry, _ = launcher.system.login_file(launcher.this_program())
    assert entry.is_relative_to(tmp_path)
    life.start()
    holder.change(lambda settings: replace(settings, start_at_login=True))
    qtbot.waitUntil(entry.exists)
    assert b"--background" in entry.read_bytes().replace(b"\0", b"")  # UTF-16 too
    holder.change(lambda settings: replace(settings, start_at_login=False))
    qtbot.waitUntil(lambda: not entry.exists())


def split_window(qtbot):
    qtbot.addWidget(window := QSplitter())
    for _ in range(2):
        window.addWidget(QWidget())
    window.show()
    return window


def test_the_size_and_the_divider_come_back(home, qtbot):
    first, second = split_window(qtbot), split_window(qtbot)
    first.resize(611, 433)
    first.setSizes([150, 450])
    lifecycle.save(home, first, [first])
    lifecycle.restore(home, second, [second])
    assert (second.size(), second.sizes()) == (first.size(), first.sizes())


@pytest.mark.parametrize("text", ["{", '{"version": 99}'])
def test_a_state_file_that_cannot_be_used_is_left_alone(home, qtbot, text):
    home.window_file.write_text(text)
    window = split_window(qtbot)
    lifecycle.restore(home, window, [window])
    lifecycle.save(home, window, [window])
    assert home.window_file.read_text() == text


def test_a_second_launch_hands_over_its_query_and_ends(home, qtbot, monkeypatch):
    first = SingleInstance(home)
    assert first.claim(None)
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", str(home.data_folder))
    query = "-gas “café”\n😀"
    with (
        subprocess.Popen([sys.executable, "-m", "desktop_search", "--query", query]) as second,
        qtbot.waitSignal(first.summoned, timeout=SLOW) as summons,
    ):
        pass
    assert (summons.args, second.returncode) == ([Summons(query)], 0)
    first.release()
    third = SingleInstance(home)
    assert third.claim(None)
    third.release()


def test_a_window_that_does_not_answer_is_reported(qapp, home, monkeypatch):
    monkeypatch.setattr("desktop_search.settings.summons.PATIENCE_SECONDS", 0.1)
    first = SingleInstance(home)
    assert first.claim(None)
    with pytest.raises(TimeoutError, match="does not answer"):
        SingleInstance(home).claim(Summons("boiler"))
    first.release()


def test_a_window_from_a_larger_screen_fits_and_keeps_its_choices(home, qtbot):
    large, restored = QWidget(), QWidget()
    large.setGeometry(300, 300, 3000, 2000)
    lifecycle.save(home, large, [], table=True)
    assert lifecycle.restore(home, restored, [])["table"] is True
    assert restored.screen().availableGeometry().contains(restored.geometry())


@pytest.mark.parametrize("has_dock", [True, False])
def test_a_click_on_the_dock_icon_brings_the_window_back(life, qapp, qtbot, monkeypatch, has_dock):
    monkeypatch.setattr(lifecycle.system, "has_dock", has_dock)
    monkeypatch.setattr(life.supervisor, "start", lambda: None)
    monkeypatch.setattr(life.tray, "show", lambda: None)  # There is no tray offscreen.
    with qtbot.waitSignal(life._settle.timeout):
        life._settle.setInterval(0)
        life.start()
    life.window.hide()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert life.window.isVisible() is has_dock
    life.quit()
