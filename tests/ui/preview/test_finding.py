"""Find, the list of passages, the grid, and selecting in a PDF."""

import io

import pytest
from openpyxl import Workbook
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from reportlab.pdfgen.canvas import Canvas

from desktop_search.search.results import Piece
from desktop_search.ui.preview import sheets
from desktop_search.ui.preview.find import with_text_found

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def test_find_takes_part_of_a_word_in_any_case_and_esc_ends_it(open_window):
    app = open_window(
        {"a.txt": "boiler CAFÉS au\nlait " + "word " * 9000 + "\ncafe\u0301s  au lait"}
    )
    app.search("boiler")
    pane = app.window.tabs.tab("Preview")
    app.press(Key.Key_F, CTRL)
    app.type("fes au l")
    assert pane.count.text().split() == ["1", "of", "2", "·", "line", "1"]
    app.press(Key.Key_Return)
    assert pane.viewer.text.extraSelections()[0].cursor.selectedText() == "fe\u0301s  au l"
    app.press(Key.Key_Escape)
    assert pane.count.text().startswith("1 of 1") and app.window.box.text() == "boiler"


@pytest.mark.parametrize(
    ("wanted", "text", "found"),
    [
        ("lodz", "Straße in Łódź.", ["Łódź"]),
        ("strasse", "ﬁne STRASSE, Straße", ["STRASSE", "Straße"]),
        ("Straße", "die Strasse", ["Strasse"]),
        ("s", "groß", ["ß"]),
        ("oeuvre", "chef-d’œuvre", ["œuvre"]),
        ("don't", "don’t", ["don’t"]),
        ("checkin", "check-in, check in", ["check-in"]),
        ("hyphen", "hy\u00adphen", ["hy\u00adphen"]),
        ("мой", "мои\u0306 мои", ["мои"]),
        ("1.5", "15, 1.5 or １.５", ["1.5", "１.５"]),
        ("£ (", "£5 £ (", ["£ ("]),
        ("\u0301", "cafe\u0301", []),
    ],
)
def test_find_folds_letters_as_a_search_does(wanted, text, found):
    (piece,) = with_text_found([Piece(0, text, ())], wanted)
    assert [text[each.start : each.end] for each in piece.highlights] == found


def pdf_of(*pages):
    canvas = Canvas(None)
    for lines in pages:
        for at, line in enumerate(lines):
            canvas.drawString(60, 780 - 20 * at, line)
        canvas.showPage()
    return canvas.getpdfdata()


def test_the_passages_are_listed_with_their_pages(preview, qtbot):
    shown = preview(
        {"a.pdf": pdf_of(["the boiler, a boiler"], ["dull"], ["old boilers"])}, "boiler"
    )
    shown.click(shown.pane.listing)
    passages = shown.pane.passages
    texts = [passages.item(row).text().strip() for row in range(passages.count())]
    assert texts == ["page 1: the boiler, a boiler", "page 3: old boilers"]
    qtbot.keyClick(passages, Key.Key_Down)
    shown.settle()
    assert shown.count == "3 of 3 · page 3"


def test_passages_are_listed_best_first_and_the_best_is_opened(preview):
    dull = ["dull words"] * 15
    pages = ["a boiler", *dull], ["a valve", *dull], ["the boiler valve"]
    shown = preview({"boiler.pdf": pdf_of(*pages)}, "boiler valve")
    shown.click(shown.pane.listing)
    passages = shown.pane.passages
    texts = [passages.item(row).text().strip() for row in range(passages.count())]
    assert texts == ["page 3: the boiler valve", "page 2: a valve", "page 1: a boiler"]
    assert (shown.count, passages.currentRow()) == ("3 of 4 · page 3", 0)


def test_a_page_marks_a_word_that_is_folded_to_other_letters(preview):
    view = preview(
        {"a.pdf": pdf_of(["Ærø lies", "off the Straße"])}, "aero strasse"
    ).viewer.original
    first, second = (each.boxes[0] for each in view.highlights[0])
    assert first.bottom() < second.top() and first.right() < second.left()


