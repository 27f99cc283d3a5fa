from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from desktop_search.common.resources import SAMPLE_FOLDER
from desktop_search.ranking.parameters import Model

CTRL = Qt.KeyboardModifier.ControlModifier
FILES = {
    "long.txt": "kiln " * 6 + "glaze " + "filler " * 200,
    "short &b.txt": "kiln glaze",
    "middle.txt": "kiln " + "filler " * 60,
    "garden.txt": "roses and filler",
    "rent.txt": "the rent is due",
}


@pytest.fixture
def driver(open_window):
    driver = open_window(FILES)
    driver.search("kiln")
    return driver


def tab(driver, title):
    titles = [title] if title == "Similar" else ["Why", title]
    driver.window.tabs.bring_up(*titles)
    driver.settle()
    return driver.window.tabs.tab(*titles)


def test_picking_two_results_compares_them_and_a_click_swaps_them(driver, qtbot, look):
    assert driver.names[:2] == ["short &b.txt", "long.txt"]
    driver.pick("short &b.txt")
    driver.pick("long.txt", CTRL)
    assert driver.window.tabs.title == "Preview"
    driver.window.tabs.bring_up("Why")
    driver.settle()
    pane = driver.window.tabs.tab("Why", "Compare results")
    assert pane.headline.text().startswith("short &b.txt leads by")
    assert "it is shorter" in pane.sentence.text()
    gains = [(d.name, d.scores[0] > d.scores[1]) for d in pane.table.comparison.differences]
    assert gains[0] == ("kiln", True)

    plot = pane.plots["b"]
    look.apply("dark")
    qtbot.waitUntil(lambda: plot.plot.curves[0].colour.lightness() > 200)
    (swap,) = plot.plot.points
    qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=plot.point(swap.x, swap.y).toPoint())
    driver.settle()
    assert swap.x - 0.011 < driver.window.tuning.sliders["b"].box.value() < swap.x
    assert driver.names[:2] == ["long.txt", "short &b.txt"]
    assert pane.headline.text().startswith("long.txt leads by")
    assert pane.comparison.names == ("short &b.txt", "long.txt")

    driver.click(pane.buttons["b"])
    assert driver.names[0] == "short &b.txt"


def test_one_result_is_compared_with_the_one_above_under_any_model(driver):
    driver.pick("middle.txt")
    pane, session = tab(driver, "Compare results"), driver.window.session
    assert pane.comparison.names == ("long.txt", "middle.txt")
    for model in Model:
        session.set_parameters(replace(session.parameters, model=model))
        driver.settle()
        shown = {name for name, plot in pane.plots.items() if plot.isVisible()}
        sweeps = {sweep.name: sweep.swap for sweep in pane.comparison.sweeps}
        assert (pane.comparison.parameters.model, {*sweeps}) == (model, {*model.parameter_names})
        assert shown == {name for name, swap in sweeps.items() if swap}
        pane.grab()
    driver.search("roses")
    assert pane.currentWidget() is pane.notice


def test_two_models_stand_side_by_side(driver):
    pane = tab(driver, "Compare models")
    assert pane.sentence.text().startswith("TF-IDF puts long.txt 1st; BM25 puts it 2nd.")
    assert "short &b.txt: 1st, against 3rd" in pane.chart.accessibleDescription()
    driver.click(pane.use)
    assert driver.names[0] == "long.txt"
    assert (pane.in_use.text(), pane.other.text()) == ("TF-IDF (in use)", "BM25")
    driver.choose(pane.other, "Cosine")
    assert pane.chart.rankings.right.parameters.model is Model.TFIDF_COSINE


def test_similar_files_and_words_to_add(driver):
    driver.pick("middle.txt")
    pane = tab(driver, "Similar")
    nearest = pane.files.files[0]
    assert pane.headline.text() == "More like middle.txt"
    assert (nearest.document.name, nearest.shared_terms) == ("long.txt", ("filler", "kiln"))
    driver.click(next(chip for chip in pane.words.buttons if chip.text() == "+ glaze"))
    assert driver.window.box.text() == "kiln glaze"
    assert "+ glaze" not in [chip.text() for chip in pane.words.buttons]


def test_similar_leads_with_the_title_if_the_name_says_nothing(open_window):
    page = "<title>{}</title><p>kiln glaze clay"
    files = {"9555784.html": page.format("Firing log"), "1204417.html": page.format("Glaze order")}
    driver = open_window(files | {"a.txt": "roses", "b.txt": "pasta", "c.txt": "chess"})
    driver.search("firing")
    pane = tab(driver, "Similar")
    assert pane.headline.text() == "More like Firing log"
    assert pane.files.item(0).text() == "Glaze order"


def test_twelve_terms_fit_a_narrow_tab_in_both_themes(open_window, look):
    words = [f"word{letter}" for letter in "abcdefghijkl"]
    driver = open_window({"a.txt": " ".join(words), "b.txt": " ".join(words[3:] * 2), "c.txt": "x"})
    driver.window.resize(900, 600)
    driver.search(" ".join(words))
    for title in ("Similar", "Compare models", "Compare results"):
        look.apply("light")
        pane = tab(driver, title)
        look.apply("dark")
        assert pane.page.width() <= pane.width()
        assert pane.grab().toImage().pixelColor(2, 2).lightness() < 60
    parts = pane.table.comparison.differences
    assert [part.name for part in parts][:13] == [*words, "words close together"]


def test_a_file_named_as_the_query_can_be_compared(open_window):
    paths = (path for path in SAMPLE_FOLDER.rglob("*") if path.is_file())
    driver = open_window({path.relative_to(SAMPLE_FOLDER): path.read_bytes() for path in paths})
    driver.search("book club")
    driver.press(Qt.Key.Key_4, CTRL)
    pane = driver.window.tabs.tab("Why", "Compare results")
    assert pane.headline.isVisible()
    assert pane.headline.text().startswith(f"{driver.names[0]} leads by")
