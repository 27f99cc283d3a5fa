"""The tuning bar, and the "Why this rank" tab."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPushButton

from desktop_search.explain.breakdown import COLUMNS, MODEL_NAMES
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.settings import file
from desktop_search.ui.look.theme import colours

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton
TWELVE = "red orange yellow green blue indigo violet black white grey brown pink"
FILES = {
    "note.txt": "boiler warranty boiler " + "word " * 7,
    "manual.txt": "boiler " * 9 + "word " * 300 + "warranty " * 3,
    "boiler care.txt": "bleed the boiler once a year",
    "paint.txt": " ".join(f"{word} " * (at + 1) for at, word in enumerate(TWELVE.split())),
    "other.txt": "garden red",
}


@pytest.fixture
def app(open_window):
    app = open_window(FILES)
    app.search("boiler warranty")
    return app


@pytest.fixture
def why(app):
    return app.window.tabs.tab("Why this rank")


def worked_out(expression):
    signs = str.maketrans({"−": "-", "×": "*", ",": ""})
    return eval(expression.translate(signs), {"ln": math.log, "log10": math.log10})


def test_the_list_reranks_before_the_knob_is_let_go(app, qtbot):
    slider = app.window.tuning.dials["b"].slider
    middle = slider.height() // 2
    assert app.names[0] == "note.txt"
    qtbot.mousePress(slider, LEFT, pos=QPoint(slider.width() // 2, middle))
    assert app.window.session.parameters.b == pytest.approx(0.5, abs=0.02)
    qtbot.mouseMove(slider, QPoint(0, middle))
    app.settle()
    assert (app.names[0], app.results[0].moved) == ("manual.txt", 1)
    qtbot.mouseRelease(slider, LEFT, pos=QPoint(0, middle))
    assert not slider.isSliderDown()
    app.click(app.window.tuning.reset)
    assert app.window.session.parameters == Parameters()
    assert (app.names[0], app.results[0].moved) == ("note.txt", 0)


def test_a_typed_value_past_the_sliders_end_is_kept_for_the_next_launch(app, drive, qtbot):
    box = app.window.tuning.dials["k1"].box
    box.setFocus()
    box.selectAll()
    app.type("12")
    app.press(Key.Key_Return)
    qtbot.waitUntil(lambda: file.load(app.index.home).ranking.k1 == 12)
    assert drive(app.index.home).window.tuning.dials["k1"].box.value() == 12


def test_values_changed_in_the_file_move_the_sliders(app, qtbot):
    file.update(
        app.index.home, lambda settings: replace(settings, ranking=replace(settings.ranking, b=0.0))
    )
    qtbot.waitUntil(lambda: app.names[0] == "manual.txt")
    assert app.window.tuning.dials["b"].slider.value() == 0


def test_a_weight_of_zero_takes_an_extra_out_of_the_table(app, why):
    tuning = app.window.tuning
    app.pick("boiler care.txt")
    assert "boiler in the file name" in [line.name for line in why.table.lines]
    app.click(tuning.extras)
    tuning.weights["name"].slider.setValue(0)
    app.settle()
    assert [line.name for line in why.table.lines] == ["Part", "boiler", "Total"]


@pytest.mark.parametrize("model", Model)
def test_each_model_has_its_own_controls_formula_and_curves(app, why, model):
    tuning = app.window.tuning
    app.choose(tuning.model, MODEL_NAMES[model])
    own = ["k1", "b"] if "bm25" in model else ["slope"] if "pivoted" in model else []
    assert [name for name, dial in tuning.dials.items() if dial.isVisible()] == own
    expected = app.index.search("boiler warranty", model=model).results
    assert [r.score for r in app.results] == [r.score for r in expected]

    app.pick("manual.txt")
    for step in why.formula.steps:
        if "the " not in step.expression:
            assert worked_out(step.expression) == pytest.approx(step.value, rel=0.01)
    assert why.formula.steps[-1].value == why.table.row_chosen.score
    for view, marks in ((why.repeats, 2), (why.length, 1), (why.rarity, 2)):
        curve = view.plot.curves[0]
        assert len(view.plot.marks) == marks
        for mark in view.plot.marks:
            assert np.interp(mark.x, curve.xs, curve.ys) == pytest.approx(mark.y, rel=0.01)
        assert not view.grab().isNull()


@pytest.mark.parametrize("values", [{"k1": 0}, {"b": 0}, {"b": 1}, {"k1": 1e308}])
def test_the_ends_of_the_ranges_are_drawn(app, why, values):
    app.window.session.set_parameters(Parameters(**values))
    app.settle()
    for view in (why.repeats, why.length, why.rarity):
        assert all(np.isfinite(curve.ys).all() for curve in view.plot.curves)
        assert not view.grab().isNull()


def test_the_length_plot_counts_every_file(why):
    assert sum(why.length.plot.histogram.counts) == len(FILES)


def test_a_sum_of_extras_opens_to_show_each_formula(app, why):
    table = why.table
    table.setFocus()
    app.press(Key.Key_End)
    summed = table.row_chosen
    assert summed.name == "words that stand close together"
    app.press(Key.Key_Right)
    app.press(Key.Key_Down)
    assert why.formula.steps[-1].value == summed.parts[0].score
    outer = [line.row.score for line in table.lines if line.row and not line.inner]
    assert sum(outer) == pytest.approx(app.results[0].score)


def test_the_breakdown_is_copied_as_text(app, why):
    app.click(why.copy)
    text = QGuiApplication.clipboard().text()
    assert text.startswith(f"note.txt\n{why.headline.text()} (BM25 with k1 = 1.5 and b = 0.75)")
    assert "ln((5 − 3 + 0.5) / (3 + 0.5) + 1)" in text


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_of_twelve_terms_has_one_colour_in_the_bar_and_the_table(app, why, look, theme):
    look.apply(theme)
    app.search(TWELVE)
    fills = [term.fill.rgb() for term in colours().terms]
    assert [mark.colour.rgb() for mark in why.repeats.plot.marks] == fills
    for widget in (app.window.results.view, why.table):
        image = widget.grab().toImage()
        painted = set(np.frombuffer(image.constBits(), np.uint32).tolist())
        assert painted >= {*fills, colours().base.rgb()}


def test_the_smallest_window_fits_a_small_screen_and_squeezes_no_control(app):
    window = app.window
    app.search("warrenty boiler")
    window.resize(1, 1)
    app.qtbot.waitUntil(lambda: window.tuning.model.y() < window.tuning.reset.y())
    assert window.width() <= 800 and window.height() <= 600
    for button in window.findChildren(QPushButton):
        assert not button.isVisible() or button.width() >= button.sizeHint().width(), button.text()
    for label in window.tuning.findChildren(QLabel):
        needed = label.fontMetrics().horizontalAdvance(label.text())
        assert not label.isVisible() or label.width() >= needed, label.text()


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


def test_tab_goes_round_every_control_in_reading_order(app, why):
    window, tuning = app.window, app.window.tuning
    app.click(tuning.extras)
    window.box.setFocus()
    stops = []
    while window.box not in stops and len(stops) < 60:
        app.qtbot.keyClick(window.focusWidget(), Key.Key_Tab)
        stops.append(window.focusWidget())
    wanted = [window.filters.time, window.results.view, window.tabs.tabBar(), why.table]
    wanted += [tuning.dials["k1"].slider, tuning.weights["recency"].box, tuning.reset, window.box]
    assert [stop for stop in stops if stop in wanted] == wanted


def test_a_narrow_table_never_shows_half_a_product(why):
    rarity, frequency = COLUMNS.index("Rarity (IDF)"), COLUMNS.index("× Frequency")
    layouts = [dict(why.table.columns(width)) for width in range(100, 700, 5)]
    assert {(rarity in each, frequency in each) for each in layouts} == {
        (True, True),
        (False, False),
    }


def test_typing_after_moving_a_slider_goes_on_in_the_box(app):
    box = app.window.box
    before = box.text()
    app.window.tuning.focus_slider(0)
    app.type("s")
    assert (box.hasFocus(), box.text()) == (True, f"{before}s")


def test_enter_presses_the_focused_button(app):
    extras = app.window.tuning.extras
    extras.setFocus()
    app.press(Qt.Key.Key_Return)
    assert extras.isChecked()


def test_every_tab_is_in_sight_however_the_window_is_divided(app):
    app.window.splitter.setSizes([5000, 1])
    bar = app.window.tabs.tabBar()
    assert bar.width() >= bar.sizeHint().width()
