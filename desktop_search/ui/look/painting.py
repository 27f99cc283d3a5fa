"""Painting single lines of text, plain or with the query's terms marked."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import bidirectional

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from desktop_search.search.results import Highlight
from desktop_search.ui.look.offsets import Offsets, one_line
from desktop_search.ui.look.theme import Colours, colours

ModelIndex = QModelIndex | QPersistentModelIndex

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
NO_PEN, SMOOTH = Qt.PenStyle.NoPen, QPainter.RenderHint.Antialiasing
LEAD_CHARACTERS = 16
_UNCLIPPED = int(Qt.TextFlag.TextDontClip)
_ONE_LINE = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
_ONE_LINE.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
_ONE_LINE.setWrapMode(QTextOption.WrapMode.WrapAnywhere)
_PROSE = "The quick brown fox jumps over the lazy dog, and then it is gone"
_NARROW = re.compile("[\x00-\u02ff\u0370-\u0482\u2010-\u2027]*")
"""Latin, Greek and Cyrillic text with no combining marks. Its width follows from its length."""
_CAPITALS = re.compile("[A-ZА-Я]{4}")


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: QColor,
    align: Qt.AlignmentFlag = LEFT,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> float:
    """Draw as much as fits, and return its width."""
    font = painter.font()
    if (width := text_width(font, text)) > box.width() + 0.5:
        text = QFontMetricsF(font).elidedText(text, elide, box.width() + 0.5)
        width = text_width(font, text)
    painter.setPen(colour)
    painter.drawText(box, int(align) | _UNCLIPPED, text)
    return width


@lru_cache(maxsize=1024)
def text_width(font: QFont, text: str) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def fill_rounded(painter: QPainter, box: QRectF, radius: float, colour: QColor) -> None:
    painter.setRenderHint(SMOOTH)
    painter.setPen(NO_PEN)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)


def fill_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    box = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    fill_rounded(painter, box, radius, colour)


def draw_marked(
    painter: QPainter, box: QRectF, text: str, highlights: tuple[Highlight, ...], colour: QColor
) -> None:
    """As `draw_text`, with each term in its colour."""
    metrics = QFontMetricsF(painter.font())
    baseline = round(box.center().y() + (metrics.ascent() - metrics.descent()) / 2)
    line = laid_out(text, highlights, painter.font(), int(box.width()), colours())
    line.draw(painter, box.left(), baseline, colour)


class Line:
    """Text that is shaped once and drawn often. What does not fit is cut around the highlights."""

    width: float
    _dots: "Line | None"

    def __init__(
        self,
        text: str,
        highlights: tuple[Highlight, ...],
        font: QFont,
        width: int,
        palette: Colours,
        keep_end: bool = False,
    ) -> None:
        text, start = one_line(text), 0
        if keep_end and not highlights:
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideLeft, width)
        # Shaping is the slow part, so the text is cut to a little more than can fit.
        sample = _PROSE if _NARROW.fullmatch(text) and not _CAPITALS.search(text) else text
        room = max(int(width * len(sample) / (text_width(font, sample) or 1)), 0)
        sure = room * 4 // 5  # Wide letters leave room for fewer than the estimate.
        if highlights and highlights[-1].end > sure:
            start = max(best_start(text, highlights, sure) - 1, 0)
        length = len(text) - start
        text = "…" * bool(start) + text[start + bool(start) : start + room * 5 // 4 + 4]
        offsets = Offsets(text)
        is_long_prose = sample is _PROSE and len(text) > len(_PROSE)
        self._layout = layout = QTextLayout(text, _unkerned(font) if is_long_prose else font)
        layout.setTextOption(_ONE_LINE)
        layout.setCacheEnabled(True)
        if shown := [m for m in highlights if m.start >= start and m.start - start < len(text)]:
            layout.setFormats([_marked(offsets, m, start, palette) for m in shown])
        layout.beginLayout()
        self._line = line = layout.createLine()
        is_cut = len(text) < length
        if not is_cut:
            line.setLineWidth(width + 1)
            is_cut = line.textLength() < offsets.utf16(length)
        self._dots = laid_out("…", (), font, 1000, palette) if is_cut else None
        if self._dots:
            line.setLineWidth(width - self._dots.width)
        layout.endLayout()
        # Align by the baseline, since a fallback font for one character changes the line's height.
        self._ascent = line.ascent()
        self.width = line.naturalTextWidth()
        self._shift, self._dots_at = 0.0, self.width
        if self._dots:
            self.width += self._dots.width
            if _runs_leftward(text):
                self._shift, self._dots_at = self._dots.width, 0

    @property
    def shown(self) -> str:
        return self._layout.text()[: self._line.textLength()]

    def draw(self, painter: QPainter, left: float, baseline: float, colour: QColor) -> None:
        painter.setPen(colour)
        self._line.draw(painter, QPointF(left + self._shift, baseline - self._ascent))
        if self._dots:
            self._dots.draw(painter, left + self._dots_at, baseline, colour)


laid_out = lru_cache(maxsize=512)(Line)


@lru_cache(maxsize=16)
def _unkerned(font: QFont) -> QFont:
    """The font without kerning or ligatures, which Qt lays out in two thirds of the time."""
    (plain := QFont(font)).setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
    return plain


def _marked(
    offsets: Offsets, mark: Highlight, start: int, palette: Colours
) -> QTextLayout.FormatRange:
    span = QTextLayout.FormatRange()
    span.start, span.length = offsets.span(mark.start - start, mark.end - start)
    span.format = _term_format(mark.term_index, palette)
    return span


@lru_cache(maxsize=64)
def _term_format(term_index: int, palette: Colours) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(palette.term(term_index).ink)
    style.setFontWeight(QFont.Weight.DemiBold)
    return style


def _runs_leftward(text: str) -> bool:
    """Whether the text is right-to-left. Like Qt, this goes by the first letter."""
    return next((way for way in map(bidirectional, text) if way in ("L", "R", "AL")), "L") != "L"


def best_start(text: str, highlights: Sequence[Highlight], room: int) -> int:
    """Where to begin, so that `room` characters show as many different terms as they can."""

    def before(mark: Highlight) -> int:
        earliest = mark.start - min(LEAD_CHARACTERS, room // 4)
        return 0 if earliest <= 0 else text.find(" ", earliest, mark.start) + 1 or earliest

    def terms_shown(start: int) -> int:
        return len({m.term_index for m in highlights if start <= m.start and m.end <= start + room})

    latest = max(len(text) - room, 0)  # Any later would leave the end of the line empty.
    latest = text.find(" ", latest, latest + LEAD_CHARACTERS) + 1 or latest if latest else 0
    return max([0, *(min(before(mark), latest) for mark in highlights)], key=terms_shown)
