"""The stacked bar: a score as its parts, each term in its colour."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from desktop_search.ranking.parts import Row
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import NO_PEN, SMOOTH, draw_text, text_width
from desktop_search.ui.look.theme import colours

GAP, THICKNESS = 2, 0.3
"""In pixels between the pieces, and as a share of the box's height."""


def gained(rows: Sequence[Row]) -> float:
    """The points before any are taken off: the length of the bar."""
    return sum(row.score for row in rows if row.score > 0)


def draw_bar(
    painter: QPainter, box: QRectF, rows: Sequence[Row], full_score: float, named: bool = True
) -> None:
    """Along the foot of the box, which `full_score` fills. Points that were taken off are faded.

    If `named`, each piece has its name above it, in the painter's font, where all of it fits.
    """
    palette, height = colours(), round(box.height() * THICKNESS)
    left, top = box.left(), round(box.bottom()) - height
    scale, lost, names = box.width() / (full_score or 1), 0.0, []
    painter.setRenderHint(SMOOTH)
    painter.setPen(NO_PEN)
    for row in rows:
        if (length := row.score * scale) <= 0:
            lost -= length
            continue
        start, left = round(left), left + length
        if length < 1:
            continue
        painter.setBrush(palette.term(row.term_index).fill)
        painter.drawRoundedRect(QRectF(start, top, max(round(left) - start - GAP, 1), height), 2, 2)
        names.append((row, start, length - GAP))
    if lost:
        (veil := QColor(palette.base)).setAlphaF(0.75)
        painter.fillRect(QRectF(left - lost, top, lost, height), veil)
    for row, start, room in names if named else ():
        if text_width(painter.font(), name := one_line(row.short)) <= room:
            line = QRectF(start, box.top(), room, top - box.top() - 1)
            draw_text(painter, line, name, palette.term(row.term_index).ink)
