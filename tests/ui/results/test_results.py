"""The list, and what can be done with its rows."""

import csv
import io
import os
import sys
from dataclasses import replace
from datetime import datetime

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLineEdit
from reportlab.pdfgen.canvas import Canvas

from desktop_search.common.documents import Kind
from desktop_search.indexer import control
from desktop_search.ui.engine import index_watch
from desktop_search.ui.results.model import ResultModel
from desktop_search.ui.widgets.drops import local_path

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
MANY = {f"{n:02}.txt": "boiler " * (70 - n) + "word " * n for n in range(70)}


def test_the_model_keeps_qts_rules_as_it_grows_and_shrinks(open_window, qtmodeltester):
    app = open_window(MANY | {"odd.txt": "garden"})
    model = ResultModel()
    qtmodeltester.check(model)
    for text, rows in (("garden", 1), ("boiler", 20), ("zzzz", 0), ("", 20)):
        app.search(text)
        model.set_answer(app.window.session.answer)
        assert model.rowCount() == rows
        qtmodeltester.check(model)


def test_scrolling_loads_every_result_once(open_window, qtbot):
    app = open_window(MANY)
    app.search("boiler")
    assert len(app.names) == 20
    view = app.window.results.view
    qtbot.waitUntil(lambda: view.scrollToBottom() or len(app.names) == 70)
    assert app.names == sorted(MANY)


def test_a_commit_keeps_the_selection_and_the_scroll_position(open_window, qtbot):
    app = open_window(MANY)
    app.search("boiler")
    view = app.window.results.view
    view.step(12)
    app.settle()
    scrolled = view.verticalScrollBar().value()
    app.index.add({"best.txt": "boiler " * 200})
    qtbot.waitUntil(lambda: app.names[0] == "best.txt")
    assert app.selected == ["12.txt"]
    assert view.verticalScrollBar().value() == scrolled > 0


COPIES = {"a/bill.txt": "gas bill", "b/twin.txt": "gas bill", "c.txt": "gas leak"}
FOLDED, EVERY = ["bill.txt", "c.txt"], ["bill.txt", "twin.txt", "c.txt"]


def test_a_fold_opens_in_place_by_key_and_by_mouse(open_window, qtbot):
    app = open_window(COPIES)
    app.search("gas")
    assert (app.names, app.window.results.note.text()) == (FOLDED, "3 results")
    app.press(Key.Key_Right)
    app.press(Key.Key_Down)
    assert (app.names, app.selected) == (EVERY, ["twin.txt"])
    app.press(Key.Key_Left)
    assert (app.names, app.selected) == (FOLDED, ["bill.txt"])
    view = app.window.results.view
    tag = view.delegate.fold_box(view.visualRect(view.row_index(0)), app.results[0])
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=tag.center().toPoint())
    app.settle()
    assert app.names == EVERY


def test_the_table_and_select_all_reach_folded_files(open_window):
    app = open_window(COPIES)
    app.search("gas")
    for names in EVERY, FOLDED:
        app.click(app.window.results.table)
        assert app.names == names
    app.window.results.view.selectAll()
    app.settle()
    assert sorted(app.selected) == sorted(EVERY)


