"""Dates as people type them, in a filter or as a word. All are in local time."""

import math
import re
from datetime import date, datetime, time, timedelta

from desktop_search.query.ast import QueryError
from desktop_search.query.months import named_date

Period = tuple[date, date]
"""The first day, and the day after the last."""
Reading = tuple[int | None, int | None, int | None]
"""A year, a month and a day, as far as they were given."""

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(?:(\d\d?)\2)?(\d{4})|(\d\d?)([-/.])(\d\d?)\6(\d\d)")
_LAST_SHORT_YEAR = 68  # as in POSIX: 68 is 2068, and 69 is 1969
_NAMED = {"today": ("day", 0), "yesterday": ("day", 1)} | {
    which + unit: (unit, ago)
    for ago, which in enumerate(("this", "last"))
    for unit in ("week", "month", "year")
}
_FORMS = "Type 2024, 2024-03, 2024-03-15, april, today, or a range such as 2023..2024-06."


def date_range(value: str, today: date) -> tuple[float, float]:
    """In seconds since the epoch: from the first moment, up to but not including the second."""
    ends = value.split("..")
    if len(ends) == 1 and not readings(value):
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


def readings(text: str) -> list[Reading]:
    """Each way to read a date. 03/04/2024 has two, but with dots the day comes first."""
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, *_ = *map(int, filter(None, match.groups())), None, None
        return [(year, month, day)]
    if not (match := _YEAR_LAST.fullmatch(text)):
        return [named] if (named := named_date(text)) else []
    first, sign, second, digits = match.groups()[:4] if match[1] else match.groups()[4:]
    year = int(digits)
    if len(digits) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    if not second:
        return [(year, int(first), None)]
    day, month = int(first), int(second)
    if max(day, month) > 12 or day == month:
        return [(year, min(day, month), max(day, month))]
    return [(year, month, day)] if sign == "." else [(year, month, day), (year, day, month)]


def _period(value: str, today: date) -> Period:
    if named := _NAMED.get(re.sub(r"[-_ ]", "", value.lower())):
        first, last = period_ago(*named, today)
        return _period(first, today)[0], _period(last, today)[1]
    if not (found := readings(value)):
        raise QueryError(f"“{value}” is not a date. {_FORMS}")
    if len(found) > 1:
        either = " or ".join(f"{year}-{month:02}-{day:02}" for year, month, day in found)
        raise QueryError(
            f"“{value}” is ambiguous: either number could be the month. Type {either}."
        )
    year, month, day = found[0]
    if year is None:  # the latest that has begun
        year = today.year - ((month or 1, day or 1) > (today.month, today.day))
    try:
        return _numbered(year, month, day)
    except (ValueError, OverflowError):
        raise QueryError(f"The calendar has no “{value}”. {_FORMS}") from None


def _numbered(year: int, month: int | None = None, day: int | None = None) -> Period:
    if month is None:
        return date(year, 1, 1), date(year + 1, 1, 1)
    if day is None:
        return date(year, month, 1), date(year + month // 12, month % 12 + 1, 1)
    return date(year, month, day), date(year, month, day) + timedelta(1)


def period_ago(unit: str, ago: int, today: date) -> tuple[str, str]:
    """The first and last date of an earlier day, week, month or year, as `date:` takes them."""
    if unit == "week":
        monday = today - timedelta(today.weekday() + 7 * ago)
        return str(monday), str(monday + timedelta(6))
    month = written_month(today.year, today.month - ago)
    one = {"day": str(today - timedelta(ago)), "month": month, "year": str(today.year - ago)}[unit]
    return one, one


def written_month(year: int, month: int) -> str:
    """A month that is not from 1 to 12 lies in another year."""
    return f"{year + (month - 1) // 12}-{(month - 1) % 12 + 1:02}"


def _seconds(day: date) -> float:
    try:
        return datetime.combine(day, time()).timestamp()
    except (ValueError, OverflowError, OSError):  # Windows has no local time before 1970
        return (day - date(1970, 1, 1)).total_seconds()
