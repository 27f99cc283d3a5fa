"""Finds the cues among a query's plain words: a time, a type, a sender, or "latest"."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import permutations
from typing import Any

from desktop_search.analysis.folding import fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.stop_words import is_common
from desktop_search.analysis.variants import without_elision
from desktop_search.common.wording import counted
from desktop_search.query import cue_words
from desktop_search.query.ast import CueKind, Filter, Group, QueryError, Syntax, TextNode
from desktop_search.query.dates import period_ago, readings, written_month
from desktop_search.query.filters import FILTERS
from desktop_search.query.lexer import QUOTES
from desktop_search.query.months import FOLDED_MONTHS, MONTH_NAMES

CUE_BOOST = 1 / 3
"""A cue's words still count as words, for "theresa may speech" and "excel tips"."""
_MAX_WORDS = 6
_YEARS = range(1950, 2100)
_PIECE = re.compile(rf"[{QUOTES}][^{QUOTES}]*[{QUOTES}]?|\([^)]*\)?|[^\s,;!?]+")
_POSSESSIVE = re.compile(r"['’ʼ]s\.?$", re.IGNORECASE)
_ELIDED_OF = re.compile("d['’ʼ]", re.IGNORECASE)
_SHORT_YEAR = re.compile("['’][0-4][0-9]")


@dataclass(frozen=True, slots=True)
class Cue:
    kind: CueKind
    label: str
    filter: str | None
    """What could be typed in its place, to keep only the files that fit."""
    value: Filter | TextNode | None
    """That filter, parsed."""
    text: str
    span: tuple[int, int]
    """Where `text` is in the query."""
    words: tuple[str, ...]
    is_off: bool


_Found = tuple[CueKind, str, str | None]
"""A cue's kind, label and filter."""
_Meanings = Mapping[str, Any]
"""What an entry of `cue_words` means, by the name of each table that has it: its roles.

A month or a season with the role ALONE is a time even without a year.
"""


def with_cues(
    tree: Group, query: str, today: date, is_sender: Callable[[str], bool], off: Collection[str]
) -> tuple[Group, tuple[Cue, ...]]:
    """The tree with the cues' words marked, and the cues. Those that are `off` mark nothing."""
    texts = [n for n in tree.nodes if isinstance(n, TextNode)]
    bare = {n.text for n in texts if n.syntax is Syntax.WORD and not n.field and n.boost == 1}
    pieces = list(_PIECE.finditer(query))
    words = [piece[0] if piece[0] in bare else "" for piece in pieces]
    cues: dict[str, Cue] = {}
    for first, stop, (kind, label, typed) in _scan(words, today, is_sender):
        span = pieces[first].start(), pieces[stop - 1].end()
        text = query[slice(*span)]
        with suppress(QueryError):  # a day that the calendar does not have
            value = _parsed(typed) if typed else None
            cue = Cue(kind, label, typed, value, text, span, (*words[first:stop],), text in off)
            cues.setdefault(label, cue)
    if len(tree.nodes) == 1:  # Alone, "current" is a word.
        cues = {label: cue for label, cue in cues.items() if cue.kind is not CueKind.LATEST}
    kinds = {word: cue.kind for cue in cues.values() if not cue.is_off for word in cue.words}
    nodes = (
        replace(n, cue=kinds[n.text], boost=CUE_BOOST)
        if isinstance(n, TextNode) and n.text in kinds and not (n.quoted or n.field)
        else n
        for n in tree.nodes
    )
    return Group(tuple(nodes)) if kinds else tree, tuple(cues.values())


def _parsed(typed: str) -> Filter | TextNode | None:
    name, _, value = typed.partition(":")
    if name == "from":
        return TextNode(value.strip('"'), Field.AUTHOR, quoted=True)
    return FILTERS[name](typed, value)


def _scan(
    words: list[str], today: date, is_sender: Callable[[str], bool]
) -> Iterator[tuple[int, int, _Found]]:
    """From the left, the longest run of words that is a cue."""
    first, keys = 0, list(map(_key, words))
    if _first_words().isdisjoint(keys) and "".join(words).isalpha():
        return
    while first < len(words):
        for stop in range(min(first + _MAX_WORDS, len(words)), first, -1):
            if not all(run := words[first:stop]):
                continue
            entries = _entries(keys[first:stop])
            if _has_role(words[:first][-1:], "IN") or _ELIDED_OF.match(run[0]):
                entries[0] = {**entries[0], "ALONE": True}
            after = _meanings().get("".join(keys[stop : stop + 1]), {})
            found = _time(run, entries, today) or _word(entries) or _sender(run, after, is_sender)
            if found:
                yield first, stop, found
            if found or _take(entries, "NO_CUES"):
                first = stop - 1
                break
        first += 1


