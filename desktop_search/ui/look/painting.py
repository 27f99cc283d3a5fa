"""Painting single lines of text, plain or with the query's terms marked."""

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
from desktop_search.ui.look.theme import colours

ModelIndex = QModelIndex | QPersistentModelIndex

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
LEAD_CHARACTERS = 16
_UNCLIPPED = int(Qt.TextFlag.TextDontClip)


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
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)


def fill_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    box = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    fill_rounded(painter, box, radius, colour)


def draw_marked(
    painter: QPainter,
    box: QRectF,
    text: str,
    highlights: tuple[Highlight, ...],
    colour: QColor,
    seek: bool = False,
) -> float:
    """As `draw_text`, with each term in its colour. `seek` may cut the start to show the terms."""
    palette = colours()
    inks = tuple(palette.term(mark.term_index).ink.rgb() for mark in highlights)
    layout, cut = _laid_out(text, highlights, inks, painter.font(), int(box.width()), seek)
    line, metrics = layout.lineAt(0), QFontMetricsF(painter.font())
    # Align by the baseline, since a fallback font for one character changes the line's height.
    baseline = round(box.center().y() + (metrics.ascent() - metrics.descent()) / 2)
    painter.setPen(colour)
    width, dots = line.naturalTextWidth(), text_width(painter.font(), "…") if cut else 0
    ends_left = cut and _runs_leftward(layout.text())
    line.draw(painter, QPointF(box.left() + dots * ends_left, baseline - line.ascent()))
    if cut:
        painter.drawText(QPointF(box.left() + (0 if ends_left else width), baseline), "…")
    return width + dots


def _runs_leftward(text: str) -> bool:
    """Whether the text is right-to-left. Like Qt, this goes by the first letter."""
    return next((way for way in map(bidirectional, text) if way in ("L", "R", "AL")), "L") != "L"


@lru_cache(maxsize=128)
def _laid_out(
    text: str,
    highlights: tuple[Highlight, ...],
    inks: tuple[int, ...],
    font: QFont,
    width: int,
    seek: bool,
) -> tuple[QTextLayout, bool]:
    """A layout whose first line is what to draw, and whether text is left over."""
    text, start = one_line(text), 0
    if seek and highlights and (needed := text_width(font, text) * 1.1) > width:
        start = best_start(text, highlights, int(len(text) * width / needed))
    if start:
        start -= 1
        text = "…" + text[start + 1 :]
    offsets, formats = Offsets(text), []
    for mark, ink in zip(highlights, inks, strict=True):
        if mark.start >= start:
            span = QTextLayout.FormatRange()
            span.start, span.length = offsets.span(mark.start - start, mark.end - start)
            style = QTextCharFormat()
            style.setForeground(QColor(ink))
            style.setFontWeight(QFont.Weight.DemiBold)
            span.format = style
            formats.append(span)
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    option.setWrapMode(QTextOption.WrapMode.WrapAnywhere)
    layout = QTextLayout(text, font)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(width - text_width(font, "…"))
    layout.endLayout()
    return layout, line.textLength() < offsets.utf16(len(text))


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
