import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search.extraction.formats.office.cells import formatter, header_text


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931.0, "General", "4006381333931"),
        (-3.0, 'General" kg"', "-3 kg"),
        (1234.5, '#,##0.00 "€"', "1,234.50 €"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.##", ".5"),
        (0.125, "0.0%", "12.5%"),
        (123.0, "00000", "00123"),
        (5551234567.0, "(000) 000-0000", "(555) 123-4567"),
        (-12.5, "_($* #,##0.00_);[Red]_($* (#,##0.00)", "$(12.50)"),
        (0.0, '0;-0;"nil"', "nil"),
        (5.0, "[$£-809]#,##0.00", "£5.00"),
        (1234567.0, '0.0,,"M"', "1.2M"),
        (1234.0, "[<=9999]00-00;000-000", "12-34"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (2.5, "# ?/?", "2 1/2"),
        (45356.0, "[$-F800]dddd, mmmm d, yyyy", "Tuesday, March 5, 2024"),
        (45356.5104166667, "dd.mm.yy hh:mm:ss", "05.03.24 12:15:00"),
        (0.75, "h:mm AM/PM", "6:00 PM"),
        (1.5, "[h]:mm", "36:00"),
        (61.5 / 86400, "mm:ss.0", "01:01.5"),
        (1e20, "yyyy", "1e+20"),
    ],
)
def test_a_number_reads_as_the_sheet_shows_it(value, code, shown):
    assert formatter(code)(value) == shown


def test_dates_counted_from_1904():
    assert formatter("yyyy-mm-dd", True)(43894.0) == "2024-03-05"


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text('0#?.,%/ ;"\\[]<=$-_*@Ee+ymdhs{}1', max_size=12), st.floats())
def test_any_code_shows_any_number(code, value):
    assert isinstance(formatter(code)(value), str)


def test_header_codes_are_not_words():
    assert header_text('&L&"Arial,Bold"&12R&&D&C&KFF0000Draft &P').split() == ["R&D", "Draft"]
