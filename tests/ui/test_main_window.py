import threading
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from desktop_search.ui.look.theme import colours, em

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def test_the_smallest_window_fits_a_small_screen_and_squeezes_no_control(app):
    window = app.window
    app.search("warrenty boiler latest pdf march 2025")
    window.resize(1, 1)
    app.qtbot.waitUntil(lambda: window.tabs.y() > 0)
    app.settle()
    assert window.width() <= 720 and window.height() <= 600
    for button in window.findChildren(QPushButton):
        assert not button.isVisible() or button.width() >= button.sizeHint().width(), button.text()
    for label in window.tuning.findChildren(QLabel):
        needed = label.fontMetrics().horizontalAdvance(label.text())
        assert not label.isVisible() or label.width() >= needed, label.text()


def test_tab_goes_round_every_control_in_reading_order(app, why):
    window, tuning = app.window, app.window.tuning
    app.choose(tuning.ranking, "Weights")
    window.box.setFocus()
    stops = []
    while window.box not in stops and len(stops) < 60:
        app.qtbot.keyClick(window.focusWidget(), Key.Key_Tab)
        stops.append(window.focusWidget())
    wanted = [window.filters.time, window.results.view, window.tabs.tabBar(), why.table]
    wanted += [tuning.sliders["k1"].slider, tuning.ranking, tuning.weights["name"].box, window.box]
    assert [stop for stop in stops if stop in wanted] == wanted


def test_typing_after_moving_a_slider_goes_on_in_the_box(app):
    box = app.window.box
    before = box.text()
    app.window.tuning.focus_slider(0)
    app.type("s")
    assert (box.hasFocus(), box.text()) == (True, f"{before}s")


def test_enter_presses_the_focused_button(app):
    table = app.window.results.table
    table.setFocus()
    app.press(Qt.Key.Key_Return)
    assert table.isChecked()


def test_every_tab_is_in_sight_however_the_window_is_divided(app):
    app.window.splitter.setSizes([5000, 1])
    bar = app.window.tabs.tabBar()
    assert bar.width() >= bar.sizeHint().width()


def test_every_control_has_an_accessible_name(app):
    for key in (Key.Key_5, Key.Key_4, Key.Key_3, Key.Key_2, Key.Key_P, Key.Key_F):
        app.press(key, CTRL)
        for each in app.window.findChildren(QWidget):
            if (
                each.isVisible()
                and each.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not each.focusProxy()
            ):
                assert QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name), each


def test_enter_opens_the_first_result_even_before_it_arrives(app, system):
    window, gate = app.window, threading.Event()
    window.search_runner.run("hold", lambda _: gate.wait(), lambda _: None)
    window.box.take_focus()
    app.qtbot.keyClicks(window.box, "gard\r")
    gate.set()
    app.settle()
    assert [path.name for path in system.opened] == ["other.txt"]
    app.qtbot.keyClicks(window.box, "\rzzzz\r")
    app.settle()
    app.search("bleed")
    assert [path.name for path in system.opened] == ["other.txt"] * 2


def test_the_dot_is_not_green_while_scans_are_being_read(app):
    line, status = app.window.status_line, app.window.watch.status
    for pending, colour in ((0, colours().good), (3, colours().accent)):
        progress = replace(status.index_state.progress, scanning=False, pending_ocr=pending)
        state = replace(status.index_state, progress=progress)
        line.show_status(replace(status, index_state=state))
        assert line.grab().toImage().pixelColor(em(line) * 3 // 2, line.height() // 2) == colour
