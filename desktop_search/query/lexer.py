"""Splits a query into texts, filters and operators. Half-typed syntax is never an error."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import with_gershayim, words_of
from desktop_search.query.ast import Group, Node, QueryError, TextNode
from desktop_search.query.filters import FILTER_NAMES, read_filter

MAX_BOOST = 1000
MAX_DISTANCE = 1000
MAX_EDITS = 2

Token = str | Field | Node
"""A string is an operator or a bracket. A field applies to the bracket that follows it."""

_FIELDS = {
    "name": Field.NAME,
    "filename": Field.NAME,
    "title": Field.TITLE,
    "subject": Field.TITLE,
    "author": Field.AUTHOR,
    "from": Field.AUTHOR,
    "to": Field.RECIPIENTS,
}
_QUOTES = '"“”„‟«»＂「」『』'
_BOOST = r"\^(?P<boost>\d{1,20}(?:\.\d*)?|\.\d+|)"
_NAMES = "|".join(sorted({*_FIELDS, *FILTER_NAMES}))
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
# Punctuation that parts two words even without a space, as in "note:plumber" but not in 10:30.
_BREAK = re.compile(r"(?<!\d)[,;:!?](?!//)|[,;:!?](?!\d|//)|\.\.+|--+|[—…，、。；：！？|]")
_SPACE = re.compile(r"[^\S\u00a0\u202f]|(?<!\d)\s|\s(?!\d)|[\x00-\x1f\ud800-\udfff]")


def tokens(query: str) -> Iterator[Token | float]:
    """A number is the boost of the bracket before it."""
    query = _with_filters_closed(_SPACE.sub(" ", with_gershayim(query)))
    for found in _TOKEN.finditer(query):
        name, bare, phrase = (found["name"] or "").lower(), found["bare"], found["phrase"]
        at_end = found.end() == len(query)
        if bracket := found["bracket"]:
            yield "(" if bracket in "(（" else ")"
            if found["boost"]:
                yield _boost(found["boost"])
        elif found["sign"]:
            yield "+" if found["sign"] == "+" else "NOT"
        elif name in FILTER_NAMES:
            if chosen := read_filter(name, (bare or phrase or "").strip(), found[0]):
                yield chosen
        elif phrase is not None:
            unfinished = not found["closed"] and not phrase.endswith(" ")
            text = TextNode(phrase.strip(), _FIELDS.get(name), quoted=True, unfinished=unfinished)
            if words_of(phrase):
                yield _with_tail(text, found["tail"] or "")
        elif bare is None:
            yield _FIELDS[name]
        elif bare in ("AND", "OR", "NOT") and not name:
            yield bare
        elif words := _words(bare, _FIELDS.get(name), at_end):
            yield words[0] if len(words) == 1 else Group(tuple(words))


def _with_filters_closed(query: str) -> str:
    pieces = re.split(f"([{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]?)", query)
    pieces[::2] = (
        _SPACED_FILTER.sub(lambda found: found[0].replace(" ", ""), outside_quotes)
        for outside_quotes in pieces[::2]
    )
    return "".join(pieces)


def _words(bare: str, field: Field | None, at_end: bool) -> list[TextNode]:
    tail = found[0] if (found := _TAIL.search(bare)) else ""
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
