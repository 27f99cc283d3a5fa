"""Two scores, painted: their bars one above the other, and the difference in each part."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_search.common.wording import ordinal
from desktop_search.explain.breakdown import points
from desktop_search.explain.compare import Comparison, fixed, signed
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import CENTRE, RIGHT, draw_text, fill_dot, fill_rounded
from desktop_search.ui.look.theme import colours, em, scaled, text_on
from desktop_search.ui.widgets.score_bar import draw_bar

_PAIR_ROW, _TABLE_ROW = 3.0, 1.55


def side_colours() -> tuple[QColor, QColor]:
    """For A and for B. They differ in lightness too."""
    return colours().text, colours().accent


class _ComparisonView(QWidget):
    comparison: Comparison | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.comparison:
            with QPainter(self) as painter:
                self.paint(painter, self.comparison, em(self))

    def paint(self, painter: QPainter, comparison: Comparison, unit: int) -> None:
        raise NotImplementedError


class PairView(_ComparisonView):
    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.setFixedHeight(round(em(self) * (2 * _PAIR_ROW - 0.2)))
        self.setAccessibleName(
            one_line(f"A is {comparison.names[0]}, and B is {comparison.names[1]}")
        )
        self.update()

    def paint(self, painter: QPainter, comparison: Comparison, unit: int) -> None:
        c, both = colours(), (comparison.first, comparison.second)
        full = max(result.score for result in both)
        for at, (result, ink) in enumerate(zip(both, side_colours(), strict=True)):
            badge = QRectF(0, round(unit * (at * _PAIR_ROW + 0.25)), unit * 1.2, unit * 1.2)
            fill_rounded(painter, badge, unit * 0.3, ink)
            painter.setFont(scaled(self.font(), 0.9, bold=True))
            draw_text(painter, badge, "AB"[at], text_on(ink), CENTRE)
            line = QRectF(badge)
            line.setLeft(unit * 1.7)
            line.setRight(self.width())
            bar = line.translated(0, round(unit * 1.35))
            painter.setFont(self.font())
            rank = ordinal(result.rank) if result.rank else "no match"
            line.setRight(line.right() - draw_text(painter, line, rank, c.muted, RIGHT) - unit)
            painter.setFont(scaled(self.font(), 1, bold=True))
            draw_text(painter, line, one_line(comparison.names[at]), c.text)
            draw_text(
                painter, bar, points(result.score, comparison.parameters.model), c.text, RIGHT
            )
            painter.setFont(scaled(self.font(), 0.78))
            draw_bar(painter, bar.adjusted(0, 0, -3.4 * unit, 0), result.rows, full)


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    term_index: int | None
    first: float
    second: float


class DifferenceView(_ComparisonView):
    """A row for each part: both scores, and a bar that points to the one that gains."""

    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.lines = [
            Line(one_line(d.name), d.term_index, *d.scores) for d in comparison.differences
        ]
        self.setFixedHeight(round(em(self) * (_TABLE_ROW * (len(self.lines) + 2) + 0.8)))
        self.setAccessibleName("The difference in each part")
        model = comparison.parameters.model
        gaps = (f"{each.name}: {signed(each.first - each.second, model)}" for each in self.lines)
        self.setAccessibleDescription("; ".join(gaps))
        self.update()

    def paint(self, painter: QPainter, comparison: Comparison, unit: int) -> None:
        c, model, height = colours(), comparison.parameters.model, unit * _TABLE_ROW
        total = Line("Total", None, comparison.first.score, comparison.second.score)
        most = max(abs(line.first - line.second) for line in (*self.lines, total)) or 1
        number = unit * 3.3
        span = min(unit * 9, self.width() - 3 * number - unit * 11)
        span = span if span > unit * 4 else 0
        left = self.width() - 3 * number - span

        def draw_row(
            top: float, name: str, cells: tuple[str, ...], ink: QColor, inset: float
        ) -> None:
            draw_text(painter, QRectF(inset, top, left - inset, height), name, ink)
            for at, cell in enumerate(cells):
                draw_text(
                    painter, QRectF(left + at * number, top, number, height), cell, ink, RIGHT
                )

        top = unit * 0.6
        painter.setFont(scaled(self.font(), 0.92))
        draw_row(top, "Part", ("A", "B", "A − B"), c.muted, 0)
        gains = QRectF(self.width() - span + unit * 0.8, top, span - unit * 0.8, height)
        if span:
            caption = "B gains  |  A gains" if span > 8 * unit else "B  |  A"
            draw_text(painter, gains, caption, c.muted, CENTRE)
        for line in (*self.lines, total):
            top += height
            if line is total or line is self.lines[0]:
                painter.fillRect(QRectF(0, round(top), self.width(), 1), c.line)
            gap, middle = line.first - line.second, top + height / 2
            cells = (
                *(fixed(s, model) if s else "–" for s in (line.first, line.second)),
                signed(gap, model),
            )
            painter.setFont(scaled(self.font(), 1, bold=line is total))
            draw_row(top, line.name, cells, c.text, unit * 1.1)
            fill = c.term(line.term_index).fill
            if line is total:
                fill = side_colours()[gap < 0]
            else:
                fill_dot(painter, QPointF(unit * 0.35, middle), unit * 0.3, fill)
            if span:
                centre = round(gains.center().x())
                bar = QRectF(
                    centre, middle - unit * 0.35, gap / most * gains.width() / 2, unit * 0.7
                )
                fill_rounded(painter, bar.normalized(), 2, fill)
                painter.fillRect(QRectF(centre, round(top), 1, round(height) + 1), c.line)
