import os

import pytest
from openpyxl import Workbook
from pptx import Presentation
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor

from desktop_search.ui.look.theme import colours
from tests.extraction.builders import saved, zip_of

LINES = [f"line {number} of the log" for number in range(1, 20_001)]
LINES[11_999] = "the boiler failed"
LINES[17_999] = "a new boiler came"
LOG = "\n".join(LINES)


def highlighted(view):
    """Each stretch that has a term's colour behind it, with the term's number."""
    terms = {each.wash.rgb(): at for at, each in enumerate(colours().terms)}
    found, block = [], view.document().begin()
    while block.isValid():
        for stretch in block.textFormats():
            if (term := terms.get(stretch.format.background().color().rgb())) is not None:
                units = block.text().encode("utf-16-le")[2 * stretch.start :]
                found.append((units[: 2 * stretch.length].decode("utf-16-le"), term))
        block = block.next()
    return found


def line_in_sight(view):
    """The line of the current match, which must be on the screen."""
    (selection,) = view.extraSelections()
    cursor = QTextCursor(selection.cursor)
    assert view.viewport().rect().contains(view.cursorRect(cursor).center())
    return cursor.block().text()


def test_every_form_of_each_word_has_its_colour_beside_emoji_and_line_ends(preview):
    shown = preview({"a.txt": "😀😀 Boilers\r\n\r\n𝒳 café\rand the boiler"}, "boiler cafe")
    assert highlighted(shown.viewer.text) == [("Boilers", 0), ("café", 1), ("boiler", 0)]


def test_markup_in_a_file_and_in_its_name_stays_text(preview):
    name = "&amp;a.txt" if os.name == "nt" else "<b>a.txt"  # Windows forbids < in a name.
    shown = preview({name: "x = '<img src=y> <b>boiler</b>'"}, "boiler")
    assert shown.viewer.text.toPlainText() == "x = '<img src=y> <b>boiler</b>'"
    assert shown.pane.heading.text() == name


def test_a_long_file_opens_at_its_match_and_steps_around(preview):
    shown = preview({"a.log": LOG}, "boiler")
    text = shown.viewer.text
    assert len(text.toPlainText()) < len(LOG) / 10
    assert shown.count == "1 of 2 · line 12000"
    assert line_in_sight(text) == "the boiler failed"
    shown.click(shown.pane.next)
    assert shown.count == "2 of 2 · line 18000"
    assert line_in_sight(text) == "a new boiler came"
    shown.click(shown.pane.next)
    assert line_in_sight(text) == "the boiler failed"
    shown.click(shown.pane.previous)
    assert line_in_sight(text) == "a new boiler came"


def test_scrolling_loads_more_both_ways_with_no_gap_and_no_repeat(preview):
    shown = preview({"a.log": LOG}, "boiler")
    text, bar = shown.viewer.text, shown.viewer.text.verticalScrollBar()
    before = text.start, text.end
    for end in (bar.maximum, bar.maximum, bar.minimum, bar.minimum):
        bar.setValue(end())
        shown.settle()
    assert text.start < before[0] and text.end > before[1]
    assert text.toPlainText() + "\n" == LOG[text.start : text.end]
    shown.click(shown.pane.next)
    shown.click(shown.pane.next)
    assert text.extraSelections()[0].cursor.selectedText() == "boiler"


def test_home_and_end_reach_the_ends_of_the_whole_file(preview, qtbot):
    shown = preview({"a.log": LOG}, "boiler")
    qtbot.keyClick(shown.viewer.text, Qt.Key.Key_End)
    shown.settle()
    assert shown.viewer.text.toPlainText().endswith(LINES[-1])
    qtbot.keyClick(shown.viewer.text, Qt.Key.Key_Home)
    shown.settle()
    assert shown.viewer.text.toPlainText().startswith(LINES[0])


def test_one_endless_line_is_shown_in_part(preview):
    shown = preview({"a.txt": "word " * 100_000 + "boiler " + "word " * 100_000}, "boiler")
    assert len(shown.viewer.text.toPlainText()) < 40_000
    assert "boiler" in line_in_sight(shown.viewer.text)


def test_slides_are_marked(preview):
    deck = Presentation()
    for words in ("Welcome", "The boiler"):
        deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = words
    shown = preview({"a.pptx": saved(deck)}, "boiler")
    lines = shown.viewer.text.toPlainText().split("\n")
    assert list(filter(None, lines)) == ["Slide 1", "Welcome", "Slide 2", "The boiler"]
    assert shown.count == "1 of 1 · slide 2"