def test_text_in_a_pdf_is_selected_from_the_margin_and_copied(preview, qtbot):
    shown = preview(
        {"a.pdf": pdf_of(["first line", "boiler line", "last line"], ["more"])}, "boiler"
    )
    view = shown.viewer.original
    box = view.boxes(0, view.highlights[0][0])[0].toRect()
    qtbot.mousePress(view.viewport(), LEFT, pos=QPoint(12, box.center().y()))
    qtbot.mouseMove(view.viewport(), end := QPoint(400, box.bottom() + 120))
    qtbot.mouseRelease(view.viewport(), LEFT, pos=end)
    shown.settle()
    qtbot.keyClick(view, Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text() == "boiler line\nlast line"


def test_a_double_click_selects_a_word_in_a_pdf(preview, qtbot):
    lines = ["first line", "Policy HP-2291/7, renewed yearly"]
    shown = preview({"a.pdf": pdf_of(lines)}, "policy 2291 yearly")
    view, selected = shown.viewer.original, []
    for highlight in view.highlights[0]:
        box = view.boxes(0, highlight)[0].toRect().adjusted(2, 0, -1, 0)
        for x in (box.left(), box.right()):
            qtbot.mouseDClick(view.viewport(), LEFT, pos=QPoint(x, box.center().y()))
            shown.settle()
            selected.append(view.selection.text)
    assert selected == ["Policy"] * 2 + ["HP-2291/7"] * 2 + ["yearly"] * 2


def test_a_number_in_a_pdf_is_copied_by_keyboard(open_window, qtbot):
    app = open_window({"a.pdf": pdf_of(["Your cover", "Policy 5234471"])})
    app.search("policy")
    viewer, both = app.window.tabs.tab("Preview").viewer, CTRL | Qt.KeyboardModifier.ShiftModifier
    qtbot.waitUntil(lambda: viewer.original is not None)
    app.press(Key.Key_F6)
    for key, held in ((Key.Key_P, both), (Key.Key_Right, CTRL), (Key.Key_Right, both)):
        app.press(key, held)
    app.press(Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text() == "5234471"


def current_row(shown):
    grid = shown.viewer.grid
    row, column = grid.cells.current
    assert (
        grid.table.viewport().rect().contains(grid.table.visualRect(grid.cells.index(row, column)))
    )
    return grid.sheet.heading[column], grid.sheet.rows[row]


def test_a_workbook_opens_at_the_matching_cell_of_each_sheet(preview):
    book = Workbook()
    for row in (
        ["Day", "Note", "Item"],
        *([n, "x", "pens"] for n in range(300)),
        [7, None, "boiler"],
    ):
        book.active.append(row)
    later = book.create_sheet("Later")
    for row in (["What"], ["boiler"]):
        later.append(row)
    book.save(stream := io.BytesIO())
    shown = preview({"a.xlsx": stream.getvalue()}, "boiler")
    shown.viewer.go_to(0)
    shown.settle()
    assert current_row(shown) == ("Item", ["7", "", "boiler"])
    shown.click(shown.pane.next)
    tabs = shown.viewer.grid.tabs
    assert (current_row(shown), tabs.tabText(tabs.currentIndex())) == (
        ("What", ["boiler"]),
        "Later",
    )


def test_a_large_csv_keeps_its_quoting_and_says_that_it_is_cut(preview, monkeypatch):
    monkeypatch.setattr(sheets, "REACH", 3000)
    filler = '1;"a; b"\r\n' * 3000
    shown = preview(
        {"a.csv": f'Sum;Item\r\n{filler}2,5;"the ""big""\nboiler"\r\n{filler}'}, "boiler"
    )
    assert current_row(shown) == ("Item", ["2,5", 'the "big"\nboiler'])
    assert "only a part" in shown.pane.notice.text()
    shown.click(shown.pane.as_text)
    assert shown.viewer.text.isVisible()


def test_a_preview_that_a_key_has_stopped_loads_when_the_key_is_taken_back(open_window):
    app = open_window({"a.txt": "boiler boiler", "b.txt": "boiler manual"})
    app.search("boiler")
    window, session = app.window, app.window.session
    window.results.view.step(1)
    session.set_text("boilerx", session.query.typing)
    session.set_text("boiler", session.query.typing)
    app.settle()
    shown = window.tabs.tab("Preview").viewer.content.outline.document
    assert shown == window.results.view.selected[-1].document
    assert shown.name == "b.txt"
