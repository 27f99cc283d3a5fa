"""Dates as people type them in a filter. All are in local time."""

import math
import re
from datetime import date, datetime, time, timedelta

from desktop_search.query.ast import QueryError
from desktop_search.query.months import named_date

Period = tuple[date, date]
"""The first day, and the day after the last."""

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_CLOSED = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-/.])?(\d\d?)[-/.](\d{4})")
_FORMS = "Type 2024, 2024-03, 2024-03-15, april, today, or a range such as 2023..2024-06."


def date_range(value: str, today: date) -> tuple[float, float]:
    """In seconds since the epoch: from the first moment, up to but not including the second."""
    ends = value.split("..")
    is_one_date = _YEAR_FIRST.fullmatch(value) or _YEAR_LAST.fullmatch(value) or named_date(value)
    if len(ends) == 1 and not is_one_date:
        ends = value.split("/")
    if len(ends) > 2 or not any(ends):
        raise QueryError(f"“{value}” is not a date. {_FORMS}")
    stop = _period(ends[-1], today)[1] if ends[-1] else None
    # In nov..feb, November is the one before that February.
    latest = stop - timedelta(1) if stop and named_date(ends[0]) else today
    low = _seconds(_period(ends[0], latest)[0]) if ends[0] else -math.inf
    high = _seconds(stop) if stop else math.inf
    if low >= high:
        raise QueryError(f"“{value}” ends before it begins. Type {ends[-1]}..{ends[0]}.")
    return low, high


def _period(value: str, today: date) -> Period:
    if named := _named(re.sub(r"[-_ ]", "", value.lower()), today):
        return named
    match = _YEAR_FIRST.fullmatch(value) or _CLOSED.fullmatch(value) or _YEAR_LAST.fullmatch(value)
    if match:
        numbers = [int(number) for number in match.groups() if number]
        if match.re is _YEAR_LAST:
            numbers = _year_first(value, numbers)
    elif spelled := named_date(value):
        year, month, day = spelled
        if year is None:  # the latest that has begun
            year = today.year - ((month, day or 1) > (today.month, today.day))
        numbers = [year, month] if day is None else [year, month, day]
    else:
        raise QueryError(f"“{value}” is not a date. {_FORMS}")
    try:
        return _numbered(*numbers)
    except (ValueError, OverflowError):
        raise QueryError(f"The calendar has no “{value}”. {_FORMS}") from None


def _year_first(value: str, numbers: list[int]) -> list[int]:
    *rest, year = numbers
    if len(set(rest)) == 2 and all(1 <= number <= 12 for number in rest):
        first, second = rest
        raise QueryError(
            f"“{value}” is ambiguous: either number could be the month."
            f" Type {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}."
        )
    return [year, *sorted(rest)]


def _numbered(year: int, month: int | None = None, day: int | None = None) -> Period:
    if month is None:
        return date(year, 1, 1), date(year + 1, 1, 1)
    if day is None:
        return date(year, month, 1), date(year + month // 12, month % 12 + 1, 1)
    return date(year, month, day), date(year, month, day) + timedelta(1)


def _named(name: str, today: date) -> Period | None:
    monday = today - timedelta(today.weekday())
    last_month = today.replace(day=1) - timedelta(1)
    return {
        "today": (today, today + timedelta(1)),
        "yesterday": (today - timedelta(1), today),
        "thisweek": (monday, monday + timedelta(7)),
        "lastweek": (monday - timedelta(7), monday),
        "thismonth": _numbered(today.year, today.month),
        "lastmonth": _numbered(last_month.year, last_month.month),
        "thisyear": _numbered(today.year),
        "lastyear": _numbered(today.year - 1),
    }.get(name)


def _seconds(day: date) -> float:
    try:
        return datetime.combine(day, time()).timestamp()
    except (ValueError, OverflowError, OSError):  # Windows has no local time before 1970
        return (day - date(1970, 1, 1)).total_seconds()
