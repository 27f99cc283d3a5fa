import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from desktop_search.explain.breakdown import COLUMNS, MODEL_NAMES
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.ui.look.theme import colours
from tests.ui.boilers import FILES, TWELVE

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def worked_out(expression):
    signs = str.maketrans({"−": "-", "×": "*", ",": ""})
    return eval(expression.translate(signs), {"ln": math.log, "log10": math.log10})


@pytest.mark.parametrize("model", Model)
def test_each_model_has_its_own_controls_formula_and_curves(app, why, model):
    tuning = app.window.tuning
    app.choose(tuning.ranking, MODEL_NAMES[model])
    names = ["k1", "b"] if "bm25" in model else ["slope"] if "pivoted" in model else []
    assert [name for name, control in tuning.sliders.items() if control.isVisible()] == names
    expected = app.index.search("boiler warranty", model=model).results
    assert [r.score for r in app.results] == [r.score for r in expected]

    app.pick("manual.txt")
    for step in why.formula.steps:
        if "the " not in step.expression:
            assert worked_out(step.expression) == pytest.approx(step.value, rel=0.01)
    assert why.formula.steps[-1].value == why.table.row_chosen.score
    for view, points in ((why.repeats, 2), (why.length, 1), (why.rarity, 2)):
        if view is why.length and model is Model.TFIDF:
            assert view.isHidden()
            continue
        curve = view.plot.curves[0]
        assert len(view.plot.points) == points
        for dot in view.plot.points:
            assert np.interp(dot.x, curve.xs, curve.ys) == pytest.approx(dot.y, rel=0.01)
        assert not view.grab().isNull()


@pytest.mark.parametrize(
    ("text", "values", "drawn"),
    [
        ("boiler warranty", {"k1": 0}, ["rarity"]),
        ("boiler warranty", {"b": 0}, ["repeats", "rarity"]),
        ("boiler", {"b": 1}, ["repeats", "length"]),
        ("boiler warranty", {"k1": 1e308}, ["repeats", "length", "rarity"]),
    ],
)
def test_a_chart_is_drawn_only_if_it_has_something_to_show(app, why, text, values, drawn):
    app.search(text)
    app.window.session.set_parameters(Parameters(**values))
    app.pick("note.txt")
    views = {name: getattr(why, name) for name in ("repeats", "length", "rarity")}
    assert [name for name, view in views.items() if view.isVisible()] == drawn
    for view in map(views.get, drawn):
        assert all(np.isfinite(curve.ys).all() for curve in view.plot.curves)
        assert not view.grab().isNull()


def test_the_length_plot_counts_every_file(why):
    assert sum(why.length.plot.histogram.counts) == len(FILES)


def test_a_word_is_one_row_that_opens_to_show_its_places(app, why):
    table = why.table
    assert table.row_chosen.score == max(row.score for row in app.results[0].rows)
    table.setFocus()
    app.press(Key.Key_Home)
    app.press(Key.Key_Right)
    assert [line.name for line in table.lines[1:]] == [
        "boiler", "in the text, twice", "for having it at all", "warranty", "words close together",
        "how recent it is", "Total",
    ]  # fmt: skip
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
    assert [dot.colour.rgb() for dot in why.repeats.plot.points] == fills
    for widget in (app.window.results.view, why.table):
        image = widget.grab().toImage()
        painted = set(np.frombuffer(image.constBits(), np.uint32).tolist())
        assert painted >= {*fills, colours().base.rgb()}


def test_a_narrow_table_never_shows_half_a_product(why):
    rarity, prominence = COLUMNS.index("Rarity (IDF)"), COLUMNS.index("× Prominence")
    layouts = [dict(why.table.columns(width)) for width in range(100, 700, 5)]
    assert {(rarity in each, prominence in each) for each in layouts} == {
        (True, True),
        (False, False),
    }
