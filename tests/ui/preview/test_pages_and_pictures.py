import io
import os
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from reportlab.pdfgen.canvas import Canvas

from desktop_search.extraction.reading import Options, read
from desktop_search.ui.desktop import originals
from desktop_search.ui.preview.pane import UNMARKED
from tests.extraction.builders import zip_of
from tests.extraction.pictures import drawn, saved


def pdf_of(pages, count, note=None):
    """Words that start with "boiler" are printed in red, so that a test can see where they are."""
    canvas = Canvas(io.BytesIO())
    for page in range(1, count + 1):
        canvas.setPageSize((842, 595) if page % 7 == 0 else (595, 842))
        text = canvas.beginText(60, 400)
        for line in pages.get(page, f"Page {page} is dull").split("\n"):
            for word in line.split():
                text.setFillColor("red" if word.lower().startswith("boiler") else "black")
                text.textOut(f"{word} ")
            text.textLine()
        canvas.drawText(text)
        if note:
            canvas.textAnnotation(note)
        canvas.showPage()
    return canvas.getpdfdata()


def png_of(size):
    Image.new("RGB", size, "red").save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def current_box(shown):
    view, place = shown.viewer.original, shown.viewer.place
    (highlight,) = (
        highlight
        for highlight in view.highlights[place.page]
        if highlight.match.number == place.match
    )
    return view.boxes(place.page, highlight)[0]


def wait_for_red_word_under_mark(shown):
    def check():
        box, viewport = current_box(shown), shown.viewer.original.viewport()
        assert QRectF(viewport.rect()).contains(box)
        image = viewport.grab(box.toRect()).toImage()
        red = [
            x
            for x in range(image.width())
            for y in range(image.height())
            if (colour := image.pixelColor(x, y)).red() - colour.green() > 60
        ]
        assert red and min(red) < 4 and max(red) > image.width() - 5

    shown.qtbot.waitUntil(check)


MANUAL = {150: "Keep the boiler dry\nand service Boilers yearly", 294: "An old boiler"}


def test_it_opens_at_the_match_and_marks_each_form_on_its_page(preview):
    shown = preview({"manual.pdf": pdf_of(MANUAL, 300)}, "boiler")
    assert shown.viewer.currentWidget() is shown.viewer.original
    for count in ("1 of 3 · page 150", "2 of 3 · page 150", "3 of 3 · page 294"):
        assert shown.count == count
        wait_for_red_word_under_mark(shown)
        shown.click(shown.pane.next)


def test_marks_stay_on_their_words_through_resizing_and_zooming(preview):
    shown = preview({"manual.pdf": pdf_of(MANUAL, 300)}, "boiler")
    shown.pane.resize(811, 640)
    wait_for_red_word_under_mark(shown)
    fitted = current_box(shown).width()
    for _ in range(3):
        shown.click(shown.pane.larger)
    shown.click(shown.pane.previous)
    wait_for_red_word_under_mark(shown)
    shown.click(shown.pane.next)
    wait_for_red_word_under_mark(shown)
    assert current_box(shown).width() == pytest.approx(fitted * 1.25**3, rel=0.01)
    for _ in range(3):
        shown.click(shown.pane.smaller)
    assert not shown.pane.smaller.isEnabled()
    assert not shown.viewer.original.horizontalScrollBar().maximum()
    wait_for_red_word_under_mark(shown)


def test_a_word_printed_letter_by_letter_has_one_box(preview):
    canvas, left = Canvas(io.BytesIO()), 60
    for letter in "an old boiler":
        canvas.drawString(left, 700, letter)
        left += canvas.stringWidth(letter)
    shown = preview({"a.pdf": canvas.getpdfdata()}, "boiler")
    (highlight,) = shown.viewer.original.highlights[0]
    (box,) = highlight.boxes
    assert box.width() == pytest.approx(canvas.stringWidth("boiler"), abs=2)


def test_a_narrow_pane_cuts_the_page_before_the_count(preview):
    count = preview({"manual.pdf": pdf_of(MANUAL, 300)}, "boiler").pane.count
    count.resize(count.fontMetrics().horizontalAdvance("1 of 3 · p…"), count.height())
    assert count.text().startswith("1 of 3")