def _key(word: str) -> str:
    """Folded, with avril for d'avril and 2024 for '24."""
    if fold(word) in _meanings():
        return fold(word)
    return "20" + word[1:] if _SHORT_YEAR.fullmatch(word) else fold(without_elision(word) or word)


def _entries(keys: list[str]) -> list[_Meanings]:
    """Splits folded words into entries of the table, the longest first."""
    for stop in range(len(keys), 0, -1):
        if meanings := _meanings().get(" ".join(keys[:stop])):
            return [meanings, *_entries(keys[stop:])]
    if not keys:
        return []
    number = int(keys[0]) if keys[0].isascii() and keys[0].isdigit() else 0
    role = "YEAR" if number in _YEARS else "COUNTS" if 0 < number < 100 else ""
    return [{role: number}, *_entries(keys[1:])]


def _word(entries: list[_Meanings]) -> _Found | None:
    if found := _take(entries, "TYPES"):
        label, typed = found[0]
        return CueKind.TYPE, label, typed
    return (CueKind.LATEST, "Latest", None) if _take(entries, "LATEST") else None


def _sender(run: list[str], after: _Meanings, is_sender: Callable[[str], bool]) -> _Found | None:
    """As in "from Anna", "Anna's email" and "Anna wrote", if some document is by that name."""
    roles = [_meanings().get(fold(word), {}) for word in run]
    starts = [n for n in range(1, len(run)) if _has_role(run[:n], "FROM")]
    if starts:
        skipped = starts[-1]
        while skipped < len(run) - 1 and "BEFORE_A_NAME" in roles[skipped]:
            skipped += 1
        name = run[skipped:]
    elif _ELIDED_OF.match(run[0]):
        name = [run[0][2:], *run[1:]]
    elif _POSSESSIVE.search(run[-1]) and after.get("TYPES", ("", ""))[1] == "type:mail":
        name = [*run[:-1], _POSSESSIVE.sub("", run[-1])]
    else:
        name = run[:-1] if "WROTE" in roles[-1] else []
    text = " ".join(name).rstrip(".")
    if not name or any(is_common(fold(word)) for word in name) or not is_sender(text):
        return None
    return CueKind.SENDER, f"From {text}", f'from:"{text}"' if " " in text else f"from:{text}"


def _has_role(words: list[str], role: str) -> bool:
    return role in _meanings().get(" ".join(map(fold, words)), {})


def _time(run: list[str], entries: list[_Meanings], today: date) -> _Found | None:
    text = " ".join(run).rstrip(".")
    if found := _named_period(entries, today):
        label, first, last = found
        return CueKind.TIME, label, f"date:{first}" if first == last else f"date:{first}..{last}"
    if "OPEN_ENDED" in entries[0] and entries[1:]:
        how, name = entries[0]["OPEN_ENDED"]
        if found := _named_period([{**entries[1], "ALONE": True}, *entries[2:]], today):
            label, first, last = found
            label = label if label.split()[-1].isdigit() else label.lower()
            return CueKind.TIME, f"{how} {label}", name + (last if how == "After" else first)
    # A written date. Without a year or a day, only the full name of a month counts.
    dates = [] if text.isalpha() or text.isdigit() or "." in text[-5:] else readings(text)
    if len(dates) != 1 or any(key in entries[at] for at in (0, -1) for key in ("OF", "FROM")):
        return None
    year, month, day = dates[0]
    if not (month and 1 <= month <= 12 and (year in _YEARS if year else day)):
        return None
    year = year or today.year - ((month, day or 1) > (today.month, today.day))
    if not day:
        return CueKind.TIME, f"{_month_name(month)} {year}", f"date:{year}-{month:02}"
    return CueKind.TIME, f"{day} {_month_name(month)} {year}", f"date:{year}-{month:02}-{day:02}"


