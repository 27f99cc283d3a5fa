"""Reads the value of a filter, such as ext:pdf or size>10k."""

import math
import re
from datetime import date

from desktop_search.common.documents import Kind
from desktop_search.query.ast import Between, Extensions, Filter, InFolder, Kinds, QueryError
from desktop_search.query.dates import date_range

FILTER_NAMES = frozenset(("ext", "type", "dir", "in", "folder", "date", "after", "before", "size"))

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


def read_filter(name: str, value: str, typed: str) -> Filter | None:
    """None for one that has no value yet."""
    if name in ("dir", "in", "folder"):
        return InFolder(typed, value) if value else None
    if name in ("ext", "type"):
        values = [each for raw in re.split(r"[,|;\s]", value) if (each := raw.strip("*."))]
        if not values:
            return None
        if name == "ext":
            return Extensions(typed, frozenset(map(str.casefold, values)))
        return Kinds(typed, frozenset(map(_kind, values)))

    found = _COMPARISON.match(value)
    assert found
    sign, value = {"after": ">=", "before": "<"}.get(name, found[1]), found[2]
    if not value:
        return None
    low, high = _size_range(value) if name == "size" else date_range(value, date.today())
    low, high = {
        ">": (high, math.inf),
        ">=": (low, math.inf),
        "<": (-math.inf, low),
        "<=": (-math.inf, high),
    }.get(sign, (low, high))
    if name == "size" and not sign and ".." not in value and low:
        raise QueryError(f"Say which side of {value} you mean: size>{value} or size<{value}.")
    return Between(typed, "size" if name == "size" else "date", low, high)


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
    if not (found := _SIZE.fullmatch(value)):
        raise QueryError(f"“{value}” is not a size. Type size>10k, size<2MB or size:1M..5M.")
    return int(float(found[1]) * 1024 ** "_kmgt".index(found[2].lower() or "_"))
