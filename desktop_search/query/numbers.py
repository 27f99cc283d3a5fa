"""Other ways to write a number, an amount or a date."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import product

from desktop_search.analysis.folding import fold, fold_text
from desktop_search.analysis.variants import is_in_arabic_script
from desktop_search.query.dates import readings
from desktop_search.query.months import MONTH_NAMES

Words = tuple[set[str], ...]
"""Consecutive words, each as its spellings."""

MAX_PADDED = 12  # digits
_NUMBERED = re.compile(r"([a-z]*)0*([1-9][0-9]*)")
_AMOUNT = re.compile(r"\W*(\d[\d.,'’\u00a0\u202f]*)([.,])(\d{1,6})\W*")
_CODE = re.compile(r"(?=(?:[a-z]*\d){6})[a-z0-9]{7,34}")
_IN_GROUPS = re.compile(r"\d[\d.-]*(?: \d[\d.-]*)+|[a-z]{2}\d\d(?: \w{1,4})* \w*\d\w*", re.I)
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d\d?)?")
_UNGROUPED = re.compile(r"\W?([1-9]\d{3,11})([.,]\d\d?)?\W?")
_CODE_APART = re.compile(r"[A-Za-z\d]{1,4}(?: [A-Za-z\d]{1,4}){1,2}")
_YEARS = range(1500, 2200)


def may_be_one_term(words: str) -> bool:
    """Whether several words of a query may together have another spelling."""
    if regrouped(words):
        return True
    if _IN_GROUPS.fullmatch(words):
        return bool(codes(words))
    if words.count(" ") == 1:
        return is_in_arabic_script(words)
    return words[-1].isdigit() and bool(dates(words))


def zero_padded(written: str, text: str) -> list[str]:
    """A word of `text` with more or fewer leading zeros: 42 and 0042, or inv42 and inv0042."""
    word = fold(written)
    if not (match := _NUMBERED.fullmatch(word)) or re.search(r"\d[.,:]\d", text):  # 1.5, 1.05
        return []
    letters, digits = match.groups()
    padded = (letters + digits.zfill(width) for width in range(len(digits), MAX_PADDED + 1))
    # Alone, 5 should not find the 05 of every date, nor 05 every 5.
    is_alone = fold(text) == word
    return [each for each in padded if not is_alone or len(each) > 3 or 1 < len(each) < len(word)]


def amounts(text: str) -> Iterator[str]:
    """With more or fewer zeros after the decimal point."""
    if not (match := _AMOUNT.fullmatch(text)) or match[2] in match[1] or dates(text):
        return
    whole, point, fraction = match.groups()
    may_be_thousands = len(whole) <= 3 and whole != "0"
    if may_be_thousands and len(fraction) == 3:
        return
    digits = fraction.rstrip("0")
    for width in range(max(len(digits), 1), 5):
        if width != len(fraction) and not (may_be_thousands and width == 3):
            yield whole + point + digits.ljust(width, "0")
    if fraction == "00":
        yield whole


def regrouped(text: str) -> list[str]:
    """12 500 for 12500 and the reverse, and LS61AB for LS6 1AB."""
    if _IN_THOUSANDS.fullmatch(text):
        return [text.replace(" ", "")]
    if (match := _UNGROUPED.fullmatch(text)) and (match[2] or int(match[1]) not in _YEARS):
        return [f"{int(match[1]):,}".replace(",", " ") + (match[2] or "")]
    # A code has a piece with both letters and digits, or is in capitals: "tax 2024" is none.
    is_code = re.search(r"\d[A-Za-z]|[A-Za-z]\d", text) or (
        text.isupper() and re.search(r"\d", text)
    )
    return [text.replace(" ", "").lower()] if is_code and _CODE_APART.fullmatch(text) else []


def codes(text: str) -> list[str]:
    """A phone or account number without separators, and as dialled at home and from abroad."""
    code = fold_text(text)
    is_decimal = _AMOUNT.fullmatch(text) and text.count(".") < 2
    if not _CODE.fullmatch(code) or is_decimal or ":" in text or dates(text):
        return []
    if len(code) < 9 or not code.isdigit():
        return [code]
    if code[0] == "0":
        return [code, code.lstrip("0")]
    # At home, a 0 replaces the country code. North America just drops its 1.
    national = ("0" + code[cut:] for cut in range(4) if len(code) - cut >= 8)
    return [code, *national, *([code[1:]] if re.fullmatch(r"1\d{10}", code) else [])]


@lru_cache(maxsize=64)
def dates(text: str) -> dict[str, Words]:
    """The date that `text` is, in each usual order and with each name of its month, by label."""
    text = text.strip(".,;()")
    found = [] if text.isalpha() or re.fullmatch(r"\d+\.\d+", text) else readings(text)
    spellings = {
        label: words
        for year, month, day in found
        if year and year in _YEARS and month and _is_valid(year, month, day)
        for label, words in _written_dates(year, month, day)
    }
    if found and (match := re.fullmatch(r"(0?\d|1[0-2])\D(0?\d|1[0-2])\D\d+", text)):
        # Whichever day 05/11/2023 means to the user, 11/05/2023 means another.
        typed = f"{int(match[1]):02}/{int(match[2]):02}/"
        return {k: words for k, words in spellings.items() if "/" not in k or k.startswith(typed)}
    return spellings


def short_dates(text: str) -> Iterator[tuple[str, set[str], Words]]:
    """Those of `dates` that may have a two-digit year: a label, the spellings closed, the words."""
    for label, words in dates(text).items():
        if re.fullmatch(r"\d\d/\d\d/\d{4}|\d+ [a-z]{3} \d{4}", label):
            short = (*words[:2], {label[-2:]})
            yield label[:-4] + label[-2:], set(map("".join, product(*short))), short


def _is_valid(year: int, month: int, day: int | None) -> bool:
    try:
        return bool(date(year, month, 1 if day is None else day))
    except ValueError:
        return False


def _written_dates(year: int, month: int, day: int | None) -> Iterator[tuple[str, Words]]:
    y, m, of = {str(year)}, {str(month), f"{month:02}"}, {"of", "de"}
    names = {name: {fold(name)} for name in MONTH_NAMES[month - 1].split()}
    if day is None:
        yield f"{year}-{month:02}", (y, {f"{month:02}"})
        yield from ((f"{name} {year}", (word, y)) for name, word in names.items())
        return
    numbered = {str(day), f"{day:02}"}
    d = numbered | {f"{day}{ending}" for ending in ("st", "nd", "rd", "th", "er")}
    yield f"{year}-{month:02}-{day:02}", (y, m, d)
    yield f"{year}{month:02}{day:02}", ({f"{year}{month:02}{day:02}"},)
    for name, word in names.items():
        yield f"{day} {name} {year}", (d, word, y)
        yield f"{name} {day}, {year}", (word, d, y)
        yield f"{day} of {name} {year}", (d, of, word, y)
        yield f"{day} de {name} de {year}", (d, of, word, of, y)
    yield f"{day:02}/{month:02}/{year}", (numbered, m, y)
    yield f"{month:02}/{day:02}/{year}", (m, numbered, y)