def test_keys_copy_the_path(open_window):
    app = open_window({"bill.txt": "gas"})
    app.type("gas")
    app.press(Key.Key_C, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert QGuiApplication.clipboard().text() == str(app.index.root / "bill.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_odd_names_stay_text_and_are_copied_as_they_are(open_window):
    names = ["<img src=x>a&b.txt", os.fsdecode(b"caf\xe9 #1.txt"), "two\nlines 😀.txt"]
    app = open_window({name: f"😀 gas {at}" for at, name in enumerate(names)})
    app.search("gas")
    model = app.window.results.view.rows
    rows = [model.index(row, 1) for row in range(3)]
    app.press(Key.Key_A, CTRL)
    app.press(Key.Key_C, CTRL)
    assert [local_path(url).name for url in QGuiApplication.clipboard().mimeData().urls()] == names
    QGuiApplication.clipboard().clear()
    assert "&lt;img src=x&gt;a&amp;b" in rows[0].data(Qt.ItemDataRole.ToolTipRole)
    assert [row.data() for row in rows[1:]] == ["caf\ufffd #1.txt", "two lines 😀.txt"]
    assert not app.window.grab().isNull()


def test_export_writes_every_result_and_no_formula(open_window, tmp_path):
    app = open_window(MANY | {"=SUM(A1).txt": "@boiler café"})
    app.search("boiler")
    app.window.box.setFocus()
    app.press(Key.Key_S, CTRL | Qt.KeyboardModifier.ShiftModifier)
    picker = app.window.findChild(QFileDialog)
    picker.findChild(QLineEdit).setText(str(tmp_path / "results"))
    picker.accept()
    app.settle()
    with (tmp_path / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Name"]: row for row in csv.DictReader(file)}
    assert len(rows) == 71
    assert rows["'=SUM(A1).txt"]["Snippet"].lstrip("'@") == "boiler café"
    assert not any(cell.startswith(("=", "@")) for row in rows.values() for cell in row.values())
    assert float(rows["00.txt"]["Score"]) == app.results[0].score


def test_a_folder_with_nothing_in_it_says_so_after_a_wait(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(index_watch, "NOTICE_SECONDS", 600)
    notice = open_window({}).window.results.notice
    assert notice.title.text() == "Reading your files…"
    monkeypatch.setattr(index_watch, "NOTICE_SECONDS", 0)
    qtbot.waitUntil(lambda: notice.title.text() == "No files to search")
    assert list(notice.buttons) == ["Folders…"]


def test_a_mistake_that_the_indexer_also_finds_is_told_once(home, indexed, drive, qtbot):
    indexed({"bill.txt": "gas"})
    home.settings_file.write_text("b = 7\n")
    window, indexer = drive(home).window, control.start_child(home)
    try:
        qtbot.waitUntil(
            lambda: bool(window.watch.status.index_state.progress.warnings), timeout=20_000
        )
        assert window.warning_bar.text.text().count("line 1") == 1
        assert window.status_line.text.text() == "Not indexing"
    finally:
        control.stop_child(indexer)


def test_a_mistake_in_the_settings_is_shown_and_search_goes_on(open_window, qtbot):
    app = open_window({"bill.txt": "gas"})
    warning_bar, path = app.window.warning_bar, app.index.home.settings_file
    good = path.read_text(encoding="utf-8")
    path.write_text("b = 7\n")
    qtbot.waitUntil(warning_bar.isVisible)
    assert "line 1" in warning_bar.text.text()
    assert "not saved" in warning_bar.text.text()
    app.search("gas")
    assert app.names == ["bill.txt"]
    path.write_text(good, encoding="utf-8")
    qtbot.waitUntil(warning_bar.isHidden)


def test_the_first_screen_is_painted_before_the_rest_is_asked_for(open_window):
    app = open_window(MANY)
    session, view, events = app.window.session, app.window.results.view, []

    class Paints(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and events:
                events.append("paint")
            return False

    view.viewport().installEventFilter(Paints(view))
    session.answered.connect(lambda _: events.append(len(app.results)))
    session.painted.connect(lambda: events.append("rest"))
    app.window.look_for("boiler")
    app.settle()
    assert list(dict.fromkeys(events)) == [view.visible_rows(), "paint", "rest", 20]


ALT, SHIFT = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ShiftModifier
MARCH = datetime(2025, 3, 15).timestamp()


def test_a_cue_is_turned_off_and_made_a_filter_by_click_and_by_key(open_window):
    app = open_window({"old.txt": ("gas bill", MARCH), "new.txt": "gas bill due", "a.csv": "gas"})
    app.search("gas bill march 2025")
    window, cues = app.window, app.window.results.cues
    (chip,) = cues.shown
    assert chip.name.accessibleName() == "March 2025"
    app.click(chip.switch)
    assert chip.cue.is_off and chip.switch.text() == "Turn on"
    app.press(Key.Key_T, ALT | SHIFT)
    assert not chip.cue.is_off
    app.press(Key.Key_T, ALT)
    assert (window.box.text(), app.names) == ("gas bill date:2025-03", ["old.txt"])
    assert not cues.isVisible()
    app.search("latest gas bill")
    app.click(cues.shown[0].only)
    assert (window.box.text(), app.names) == ("gas bill", ["new.txt", "old.txt"])


def test_cues_never_move_the_list_and_are_not_cut_short(open_window, mail):
    app = open_window({"a.eml": mail("Gas", "gas bill")})
    app.window.resize(720, 840)
    app.search("gas")
    pane = app.window.results
    height = pane.heading.height()
    app.search("latest email from anna march 2025 gas")
    pane.heading.layout().activate()
    assert [chip.name.text() for chip in pane.cues.shown] == [c.cue.label for c in pane.cues.shown]
    assert (len(pane.cues.shown), pane.heading.height()) == (4, height)
    app.search("gas")
    assert pane.sort.isVisible()


def test_a_title_has_its_words_marked(open_window):
    app = open_window({"9555784.html": "<title>Annual pension statement</title><p>Your pension"})
    app.search("pension")
    assert app.results[0].title_highlights == ((7, 14, 0),)


def test_page_1_is_dropped_only_from_a_file_of_one_page(open_window):
    def pdf(*pages):
        canvas = Canvas(stream := io.BytesIO())
        for text in pages:
            canvas.drawString(72, 720, text)
            canvas.showPage()
        canvas.save()
        return stream.getvalue()

    app = open_window({"one.pdf": pdf("boiler care"), "two.pdf": pdf("boiler fitting", "index")})
    app.search("boiler")
    assert {r.document.name: (r.snippet.location, r.snippet.is_only_page) for r in app.results} == {
        "one.pdf": ("page 1", True),
        "two.pdf": ("page 1", False),
    }


@pytest.mark.parametrize("typed", ["", " type:spreadsheet"])
def test_a_filter_that_hides_a_much_better_match_says_so(open_window, typed):
    app = open_window({"warranty.txt": "boiler warranty", "costs.csv": "boiler,12", "a.txt": "a"})
    pane = app.window.results
    app.window.session.ask(kinds=frozenset(() if typed else [Kind.SPREADSHEET]))
    app.search(f"boiler{typed}")
    assert pane.note.accessibleName() == "1 result"
    app.search(f"boiler warranty{typed}")
    assert pane.note.accessibleName() == "A filter hides a much better match: warranty.txt"
    app.press(Key.Key_A, ALT)
    assert (app.names[0], pane.note.accessibleName()) == ("warranty.txt", "2 results")


def test_an_empty_box_is_no_search(open_window):
    app = open_window({"bill.txt": "gas"})
    pane, answer = app.window.results, app.window.session.answer
    assert (pane.note.text(), pane.sort.text()) == ("Recent files", "Sort: Newest")
    before = replace(answer.context.response, results=(), total=0, generation=-1)
    app.window.session.answered.emit(
        replace(answer, context=replace(answer.context, response=before))
    )
    assert pane.notice.title.text() == "Reading your files…"