def test_a_sheet_keeps_its_rows_and_scrolls_across_to_the_match(preview):
    book = Workbook()
    book.active.append([*range(1000, 1040), "boiler"])
    shown = preview({"a.xlsx": saved(book)}, "boiler")
    assert shown.viewer.grid.table.horizontalScrollBar().value() > 0
    shown.click(shown.pane.as_text)
    assert line_in_sight(shown.viewer.text).startswith("1000\t1001")
    assert shown.viewer.text.horizontalScrollBar().value() > 0


def test_a_member_says_what_holds_it(preview):
    shown = preview({"box.zip": zip_of({"in/note.txt": "the boiler"})}, "boiler")
    assert shown.pane.heading.text() == "note.txt"
    assert shown.pane.about.details.text().startswith("in box.zip")
    assert shown.viewer.text.toPlainText() == "the boiler"


def test_an_edit_shows_and_another_file_s_edit_leaves_the_place_alone(preview):
    shown = preview({"a.log": LOG}, "boiler")
    bar = shown.viewer.text.verticalScrollBar()
    bar.setValue(place := bar.value() + 100)
    shown.index.add({"b.txt": "other"})
    shown.show("boiler")
    assert bar.value() == place
    shown.index.add({"a.log": "the boiler is mended"})
    shown.show("boiler")
    assert shown.viewer.text.toPlainText() == "the boiler is mended"


def test_a_file_that_was_not_read_says_why(preview):
    shown = preview({"boiler.docx": b"PK\x03\x04" + bytes(200)}, "boiler")
    assert shown.pane.empty.text().startswith("Only its name is searched. It is damaged")
    assert shown.pane.open.isVisible() and not shown.pane.next.isVisible()


@pytest.mark.parametrize(
    ("query", "count"), [("boiler", "No matches in the text"), ("ext:txt", "")]
)
def test_with_no_match_the_text_shows_from_its_start(preview, query, count):
    shown = preview({"boiler.txt": "nothing of the kind"}, query)
    assert (shown.viewer.text.toPlainText(), shown.count) == ("nothing of the kind", count)
    assert not shown.pane.next.isEnabled()


def test_with_no_result_there_is_nothing_to_press(preview):
    shown = preview({"a.txt": "boiler"}, "boiler")
    shown.show('"zebra"')
    assert shown.pane.empty.text() == "Choose a result to see it here."
    assert not shown.pane.open.isVisible()


def test_a_short_pane_gives_its_room_to_the_text(preview):
    shown = preview({"a.txt": "the boiler"}, "boiler")
    shown.pane.resize(600, 170)
    shown.qtbot.waitUntil(lambda: shown.viewer.height() > 100)
    assert shown.pane.next.isVisible() and not shown.pane.open.isVisible()


def test_highlights_follow_the_theme(preview, look, qtbot):
    shown = preview({"a.txt": "the boiler"}, "boiler")
    look.apply("dark")
    qtbot.waitUntil(lambda: highlighted(shown.viewer.text) == [("boiler", 0)])


def style_of(shown, word):
    return shown.viewer.text.document().find(word).charFormat()


def test_markdown_is_formatted(preview):
    shown = preview({"a.md": "# Boiler care\n\nBleed it **yearly**, or *sooner*.\n"}, "boiler")
    text = shown.viewer.text
    assert text.toPlainText().split() == [
        "Boiler",
        "care",
        "Bleed",
        "it",
        "yearly,",
        "or",
        "sooner.",
    ]
    usual = text.document().defaultFont().pointSizeF()
    assert (
        style_of(shown, "Boiler").fontPointSize() == style_of(shown, "care").fontPointSize() > usual
    )
    assert style_of(shown, "yearly").fontWeight() > style_of(shown, "Bleed").fontWeight()
    assert style_of(shown, "sooner").fontItalic()


def test_quoted_mail_is_dimmed(preview, mail):
    shown = preview({"a.eml": mail("Re: Boiler", "Agreed.\n\n> Shall we wait?\n")}, "boiler")
    dimmed = [
        style_of(shown, w).foreground().color() == colours().muted for w in ("Agreed", "wait")
    ]
    assert dimmed == [False, True]