def test_a_match_in_a_note_points_to_the_text(preview):
    shown = preview({"a.pdf": pdf_of({}, 1, note="Ask the plumber")}, "plumber")
    assert shown.pane.notice.text() == UNMARKED.format("Ask the plumber")
    shown.click(shown.pane.as_text)
    assert shown.viewer.text.extraSelections()[0].cursor.selectedText() == "plumber"
    assert not shown.pane.notice.isVisible()


def test_a_pdf_inside_an_archive_shows_as_pages(preview):
    shown = preview({"box.zip": zip_of({"a.pdf": pdf_of({2: "The boiler"}, 2)})}, "boiler")
    wait_for_red_word_under_mark(shown)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_a_large_file_with_a_name_that_is_not_utf8_shows_as_pages(preview, monkeypatch):
    monkeypatch.setattr(originals, "COPY_BYTES", 100)
    shown = preview({os.fsdecode(b"caf\xe9.pdf"): pdf_of({1: "The boiler"}, 1)}, "boiler")
    wait_for_red_word_under_mark(shown)


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda path: path.unlink(), "The file cannot be read: "),
        (lambda path: path.write_text("no longer a PDF"), "Its pages cannot be shown."),
    ],
)
def test_without_its_file_the_indexed_text_shows(preview, spoil, why):
    shown = preview({"a.pdf": pdf_of({1: "The boiler"}, 1), "b.txt": "other"}, "other")
    spoil(shown.index.root / "a.pdf")
    shown.show("boiler")
    assert shown.viewer.currentWidget() is shown.viewer.text
    assert "The boiler" in shown.viewer.text.toPlainText()
    assert shown.pane.notice.text().startswith(why)


def test_running_down_a_list_of_pdfs_ends_on_the_last_one(preview, qtbot):
    files = {f"{n}.pdf": pdf_of({n: "boiler " * 9}, n) for n in range(1, 9)}
    shown = preview(files, "boiler")
    for turn in range(40):
        shown.tell("boiler", turn % 8 + 1)
        qtbot.wait(turn % 5)
    shown.settle()
    assert shown.pane.heading.text() == "8.pdf"
    assert len(shown.viewer.original.pdf.sizes) == 8


def test_a_picture_shows_as_a_picture_and_a_huge_one_is_shrunk(preview):
    shown = preview({"boiler.png": png_of((4800, 1200))}, "boiler")
    view = shown.viewer.currentWidget()
    assert view.picture.size().toTuple() == (2400, 600)
    assert view.grab().toImage().pixelColor(view.rect().center()) == QColor("red")


@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_words_that_ocr_read_are_marked_where_they_stand(preview, monkeypatch, kind):
    monkeypatch.setattr(read, "__defaults__", (Options(ocr=True), None))
    scan = drawn("The gate\nNew boiler", (200, 100))
    shown = preview({f"a.{kind}": saved(scan, kind)}, "boiler")
    view = shown.viewer.original
    shown.qtbot.waitUntil(lambda: bool(view.highlights))
    (highlight,) = view.highlights if kind == "PNG" else view.highlights[0]
    centre, (width, height) = highlight.boxes[0].center(), (200, 100) if kind == "PNG" else (1, 1)
    assert (centre.x() * width, centre.y() * height) == pytest.approx((105, 70), abs=8)
    assert not shown.viewer.unmarked


def test_tab_goes_through_the_pane_from_top_to_bottom(preview):
    shown = preview({"a.pdf": pdf_of({1: "The boiler"}, 1)}, "boiler")
    pane = shown.pane
    pane.previous.setFocus()
    visited = []
    while pane.focusNextChild() and (here := pane.focusWidget()) is not pane.previous:
        visited.append(here)
    ends = [shown.viewer.original, pane.open, pane.show_in_folder, pane.copy_path, pane.finding]
    assert visited == [pane.next, pane.larger, pane.as_original, *ends]
    pane.as_original.setFocus()
    shown.qtbot.keyClick(pane.as_original, Qt.Key.Key_Right)
    assert shown.viewer.currentWidget() is shown.viewer.text