def _named_period(entries: list[_Meanings], today: date) -> tuple[str, str, str] | None:
    if len(entries) == 3 and "OF" in entries[1]:
        entries = entries[::2]
    return _relative(entries, today) or _in_a_year(entries, today)


def _take(entries: list[_Meanings], *roles: str) -> list[Any] | None:
    """The entries' meanings in these roles, if each entry has one of them, in any order."""
    if len(entries) == len(roles):
        for order in permutations(entries):
            if all(role in entry for role, entry in zip(roles, order, strict=True)):
                return [entry[role] for role, entry in zip(roles, order, strict=True)]
    return None


def _relative(entries: list[_Meanings], today: date) -> tuple[str, str, str] | None:
    """The label, and the first and last date, of "yesterday", "last month" or "2 weeks ago"."""
    if found := _take(entries, "DAYS_AGO"):
        day = period_ago("day", found[0], today)
        return ("Today", "Yesterday", "Two days ago")[found[0]], *day
    if found := _take(entries, "THIS", "UNITS"):
        return f"This {found[1]}", *period_ago(found[1], 0, today)
    if (found := _take(entries, "LAST", "UNITS")) and found[1] != "day":
        return f"Last {found[1]}", *period_ago(found[1], 1, today)
    if found := _take(entries, "COUNTS", "UNITS", "AGO"):
        return f"{counted(*found[:2])} ago", *period_ago(found[1], found[0], today)
    if found := _take(entries, "COUNTS", "UNITS", "LAST"):
        first, _ = period_ago(found[1], found[0], today)
        return f"The last {counted(*found[:2])}", first, str(today)
    return None


def _in_a_year(entries: list[_Meanings], today: date) -> tuple[str, str, str] | None:
    """The same for "2023", "march", "last summer", "may 2024" or "june last year"."""
    if found := _take(entries, "YEAR"):
        return (str(found[0]),) * 3
    at = next((n for n, entry in enumerate(entries) if "PARTS_OF_A_YEAR" in entry), None)
    if at is None:
        return None
    name, month, months = entries[at]["PARTS_OF_A_YEAR"]
    rest = entries[:at] + entries[at + 1 :]
    year = today.year - (month > today.month)  # the latest that has begun
    if found := _take(rest, "YEAR"):
        year = found[0]
    elif found := _take(rest, "THIS", "UNITS") or _take(rest, "LAST", "UNITS"):
        year = today.year - (found[0] == "LAST") if found[1] == "year" else 0
    elif months <= 3 and _take(rest, "LAST"):  # the latest that has ended
        year -= written_month(year, month + months) > written_month(today.year, today.month)
    elif not (months <= 3 and _take(rest, "THIS")) and (
        rest or months > 3 or "ALONE" not in entries[at]
    ):
        year = 0
    # "Winter 2024" may mean either end of that year.
    first = 1 if name == "Winter" and _take(rest, "YEAR") else month
    dates = written_month(year, first), written_month(year, month + months - 1)
    return (f"{name} {year}", *dates) if year else None


def _month_name(month: int) -> str:
    return MONTH_NAMES[month - 1].split()[0].capitalize()


@cache
def _meanings() -> dict[str, dict[str, Any]]:
    """By folded entry."""
    tables = {role: table for role, table in vars(cue_words).items() if role.isupper()}
    months = {(_month_name(n), n, 1): ",".join(names) for n, names in enumerate(FOLDED_MONTHS, 1)}
    tables["PARTS_OF_A_YEAR"] = tables["PARTS_OF_A_YEAR"] | months
    full_names = (name for names in FOLDED_MONTHS for name in names if len(name) > 3)
    tables["ALONE"] = ",".join(set(full_names) - {"marco", "mars", "julio", "mayo", "sept"})
    meanings: dict[str, dict[str, Any]] = {}
    for role, table in tables.items():
        for meaning, entries in table.items() if isinstance(table, dict) else [(role, table)]:
            for entry in entries.split(","):
                before, endings, after, *_ = *re.split("[()]", entry), "", ""
                for ending in ("", *endings.split("/")):
                    words = f"{before}{ending}{after}".replace("'", "").split()
                    for key in " ".join(words), "".join(words):
                        meanings.setdefault(key, {})[role] = meaning
    return meanings


@cache
def _first_words() -> frozenset[str]:
    return frozenset(entry.split()[0] for entry in _meanings())
