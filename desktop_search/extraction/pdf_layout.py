"""A PDF page's text in reading order, with PDFium's errors of order and spacing corrected."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as raw

_LINE = re.compile("[^\n\ufffe]*[\n\ufffe]?")
_FRAGMENTS = re.compile(r"(?<!\S)(?:[^\W\d]{1,3} ){3,}[^\W\d]{1,3}(?!\S)")
_DOT_LEADER = re.compile(r"\. ?(?:\. ?){7}")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_GUTTER = 9
"""Points. A wider gap within a line separates two pieces of it."""
_NARROWEST_COLUMN = 0.2
"""As a share of the page's width. Narrower pieces are the cells of a table."""


def page_text(layer: Any, width: float) -> str:
    text: str = layer.get_text_range()
    # String offsets equal PDFium's only while every character is one UTF-16 unit.
    if len(text.encode("utf-16-le", "replace")) != 2 * len(text):
        return text
    # These keep the length, so offsets stay valid; `clean` removes soft hyphens later.
    text = _FRAGMENTS.sub(lambda run: _without_letter_spacing(layer, run), text)
    text = _ALEF_LAM.sub(lambda pair: _as_written(layer, pair), text)
    return _by_column(layer, text, width)


def _character(layer: Any, offset: int) -> int:
    return int(raw.FPDFText_GetCharIndexFromTextIndex(layer, offset))


def _as_written(layer: Any, pair: re.Match[str]) -> str:
    """Arabic sets lam and alef as one ligature, whose letters PDFium gives in the wrong order."""
    indexes = (_character(layer, at) for at in range(pair.start(), pair.end() + 1))
    first, second, following = (layer.get_charbox(i) if i >= 0 else None for i in indexes)
    return pair[0][::-1] if first and first == second != following else pair[0]


def _without_letter_spacing(layer: Any, run: re.Match[str]) -> str:
    """PDFium takes the gaps in l e t t e r - s p a c e d text for spaces."""
    gaps = {}
    for space in re.finditer(" ", run[0]):
        index = _character(layer, run.start() + space.start())
        if 0 < index < layer.count_chars() - 1:
            _, bottom, right, top = layer.get_charbox(index - 1, loose=True)
            gap = (layer.get_charbox(index + 1, loose=True)[0] - right) / max(top - bottom, 1)
            gaps[space.start()] = gap, raw.FPDFText_IsGenerated(layer, index) == 1
    widest = max((gap for gap, _ in gaps.values()), default=0)
    narrow = {at for at, (gap, made) in gaps.items() if made and 0 <= gap < min(widest / 2, 0.4)}
    if len(narrow) < 3:
        return run[0]
    return "".join("\xad" if at in narrow else letter for at, letter in enumerate(run[0]))


def _pieces(layer: Any) -> Iterator[list[float]]:
    """Left, bottom, right and top of each unbroken stretch of a line, in the order drawn."""
    piece: list[float] = []
    for index in range(layer.count_rects()):
        box = list(layer.get_rect(index))
        if piece and _level(piece, box) and -1 < box[0] - piece[2] < _GUTTER:
            piece[2] = box[2]
        else:
            if piece:
                yield piece
            piece = box
    if piece:
        yield piece


def _level(one: list[float], other: list[float]) -> bool:
    return one[1] < other[3] and other[1] < one[3]


def _by_column(layer: Any, text: str, width: float) -> str:
    """Separate two columns that were drawn a row at a time. A table of contents has none."""
    if _DOT_LEADER.search(text):
        return text
    narrowest = _NARROWEST_COLUMN * width
    starts = Counter(
        round(right[0] / 4) * 4
        for left, right in pairwise(_pieces(layer))
        if _level(left, right)
        and right[0] > left[2]
        and min(left[2] - left[0], right[2] - right[0]) > narrowest
    )
    if not starts or max(starts.values()) < 2 or starts.total() < 3:
        return text
    divide = starts.most_common(1)[0][0] - 6
    done: list[str] = []
    second: list[str] = []
    for line in _LINE.finditer(text):
        cut = _cut(layer, line, divide)
        if cut is None:  # A line across both columns ends the two-column block.
            done += [*second, line[0]]
            second = []
        elif cut == line.end():
            done.append(line[0])
        else:
            done.append(text[line.start() : cut].rstrip() + "\n" * (cut > line.start()))
            second.append(text[cut : line.end()].rstrip() + "\n" * (line[0][-1] != "\ufffe"))
    return "".join(piece if piece[-1:] in "\n\ufffe" else f"{piece}\n" for piece in done + second)


def _cut(layer: Any, line: re.Match[str], divide: float) -> int | None:
    """The offset at which a line enters the second column, or None if no gutter is there."""
    edge = None
    for word in re.finditer(r"[^\s\ufffe]+", line[0]):
        first, last = (
            _character(layer, line.start() + at) for at in (word.start(), word.end() - 1)
        )
        if first < 0 or last < 0:
            continue
        left = layer.get_charbox(first)[0]
        if left >= divide:
            return line.start() + word.start() if edge is None or left - edge >= _GUTTER else None
        edge = layer.get_charbox(last)[2]
    return line.end()
