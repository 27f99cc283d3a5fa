"""Other ways to write a number, an amount or a date. Reads no index."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from desktop_search.analysis.folding import fold, fold_text
from desktop_search.query.months import MONTH_NAMES, named_date
from desktop_search.search.matching.patterns import Forms, Pattern, Phrase, as_typed, joined_pattern

Spelling = tuple[str, Pattern]
"""How a breakdown shows it, and what to search for."""

MAX_PADDED = 12  # digits
_NUMBERED = re.compile(r"([a-z]*)0*([1-9][0-9]*)")
_AMOUNT = re.compile(r"\W*(\d[\d.,'’\u00a0\u202f]*)([.,])(\d{1,6})\W*")
_CODE = re.compile(r"(?=(?:[a-z]*\d){6})[a-z0-9]{7,34}")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)|(\d{4})-(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4})")
_YEARS = range(1500, 2200)


def zero_padded(word: str, is_alone: bool) -> list[str]:
    """A folded word with more or fewer leading zeros: 42 and 0042, or inv42 and inv0042."""
    if not (match := _NUMBERED.fullmatch(word)):
        return []
    letters, digits = match.groups()
    padded = (letters + digits.zfill(width) for width in range(len(digits), MAX_PADDED + 1))
    # Alone, 5 should not find the 05 of every date, nor 05 every 5.
    return [each for each in padded if not is_alone or len(each) > 3 or 1 < len(each) < len(word)]


def amounts(text: str) -> Iterator[Spelling]:
    """With more or fewer zeros after the decimal point."""
    if not (match := _AMOUNT.fullmatch(text)) or match[2] in match[1]:
        return
    whole, point, fraction = match.groups()
    may_be_thousands = len(whole) <= 3 and whole != "0"
    if may_be_thousands and len(fraction) == 3:
        return
    digits = fraction.rstrip("0")
    for width in range(max(len(digits), 1), 5):
        if width != len(fraction) and not (may_be_thousands and width == 3):
            other = whole + point + digits.ljust(width, "0")
            yield other, joined_pattern(other, as_typed)
    if fraction == "00":
        yield whole, joined_pattern(whole, as_typed)


def codes(text: str) -> list[str]:
    """A phone or account number without separators, and as dialled at home and from abroad."""
    code = fold_text(text)
    is_decimal = _AMOUNT.fullmatch(text) and text.count(".") < 2
    if not _CODE.fullmatch(code) or is_decimal or ":" in text:
        return []
    if len(code) < 9 or not code.isdigit():
        return [code]
    if code[0] == "0":
        return [code, code.lstrip("0")]
    # At home, a 0 replaces the country code. North America just drops its 1.
    national = ("0" + code[cut:] for cut in range(4) if len(code) - cut >= 8)
    return [code, *national, *([code[1:]] if re.fullmatch(r"1\d{10}", code) else [])]


def dates(text: str) -> list[Spelling]:
    """The date that `text` is, in each usual order and with each name of its month."""
    text = text.strip(".,;()")
    spellings = [
        spelling
        for year, month, day in _readings(text)
        if year in _YEARS and _is_valid(year, month, day)
        for spelling in _written_dates(year, month, day)
    ]
    if (match := _YEAR_LAST.fullmatch(text)) and max(int(match[1]), int(match[3])) <= 12:
        # Whichever day 05/11/2023 means to the user, 11/05/2023 means another.
        typed = f"{int(match[1]):02}/{int(match[3]):02}/{match[4]}"
        return [each for each in spellings if "/" not in each[0] or each[0] == typed]
    return spellings


def _readings(text: str) -> Sequence[tuple[int, int, int | None]]:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, *day = map(int, filter(None, match.groups()))
        return [(year, month, day[0] if day else None)]
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        is_day_first = match[2] == "." or first == second
        return [(year, second, first)] + [(year, first, second)] * (not is_day_first)
    named = named_date(text)
    return [(named[0], named[1], named[2])] if named and named[0] else []


def _is_valid(year: int, month: int, day: int | None) -> bool:
    try:
        return bool(date(year, month, 1 if day is None else day))
    except ValueError:
        return False


def _written_dates(year: int, month: int, day: int | None) -> Iterator[Spelling]:
    def any_word(*spellings: object) -> Pattern:
        return Forms(frozenset(map(str, spellings)))

    y, m, of = any_word(year), any_word(month, f"{month:02}"), any_word("of", "de")
    names = {name: any_word(fold(name)) for name in MONTH_NAMES[month - 1].split()}
    if day is None:
        yield f"{year}-{month:02}", Phrase((y, any_word(f"{month:02}")))
        yield from ((f"{name} {year}", Phrase((word, y))) for name, word in names.items())
        return
    d = any_word(day, f"{day:02}", *(f"{day}{ending}" for ending in ("st", "nd", "rd", "th", "er")))
    yield f"{year}-{month:02}-{day:02}", Phrase((y, m, d))
    yield f"{year}{month:02}{day:02}", any_word(f"{year}{month:02}{day:02}")
    for name, word in names.items():
        yield f"{day} {name} {year}", Phrase((d, word, y))
        yield f"{name} {day}, {year}", Phrase((word, d, y))
        yield f"{day} of {name} {year}", Phrase((d, of, word, y))
        yield f"{day} de {name} de {year}", Phrase((d, of, word, of, y))
    for first, second in ((day, month), (month, day)):
        links = tuple(any_word(number, f"{number:02}") for number in (first, second))
        yield f"{first:02}/{second:02}/{year}", Phrase((*links, y))
