"""What a spreadsheet shows for a number and for a page header, given Excel's codes for them."""

import calendar
import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache, partial

Show = Callable[[float], str]

# Excel shows 14 and 22 in the order of the viewer's region. Here they are ISO 8601.
BUILT_IN_FORMATS = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
}

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_TIME_PART = re.compile(r"[ymdhs]+|\[[hms]+\]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')


def header_text(code: str) -> str:
    """The words of a page header or footer, without the codes for fonts and fields."""
    instead = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}
    return _HEADER_CODE.sub(lambda match: instead.get(match[0], ""), code)


def general(value: float) -> str:
    return f"{value:.15g}" if value.is_integer() or abs(value) >= 1e9 else f"{value:.10g}"


@lru_cache(maxsize=1024)
def formatter(code: str, from_1904: bool = False) -> Show:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    shows = [_section(tokens, from_1904) for tokens in sections[:3]]
    conditions = [_CONDITION.search("".join(tokens)) for tokens in sections[:3]]
    if shows == [general]:
        return general

    def show(value: float) -> str:
        try:
            if conditions[0]:
                index = next((i for i, c in enumerate(conditions) if not c or _holds(c, value)), 0)
            elif value < 0 and len(shows) > 1 and shows[1] is not general:
                return shows[1](-value)
            else:
                index = 2 if value == 0 and len(shows) > 2 else 0
            return "-" * (value < 0) + shows[index](abs(value))
        except (ArithmeticError, ValueError):
            return general(value)

    return show


def _holds(condition: re.Match[str], value: float) -> bool:
    bound = float(condition[2])
    return ("<" if value < bound else ">" if value > bound else "=") in condition[1]


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token.strip('"')
        case "\\":
            return token[1:]
        case "_" | "*":
            return ""
        case "[":
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token


def _section(tokens: list[str], from_1904: bool) -> Show:
    if any(_TIME_PART.fullmatch(token) for token in tokens):
        return _moment(tokens, from_1904)
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        if not tokens or any(token.lower() in ("general", "@") for token in tokens):
            parts = [None if t.lower() in ("general", "@") else _literal(t) for t in tokens]
            if not any(parts):
                return general
            return lambda value: "".join(general(value) if p is None else p for p in parts)
        words = "".join(map(_literal, tokens))
        return lambda _: words
    first, last = places[0], places[-1] + 1
    first -= tokens[first - 1 : first] == ["."]
    scale = Decimal(100) ** tokens.count("%")
    while tokens[last : last + 1] == [","]:
        scale /= 1000
        tokens = tokens[:last] + tokens[last + 1 :]
    if fraction := re.match(r"([#0?]+ +)?[#0?]+/([1-9]\d*|[#0?]+)", "".join(tokens[first:])):
        return partial(_fraction, fraction[2], bool(fraction[1]))
    before, after = ("".join(map(_literal, part)) for part in (tokens[:first], tokens[last:]))
    digits = _digits(tokens[first:last], scale)
    return lambda value: before + digits(value) + after


def _fraction(below: str, mixed: bool, value: float) -> str:
    whole = int(value) if mixed else 0
    if below[0] in _DIGITS:
        nearest = Fraction(value - whole).limit_denominator(10 ** len(below) - 1)
        top, bottom = nearest.as_integer_ratio()
    else:
        top, bottom = round((value - whole) * int(below)), int(below)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)


def _digits(tokens: list[str], scale: Decimal) -> Show:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, decimals = tokens[:point], tokens[point + 1 :]
    if any(token.lower() in ("e+", "e-") for token in tokens):
        precision = len(re.findall(r"^[0#]*", "".join(decimals))[0])
        return lambda value: f"{value:.{precision}E}"
    most, least = sum(token in _DIGITS for token in decimals), decimals.count("0")
    step, width = Decimal(10) ** -most, whole.count("0")
    pattern = any(token not in (*_DIGITS, ",") for token in whole)
    style = ",f" if "," in whole and not pattern else "f"

    def show(value: float) -> str:
        # Excel keeps 15 digits and rounds halves up, where a float's own formatting would not.
        rounded = _EXACT.quantize(Decimal(f"{value:.15g}") * scale, step)
        left, _, right = format(rounded, style).partition(".")
        left = left.lstrip("0").rjust(width, "0")
        right = right.rstrip("0").ljust(least, "0")
        return (_fill(whole, left) if pattern else left) + ("." + right if right else "")

    return show


def _fill(tokens: list[str], digits: str) -> str:
    """Fill a pattern with digits from the right, as for a telephone number."""
    shown = ""
    for token in reversed(tokens):
        if token in _DIGITS:
            shown, digits = digits[-1:] + shown, digits[:-1]
        else:
            shown = _literal(token) + shown
    return digits + shown


def _moment(tokens: list[str], from_1904: bool) -> Show:
    codes = [token.lower() for token in tokens]
    timed = [index for index, token in enumerate(tokens) if _TIME_PART.fullmatch(token)]
    letters = ["", *(codes[index].strip("[]")[0] for index in timed), ""]
    for order, index in enumerate(timed):
        if codes[index] in ("m", "mm") and (letters[order] == "h" or letters[order + 2] == "s"):
            codes[index] += "inute"
    hour = "{hour12" if "am/pm" in codes or "a/p" in codes else "{t.hour"
    numbers = {"m": "{t.month", "d": "{t.day", "h": hour, "s": "{t.second", "minute": "{t.minute"}
    elapsed = {"h": "{hours", "m": "{minutes", "s": "{seconds"}
    fields = {
        # A doubled letter pads the number to two digits.
        **{code: f"{field}}}" for code, field in numbers.items()},
        **{code[0] + code: f"{field}:02}}" for code, field in numbers.items()},
        **{f"[{code}]": f"{field}}}" for code, field in elapsed.items()},
        **{f"[{code * 2}]": f"{field}:02}}" for code, field in elapsed.items()},
        **dict.fromkeys(("y", "yy"), "{year:02}"),
        **dict.fromkeys(("yyy", "yyyy"), "{t.year}"),
        "mmm": "{month:.3}",
        "mmmm": "{month}",
        "mmmmm": "{month:.1}",
        "ddd": "{day:.3}",
        "dddd": "{day}",
        "am/pm": "{half}",
        "a/p": "{half:.1}",
    }
    template = "".join(
        fields.get(code) or _literal(token).replace("{", "{{").replace("}", "}}")
        for code, token in zip(codes, tokens, strict=True)
    )
    template, fractional = re.subn(
        r"(?<=\})\.(0{1,3})", lambda zeros: f".{{milli:.{len(zeros[1])}}}", template
    )
    months, days = list(calendar.month_name), list(calendar.day_name)

    def show(value: float) -> str:
        seconds = round(value * 86400, 3 if fractional else 0)
        # Day 60 is 29 February 1900, which Excel counts but which did not exist.
        start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (value < 60))
        t = start + timedelta(seconds=seconds)
        return template.format(
            t=t,
            year=t.year % 100,
            month=months[t.month],
            day=days[t.weekday()],
            hour12=t.hour % 12 or 12,
            half="AM" if t.hour < 12 else "PM",
            hours=int(seconds // 3600),
            minutes=int(seconds // 60),
            seconds=math.floor(seconds),
            milli=f"{t.microsecond // 1000:03}",
        )

    return show
