"""Reads a picture with the built-in models."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress
from statistics import fmean

import regex
from PIL import Image

from desktop_search.common.documents import WordBox
from desktop_search.extraction.ocr import order
from desktop_search.extraction.ocr.lines import Line, find_lines, usual_direction
from desktop_search.extraction.ocr.models import Character, read_line
from desktop_search.extraction.ocr.page_text import PageText, word_box

_LEGIBLE, _SURE, _CERTAIN = 0.7, 0.9, 0.97
_SQUEEZE = 0.8
"""Reading takes time by the pixel, and most print is read as well from a narrower strip."""
_FULL_LINE = 1.5
"""A line with fewer characters than this per line height is sparse. Latin print has about two."""
_UNREAD_SHARE, _DOUBTFUL_SHARE = 0.25, 0.75
"""With this share of unread or of doubtful lines, a page is in a script that the reader lacks."""
_UNREAD_HEIGHTS = 15
"""In line heights. Unread lines shorter than this in all may be a pattern, logo or signature."""
_SAMPLE_LINES, _SAMPLE_HEIGHTS = 3, 8
_LETTER_HEIGHT = 0.7  # of a line with its margins
_ALIGNED = 0.7  # the cosine of 45°
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+")
# The reader leaves out the words of a script that it lacks, but keeps the spaces between them.
# Of Greek it knows only the letters of formulas.
_OTHER_SCRIPT = regex.compile(r"^\s*$|\s{3}|(?:(?:^|\s)\s.*){2}|(?:\p{Greek}\p{L}*){3}")
_VIETNAMESE = regex.compile("[ơưồƠƯ]")
"""The reader has these letters, but drops most others of that language with no sign of doubt."""


class _ReadLine:
    def __init__(self, picture: Image.Image, line: Line, squeeze: float = _SQUEEZE) -> None:
        self.line = line
        self.characters: list[Character] = read_line(line.strip(picture, squeeze))
        self.text = "".join(each.text for each in self.characters)
        printed = [each.confidence for each in self.characters if each.text != " "]
        self.confidence = fmean(printed or [0])
        self.evidence = sum(confidence**4 for confidence in printed)
        is_sparse = len(printed) < _FULL_LINE * line.length / line.height
        self.is_unread = line.is_long and (
            bool(_OTHER_SCRIPT.search(self.text)) or (is_sparse and self.confidence < _SURE)
        )

    def words(self, size: tuple[int, int]) -> Iterator[WordBox]:
        margin = 0.3 * self.line.height / self.line.length
        for word in _WORD.finditer(self.text):
            first, last = self.characters[word.start()], self.characters[word.end() - 1]
            part = self.line.part(first.place - margin, last.place + margin)
            letters = replace(part, height=_LETTER_HEIGHT * part.height)
            yield word_box(word[0], letters.corners(), size)


def read_page(picture: Image.Image, on_line: Callable[[], None]) -> PageText:
    """Calls `on_line` as it makes progress."""
    lines = find_lines(picture)
    forward = _reading_direction(picture, lines)
    read = []
    for line in lines:
        read.append(_read_upright(picture, line, forward))
        on_line()
    is_foreign = _covers([each.is_unread for each in read], lines, _UNREAD_SHARE) or _covers(
        [each.confidence < _SURE for each in read], lines, _DOUBTFUL_SHARE
    )
    has_unread = is_foreign or _covers([not each.confidence for each in read], lines, 0)
    # Among lines in another script, even a fair reading is made of look-alike letters.
    least = _CERTAIN if is_foreign else _LEGIBLE
    kept = [
        each
        for each in read
        if each.confidence >= least and not each.is_unread and any(map(str.isalnum, each.text))
    ]
    if not any(each.line.is_long or len(each.text) > 2 for each in kept):
        kept = []  # Any small shape in a photo looks like some character.
    placed = [_placed(number, each, forward) for number, each in enumerate(kept)]
    rows = [[kept[line.number] for line in row] for row in order.rows(placed)]
    text = "\n".join(" ".join(each.text.strip() for each in row) for row in rows)
    words = [word for row in rows for each in row for word in each.words(picture.size)]
    return PageText(text, words, has_unread or bool(_VIETNAMESE.search(text)))


def _covers(chosen: list[bool], lines: list[Line], share: float) -> bool:
    """Whether the chosen lines make up over this share of the print, and more than a few words."""
    lengths = [line.is_long * line.length / line.height for line in lines]
    return sum(compress(lengths, chosen)) > max(share * sum(lengths), _UNREAD_HEIGHTS)


def _reading_direction(picture: Image.Image, lines: list[Line]) -> complex:
    """Reads a part of the longest lines both ways up."""
    usual = usual_direction(lines)
    aligned = [line for line in lines if abs((line.direction / usual).real) > _ALIGNED]
    balance = 0.0
    for line in sorted(aligned, key=lambda line: -line.length)[:_SAMPLE_LINES]:
        sample = _facing(line, usual).part(0, min(_SAMPLE_HEIGHTS * line.height / line.length, 1))
        ahead, back = _ReadLine(picture, sample), _ReadLine(picture, sample.reversed())
        balance += ahead.evidence - back.evidence
        if balance > _SAMPLE_HEIGHTS:
            break
    return usual if balance >= 0 else -usual


def _facing(line: Line, direction: complex) -> Line:
    return line if (line.direction / direction).real >= 0 else line.reversed()


def _read_upright(picture: Image.Image, line: Line, forward: complex) -> _ReadLine:
    """A doubtful line is tried the other way up, as a label down a margin may need, and wider."""
    read = _ReadLine(picture, _facing(line, forward))
    is_aligned = abs((line.direction / forward).real) > _ALIGNED
    if 0 < read.confidence < (_LEGIBLE if is_aligned else _CERTAIN):
        turned = _ReadLine(picture, read.line.reversed())
        read = turned if turned.confidence > max(read.confidence, _SURE) else read
    if 0 < read.confidence < _CERTAIN:
        read = max(read, _ReadLine(picture, read.line, squeeze=1.1), key=lambda each: each.evidence)
    return read


def _placed(number: int, read: _ReadLine, forward: complex) -> order.Placed:
    line = read.line
    centre = line.centre / forward
    # Without its margins, which may reach into the next column.
    half = max(abs((line.direction / forward).real) * line.length - line.height, 1) / 2
    words = len(_WORD.findall(read.text))
    return order.Placed(
        number, centre.real - half, centre.real + half, centre.imag, line.height, words
    )
