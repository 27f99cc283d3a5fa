"""Two rankings, with a line from each file's place in one to its place in the other."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from desktop_search.common.documents import Address
from desktop_search.common.wording import counted, ordinal
from desktop_search.explain.breakdown import points
from desktop_search.explain.compare_models import SideBySide, other_rank
from desktop_search.search.results import Response, Result
from desktop_search.ui.look.formatting import address_text, display_name
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import RIGHT, draw_text, fill_rounded
from desktop_search.ui.look.theme import colours, em, mix, scaled
from desktop_search.ui.widgets.controls import tooltip

_ROW = 2.6
_GAP = 0.16
"""The share of the width that the lines have."""


class RankChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rankings: SideBySide | None = None
        self._picked: Address | None = None
        self._pointed: Address | None = None
        self.setMouseTracking(True)
        self.setAccessibleName("The two rankings")

    def show_sides(self, rankings: SideBySide) -> None:
        self.rankings = rankings
        self.setFixedHeight(round(em(self) * _ROW * len(rankings.left.results)) + 2)
        ranks = (
            f"{each.document.name}: {ordinal(each.rank)}, against {ordinal(other_rank(each))}"
            for each in rankings.left.results
        )
        self.setAccessibleDescription(one_line("; ".join(ranks)))
        self.update()

    def set_picked(self, address: Address | None) -> None:
        self._picked = address
        self.update()

    def box(self, side: int, rank: int) -> QRectF:
        width, height = self.width() * (1 - _GAP) / 2, em(self) * _ROW
        return QRectF(side * (self.width() - width), (rank - 1) * height + 1, width, height - 3)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed, text = None, ""
        for side, response, result in self._entries():
            if self.box(side, result.rank).contains(event.position()):
                self._pointed = result.document.address
                score = points(result.score, response.parameters.model)
                there = f"{ordinal(other_rank(result))} on the other side"
                text = f"{address_text(self._pointed)}\n{score} points; {there}"
        self.setToolTip(tooltip(text))
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for side, response, result in self._entries():
                self._entry(painter, side, result, len(response.results))
                if side == 0 or other_rank(result) > len(response.results):
                    self._line(painter, side, result, len(response.results))

    def _entries(self) -> list[tuple[int, Response, Result]]:
        sides = (self.rankings.left, self.rankings.right) if self.rankings else ()
        return [(at, side, each) for at, side in enumerate(sides) for each in side.results]

    def _is_lit(self, result: Result) -> bool:
        return result.document.address == (self._pointed or self._picked)

    def _ink(self, side: int, result: Result) -> QColor:
        """Green for a file that the right-hand model raises, and red for one that it lowers."""
        c, gain = colours(), result.moved if side else -result.moved
        return c.good if gain > 0 else c.bad if gain < 0 else c.muted

    def _entry(self, painter: QPainter, side: int, result: Result, rows: int) -> None:
        c, unit, box = colours(), em(self), self.box(side, result.rank)
        fill = mix(c.base, c.accent, 0.16) if self._is_lit(result) else c.panel
        fill_rounded(painter, box, unit * 0.35, fill)
        line = QRectF(box.left(), box.top() + unit * 0.15, unit * 1.35, unit * 1.15)
        painter.setFont(self.font())
        draw_text(painter, line, str(result.rank), c.muted, RIGHT)
        line.setLeft(line.right() + unit * 0.45)
        line.setRight(box.right() - unit * 0.4)
        draw_text(painter, line, display_name(result.document), c.text)
        line.translate(0, unit * 1.02)
        painter.setFont(scaled(self.font(), 0.86))
        if other_rank(result) > rows:
            there = ordinal(other_rank(result))
            there = f"from {there}" if side else f"to {there}"
            width = draw_text(painter, line, there, self._ink(side, result), RIGHT)
            line.setRight(line.right() - width - unit * 0.3)
        uses = sum(row.word.in_text for row in result.rows if row.word)
        mentions = counted(uses, "mention") if box.width() > unit * 13 else f"{uses:,}×"
        draw_text(
            painter, line, f"{mentions} in {counted(result.document.length, 'word')}", c.muted
        )

    def _line(self, painter: QPainter, side: int, result: Result, rows: int) -> None:
        """Join a file's two ranks. If the other is past the list, the line runs off the chart."""
        box, other = self.box(side, result.rank), self.box(1 - side, other_rank(result))
        start = QPointF(box.left() if side else box.right(), box.center().y())
        end = QPointF(other.right() if side else other.left(), other.center().y())
        style = Qt.PenStyle.SolidLine
        if other_rank(result) > rows:
            end, style = QPointF(end.x(), self.height() + em(self)), Qt.PenStyle.DotLine
        middle, path = (start.x() + end.x()) / 2, QPainterPath(start)
        path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
        ink, lit = self._ink(side, result), self._is_lit(result)
        pen = QPen(
            ink if lit else mix(colours().base, ink, 0.6), em(self) / (5 if lit else 10), style
        )
        painter.strokePath(path, pen)
