"""Splits a query into texts, filters and operators. Half-typed syntax is never an error."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from desktop_search.analysis.aliases import EMOJI
from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import with_gershayim, words_of
from desktop_search.query.ast import FIELD_NAMES, Group, NamePattern, Node, QueryError, TextNode
from desktop_search.query.filters import FILTERS
from desktop_search.query.months import MONTH_NAMES

MAX_BOOST = 1000
MAX_DISTANCE = 1000
MAX_EDITS = 2

Token = str | Field | Node
"""A string is an operator or a bracket. A field applies to the bracket that follows it."""

_FIELDS = {name: field for field, names in FIELD_NAMES.items() for name in names}
QUOTES = '"“”„‟«»＂「」『』'
_BOOST = r"\^(?P<boost>\d{1,20}(?:\.\d*)?|\.\d+|)"
_NAMES = "|".join(sorted({*_FIELDS, *FILTERS}))
_MONTHS = "|".join(" ".join(MONTH_NAMES).split())
# After a minus sign, this is a negative amount and not an exclusion.
_AMOUNT = r"""(?: [$€£¥]\d[\d.,]* | \d[\d.,]*[$€£¥] | \d{1,3}(?:,\d{3})+
    | (?:\d+|\d{1,3}(?:[.,']\d{3})+)[.,]\d\d ) (?![^\s)）])"""
_TOKEN = re.compile(
    rf"""(?P<bracket>[(（]|[)）](?:{_BOOST})?)
    | (?P<sign>(?<![^\s(（])[-+−–](?![-+\s]|(?<!\+){_AMOUNT}))
    | (?:(?P<name>(?i:{_NAMES}))(?::\s*|(?<=(?i:size|date))(?=[<>])))?
      (?: [{QUOTES}](?P<phrase>[^{QUOTES}]*)(?P<closed>[{QUOTES}])?(?P<tail>[~^][\d.~^]*)?
        | (?P<bare>(?:[^\s()（）{QUOTES}]|(?<=\d)["”](?=\s|$)|(?<=\d)[\u00a0\u202f](?=\d))+)
        | (?(name)|(?!)) )""",
    re.VERBOSE | re.ASCII,
)
# The spaces in "size > 2 MB" and "date:last week" do not end the filter.
_SPACED_FILTER = rf"""(?<![^\s(（]) [-+]?
        (?: size (?: :\ *[<>]?=? | \ *[<>]=? ) \ * [\d.]+
                (?: \ ?[kmgt]?i?b?\.\.[\d.]+ )? (?: \ (?:[kmgt]i?b?|b|bytes)\b )?
        | date (?: :\ * | \ * ) [<>]=? \ * (?=\d)
        | (?:date|after|before): \ * (?:this|last) \ (?:week|month|year)\b
        | (?:date|after|before): \ * [<>]?=? (?:{_MONTHS}) \ (?=\d{{4}}\b) )"""
_TAIL = re.compile(r"[~^][\d.~^]*$")
# Punctuation that separates two words even without a space, as in "note:plumber" but not in 10:30.
_BREAK = re.compile(r"(?<!\d)[,;:!?](?!//)|[,;:!?](?!\d|//)|\.\.+|--+|[—…，、。；：！？|]")
# A pattern for a file name ends in an extension, or has question marks for digits.
_LIKE_A_NAME = re.compile(
    r"(?=.*[*?])[^@/=:]*(?:\.(?=\d*[^\W\d]|[*?])[\w*?]*[\w*]|[\d_]\?\?[^@/=:]*)"
)
_SPACE = re.compile(r"[^\S\u00a0\u202f]|(?<!\d)\s|\s(?!\d)|[\x00-\x1f\ud800-\udfff]")


def tokens(query: str, plain: bool, fits_a_name: Callable[[str], bool]) -> Iterator[Token | float]:
    """The query's tokens. A float is the boost of the bracket before it."""
    query = _without_spaces_in_filters(_SPACE.sub(" ", with_gershayim(query)))
    for match in _TOKEN.finditer(query):
        name, bare, phrase = (match["name"] or "").lower(), match["bare"], match["phrase"]
        at_end = match.end() == len(query)
        if bracket := match["bracket"]:
            yield "(" if bracket in "(（" else ")"
            yield from map(_boost, filter(None, [match["boost"]]))
        elif match["sign"]:
            yield "+" if match["sign"] == "+" else "NOT"
        elif name in FILTERS:
            value = (bare or phrase or "").strip()
            if value and (node := FILTERS[name](match[0], value)):
                yield node
        elif not plain and _is_name_pattern(name, bare, phrase, fits_a_name):
            yield NamePattern(match[0], bare or phrase)
        elif phrase is not None and (plain or words_of(phrase)):
            yield from _phrase(match, _FIELDS.get(name))
        elif bare is None and phrase is None:
            yield _FIELDS[name]
        elif bare in ("AND", "OR", "NOT") and not name:
            yield bare
        elif words := _words(bare or phrase, _FIELDS.get(name), at_end, plain):
            yield words[0] if len(words) == 1 else Group(tuple(words))


def _phrase(match: re.Match[str], field: Field | None) -> Iterator[TextNode]:
    if words_of(phrase := match["phrase"]):
        unfinished = not match["closed"] and not phrase.endswith(" ")
        text = TextNode(phrase.strip(), field, quoted=True, unfinished=unfinished)
        yield _with_tail(text, match["tail"] or "")


def _is_name_pattern(
    name: str, bare: str | None, phrase: str | None, fits_a_name: Callable[[str], bool]
) -> bool:
    if _FIELDS.get(name) is Field.NAME:
        # Stars only at the ends of one word, as in name:warr*, stand for a word of the name.
        text = bare or phrase or ""
        return bool(re.search(r"[*?]", text)) and not (bare and bare.strip("*").isalnum())
    if name or not bare or not _LIKE_A_NAME.fullmatch(bare):
        return False
    return bool(re.fullmatch(r"\*\.\w+", bare)) or fits_a_name(bare)


def _without_spaces_in_filters(query: str) -> str:
    if not any(sign in query for sign in ":<>"):
        return query
    pieces = re.split(f"([{QUOTES}][^{QUOTES}]*[{QUOTES}]?)", query)
    pieces[::2] = (
        re.sub(
            _SPACED_FILTER,
            lambda match: match[0].replace(" ", ""),
            outside_quotes,
            flags=re.X | re.I,
        )
        for outside_quotes in pieces[::2]
    )
    return "".join(pieces)


def _words(bare: str, field: Field | None, at_end: bool, plain: bool) -> list[TextNode]:
    if bare.isascii() and bare.isalnum():
        return [TextNode(bare, field, unfinished=at_end)]
    tail = match[0] if (match := _TAIL.search(bare)) else ""
    body = bare.removesuffix(tail)
    emoji = [] if plain else EMOJI.findall(body)
    body = EMOJI.sub("|", body) if emoji else body
    pieces = [body] if "://" in body else _BREAK.split(body)
    texts = [
        TextNode(piece, field, unfinished=at_end and number == len(pieces))
        for number, piece in enumerate(pieces, 1)
        if words_of(piece)
    ]
    return [_with_tail(text, tail) for text in (*texts, *(TextNode(e, field) for e in emoji))]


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
