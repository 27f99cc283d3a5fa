import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from desktop_search.common.documents import Address, Kind
from desktop_search.common.system import current
from desktop_search.common.system.hotkey import Hotkey
from desktop_search.settings.summons import Summons, result_id
from desktop_search.ui.desktop import applications
from desktop_search.ui.desktop.instance import SingleInstance
from desktop_search.ui.desktop.lifecycle import Lifecycle
from desktop_search.ui.quick.summoning import Summoning

Key = Qt.Key
FILES = {f"{n}.txt": "boiler " + "word " * n for n in range(12)} | {"run.sh": "echo script"}


@pytest.fixture
def keys(monkeypatch):
    """The listener of each key that is held. Another program has F9."""
    held = {}

    def grab_hotkey(hotkey, listener, *_):
        if hotkey.key == "F9" or hotkey in held:
            raise hotkey.taken()
        held[hotkey] = listener
        return lambda: held.pop(hotkey)

    monkeypatch.setattr(current.system, "grab_hotkey", grab_hotkey)
    return held


@pytest.fixture
def app(open_window, keys, qtbot):
    """The full window is closed, and the hotkey has been pressed."""
    app = open_window(FILES, hotkey="Ctrl+Alt+F")
    app.life = Lifecycle(app.index.home, app.window.holder, app.window)
    app.window.installEventFilter(app.life)
    app.summoning = Summoning(app.window, app.life)
    app.window.session.ask(kinds=frozenset({Kind.PDF}))
    app.window.close()
    app.quick = app.summoning.quick
    app.press_hotkey = lambda: keys[Hotkey.parse("Ctrl+Alt+F")].pressed("")
    with qtbot.waitActive(app.quick):
        app.press_hotkey()
    yield app
    app.summoning.stop()
    app.window.removeEventFilter(app.life)
    assert not keys and not app.life.quitting


def test_it_shows_eight_rows_without_the_full_window_s_filter(app, qtbot):
    qtbot.keyClicks(QApplication.focusWidget(), "boil")
    app.settle()
    app.quick.session.refresh()
    app.settle()
    assert [r.document.name for r in app.quick.view.rows.results] == list(FILES)[:8]
    assert app.quick.session.query.typing and "boiler" in app.quick.note.accessibleName()
    app.press_hotkey()
    assert not app.quick.isVisible() and app.quick.box.text() == ""
    assert not app.quick.view.rows.results


def test_keys_that_come_before_the_results_choose_and_open(app, qtbot, system):
    app.quick.box.setText("boiler")
    for key in (Key.Key_Down, Key.Key_Return):
        qtbot.keyClick(app.quick.box, key)
    qtbot.waitUntil(lambda: not app.quick.isVisible())
    assert system.opened == [app.index.root / "1.txt"] and not app.window.isVisible()


def test_ctrl_enter_shows_the_file_in_its_folder(app, qtbot, monkeypatch):
    shown = []
    monkeypatch.setattr(applications, "select_in_file_manager", lambda p: not shown.extend(p))
    app.quick.box.setText("boiler")
    qtbot.keyClick(app.quick.box, Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: not app.quick.isVisible())
    assert shown == [app.index.root / "0.txt"]


def test_it_stays_to_report_a_failure_and_to_ask_about_a_program(app, qtbot, system, question):
    (app.index.root / "0.txt").unlink()
    app.quick.box.setText("boiler")
    qtbot.keyClick(app.quick.box, Key.Key_Return)
    qtbot.waitUntil(lambda: "moved or deleted" in app.quick.note.accessibleName())
    app.quick.box.setText("script")
    qtbot.keyClick(app.quick.box, Key.Key_Return)
    qtbot.waitUntil((asked := question()).isActiveWindow)
    assert app.quick.isVisible() and system.opened == []
    asked.reject()


@pytest.mark.parametrize(("key", "moves"), [(Key.Key_Tab, True), (Key.Key_Escape, False)])
def test_tab_moves_the_search_to_the_full_window_and_esc_drops_it(app, qtbot, key, moves):
    qtbot.keyClicks(app.quick.box, "boiler")
    qtbot.keyClick(app.quick.box, key)
    app.settle()
    assert (app.quick.isVisible(), app.window.isVisible()) == (False, moves)
    assert ("0.txt" in app.names) is moves


def test_a_result_that_the_desktop_chose_is_opened(app, qtbot, system):
    path = app.index.root / "3.txt"
    app.summoning.answer(Summons("boiler", True, result_id(Address(path))))
    qtbot.waitUntil(lambda: system.opened == [path])


def test_a_taken_key_is_reported_and_settings_records_another(app, qtbot, keys):
    app.life.raise_window()
    app.window.holder.change(lambda settings: replace(settings, hotkey="F9"))
    qtbot.waitUntil(lambda: "F9 is taken" in app.window.warning_bar.text.text())
    app.window.dialogs.show_settings()
    dialog = app.window.dialogs.open["settings"]
    recorder = dialog.fields["hotkey"].editor.widget
    for key, is_free in (Key.Key_F9, False), (Key.Key_K, True):
        qtbot.keyClick(recorder, key, Qt.KeyboardModifier.AltModifier)
        dialog.save.click()
        app.settle()
        assert list(map(str, keys)) == ["Alt+K"] * is_free
    assert not app.window.warning_bar.isVisible()


def test_a_second_launch_with_quick_loads_no_qt(home, qtbot, monkeypatch):
    first = SingleInstance(home)
    assert first.claim(None)
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", str(home.data_folder))
    code = "import sys; from desktop_search.cli.main import main; main(['--quick'])\n"
    code += "sys.exit('PySide6' in sys.modules or 'numpy' in sys.modules)"
    with (
        subprocess.Popen([sys.executable, "-c", code]) as second,
        qtbot.waitSignal(first.summoned, timeout=20_000) as summons,
    ):
        pass
    first.release()
    assert (summons.args, second.returncode) == ([Summons(quick=True)], 0)
