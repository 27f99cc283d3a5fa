from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from desktop_search.common.documents import Address, Kind
from desktop_search.search.results import DocumentInfo, Highlight
from desktop_search.ui.look.formatting import (
    date_text,
    folder_text,
    leading_title,
    place_text,
    size_text,
)
from desktop_search.ui.look.offsets import Offsets, one_line
from desktop_search.ui.look.painting import Line, best_start
from desktop_search.ui.look.theme import TEXT_CONTRAST, colours, contrast
from desktop_search.ui.widgets.score_bar import draw_bar


@given(st.text("a😀é\r\n\u202e", max_size=12))
def test_offsets_agree_with_utf16(text):
    offsets = Offsets(text)
    assert len(one_line(text)) == len(text)
    for at in range(len(text) + 1):
        assert offsets.utf16(at) == len(text[:at].encode("utf-16-le")) // 2


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_text_is_readable(look, theme):
    look.apply(theme)
    c = colours()
    assert c.dark == (theme == "dark")
    for ink in (c.text, c.muted, c.accent, c.good, c.bad, *(term.ink for term in c.terms)):
        assert min(contrast(ink, c.base), contrast(ink, c.selected)) >= TEXT_CONTRAST
    assert all(contrast(term.fill, term.on_fill) >= TEXT_CONTRAST for term in c.terms)


def test_a_long_line_is_cut_no_more_than_its_match_needs():
    text = "word " * 20 + "boiler" + " word" * 20
    assert best_start(text, [Highlight(0, 4, 0)], 50) == 0
    assert best_start(text, [Highlight(100, 106, 0)], 50) == 90
    assert best_start(text[:106], [Highlight(100, 106, 0)], 50) == 60


def test_sizes_dates_and_places():
    sizes = [size_text(size) for size in (1, 999, 1234, 999_700)]
    assert sizes == ["1 byte", "999 bytes", "1.2 kB", "1.0 MB"]
    assert date_text(1e18) == ""
    assert folder_text(Path("/a/Docs/Tax"), [Path("/a/Do"), Path("/a/Docs")]) == "Docs › Tax"


def document(path, kind=Kind.PDF, title=None, member=None):
    address = Address(Path(path), member)
    return DocumentInfo(address, address.path.name, title, None, kind, 0, 0, 0, False, None, None)


@pytest.mark.parametrize(
    ("name", "leads"),
    [
        *(("9555784.pdf", True), ("Scan_0042 (1).pdf", True), ("3fa9c07be1.pdf", True)),
        *(("1700000000.M1P2.laptop,S", True), ("index.html", True)),
        *(("tax 2024.pdf", False), ("CV.pdf", False), ("face.jpg", False), ("合同.pdf", False)),
    ],
)
def test_the_title_leads_when_the_name_says_nothing(name, leads):
    assert bool(leading_title(document(f"/a/{name}", title="Pension statement"))) == leads
    assert not leading_title(document(f"/a/{name}", title="Untitled 1"))


@pytest.mark.parametrize(
    ("path", "member", "place"),
    [
        ("/m/x1.default/ImapMail/imap.example/INBOX.sbd/Bills", "7", "Bills"),
        ("/m/Maildir/.Sent/cur/1700000000.M1P2.laptop,S", None, "Sent"),
        ("/m/V10/A1/Work.mbox/B2/Data/3/Messages/12.emlx", None, "Work"),
        ("/m/Saved/new/offer.eml", None, "m › Saved › new"),
    ],
)
def test_a_message_is_placed_by_its_mailbox(path, member, place):
    assert place_text(document(path, Kind.MAIL, member=member), [Path("/m")]) == place


@pytest.mark.parametrize("text", ["word " * 60, "WWWW " * 60, "il " * 99, "語" * 99, "מילה " * 60])
def test_a_line_shows_its_match_within_its_width(qapp, text):
    mark = Highlight(len(text) - 5, len(text) - 2, 0)
    assert 250 < Line(text, (), qapp.font(), 400, colours()).width <= 401
    line = Line(f"{text[: mark.start]}###", (mark,), qapp.font(), 400, colours())
    assert line.width <= 401 and line.shown.endswith("###")


def test_a_bar_names_a_piece_in_full_or_not_at_all(qapp):
    class Recorder(QPainter):
        def drawText(self, box, flags, text):
            drawn.add(text)

    drawn, image = set(), QImage(400, 30, QImage.Format.Format_RGB32)
    rows = [SimpleNamespace(short=name, score=1.0, term_index=0) for name in ("foundation", "tax")]
    with Recorder(image) as painter:
        for width in range(10, 400, 3):
            draw_bar(painter, QRectF(0, 0, width, 20), rows, 2.0)
    assert drawn == {"foundation", "tax"}
