"""The stacked bar: a score as its parts, each term in its colour."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_search.ranking.parts import Row
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import NO_PEN, SMOOTH, draw_text, text_width
from desktop_search.ui.look.theme import colours, em, scaled

GAP, THICKNESS = 2, 0.3
"""In pixels between the pieces, and as a share of the box's height."""


def draw_bar(
    painter: QPainter, box: QRectF, rows: Sequence[Row], full_score: float, named: bool = True
) -> None:
    """Along the foot of the box, which `full_score` fills.

    A row with negative points shortens the other pieces, and is drawn after them in a faint colour.
    If `named`, each piece has its name above it, in the painter's font, where all of it fits.
    """
    palette, height = colours(), round(box.height() * THICKNESS)
    left, right, top = box.left(), box.right(), round(box.bottom()) - height
    gains, losses = [row for row in rows if row.score > 0], [row for row in rows if row.score < 0]
    kept = 1 + sum(row.score for row in losses) / (sum(row.score for row in gains) or 1)
    scale, names = box.width() / (full_score or 1), []
    painter.setRenderHint(SMOOTH)
    painter.setPen(NO_PEN)
    for row in gains + losses:
        length = min((row.score * kept if row.score > 0 else -row.score) * scale, right - left)
        start, left = round(left), left + length
        if length >= 1:
            painter.setBrush(palette.term(row.term_index).fill if row.score > 0 else palette.line)
            piece = QRectF(start, top, max(round(left) - start - GAP, 1), height)
            painter.drawRoundedRect(piece, 2, 2)
            names.append((row, start, length - GAP))
    for row, start, room in names if named else ():
        if text_width(painter.font(), name := one_line(row.short)) <= room:
            line = QRectF(start, box.top(), room, top - box.top() - 1)
            draw_text(painter, line, name, palette.term(row.term_index).ink)


class ScoreBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._rows: Sequence[Row] = ()
        self._full_score = 0.0
        self.setFixedHeight(round(em(self) * 1.2))

    def show_score(self, rows: Sequence[Row], full_score: float) -> None:
        self._rows, self._full_score = rows, full_score
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(scaled(self.font(), 0.78))
            draw_bar(painter, QRectF(self.rect()), self._rows, self._full_score)
