"""Splits a query into texts, filters and operators. Half-typed syntax is never an error."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import with_gershayim, words_of
from desktop_search.query.ast import FIELD_NAMES, Group, Node, QueryError, TextNode
from desktop_search.query.filters import FILTERS

MAX_BOOST = 1000
MAX_DISTANCE = 1000
MAX_EDITS = 2

Token = str | Field | Node
"""A string is an operator or a bracket. A field applies to the bracket that follows it."""

_FIELDS = {name: field for field, names in FIELD_NAMES.items() for name in names}
_QUOTES = '"“”„‟«»＂「」『』'
_BOOST = r"\^(?P<boost>\d{1,20}(?:\.\d*)?|\.\d+|)"
_NAMES = "|".join(sorted({*_FIELDS, *FILTERS}))
_TOKEN = re.compile(
    rf"""(?P<bracket>[(（]|[)）](?:{_BOOST})?)
    | (?P<sign>(?<![^\s(（])[-+−–](?![-+\s]))
    | (?:(?P<name>(?i:{_NAMES}))(?::\s*|(?<=(?i:size|date))(?=[<>])))?
      (?: [{_QUOTES}](?P<phrase>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}])?(?P<tail>[~^][\d.~^]*)?
        | (?P<bare>(?:[^\s()（）{_QUOTES}]|(?<=\d)["”](?=\s|$)|(?<=\d)[\u00a0\u202f](?=\d))+)
        | (?(name)|(?!)) )""",
    re.VERBOSE | re.ASCII,
)
# The spaces in "size > 2 MB" and "date:last week" do not end the filter.
_SPACED_FILTER = re.compile(
    r"""(?<![^\s(（]) [-+]?
        (?: size (?: :\ *[<>]?=? | \ *[<>]=? ) \ * [\d.]+
                (?: \ ?[kmgt]?i?b?\.\.[\d.]+ )? (?: \ (?:[kmgt]i?b?|b|bytes)\b )?
        | date (?: :\ * | \ * ) [<>]=? \ * (?=\d)
        | (?:date|after|before): \ * (?:this|last) \ (?:week|month|year)\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_TAIL = re.compile(r"[~^][\d.~^]*$")
# Punctuation that separates two words even without a space, as in "note:plumber" but not in 10:30.
_BREAK = re.compile(r"(?<!\d)[,;:!?](?!//)|[,;:!?](?!\d|//)|\.\.+|--+|[—…，、。；：！？|]")
_SPACE = re.compile(r"[^\S\u00a0\u202f]|(?<!\d)\s|\s(?!\d)|[\x00-\x1f\ud800-\udfff]")


def tokens(query: str) -> Iterator[Token | float]:
    """The query's tokens. A float is the boost of the bracket before it."""
    query = _without_spaces_in_filters(_SPACE.sub(" ", with_gershayim(query)))
    for match in _TOKEN.finditer(query):
        name, bare, phrase = (match["name"] or "").lower(), match["bare"], match["phrase"]
        at_end = match.end() == len(query)
        if bracket := match["bracket"]:
            yield "(" if bracket in "(（" else ")"
            if match["boost"]:
                yield _boost(match["boost"])
        elif match["sign"]:
            yield "+" if match["sign"] == "+" else "NOT"
        elif name in FILTERS:
            value = (bare or phrase or "").strip()
            if value and (node := FILTERS[name](match[0], value)):
                yield node
        elif phrase is not None:
            unfinished = not match["closed"] and not phrase.endswith(" ")
            text = TextNode(phrase.strip(), _FIELDS.get(name), quoted=True, unfinished=unfinished)
            if words_of(phrase):
                yield _with_tail(text, match["tail"] or "")
        elif bare is None:
            yield _FIELDS[name]
        elif bare in ("AND", "OR", "NOT") and not name:
            yield bare
        elif words := _words(bare, _FIELDS.get(name), at_end):
            yield words[0] if len(words) == 1 else Group(tuple(words))


def _without_spaces_in_filters(query: str) -> str:
    pieces = re.split(f"([{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]?)", query)
    pieces[::2] = (
        _SPACED_FILTER.sub(lambda match: match[0].replace(" ", ""), outside_quotes)
        for outside_quotes in pieces[::2]
    )
    return "".join(pieces)


def _words(bare: str, field: Field | None, at_end: bool) -> list[TextNode]:
    tail = match[0] if (match := _TAIL.search(bare)) else ""
    body = bare.removesuffix(tail)
    pieces = [body] if "://" in body else _BREAK.split(body)
    return [
        _with_tail(TextNode(piece, field, unfinished=at_end and number == len(pieces)), tail)
        for number, piece in enumerate(pieces, 1)
        if words_of(piece)
    ]


def _with_tail(text: TextNode, tail: str) -> TextNode:
    """Applies ~ and ^."""
    if boost := re.search(_BOOST, tail):
        text = replace(text, boost=_boost(boost["boost"] or "1"), unfinished=False)
    if near := re.search(r"~(\d{0,9})", tail):
        if text.quoted:
            distance = min(int(near[1]), MAX_DISTANCE) if near[1] else None
        else:
            distance = min(int(near[1] or MAX_EDITS), MAX_EDITS)
        text = replace(text, distance=distance, unfinished=False)
    return text


def _boost(typed: str) -> float:
    if (boost := float(typed)) > MAX_BOOST:
        raise QueryError(f"A boost can be at most ^{MAX_BOOST}.")
    return boost
