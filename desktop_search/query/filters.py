"""The filters of a query, such as ext:pdf or size>10k. `FILTERS`, at the end, lists them all."""

import math
import re
from collections.abc import Callable
from datetime import date
from functools import partial

from desktop_search.common.documents import Kind
from desktop_search.query.ast import Between, Extensions, Filter, Has, InFolder, Kinds, QueryError
from desktop_search.query.dates import date_range

_KIND_NAMES = {kind.value: kind for kind in Kind} | {
    name: kind
    for kind, names in {
        Kind.DOCUMENT: "doc word",
        Kind.SPREADSHEET: "sheet excel",
        Kind.PRESENTATION: "slide powerpoint",
        Kind.MAIL: "email e-mail message",
        Kind.WEB: "html page",
        Kind.TEXT: "code note",
        Kind.IMAGE: "photo picture",
        Kind.AUDIO: "music sound",
        Kind.VIDEO: "movie film",
    }.items()
    for name in names.split()
}
_SIZE = re.compile(r"(\d{1,18}(?:\.\d*)?|\.\d+) ?([kmgt]?)(?:i?b|bytes)?", re.IGNORECASE)
_COMPARISON = re.compile(r"([<>]?=?)(.*)", re.DOTALL)
_LIST_ITEM = re.compile(r"[^,|;\s*.](?:[^,|;\s]*[^,|;\s*.])?")


def _extensions(typed: str, value: str) -> Filter | None:
    values = frozenset(_LIST_ITEM.findall(value.casefold()))
    return Extensions(typed, values) if values else None


def _kinds(typed: str, value: str) -> Filter | None:
    kinds = frozenset(map(_kind, _LIST_ITEM.findall(value)))
    return Kinds(typed, kinds) if kinds else None


def _extensions_or_kinds(typed: str, value: str) -> Filter | None:
    """As in web search, filetype:doc is an extension. filetype:spreadsheet is a type."""
    names = {name.removesuffix("s") for name in _LIST_ITEM.findall(value.lower())}
    are_kinds = names <= _KIND_NAMES.keys() - {"doc", "html", "page"}
    return (_kinds if are_kinds else _extensions)(typed, value)


def _has(typed: str, value: str) -> Filter:
    if not "attachments".startswith(value.lower()):
        raise QueryError(f"“has:{value}” is not a filter. Type has:attachment, or drop the colon.")
    return Has(typed, "attachment")


def _compared(column: str, typed: str, value: str, implied_sign: str = "") -> Filter | None:
    """A size or a date: one value, a range, or a comparison such as >=2024."""
    sign, value = _COMPARISON.findall(value)[0]
    if not value:
        return None
    low, high = _size_range(value) if column == "size" else date_range(value, date.today())
    if column == "size" and not sign and ".." not in value and low:
        raise QueryError(f"Say which side of {value} you mean: size>{value} or size<{value}.")
    low, high = {
        ">": (high, math.inf),
        ">=": (low, math.inf),
        "<": (-math.inf, low),
        "<=": (-math.inf, high),
    }.get(implied_sign or sign, (low, high))
    return Between(typed, column, low, high)


def _kind(name: str) -> Kind:
    if kind := _KIND_NAMES.get(name.lower()) or _KIND_NAMES.get(name.lower().removesuffix("s")):
        return kind
    raise QueryError(
        f"“{name}” is not a type. Type one of {', '.join(Kind)}; or ext:{name} for an extension."
    )


def _size_range(value: str) -> tuple[float, float]:
    first, dots, last = value.partition("..")
    if not dots:
        last = first
    low, high = _bytes(first) if first else 0, _bytes(last) + 1 if last else math.inf
    if low >= high:
        raise QueryError(f"“{value}” ends before it begins. Type {last}..{first}.")
    return low, high


def _bytes(value: str) -> int:
    if not (match := _SIZE.fullmatch(value)):
        raise QueryError(f"“{value}” is not a size. Type size>10k, size<2MB or size:1M..5M.")
    return int(float(match[1]) * 1024 ** "_kmgt".index(match[2].lower() or "_"))


FILTERS: dict[str, Callable[[str, str], Filter | None]] = {
    "ext": _extensions,
    "type": _kinds,
    "filetype": _extensions_or_kinds,
    "has": _has,
    **dict.fromkeys(("dir", "in", "folder"), InFolder),
    "date": partial(_compared, "date"),
    "after": partial(_compared, "date", implied_sign=">="),
    "before": partial(_compared, "date", implied_sign="<"),
    "size": partial(_compared, "size"),
}
"""Each filter's name and parser. A parser takes the filter as typed and its value, and returns a
node, or None while the value is unfinished. To add a filter, add an entry here. If it needs a new
class of `ast.Filter`, add a case for that to `Selector._passing` in search/matching/conditions.py.
"""
