import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.settings import file

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def test_the_list_reranks_before_the_knob_is_let_go(app, qtbot):
    slider = app.window.tuning.sliders["b"].slider
    middle = slider.height() // 2
    assert app.names[0] == "note.txt"
    qtbot.mousePress(slider, LEFT, pos=QPoint(slider.width() // 2, middle))
    assert app.window.session.parameters.b == pytest.approx(0.5, abs=0.02)
    qtbot.mouseMove(slider, QPoint(0, middle))
    app.settle()
    assert (app.names[0], app.results[0].moved) == ("manual.txt", 1)
    qtbot.mouseRelease(slider, LEFT, pos=QPoint(0, middle))
    assert not slider.isSliderDown()
    app.choose(app.window.tuning.ranking, "Reset")
    assert app.window.session.parameters == Parameters()
    assert (app.names[0], app.results[0].moved) == ("note.txt", 0)


def test_a_typed_value_past_the_sliders_end_is_kept_for_the_next_launch(app, drive, qtbot):
    box = app.window.tuning.sliders["k1"].box
    box.setFocus()
    box.selectAll()
    app.type("12")
    app.press(Key.Key_Return)
    qtbot.waitUntil(lambda: file.load(app.index.home).ranking.k1 == 12)
    assert drive(app.index.home).window.tuning.sliders["k1"].box.value() == 12


def test_the_strip_is_one_line_and_stays_folded_until_it_is_wanted(app, drive):
    tuning = app.window.tuning
    assert tuning.height() < 2.6 * tuning.fontMetrics().height()
    app.click(tuning.fold)
    assert tuning.isHidden() and "k1 = 1.5" in tuning.unfold.text() and tuning.unfold.isVisible()
    again = drive(app.index.home)
    again.window.restore_choices(app.window.choices())
    assert again.window.tuning.isHidden()
    again.press(Key.Key_B, Qt.KeyboardModifier.AltModifier)
    assert again.window.tuning.sliders["b"].slider.hasFocus()


def test_values_changed_in_the_file_move_the_sliders(app, qtbot):
    file.update(
        app.index.home, lambda settings: replace(settings, ranking=replace(settings.ranking, b=0.0))
    )
    qtbot.waitUntil(lambda: app.names[0] == "manual.txt")
    assert app.window.tuning.sliders["b"].slider.value() == 0


def test_a_weight_of_zero_takes_an_extra_out_of_the_table(app, why):
    tuning = app.window.tuning
    app.pick("boiler care.txt")
    assert "how recent it is" in [line.name for line in why.table.lines]
    app.choose(tuning.ranking, "Weights")
    tuning.weights["recency"].slider.setValue(0)
    app.settle()
    assert [line.name for line in why.table.lines] == ["Part", "boiler", "Total"]


def test_a_slow_model_can_be_left_before_it_answers(app, qtbot):
    window, gate = app.window, threading.Event()
    window.slow_runner.run("hold", lambda _: gate.wait(), lambda _: None)
    window.session.set_parameters(Parameters(Model.TFIDF_COSINE))
    qtbot.waitUntil(lambda: "Measuring" in window.status_line.text.text())
    window.session.set_parameters(Parameters(b=0))
    qtbot.waitUntil(lambda: app.names[0] == "manual.txt")
    gate.set()
    app.settle()
    assert window.session.answer.context.response.parameters == Parameters(b=0)
