"""The search box, its history and the filters."""

import time
from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from desktop_search.settings import file
from desktop_search.ui.search_bar.date_filter import PeriodDialog
from desktop_search.ui.search_bar.syntax_card import SYNTAX

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
DAY = 86_400


@pytest.fixture
def app(open_window):
    now = time.time()
    return open_window(
        {
            "House/papers.txt": ("the boiler warranty runs out", now - 400 * DAY),
            "House/costs.csv": ("item,price\nboiler,900\n", now - 3 * DAY),
            "Work & play/page.html": ("<p>a warranty for the oven</p>", now - 20 * DAY),
            "list.txt": ("buy milk", now),
        }
    )


def test_an_empty_box_lists_recent_files(app):
    assert app.names == ["list.txt", "costs.csv", "page.html", "papers.txt"]
    assert app.window.results.note.text() == "Recent files"
    assert app.window.tabs.title == "Preview"


def test_a_half_typed_word_finds_its_files_and_is_left_as_typed(app):
    box = app.window.box
    app.press(Key.Key_2, CTRL)
    app.type("Warr")
    assert sorted(app.names) == ["page.html", "papers.txt"]
    assert (box.text(), box.ending) == ("Warr", "anty")
    assert app.window.tabs.title == "Why"
    app.press(Key.Key_Tab)
    assert (box.text(), box.ending) == ("Warranty", "")


def test_a_common_word_is_offered_no_rarer_ending(open_window):
    app = open_window({"a.txt": "service", "b.txt": "the service", "c.txt": "serviced"})
    app.type("service")
    assert app.window.box.ending == ""


def test_a_correction_is_announced_and_undone_in_a_click(app):
    pane = app.window.results
    app.search("warrenty")
    assert len(app.names) == 2
    assert "warranty" in pane.note.text()
    app.click(pane.undo)
    assert app.names == []
    assert "warrenty" in pane.notice.text.text()
    app.click(pane.undo)
    assert len(app.names) == 2


def test_a_narrow_window_still_shows_the_corrected_word(app):
    app.window.resize(800, 600)
    app.search("warrenty")
    assert " warranty" in app.window.results.note.text()


def test_chips_count_and_filter(app):
    filters = app.window.filters
    app.search("boiler warranty")
    chips = {chip.text(): chip for chip in filters.kinds.chips.values() if chip.isVisible()}
    assert [filters.kinds.all.text(), *chips] == ["All 3", "Sheets 1", "Text 1", "Web 1"]
    app.click(chips["Web 1"])
    assert app.names == ["page.html"]
    assert filters.kinds.all.text() == "All 3"
    app.click(filters.kinds.all)
    assert filters.every_word.text() == "Has every word 1"
    app.click(filters.every_word)
    assert app.names == ["papers.txt"]


def test_date_and_folder_filters(app):
    filters = app.window.filters
    app.search("boiler warranty")
    app.choose(filters.time, "Past month")
    assert sorted(app.names) == ["costs.csv", "page.html"]
    app.choose(filters.folder, "Documents › Work && play")
    assert app.names == ["page.html"]
    app.choose(filters.time, "Today")
    notice = app.window.results.notice
    assert notice.title.text() == "No results"
    assert "filter" in notice.text.text()
    app.click(notice.buttons["Clear the filters"])
    assert len(app.names) == 3
    assert (filters.time.text(), filters.folder.text()) == ("Any time", "Any folder")


def test_chosen_dates_include_both_days_in_either_order(app):
    app.choose(app.window.filters.time, "Choose dates")
    dialog = app.window.findChild(PeriodDialog)
    days = {r.document.name: date.fromtimestamp(r.document.date) for r in app.results}
    dialog.first.setDate(days["costs.csv"])
    dialog.last.setDate(days["page.html"])
    dialog.accept()
    app.settle()
    assert app.names == ["costs.csv", "page.html"]


def test_sorting(app):
    app.search("boiler warranty")
    app.choose(app.window.results.sort, "Newest")
    assert app.names == ["papers.txt"]
    app.click(app.window.results.rest)
    assert app.names == ["costs.csv", "page.html", "papers.txt"]
    app.choose(app.window.results.sort, "Largest")
    assert app.names == ["page.html", "papers.txt", "costs.csv"]


def test_a_wrong_filter_says_what_to_type(app):
    app.search("boiler date:03/04/2024")
    assert app.names == []
    assert "2024-03-04" in app.window.results.notice.text.text()
    assert app.window.filters.kinds.all.text() == "All 0"
    app.search("boiler")
    assert app.window.results.view.isVisible()


