"""The table, the orders, the rows of mail and pictures, and the folders above the list."""

import io

from PIL import Image
from PySide6.QtCore import QPoint, Qt

from desktop_search.ui.look.formatting import place_marked
from desktop_search.ui.results.columns import Column

Key, CTRL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def click_heading(app, column):
    header = app.window.results.view.header()
    at = QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 8)
    app.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
    app.settle()


def test_each_column_sorts_both_ways_and_leaves_out_stray_words(open_window, mail, drive):
    app = open_window(
        {
            "x/b.eml": mail("b", "gas bill " + "word " * 90, "Zoe <z@bluefern.example>"),
            "y/a.eml": mail("a", "gas bill", "Abe <a@bluefern.example>"),
            "stray.txt": "gas",
        }
    )
    app.search("gas bill")
    app.press(Key.Key_T, CTRL | SHIFT)
    model, pane = app.window.results.view.rows, app.window.results

    def senders():
        return [model.index(row, Column.SENDER).data() for row in range(model.rowCount())]

    for column, first in {
        Column.NAME: "Abe",
        Column.FOLDER: "Zoe",
        Column.SENDER: "Abe",
        Column.SIZE: "Zoe",
    }.items():
        click_heading(app, column)
        order = senders()
        assert (order[0], len(order)) == (first, 2)
        click_heading(app, column)
        assert senders() == order[::-1]
    assert (pane.note.text(), pane.sort.text()) == ("2 results with every word", "Sort: Smallest")
    app.click(pane.rest)
    assert app.names[0] == "stray.txt"
    click_heading(app, Column.SCORE)
    assert (app.names[-1], pane.rest.isVisible()) == ("stray.txt", False)

    again = drive(app.index.home).window
    again.restore_choices(app.window.choices())
    assert again.results.view.header().isVisible()


def test_seven_rows_or_twenty_fit_below_the_folders(open_window):
    app = open_window({f"Gas/{n}.txt": f"gas {n}" for n in range(30)})
    app.search("gas")
    view = app.window.results.view
    assert app.window.results.folders.isVisible()
    for rows in (7, 20):
        assert (
            view.viewport().rect().bottom()
            >= view.visualRect(view.row_index(rows - 1)).bottom()
            > 0
        )
        app.press(Key.Key_T, CTRL | SHIFT)


def test_a_picture_shows_its_thumbnail(open_window, qtbot):
    Image.new("RGB", (900, 600), "#00ff00").save(stream := io.BytesIO(), "PNG")
    view = open_window({"lawn.png": stream.getvalue(), "broken.png": b"no"}).window.results.view

    def green_pixels():
        image = view.grab().toImage()  # It must outlive the view of its bits.
        return bytes(image.constBits()).count(b"\x00\xff\x00\xff")

    qtbot.waitUntil(lambda: green_pixels() > 500)


def test_a_folder_is_offered_opened_and_searched_in(open_window, system, qtbot):
    app = open_window({"Home/Old tax/a.txt": "form", "b.txt": "tax form"})
    app.search("tax")
    pane, folder = app.window.results, app.index.root / "Home" / "Old tax"
    text, (highlight,) = place_marked(app.results[app.names.index("a.txt")], pane.view.rows.roots)
    assert text[highlight.start : highlight.end] == "tax"
    app.press(Key.Key_Up)
    assert app.window.focusWidget().accessibleName() == "Documents › Home › Old tax"
    app.press(Key.Key_Return)
    assert system.opened == [folder]
    app.click(pane.folders.buttons[0])
    assert (app.window.session.query.folder, app.names) == (folder, ["a.txt"])
    assert not pane.folders.isVisible()
    app.window.look_for("tax type:folder")
    app.press(Key.Key_Down)
    filters = app.window.filters
    assert (filters.kinds.all.text(), filters.every_word.text()) == ("All", "Has every word")
    for key in (Key.Key_2, Key.Key_3, Key.Key_4, Key.Key_5, Key.Key_G, Key.Key_1):
        app.press(key, CTRL)
    assert app.window.tabs.tab("Why", "Score").table.lines[1].name == "tax"
    assert app.window.tabs.tab("Preview").empty.text().startswith("It is a folder.")
    app.press(Key.Key_Return)
    assert system.opened == [folder, folder]


def test_folders_that_match_well_do_not_move_the_list(open_window):
    app = open_window({"Tax/a.txt": "form", "Letters about tax and more/b.txt": "tax gas"})
    pane = app.window.results
    top = pane.view.mapTo(pane, QPoint()).y()
    for text, folders in (("tax", ["Documents › Tax"]), ("tax gas", [])):
        app.search(text)
        assert [b.accessibleName() for b in pane.folders.buttons if b.isVisible()] == folders
        assert pane.view.mapTo(pane, QPoint()).y() == top


def test_an_author_is_not_called_a_sender(open_window, mail):
    page = '<title>Gas</title><meta name="author" content="Kim Lee"><p>gas leak'
    app = open_window({"a.html": page, "b.eml": mail("Gas", "gas bill")})
    for text, heading in (("leak", "Author"), ("bill", "Sender"), ("gas", "Sender or author")):
        app.search(text)
        model = app.window.results.view.rows
        assert model.headerData(Column.SENDER, Qt.Orientation.Horizontal) == heading
