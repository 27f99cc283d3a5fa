"""A PDF page's text in reading order, with PDFium's errors of order and spacing corrected."""

import re
import string
import struct
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as raw

from desktop_search.extraction.pdf_ligatures import with_ligatures
from desktop_search.extraction.typesetting import ACCENTS, accented

_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
_LINE = re.compile("[^\n\ufffe]*[\n\ufffe]?")
_FRAGMENTS = re.compile(r"(?<!\S)(?:[^\W\d]{1,3} ){3,}[^\W\d]{1,3}(?!\S)")
_SINGLE_CHARACTERS = re.compile(r"(?<!\S)\S(?: +\S{1,2}(?!\S)){2,}")
_HEADING = re.compile(r"[\w &'’.,!?–-]+:?")
"""A formula is spaced evenly too, but has other signs."""
_ACCENT = re.compile(f"[{re.escape(''.join(ACCENTS))}]")
_REMOVED = "\u2060"
"""Takes the place of a removed character, so that offsets stay valid."""
_DOT_LEADER = re.compile(r"\. ?(?:\. ?){7}")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_WIDEST_LETTER_GAP = 0.7
"""In line heights. Letters further apart are the cells of a table."""
_GUTTER = 9
"""Points. A wider gap within a line separates two pieces of it."""
_NARROWEST_COLUMN = 0.2
"""As a share of the page's width. Narrower pieces are the cells of a table."""


def page_text(layer: Any, width: float) -> str:
    text = with_surrogates(layer.get_text_range())
    text = _with_accents_placed(layer, with_ligatures(layer, text))
    text = _SINGLE_CHARACTERS.sub(lambda run: _without_even_spacing(layer, run), text)
    text = _FRAGMENTS.sub(lambda run: _without_letter_spacing(layer, run), text)
    text = _ALEF_LAM.sub(lambda pair: _as_written(layer, pair), text)
    text = _by_column(layer, text, width).replace(_REMOVED, "")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def with_surrogates(text: str) -> str:
    """A character beyond U+FFFF as its two UTF-16 units, so that offsets equal PDFium's."""
    return _BEYOND_16_BITS.sub(
        lambda wide: "".join(map(chr, struct.unpack("<2H", wide[0].encode("utf-16-le")))), text
    )


def _character(layer: Any, offset: int) -> int:
    return int(raw.FPDFText_GetCharIndexFromTextIndex(layer, offset))


def _as_written(layer: Any, pair: re.Match[str]) -> str:
    """Arabic sets lam and alef as one ligature, whose letters PDFium gives in the wrong order."""
    indexes = (_character(layer, at) for at in range(pair.start(), pair.end() + 1))
    first, second, following = (layer.get_charbox(i) if i >= 0 else None for i in indexes)
    return pair[0][::-1] if first and first == second != following else pair[0]


def _with_accents_placed(layer: Any, text: str) -> str:
    """TeX draws an accent as a glyph of its own. PDFium may list it anywhere later in the line."""
    characters: list[str] = []
    for accent in _ACCENT.finditer(text):
        at = accent.start()
        if (base := _accented_letter(layer, accent)) is None:
            continue
        characters = characters or list(text)
        whole = accented(characters[base], accent[0])
        if len(whole) == 1:
            # Drop the spaces that PDFium put around the accent, if the glyphs beside it touch.
            start = at - (text[at - 1 : at] == " ")
            end = at + 1 + (text[at + 1 : at + 2] == " ")
            if not _touch(layer, start - 1, end):
                start, end = start if text[at + 1 : at + 2].isspace() else at, at + 1
            characters[start:end], characters[base] = _REMOVED * (end - start), whole
    return "".join(characters) or text


def _accented_letter(layer: Any, accent: re.Match[str]) -> int | None:
    """The offset of the glyph that is just under an accent, or just over a cedilla."""
    if (index := _character(layer, accent.start())) < 0:
        return None
    left, bottom, right, top = layer.get_charbox(index)
    _, low, _, high = layer.get_charbox(index, loose=True)
    x, reach = (left + right) / 2, (high - low) / 4
    y = top + reach if accent[0] in "¸˛" else bottom - reach
    base = raw.FPDFText_GetCharIndexAtPos(layer, x, y, reach, reach / 2)
    if base < 0 or base == index:
        return None
    left, _, right, _ = layer.get_charbox(base, loose=True)
    offset = int(raw.FPDFText_GetTextIndexFromCharIndex(layer, base))
    return offset if 0 <= offset < len(accent.string) and left < x < right else None


def _touch(layer: Any, first: int, second: int) -> bool:
    indexes = [_character(layer, offset) for offset in (first, second)]
    if min(indexes) < 0:
        return False
    one, other = (layer.get_charbox(index, loose=True) for index in indexes)
    return bool(abs(other[0] - one[2]) < (one[3] - one[1]) / 8)


def _gaps(layer: Any, run: re.Match[str]) -> dict[int, tuple[float, bool]]:
    """By offset in a run: each space's width in line heights, and whether PDFium inserted it."""
    gaps = {}
    for space in re.finditer(" ", run[0]):
        index = _character(layer, run.start() + space.start())
        if 0 < index < layer.count_chars() - 1:
            _, bottom, right, top = layer.get_charbox(index - 1, loose=True)
            gap = (layer.get_charbox(index + 1, loose=True)[0] - right) / max(top - bottom, 1)
            gaps[space.start()] = gap, raw.FPDFText_IsGenerated(layer, index) == 1
    return gaps


def _closed_up(
    run: re.Match[str], gaps: dict[int, tuple[float, bool]], limit: float, least: int
) -> str:
    narrow = {at for at, (gap, inserted) in gaps.items() if inserted and 0 <= gap < limit}
    if len(narrow) < least:
        return run[0]
    return "".join(_REMOVED if at in narrow else letter for at, letter in enumerate(run[0]))


def _without_letter_spacing(layer: Any, run: re.Match[str]) -> str:
    """PDFium takes the gaps in l e t t e r - s p a c e d words for spaces."""
    gaps = _gaps(layer, run)
    widest = max((gap for gap, _ in gaps.values()), default=0)
    return _closed_up(run, gaps, min(widest / 2, 0.4), 3)


def _without_even_spacing(layer: Any, run: re.Match[str]) -> str:
    """A widely spaced heading may be one word, with no wider gap to compare with."""
    pieces = run[0].split()
    letters = "".join(filter(str.isalpha, run[0]))
    fills_line = run.string[run.start() - 1 : run.start()] in "\n" and (
        run.string[run.end() : run.end() + 1] in "\r\n"
    )
    if (
        not (fills_line or (letters.isupper() and len(letters) > 4))
        or not _HEADING.fullmatch(run[0])
        or len(letters) < max(3 if letters.isupper() else 4, len(pieces) / 2)
        or sum(len(piece) > 1 for piece in pieces) > len(pieces) / 4
        or letters.lower() in string.ascii_lowercase  # Labels, as of a table's columns.
    ):
        return run[0]
    gaps = _gaps(layer, run)
    widths = sorted(gap for gap, inserted in gaps.values() if inserted)
    if not widths:
        return run[0]
    return _closed_up(run, gaps, min(widths[len(widths) // 2] + 0.12, _WIDEST_LETTER_GAP), 2)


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
