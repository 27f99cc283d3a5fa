from datetime import date, datetime

import pytest

from desktop_search.query.dates import date_range


@pytest.mark.parametrize(
    ("value", "first", "stop"),
    [
        ("april", "2025-04-01", "2025-05-01"),
        ("June", "2025-06-01", "2025-07-01"),
        ("july", "2024-07-01", "2024-08-01"),
        ("MÄRZ", "2025-03-01", "2025-04-01"),
        ("20 june", "2024-06-20", "2024-06-21"),
        ("2019-sept", "2019-09-01", "2019-10-01"),
        ("nov/2021", "2021-11-01", "2021-12-01"),
        ("August 3rd, 2020", "2020-08-03", "2020-08-04"),
        ("nov..feb", "2024-11-01", "2025-03-01"),
        ("may..august", "2024-05-01", "2024-09-01"),
    ],
)
def test_a_month_by_name(value, first, stop):
    expected = tuple(datetime.fromisoformat(day).timestamp() for day in (first, stop))
    assert date_range(value, today=date(2025, 6, 10)) == expected