@pytest.mark.parametrize(("name", "key"), [("time", Key.Key_D), ("folder", Key.Key_F)])
def test_every_filter_chip_has_a_key(app, name, key):
    window, alt = app.window, Qt.KeyboardModifier.AltModifier
    app.search("boiler warranty")
    everything = app.names
    app.press(Key.Key_2, alt)
    assert app.names == ["costs.csv"]
    app.press(Key.Key_1, alt)
    assert app.names == everything
    app.press(Key.Key_W, alt)
    assert window.session.query.all_words
    chip, opened = getattr(window.filters, name), []
    chip.menu().aboutToShow.connect(lambda: opened.append(name))
    chip.menu().aboutToShow.connect(chip.menu().close, Qt.ConnectionType.QueuedConnection)
    app.press(key, alt)
    assert opened == [name]


def test_f1_names_the_actions_without_a_selection_of_the_past(app):
    app.search("boiler")
    app.press(Key.Key_A, CTRL)
    app.window.results.view.menu_wanted.emit(app.window.pos())
    app.window.result_actions.menu.close()
    app.window.commands.show_syntax()
    assert "Copy file" in [each.text() for each in app.window.commands.card.findChildren(QLabel)]


def test_history_is_recalled_and_cleared(app, qtbot):
    box = app.window.box
    for text in ("boiler", "milk"):
        box.take_focus()
        app.type(text)
        app.press(Key.Key_Down)
    qtbot.waitUntil(lambda: box.history.searches == ["milk", "boiler"])
    box.show_history()
    app.choose(box.menu, "boiler")
    assert box.text() == "boiler"
    app.choose(box.menu, "Clear recent")
    box.menu.close()
    qtbot.waitUntil(lambda: not box.history.searches)
    assert not app.index.home.history_file.exists()


def test_an_opened_file_leads_the_empty_list_until_that_is_cleared(open_window, system, qtbot):
    app = open_window({"a.txt": "gas", "b.txt": "oil"})
    app.search("oil")
    with qtbot.waitSignal(app.window.result_actions.noted):
        app.press(Key.Key_Return)
    app.search("")
    heading = app.window.results.note
    assert (app.names, heading.text()) == (["b.txt", "a.txt"], "Opened lately, then recent files")
    app.window.box.history.clear()
    qtbot.waitUntil(lambda: heading.text() == "Recent files")
    assert app.names == ["a.txt", "b.txt"]


def test_a_saved_search_keeps_its_filters(app):
    window = app.window
    app.search("boiler warranty")
    app.choose(window.filters.folder, "Documents › House")
    app.choose(window.filters.time, "Past month")
    app.press(Key.Key_D, CTRL)
    assert len(file.load(app.index.home).saved_searches) == 1
    app.search("milk")
    window.box.show_history()
    app.choose(window.box.menu, "boiler warranty date")
    window.box.menu.close()
    assert app.names == ["costs.csv"]


def test_keys_go_between_the_box_and_the_list(app):
    box, view = app.window.box, app.window.results.view
    app.type("boiler")
    app.press(Key.Key_Down)
    assert view.hasFocus()
    assert app.selected == [app.names[1]]
    app.type(" warranty")
    assert (box.hasFocus(), box.text()) == (True, "boiler warranty")
    app.press(Key.Key_Down)
    app.press(Key.Key_Escape)
    assert (box.hasFocus(), box.text()) == (True, "boiler warranty")
    app.press(Key.Key_Escape)
    assert box.text() == ""
    app.choose(app.window.results.sort, "Name")
    app.press(Key.Key_Escape)
    assert app.window.session.sort == "best"


def test_f1_shows_examples_that_can_be_searched(app):
    app.press(Key.Key_F1)
    assert app.window.commands.card.isVisible()
    for entries in SYNTAX.values():
        for typed, _ in entries:
            assert app.index.search(typed).documents == 4


def test_an_announcement_does_not_move_the_list_in_a_small_window(app):
    pane = app.window.results
    app.window.resize(1, 1)
    app.search("boiler")
    top = pane.view.mapTo(pane, pane.view.pos())
    app.search("warrenty")
    assert pane.undo.isVisible()
    assert "warranty" in pane.note.toolTip()
    pane.layout().activate()
    assert pane.view.mapTo(pane, pane.view.pos()) == top


def test_the_count_stays_in_sight_when_completions_are_left_out(open_window):
    app = open_window({"a.txt": " ".join(["cart", *(f"carto{each}" for each in range(20))])})
    app.type("cart")
    assert app.window.results.note.accessibleName().startswith("1 result · Only the likeliest")
