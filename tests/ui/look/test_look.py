from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.search.results import Highlight
from desktop_search.ui.look.formatting import date_text, folder_text, size_text
from desktop_search.ui.look.offsets import Offsets, one_line
from desktop_search.ui.look.painting import best_start
from desktop_search.ui.look.theme import TEXT_CONTRAST, colours, contrast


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
